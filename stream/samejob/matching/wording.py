"""The evidence in plain words."""

from collections.abc import Iterator, Mapping

from samejob.features.places import Nearness
from samejob.matching.conflicts import SAME_EMPLOYER

_PLACES = {
    Nearness.NEARBY: "The places differ but are a short commute apart.",
    Nearness.WITHIN: "One place lies within the other.",
    Nearness.OVERLAP: "They share some of their places.",
    Nearness.SAME: "The place is the same.",
}


def describe(scores: Mapping[str, float]) -> list[str]:
    """A few sentences for our scorer's evidence. Another scorer's is listed by name."""
    if "employer" not in scores:
        return [f"{name} is {value:.2f}." for name, value in scores.items()]
    return [*_headings(scores), *_content(scores)]


def _headings(scores: Mapping[str, float]) -> Iterator[str]:
    if scores.get("title_verbatim") == 1:
        yield "The titles are identical."
    elif scores.get("title_of_larger") == 1:
        yield "The titles name the same role."
    elif scores.get("title_of_smaller") == 1:
        yield "One title adds to the other."
    elif "title_of_larger" in scores:
        yield "The titles are alike." if scores["title_of_larger"] >= 0.5 else "The titles differ."
    for name, plural in (("level", "levels"), ("shift", "shifts or hours")):
        if scores[name] == 0:
            yield f"They state different {plural}."

    if scores["employer"] >= SAME_EMPLOYER:
        yield "The employer is the same."
    elif scores["agency"]:
        yield "An agency advertises at least one, so the employer may be hidden."
    elif scores["employer"] < 0.5:
        yield "They name different companies."
    if place := _PLACES.get(Nearness(round(scores["place"]))):
        yield place
    if days := round(scores["days_apart"]):
        yield f"They were seen {days} day{'s' * (days > 1)} apart."


def _content(scores: Mapping[str, float]) -> Iterator[str]:
    if scores["other_language"]:
        yield "They are written in different languages."
    elif (text := scores.get("text_of_smaller")) is None:
        yield "There is too little text to compare."
    elif text < 0.1:
        yield "They share hardly any wording."
    else:
        own = scores.get("own_text_of_smaller", 0)
        stock = ", but much of that is the advertiser's boilerplate" if own < text - 0.25 else ""
        yield f"About {round(text, 1):.0%} of the shorter text is in the other{stock}."
    if (skills := scores.get("skills_of_smaller")) is not None:
        amount = "most" if skills >= 0.65 else "some" if skills >= 0.3 else "few"
        yield f"They share {amount} of their telling skills."
    if (rare := round(scores["rare_words_shared"])) >= 3:
        yield f"They share {rare} rare words."
