from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samejob import BadPosting, Detector, Forget, Ref, SamejobError
from samejob.ranking.documents import BadResume
from samejob.ranking.filters import Filters
from samejob.ranking.ranker import Ranker
from tests.ranking.samples import JOBS, RESUMES, job, pdf, word

JAVA = RESUMES["java"]


@pytest.fixture(scope="module")
def ranker():
    return Ranker.of_postings(JOBS)


def ids(matches):
    return [match.id for match in matches]


@pytest.mark.parametrize("occupation", RESUMES)
def test_each_occupation_finds_its_own_job_first(ranker, occupation):
    assert ranker.rank(RESUMES[occupation])[0].id == occupation


@pytest.mark.parametrize(
    ("resume", "expected"),
    [
        ("Softwareentwicklerin\nEntwicklung von Anwendungen mit Java und Datenbanken", "java"),
        ("Krankenschwester\nWundversorgung und Pflege auf der Intensivstation", "ward"),
        ("Buchhalterin\nKreditorenbuchhaltung, Lohnabrechnung und Monatsabschluss", "books"),
    ],
)
def test_a_german_resume_finds_an_english_job(ranker, resume, expected):
    assert ranker.rank(resume)[0].id == expected


def test_an_english_resume_finds_a_german_job():
    german = job("konto", "Buchhalter (m/w/d)", "Sie machen Lohnabrechnung und Monatsabschluss.")
    others = [other for other in JOBS if other["id"] != "books"]
    assert Ranker.of_postings([*others, german]).rank(RESUMES["books"])[0].id == "konto"


def test_a_neighbouring_occupation_outranks_an_unrelated_one():
    neighbour = job("data", "Data Engineer", "Pipelines with Spark, Airflow, Python and MySQL.")
    resume = "Full Stack Developer\nWeb Developer\nI build shops with React, PHP and MySQL."
    assert Ranker.of_postings([neighbour, *JOBS[3:]]).rank(resume)[0].id == "data"


def test_a_posting_without_a_title_is_ranked_by_its_description():
    untitled = Ranker.of_postings([{**posting, "title": ""} for posting in JOBS])
    assert [untitled.rank(RESUMES[own])[0].id for own in ("java", "ward")] == ["java", "ward"]


def test_a_match_names_the_skills_that_the_resume_has_and_lacks(ranker):
    best = ranker.rank(JAVA)[0]
    assert best.matched_skills == ["Java", "Spring Boot", "MySQL"]
    assert ["Kafka" in skill for skill in best.missing_skills] == [True]


def test_pdf_word_and_text_rank_alike(ranker):
    assert ranker.rank(pdf(JAVA)) == ranker.rank(word(JAVA)) == ranker.rank(JAVA)


def test_spaces_that_do_not_break_are_spaces(ranker):
    resume = "Java Developer - six years with a team of nine at a bank"
    assert ranker.rank(resume.replace(" ", "\xa0")) == ranker.rank(resume)


def test_contact_details_change_no_score(ranker):
    contacts = "Ruby Baker\nchef@python.example.com | +49 30 1234567\n12 Nurse Street, Phoenix, AZ"
    assert ranker.rank(f"{contacts}\n{JAVA}") == ranker.rank(JAVA)
    with pytest.raises(BadResume, match="contact details"):
        ranker.rank(contacts)


def test_a_job_is_listed_once_and_stays_until_its_last_posting_closes():
    detector = Detector()
    live = Ranker(detector.market())
    detector.scan([*JOBS, {**JOBS[0], "source": "careers", "id": "copy"}])
    assert len(live.rank(JAVA)) == len(JOBS)
    detector.add({"source": "careers", "id": "copy", "closed": True})
    assert live.rank(JAVA)[0].id == "java"
    detector.add({"source": "board", "id": "java", "closed": True})
    detector.add({"source": "board", "id": "never seen", "closed": True})
    detector.decide(Forget(market="default", posting=Ref("board", "php")))
    assert sorted(ids(live.rank(JAVA))) == sorted(posting["id"] for posting in JOBS[2:])


def test_a_file_keeps_its_old_jobs_under_the_ids_that_scan_gives():
    start = datetime(2020, 1, 1, tzinfo=UTC)
    postings = [
        job(f"n{day}", f"Clerk {day}", f"Desk {day}", seen_at=start + timedelta(days=day))
        for day in range(600)
    ]
    postings[0] |= JOBS[0]
    detector = Detector()
    verdicts = detector.scan(postings)
    assert detector.job_of("board", "java") is None
    best = Ranker.of_postings(postings).rank(JAVA)[0]
    assert (best.id, best.job_id, best.seen_at) == ("java", verdicts[0].job_id, start)


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(place="Berlin"), "berlin potsdam anywhere home"),
        (Filters(place="München", remote=False), "munich"),
        (Filters(place="Germany", remote=False), "berlin potsdam munich country"),
        (Filters(remote=True), "anywhere home abroad"),
        (Filters(max_age_days=7), "berlin"),
        (Filters(place="Paris", remote=False), ""),
    ],
)
def test_filters_keep_only_what_is_in_reach(filters, expected):
    places = {
        "berlin": "Berlin, Germany",
        "potsdam": "Potsdam",
        "munich": "Munich",
        "country": "Germany",
        "unstated": "",
        "anywhere": "Remote",
        "home": "Germany (Remote)",
        "abroad": "United States (Remote)",
    }
    seen = {"berlin": days_ago(2), "munich": days_ago(9)}
    postings = [
        {**ad, "id": id, "location": place, "seen_at": seen.get(id)}
        for ad, (id, place) in zip(JOBS, places.items(), strict=True)
    ]
    matches = Ranker.of_postings(postings).rank(JAVA, filters=filters)
    assert sorted(ids(matches)) == sorted(expected.split())


def test_what_cannot_be_meant_is_refused(ranker):
    with pytest.raises(SamejobError, match="names no town"):
        Filters(place="Remote")
    with pytest.raises(SamejobError, match="more than 0"):
        Filters(max_age_days=float("nan"))
    with pytest.raises(SamejobError, match="at least 1"):
        ranker.rank(JAVA, top=0)
    with pytest.raises(BadPosting, match="row 2"):
        Ranker.of_postings([JOBS[0], {"id": "no text"}])
    with pytest.raises(SamejobError, match="choose a market"):
        Ranker.of_postings([], markets=["de", "us"])


def test_markets_are_ranked_apart():
    postings = [{**JOBS[0], "market": "de"}, {**JOBS[1], "market": "us"}]
    assert ids(Ranker.of_postings(postings, "us", markets=["de", "us"]).rank(JAVA)) == ["php"]


def test_an_empty_market_has_no_matches():
    assert Ranker.of_postings([]).rank(JAVA) == []


@settings(max_examples=10)
@given(st.permutations(JOBS))
def test_the_order_of_the_postings_changes_no_score(ranker, shuffled):
    mine, theirs = (each.rank(JAVA) for each in (ranker, Ranker.of_postings(shuffled)))
    assert {m.id: m.score for m in mine} == {m.id: m.score for m in theirs}


@given(st.text(), st.integers(1, 10))
def test_any_text_gives_falling_scores_and_a_shorter_list_is_the_start(ranker, text, top):
    resume = f"some work with\n{text}"
    matches = ranker.rank(resume)
    scores = [match.score for match in matches]
    assert scores == sorted(scores, reverse=True) and all(-1 <= score <= 1 for score in scores)
    assert [match.rank for match in matches] == list(range(1, len(JOBS) + 1))
    assert ranker.rank(resume, top) == matches[:top]
