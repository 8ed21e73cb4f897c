"""What boards and agencies do to an ad. Labelled pairs rarely show these, so we make them."""

import random

from msgspec.structs import replace

from samejob.features.vocabulary import Vocabulary
from samejob.intake.posting import Posting

_AGENCIES = ("Talent Partners", "Confidential", "Brightline")
_PITCHES = (
    "{agency} is recruiting for a client. {text} Apply through {agency} today.",
    "Für unseren Kunden suchen wir Verstärkung. {text} Wir freuen uns auf Ihre Bewerbung.",
    "{text}",
)
_ROLES = ("Specialist", "Consultant", "Expert", "")
_FEWEST_SKILLS = 8
_SUFFIXES = ("", "", " (m/w/d)", " - our client", " | Permanent")


def damaged(posting: Posting, vocabulary: Vocabulary, chance: random.Random) -> Posting:
    """The posting as another board might carry it, with something lost."""
    text = posting.description
    copy = _relisted(posting, chance)
    match kind := chance.randrange(7):
        case 0:
            return replace(copy, description=text[: chance.randint(120, 500)])
        case 1:
            return replace(copy, description="" if posting.title else text)
        case 2:
            return replace(copy, location="", description=_excerpt(text, chance))
        case 3:
            return replace(copy, company="", description=_excerpt(text, chance))
        case 4:
            return replace(copy, description=_excerpt(text, chance))
    agency, town = chance.choice(_AGENCIES), posting.location.partition(",")[0]
    title, text = posting.title, text.replace(posting.company or agency, "our client")
    if kind == 5:
        text = _excerpt(text, chance)
    else:
        agency = _AGENCIES[0]
        title, text = _reworded(title, text, vocabulary, chance)
    return replace(
        copy,
        title=title + chance.choice(_SUFFIXES),
        company=agency,
        location=chance.choice(
            [posting.location, posting.location, f"{town} Area" if town else ""]
        ),
        description=chance.choice(_PITCHES).format(agency=agency, text=text),
    )


def listed(posting: Posting, like: Posting, chance: random.Random) -> Posting:
    """A posting with the title and place of `like`, as a list of results might show it."""
    kept = chance.choice([0, 200, len(posting.description)]) if like.title else None
    return replace(
        _relisted(posting, chance),
        title=like.title,
        location=like.location,
        description=posting.description[:kept],
    )


def _relisted(posting: Posting, chance: random.Random) -> Posting:
    source = chance.choice([posting.source, "one board", "another board"])
    return replace(posting, source=source, id=f"{chance.random()}", url="", direct_url="")


def _reworded(
    title: str, text: str, vocabulary: Vocabulary, chance: random.Random
) -> tuple[str, str]:
    """Nonsense to read, but like a rewording to count: most skills, some words, no passages."""
    skills = [vocabulary.names[term] for term in dict.fromkeys(vocabulary.find(text).tolist())]
    if len(skills) < _FEWEST_SKILLS:
        return title, text
    kept = [skill for skill in skills if chance.random() < 0.8]
    words = text.split()
    parts = chance.sample(words, min(len(words) // 3, chance.randint(20, 70)))
    parts += chance.sample(vocabulary.names, min(len(vocabulary), chance.randint(0, 2)))
    for skill in reversed(kept):
        parts.insert(chance.randrange(4), skill)
    heading = title.split()
    heading = chance.sample(heading, chance.randint(0, len(heading)))
    return " ".join([*heading, chance.choice(skills), chance.choice(_ROLES)]), ", ".join(parts)


def _excerpt(text: str, chance: random.Random) -> str:
    size = round(len(text) * min(1, chance.uniform(0.4, 1.3)))
    start = chance.randint(0, len(text) - size)
    return text[start : start + size]
