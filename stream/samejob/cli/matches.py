"""A résumé's ranked jobs, for people and for programs."""

import click
import msgspec

from samejob.intake.posting import Posting
from samejob.ranking.ranker import Match
from samejob.terminal import printable

_SKILLS_SHOWN = 8


def as_json(resume: str, match: Match, posting: Posting) -> bytes:
    link = posting.direct_url or posting.url
    fields = msgspec.structs.asdict(match) | {"employer": posting.company, "url": link}
    return msgspec.json.encode({"resume": click.format_filename(resume), **fields})


def as_text(match: Match, posting: Posting) -> str:
    about = ", ".join(filter(None, (match.title or "(no title)", posting.company, match.location)))
    name = "/".join(filter(None, (match.source, match.id)))
    details = [
        f"{name}  {posting.direct_url or posting.url}".rstrip(),
        _skills("has", match.matched_skills),
        _skills("lacks", match.missing_skills),
    ]
    head = f"{match.rank:>3}  {match.score:6.3f}  {printable(about)}"
    return "\n".join([head, *(f"{'':13}{printable(line)}" for line in details if line)])


def _skills(verb: str, skills: list[str]) -> str:
    more = f" and {len(skills) - _SKILLS_SHOWN} more" if len(skills) > _SKILLS_SHOWN else ""
    return f"{verb:<6}{', '.join(skills[:_SKILLS_SHOWN])}{more}" if skills else ""
