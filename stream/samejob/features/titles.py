"""Reads a job title as a role, a level and a shift."""

import re
from functools import lru_cache
from typing import NamedTuple

from samejob.features.levels import LEVELS, SHIFTS, as_range, levels_conflict, shifts_conflict
from samejob.features.phrases import LETTER, Phrasebook, fold, read_lists

__all__ = ["Title", "levels_conflict", "read_title", "shifts_conflict"]


class Title(NamedTuple):
    """`level` and `shift` are bit sets (see `levels`); 0 means that the title states none."""

    role: str
    level: int
    shift: int


_LONGEST_TITLE = 300
_LISTS = read_lists("titles")
_PHRASES = Phrasebook(_LISTS["levels"] | _LISTS["shifts"] | _LISTS["noise"] | _LISTS["spellings"])
_CONTEXT = {name: frozenset(words) for name, words in _LISTS["context"].items()}
_GERMAN = {word: english for english, words in _LISTS["german"].items() for word in words}
_GERMAN_HEAD = re.compile(
    rf"(\w{{3,}}?)??({'|'.join(_LISTS['context']['german_heads'])})(?:in|innen)?"
)

# Punctuation stays as tokens until the end: "Senior Staff" is one level, "Senior/Staff" two.
_TOKEN = re.compile(rf"{LETTER}+(?:\+\+|#|\.\d+)?|[/(),|;]|(?<= )-|-(?= )")
_BREAKS = frozenset("/(),|;-")
_GENDER = re.compile(
    r"\b[mwfdhxv](?: ?[/|,] ?(?:[mwfdhxivn]|divers|div|nb|gn)\b){1,4}"
    r"|(?<=[a-z]{3})(?:[:*_]|/-?)(?:in|innen|(?<=e.)r|(?<=e/-)r|e|a|o|frau|mann)\b(?!-[a-z])"
    r"|(?<=[a-z]{3})\(-?(?:in|innen|r|e|a|o|ne|se|euse|trice)\)"
)
_HAS_GENDER = re.compile(r"[/:*_(|]|,[wfm],")
_DIGIT = re.compile(r"\d")
_CLOCK = re.compile(r"\b(\d\d?)(?::?\d\d)? ?([ap])m? ?(?:-|to) ?\d\d?(?::?\d\d)? ?[ap]m?\b")
_FIGURES = re.compile(
    r"(?:up to )?[$€£₹] ?\d[\d,.]*k?\+?(?: ?(?:/|per |an )(?:hr|hour|h|year|yr|week|wk|month)\b)?"
    r"|\b\d[\d,.]* ?(?:(?:-|to|bis) ?\d[\d,.]* ?)?\+? ?(?:[%€]|(?:k|eur|euro|usd|lpa|fte"
    r"|years?|yrs?|yoe|months?|monate|weeks?|hours?|hrs?|h|std|stunden|uur|horas|openings|positions)\b"
    r"(?: ?(?:/|per |pro )(?:week|wk|woche)\b)?)"
    r"|\b[1-7][ -]days?\b"
    r"|\b(?<!iso )(?<!iec )(?!iso|iec)(?:[a-z]{1,5}\d{0,3}-?)?\d{4,}[a-z\d]*(?:-\d+)*"
)
_GRADES = {numeral: str(n) for n, numeral in enumerate(["i", "ii", "iii", "iv", "v", "vi"], 1)}
_GRADES |= {digit: digit for digit in _GRADES.values()} | {"ll": "2", "lll": "3"}
_AMBIGUOUS = frozenset(
    [*_GRADES, "lead", "staff", "principal", "associate", "contract", "ft", "pt"]
)


