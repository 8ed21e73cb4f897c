"""Takes the name, the address and the ways to reach a person out of a résumé."""

import re
from collections.abc import Iterator
from itertools import pairwise

from samejob.features.cleaning import clean_text
from samejob.features.gazetteer import place_words, sites_named
from samejob.features.phrases import read_lists
from samejob.features.titles import read_title
from samejob.features.vocabulary import Vocabulary

# Past the caches, which would keep lines of the résumé.
read_held_title = read_title.__wrapped__
_sites_named = sites_named.__wrapped__

_ROLE_NOUNS = frozenset(read_lists("titles")["context"]["roles"])
_LONGEST_CONTACT = 100
_BETWEEN_FIELDS = re.compile(r"\t|\s{3,}|[|•·]|\s[-–—]\s")
_CHANNEL = (
    r"(?:e-?mail|mail|(?:mobile |cell |tele)?phone|tel|telefon|mobile?|cell|handy|fax|whatsapp"
    r"|linked ?in|xing|git(?:hub|lab)?|bitbucket|skype|telegram|twitter|instagram|facebook"
    r"|portfolio|web(?:site|seite)?|homepage|blog)"
)
# A link that shows only "GitHub" or "Portfolio", in Word or HTML, or in Markdown.
_PROFILE_LINK = re.compile(
    rf"(?i)<a [^<>]{{0,2000}}>\W{{0,9}}{_CHANNEL}\W{{0,9}}</a>|\[{_CHANNEL}\]\([^()\n]{{0,2000}}\)"
)
_REACH = re.compile(
    rf"(?i)(?:\b{_CHANNEL}\b[.: ]{{0,4}})?(?<![\w.+%-])(?:"
    r"[\w.+%-]{0,64}@[\w.-]{2,255}|(?:https?://|www\.)\S+"
    r"|(?P<host>[\w-]{1,63}(?:\.[\w-]{1,63}){0,3}"
    r"\.(?:com|org|net|io|dev|me|app|info|co|eu|de|at|ch|uk))\b(?:/\S*)?"
    r"|(?:\(?\+\d|\(?0)(?:[ ()./-]{0,3}\d){6,14}|\(?\d{3}[ ).-]{0,2}\d{3}[ .-]?\d{4}\b)"
)
_LABELLED = re.compile(
    r"(?i)\W*(?:(?:full |first |last |vor|nach)?name|(?:home )?address|adresse|anschrift|wohnort"
    r"|location|city(?: of residence)?|residence|(?:date|place) of birth|dob|born|geboren"
    r"|geburts(?:datum|ort)|nationality|staatsangehörigkeit|marital status|familienstand"
    r"|e-?mail|phone|telefon|linked ?in|xing|skype|telegram) ?:"
    r"|\W*git(?:hub|lab) ?: ?[\w-]+$"
)
# What is left of a label once its value is gone. Without a colon, these few are skills.
_BARE_LABEL = re.compile(
    rf"(?i)\W*(?!(?:git\w*|bitbucket|web|mobile)$)(?:{_CHANNEL}|contacts?|kontakt)\W*"
)
_CONTACT_PERSON = re.compile(r"(?i)^(?:contact|kontakt) ?: ?")
_ADDRESS = re.compile(
    r"\b\d{1,5}[a-zA-Z]?,? (?:[A-Z\d][\w.'’-]* ){1,4}"
    r"(?:St(?:reet)?|Ave(?:nue)?|R(?:oa)?d|Lane|Ln|Dr(?:ive)?|Boulevard|Blvd|Way|Court|Place)\b"
    r"|(?i:stra(?:ß|ss)e|str\.|weg|allee|platz|gasse|damm|ufer) ?\d"
    r"|^(?:D-)?\d{5} [A-ZÄÖÜ]|\b[A-Z]{2} \d{5}(?:-\d{4})?$|^(?:Apt|Suite|Flat)\.? \d"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}$"
)
_PARTICLES = frozenset(["von", "van", "der", "den", "de", "da", "del", "al", "bin", "zu", "am"])
_NAME_WORD = re.compile(r"(?:[^\W\d_]|[.'’-])+")


def without_contacts(text: str, vocabulary: Vocabulary) -> str:
    """Clean text, with each field (a cell, or what stands between two bars) on its own line."""
    fields = clean_text(_BETWEEN_FIELDS.sub("\n", _PROFILE_LINK.sub("", text))).splitlines()
    kept: list[str] = []
    names: list[str] = []
    for field in fields:
        pieces = list(_pieces(field.removeprefix("- "), vocabulary))
        # Only at the top is "Julia Baker" surely a person, not a language and a trade.
        while pieces and not kept and _is_name(pieces[0], vocabulary):
            names.append(pieces.pop(0))
        if pieces:
            kept.append(", ".join(pieces))
    text = "\n".join(kept)
    return re.sub(rf"(?i)\b{re.escape(names[0])}\b", "", text) if names else text


def _pieces(field: str, vocabulary: Vocabulary) -> Iterator[str]:
    """What stands between a field's commas, unless it is about the person."""
    if len(field) <= _LONGEST_CONTACT and _LABELLED.match(field):
        return
    field = _REACH.sub(lambda reach: _unless_skill(reach, vocabulary), field)
    pieces = [piece.strip() for piece in _CONTACT_PERSON.sub("", field).split(", ")]
    for piece, following in pairwise([*pieces, ""]):
        if len(piece) > _LONGEST_CONTACT:
            yield piece
        elif _is_whereabouts(piece, vocabulary) or _BARE_LABEL.fullmatch(piece):
            continue
        elif _is_place(piece) and _is_whereabouts(following, vocabulary):
            continue  # In "Phoenix, AZ", Phoenix is no framework.
        elif _is_name(piece, vocabulary) and not len(vocabulary.find(piece)):
            continue
        elif any(map(str.isalpha, piece)):
            yield piece


def _is_whereabouts(piece: str, vocabulary: Vocabulary) -> bool:
    if len(piece) > _LONGEST_CONTACT:
        return False
    return bool(_ADDRESS.search(piece)) or (_is_place(piece) and not len(vocabulary.find(piece)))


def _unless_skill(reach: re.Match[str], vocabulary: Vocabulary) -> str:
    """ASP.NET and Socket.io only look like websites."""
    host = (reach["host"] or "").lower()
    product = host.count(".") == 1 and host.endswith((".net", ".io"))
    return reach[0] if product and len(vocabulary.find(reach["host"])) else ""


def _is_place(piece: str) -> bool:
    return piece[:1].isupper() and bool(_sites_named("".join(place_words(piece))))


def _is_name(piece: str, vocabulary: Vocabulary) -> bool:
    """Two to four capitalised words that are neither a job title nor skills."""
    words = [word for word in piece.split() if word not in _PARTICLES]
    if not 2 <= len(words) <= 4 or not all(
        w[0].isupper() and _NAME_WORD.fullmatch(w) for w in words
    ):
        return False
    title = read_held_title(piece)
    if title.level or not _ROLE_NOUNS.isdisjoint(title.role.split()):
        return False
    terms = vocabulary.find(piece).tolist()
    has_phrase = terms != [term for word in words for term in vocabulary.find(word).tolist()]
    all_skills = len(terms) >= len(words) and not vocabulary.is_role[terms].any()
    return not has_phrase and not all_skills
