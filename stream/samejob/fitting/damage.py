"""What boards and agencies do to an ad. Labelled pairs rarely show these, so we make them."""

import random

from msgspec.structs import replace

from samejob.intake.posting import Posting

_AGENCIES = ("Talent Partners", "Confidential", "Brightline")
_PITCHES = (
    "{agency} is recruiting for a client. {text} Apply through {agency} today.",
    "Für unseren Kunden suchen wir Verstärkung. {text} Wir freuen uns auf Ihre Bewerbung.",
    "{text}",
)
_SUFFIXES = ("", "", " (m/w/d)", " - our client", " | Permanent")


def damaged(posting: Posting, chance: random.Random) -> Posting:
    """The posting as another board might carry it, with something lost."""
    text = posting.description
    copy = replace(posting, source="another board", url="", direct_url="")
    match chance.randrange(6):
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
    agency = chance.choice(_AGENCIES)
    text = _excerpt(text, chance).replace(posting.company or agency, "our client")
    return replace(
        copy,
        title=posting.title + chance.choice(_SUFFIXES),
        company=agency,
        description=chance.choice(_PITCHES).format(agency=agency, text=text),
    )


def _excerpt(text: str, chance: random.Random) -> str:
    size = round(len(text) * min(1, chance.uniform(0.4, 1.3)))
    start = chance.randint(0, len(text) - size)
    return text[start : start + size]
