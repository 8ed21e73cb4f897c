"""Terms from ESCO, O*NET, a `terms.tsv` or a plain list. The header tells which it is."""

import re
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from samejob.errors import SamejobError
from samejob.skills.sheets import Record, Sheet
from samejob.skills.terms import Term
from samejob.terminal import printable

_ESCO = {"concepturi", "preferredlabel"}
_ONET = {"o*net-soc_code", "example"}
_GLOSS = re.compile(r" \([^()]*\)$")


def read_terms(paths: Iterable[Path]) -> list[Term]:
    """ESCO's files in several languages give one term a concept, named by the first file."""
    terms: list[Term] = []
    concepts: dict[str, int] = {}
    for path in paths:
        sheet = Sheet(path)
        if rows := sheet.records(_ESCO):
            for _, record in rows:
                term = _esco(record)
                at = concepts.setdefault(record["concepturi"], len(terms))
                if at == len(terms):
                    terms.append(term)
                else:
                    terms[at] = replace(terms[at], aliases=terms[at].aliases + term.spellings)
        elif rows := sheet.records(_ONET):
            terms += map(_onet, dict.fromkeys(record["example"] for _, record in rows))
        elif (rows := sheet.records({"term"})) is not None:
            terms += (_own(where, record) for where, record in rows)
        else:
            terms += (_term(line.split("|")) for line in _plain(sheet))
    return terms


def read_blacklist(paths: Iterable[Path]) -> list[str]:
    return [printable(line) for path in paths for line in _plain(Sheet(path))]


def _plain(sheet: Sheet) -> list[str]:
    lines = [line for line in sheet.lines() if not line.startswith("#")]
    if sum(bool(re.search("[\t,;]", line)) for line in lines) > len(lines) / 2:
        raise SamejobError(
            f"{sheet.path} has several columns. A list has one term a line; a table of terms "
            "needs a column named `term`, or ESCO's or O*NET's own header"
        )
    return lines


def _own(where: str, record: Record) -> Term:
    term = _term([record["term"], *record.get("aliases", "").split("|")])
    stated = {name: record[name].lower() for name in ("kind", "per_million") if record.get(name)}
    try:
        return msgspec.convert(msgspec.structs.asdict(term) | stated, Term, strict=False)
    except msgspec.ValidationError as error:
        raise SamejobError(f"{where}: {error}".replace("`$.", "`")) from error


def _esco(record: Record) -> Term:
    labels = [record["preferredlabel"], *re.split(r"[|\n]", record.get("altlabels", ""))]
    term = _term(_guarded(_GLOSS.sub("", label.strip())) for label in labels)
    return replace(term, kind="role") if record.get("concepttype") == "Occupation" else term


def _onet(example: str) -> Term:
    """O*NET writes a name and its initials in one: "Structured query language SQL"."""
    *words, last = example.removesuffix(" software").split() or [""]
    if len(words) > 1 and last == "".join(word[0] for word in words).upper():
        return _term([" ".join(words), _guarded(last)])
    return _term([_guarded(example)])


def _guarded(label: str) -> str:
    """Many products are named by a common word (Absorb, LESS), and need their capital."""
    return f"^{label}" if label[:1].isupper() and " " not in label else label


def _term(spellings: Iterable[str]) -> Term:
    # The search ignores punctuation, and these two marks have a meaning in `terms.tsv`.
    plain = (printable(re.sub('["|]', " ", spelling)) for spelling in spellings)
    name, *aliases = (" ".join(spelling.split()) for spelling in plain)
    return Term(name, aliases=tuple(filter(None, aliases)))
