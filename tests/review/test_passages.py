from hypothesis import given
from hypothesis import strategies as st

from samejob.review.passages import boilerplate_of, few_differences, mark
from tests.review.ads import ABOUT, PIPELINES, TURBINES

texts = st.lists(st.sampled_from(["a", "B", "ß", "İ", "職", " ", ", ", "\n", "<"])).map("".join)


def test_shared_words_are_marked_whatever_their_case_and_punctuation():
    passages = mark("Join us. You write tested Python, daily!", "YOU WRITE TESTED python", set())
    assert passages == [
        ("own", "Join us. "),
        ("shared", "You write tested Python, "),
        ("own", "daily!"),
    ]


def test_what_the_employer_says_for_other_roles_is_boilerplate_even_if_shared():
    text = f"{ABOUT}\n{PIPELINES}"
    passages = mark(text, text, boilerplate_of([f"{TURBINES} {ABOUT}"]))
    assert passages == [("boilerplate", f"{ABOUT}\n"), ("shared", PIPELINES)]


def test_differences_are_picked_out_only_when_they_are_few():
    text = f"{PIPELINES} Pay is (about) 80k. {ABOUT}"
    assert few_differences(mark(text, f"{PIPELINES} {ABOUT}", set())) == ["Pay is (about) 80k."]
    assert few_differences(mark(text, PIPELINES, set())) is None


@given(texts, texts, texts)
def test_marking_loses_and_adds_no_character(text, other, sibling):
    passages = mark(text, other, boilerplate_of([sibling]))
    assert "".join(passage.text for passage in passages) == text


def test_a_text_too_long_to_compare_is_still_shown_whole():
    text = PIPELINES * 1000
    assert "".join(passage.text for passage in mark(text, text, set())) == text
