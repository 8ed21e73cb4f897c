import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samejob.features.cleaning import clean_line, clean_text
from samejob.features.tokens import tokenize
from samejob.features.vocabulary import Vocabulary

PAGE = "<div><h2>Tasks</h2><ul><li><p>Write <b>C++</b></p></li><li>R&amp;D</li></ul></div>"


@pytest.mark.parametrize(
    "text",
    [
        PAGE,
        html.escape(PAGE),
        html.escape(html.escape(PAGE)),
        f"<style>p {{ color: red }}</style><!-- draft -->{PAGE}<o:p></o:p><script>x()</script>",
        "## Tasks\n\n* Write **C\\+\\+**\n* [R\\&D](https://example.org/labs)",
        "\x1b[1;32mTasks\x1b[0m\n- Write C++\n- R&D",
        "Tasks\r\n-----\r\n• Wri\u00adte\u00a0C++\u200b \r\n•  R&D",
    ],
)
def test_every_markup_gives_the_same_text(text):
    assert clean_text(text) == "Tasks\n- Write C++\n- R&D"


@pytest.mark.parametrize(
    "text",
    [
        "C++, C# and S/4HANA",
        "salary > 100k, team < 10",
        "List<String> and Map<K, V>",
        "if a<b and c>d",
        "A* search, 5* hotel, snake_case",
        "M&A, x?a=1&region=eu",
        "Java™ and 20 m²",
    ],
)
def test_what_only_looks_like_markup_survives(text):
    assert clean_text(text) == clean_text(f"<p>{text}</p>") == text


def test_accents_are_composed_and_fancy_letters_made_plain():
    assert clean_line("Mu\u0308nchen\n𝐁𝐨𝐥𝐝 ofﬁce") == "München Bold office"


@given(st.text() | st.text("<>&;/*\\#- \nabp\u0308\ud800"))
def test_any_text_comes_out_trimmed_and_encodable(text):
    cleaned = clean_text(text)
    assert cleaned.encode().decode() == cleaned == cleaned.strip(" \n")
    assert "\n\n" not in cleaned and "  " not in cleaned
    assert len(tokenize(cleaned)) <= len(cleaned)


def words(text):
    return tokenize(text)["word"].tolist()


def test_words_ignore_case_accents_and_punctuation():
    assert words("Größe: CI/CD, Café, ПРИВЕТ; 5+") == words("grosse ci cd cafe привет 5")


def test_plus_and_hash_end_a_word_but_do_not_join_two():
    assert len(set(words("C C++ C#"))) == 3
    assert words("Java+Spring") == words("Java Spring")


def test_each_ideograph_is_a_word():
    assert words("会计师") == words("会 计 师")


def test_skills_are_found_by_alias_longest_first_and_by_capital_where_ambiguous():
    vocabulary = Vocabulary()

    def found(text):
        return [vocabulary.names[term] for term in vocabulary.find(text)]

    assert found("k8s, Spring Boot, C# and S/4HANA") == [
        "Kubernetes",
        "Spring Boot",
        "C#",
        "S/4HANA",
    ]
    assert found("Maschinelles Lernen") == found("machine learning") != []
    assert (found("you excel"), found("in Excel")) == ([], found("Microsoft Excel"))