@lru_cache(maxsize=1 << 15)
def read_title(title: str) -> Title:
    """'Sr. SW Eng (m/w/d) - Nights' has the role 'software engineer', a level and a shift."""
    tokens = _PHRASES.rewrite(_tokens(title[:_LONGEST_TITLE]))
    role: list[str] = []
    level = shift = 0
    for at, token in enumerate(tokens):
        if token in _AMBIGUOUS:
            token = tokens[at] = _in_context(tokens, at)
        if token[0] == "@":
            name, _, token = token[1:].partition(":")
            level |= LEVELS.get(name, 0)
            shift |= SHIFTS.get(name, 0)
        if token and token not in _BREAKS:
            role.append(_in_english(token))
    return Title(_without_repeats(role), as_range(level), shift)


def _tokens(title: str) -> list[str]:
    text = fold(title)
    if _HAS_GENDER.search(text):
        text = _GENDER.sub(" ", text)
    text = text.replace("_", " - ").replace("'", "").replace(".net", " dotnet ")
    if _DIGIT.search(text):
        text = _FIGURES.sub(" , ", _CLOCK.sub(_shift_starting, text))
    return _TOKEN.findall(text)


def _shift_starting(clock: re.Match[str]) -> str:
    hour = int(clock[1]) % 12 + (12 if clock[2] == "p" else 0)
    if 10 <= hour < 14:  # employers call these days, mids or evenings
        return " , "
    return " days " if 4 <= hour < 10 else " evenings " if 14 <= hour < 17 else " nights "


def _in_context(tokens: list[str], at: int) -> str:
    """Decide what an ambiguous word is: itself, '@level', or '@level:word' if it is both."""
    word = tokens[at]
    before = tokens[at - 1] if at else ","
    after = tokens[at + 1] if at + 1 < len(tokens) else ","
    match word:
        case "lead":
            return "@lead" if _names_a_role(tokens) else "@lead:lead"
        case "principal":
            return "@principal" if _names_a_role(tokens) else word
        case "staff":
            personnel = before in ("technical", "chief") or after in ("nurse", "registered")
            return word if personnel or _CONTEXT["staff_ladder"].isdisjoint(tokens) else "@staff"
        case "associate":
            alone = _CONTEXT["outranks_associate"].isdisjoint(tokens)
            return "@junior" if alone and before in _BREAKS and _names_a_role(tokens) else word
        case "contract":
            return "," if after in _BREAKS else word
        case "ft" | "pt":
            if (after in _BREAKS or after[0] == "@") and at and "therapist" not in tokens:
                return "@full_time" if word == "ft" else "@part_time"
            return word
    return f"@{_GRADES[word]}" if _is_grade(tokens, at, before, after) else word


def _names_a_role(tokens: list[str]) -> bool:
    return not _CONTEXT["roles"].isdisjoint(tokens)


def _is_grade(tokens: list[str], at: int, before: str, after: str) -> bool:
    """'Nurse IV' has a grade; 'IV Nurse', 'Nurse 4 West' and 'Phase II Nurse' have none."""
    if after in _CONTEXT["counted"] or before in _CONTEXT["numbered"]:
        return False
    if tokens[at].isdigit() and after in ("@day", "@night"):
        return False
    if tokens[at] in ("ii", "iii") or before in _CONTEXT["roles"] or before in _CONTEXT["graded"]:
        return True
    if before in ("/", ",", "-", "or", "to") and at > 1:
        earlier = tokens[at - 2]
        return earlier[1:] in _GRADES or (earlier in _CONTEXT["roles"] and after in _BREAKS)
    return before[1:] in _GRADES and tokens[at].isalpha()


@lru_cache(maxsize=1 << 15)
def _in_english(word: str) -> str:
    """Translate a German role word, or a compound that ends in one."""
    if word in _GERMAN:
        return _GERMAN[word]
    if not (compound := _GERMAN_HEAD.fullmatch(word)):
        return word
    field, head = compound[1] or "", compound[2]
    field = _GERMAN.get(field) or _GERMAN.get(field.removesuffix("s"), field)
    return f"{field} {_GERMAN.get(head, head)}".lstrip()


def _without_repeats(role: list[str]) -> str:
    """'Registered Nurse (RN)' and 'Entwickler/Entwicklerin' name one role once."""
    return " ".join(dict.fromkeys(" ".join(role).split()))
