import json
from datetime import UTC, datetime

import msgspec
import pytest

from samejob.errors import BadPosting, SamejobError
from samejob.intake.messages import read_message
from samejob.intake.records import read_record, read_records
from samejob.settings import Settings

NOW = datetime(2026, 2, 9, tzinfo=UTC)
DAY = datetime(2026, 2, 4, tzinfo=UTC)

# Each is a baker at Korn in Ulm, posted on DAY: name -> (response, source, id).
RESPONSES = {
    "ours": (
        {"source": "s", "id": "7", "title": "Baker", "description": "Bake. Early.", "extra": [1]}
        | {"company": "Korn", "location": "Ulm", "posted_at": "2026-02-04T00:00:00Z"},
        "s",
        "7",
    ),
    "common names": (
        {"Job Title": "Baker", "jobDescription": "Bake. Early.", "employer": "Korn", "city": "Ulm"}
        | {"link": "https://www.Korn.example/7", "date": "2026-02-04"},
        "korn.example",
        "",
    ),
    "JobSpy": (
        {"id": "in-7", "site": "Indeed", "job_url": "https://i.example/7", "title": "Baker"}
        | {"company": "Korn", "location": "Ulm", "date_posted": 1770163200000}
        | {"description": "Bake. Early.", "job_url_direct": float("nan"), "is_remote": True},
        "indeed",
        "in-7",
    ),
    "schema.org": (
        {
            "@graph": [
                {"@type": "Organization", "name": "Board", "description": "Jobs for all"},
                {
                    "@type": "JobPosting",
                    "title": "Baker",
                    "description": "Bake. Early.",
                    "identifier": {"@type": "PropertyValue", "name": "Korn", "value": 7},
                    "hiringOrganization": {"@type": "Organization", "name": "Korn"},
                    "jobLocation": [{"@type": "Place", "address": {"addressLocality": "Ulm"}}],
                    "datePosted": "2026-02-04",
                },
            ]
        },
        "schema.org/Korn",
        "7",
    ),
    "Greenhouse": (
        {
            "jobs": [
                {
                    "id": 7,
                    "title": "Baker",
                    "absolute_url": "https://boards.greenhouse.io/Korn/jobs/7",
                }
                | {"location": {"name": "Ulm"}, "content": "&lt;p&gt;Bake. Early.&lt;/p&gt;"}
                | {"first_published": "2026-02-03T19:00:00-05:00", "updated_at": "2026-02-08"}
            ],
            "meta": {"total": 1},
        },
        "greenhouse",
        "7",
    ),
    "Lever": (
        [
            {"id": "7", "text": "Baker", "hostedUrl": "https://jobs.lever.co/Korn/7"}
            | {"categories": {"location": "Ulm"}, "createdAt": 1770163200000}
            | {"description": "Bake.", "lists": [{"text": "You", "content": "<li>Early.</li>"}]}
        ],
        "lever",
        "7",
    ),
    "Ashby": (
        {
            "jobs": [
                {"id": "7", "title": "Baker", "jobUrl": "https://jobs.ashbyhq.com/Korn/7"}
                | {"location": "Ulm", "isRemote": True, "workplaceType": "Hybrid"}
                | {"descriptionHtml": "<p>Bake. Early.</p>", "publishedAt": "2026-02-04T00:00Z"}
            ]
        },
        "ashby",
        "7",
    ),
    "Workday": (
        {
            "jobPostingInfo": {"id": "7", "title": "Baker", "jobDescription": "Bake. Early."}
            | {"location": "Ulm", "postedOn": "Posted 5 Days Ago"},
            "hiringOrganization": {"name": "Korn"},
            "similarJobs": [{"title": "Miller", "externalPath": "/job/8"}],
        },
        "workday",
        "7",
    ),
    "SmartRecruiters": (
        {"id": "7", "name": "Baker", "company": {"name": "Korn"}, "releasedDate": "2026-02-04"}
        | {"location": {"city": "Ulm", "remote": False}}
        | {
            "jobAd": {
                "sections": {
                    "jobDescription": {"title": "Job", "text": "Bake."},
                    "qualifications": {"title": "You", "text": "Early."},
                }
            }
        },
        "smartrecruiters",
        "7",
    ),
    "Arbeitnow": (
        {
            "data": [
                {"slug": "baker-7", "title": "Baker", "company_name": "Korn", "location": "Ulm"}
                | {"description": "Bake. Early.", "remote": False, "created_at": 1770163200}
            ],
            "links": {"next": None},
        },
        "arbeitnow",
        "baker-7",
    ),
    "Adzuna": (
        {
            "count": 1,
            "results": [
                {"id": "7", "title": "Baker", "description": "Bake. Early.", "adref": "x"}
                | {"company": {"display_name": "Korn"}, "location": {"display_name": "Ulm"}}
                | {"redirect_url": "https://a.example/7", "created": "2026-02-04T00:00:00Z"}
            ],
        },
        "adzuna",
        "7",
    ),
    "JobsPikr": (
        {"uniq_id": "7", "job_title": "Baker", "job_description": "Bake. Early.", "city": "Ulm"}
        | {"company_name": "Korn", "post_date": "2026-02-04", "job_board": "monster_de"}
        | {"crawl_timestamp": "2026-02-05 03:28:15 +0000"},
        "monster_de",
        "7",
    ),
    "Indeed feed": (
        """<?xml version="1.0"?><source><publisher>Korn ATS</publisher><job>
        <title><![CDATA[ Baker ]]></title><date>Wed, 04 Feb 2026 00:00:00 GMT</date>
        <referencenumber>7</referencenumber><company>Korn</company><city>Ulm</city><state/>
        <description><p>Bake.</p>&nbsp;Early.</description></job></source>""",
        "Korn ATS",
        "7",
    ),
}


def message(value, **settings):
    text = value if isinstance(value, str) else json.dumps(value)
    return read_message(text.encode(), Settings(**settings), NOW)


@pytest.mark.parametrize("name", RESPONSES)
def test_each_shape_is_recognised_with_no_option(name):
    response, source, id_ = RESPONSES[name]
    (posting,) = message(response)
    assert (posting.source, posting.id, posting.title) == (source, id_, "Baker")
    assert (posting.company, posting.location, posting.posted_at) == ("Korn", "Ulm", DAY)
    assert "Bake." in posting.description
    assert "Early." in posting.description
    assert posting.meta is None


@pytest.mark.parametrize("name", RESPONSES)
def test_a_file_gives_the_same_posting_as_a_message(name, read):
    response = RESPONSES[name][0]
    if name == "Workday":  # a file has no timestamp for "5 days ago" to count from
        response = response | {"seen_at": "2026-02-09"}
    text = response if isinstance(response, str) else json.dumps(response, indent=1)
    assert [row.posting for row in read(text)] == message(response)


def test_a_stated_remote_role_says_so_in_its_location():
    lever = RESPONSES["Lever"][0][0] | {"workplaceType": "remote"}
    assert message(lever)[0].location == "Ulm (Remote)"
    schema = {"@type": "JobPosting", "title": "Baker", "jobLocationType": "TELECOMMUTE"}
    assert message(schema)[0].location == "Remote"


@pytest.mark.parametrize("extra", ["@type", "absolute_url", "referencenumber", "externalPath"])
def test_an_extra_field_that_a_board_also_has_does_not_hide_our_own(extra):
    ours = RESPONSES["ours"][0] | {"url": "https://korn.example/7"}
    (posting,) = message(ours | {extra: "https://korn.example/7"})
    assert msgspec.structs.replace(posting, direct_url="") == message(ours)[0]


def test_a_flattened_response_is_read_like_the_nested_one():
    flat = {"title": "Baker", "absolute_url": "https://k.example/7", "location.name": "Ulm"}
    assert read_record(flat, Settings()).location == "Ulm"


def test_jobspys_doubled_backslashes_are_undone():
    record = {"site": "indeed", "job_url": "u", "description": "end\\\\-to\\\\-end", "title": "T"}
    assert read_record(record, Settings()).description == "end\\-to\\-end"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda a, b: [a, b],
        lambda a, b: {"title": "Open roles", "jobs": [a, b]},
        lambda a, b: {"data": [], "results": [a, b]},
        lambda a, b: {"ulm": [a], "bonn": [b]},
        lambda a, b: {"1": a, "2": b},
        lambda a, b: {"data": {"search": {"edges": [{"node": a}, {"node": b}]}}},
        lambda a, b: [{"jobs": [a]}, {"jobs": [b]}],
    ],
)
def test_every_posting_in_an_envelope_is_found(wrap):
    postings = message(wrap(*({"title": title, "company": "Korn"} for title in "AB")))
    assert [posting.title for posting in postings] == ["A", "B"]


def test_postings_inherit_what_their_envelope_says():
    jobs = [{"title": "A"}, {"title": "B", "source": "own"}]
    first, second = message({"source": "crawl", "seen_at": "2026-02-04", "jobs": jobs})
    assert (first.source, first.seen_at, second.source) == ("crawl", DAY, "own")


def test_a_bad_item_does_not_cost_its_neighbours():
    answers = message([3, {"title": "A"}, {"salary": 1}, {"title": "B"}])
    assert [isinstance(answer, BadPosting) for answer in answers] == [True, False, True, False]


FRENCH = {"Poste": "Boulanger", "Entreprise": "Korn", "Ville": "Lyon", "Description": "Pain"}


@pytest.mark.parametrize("value", [FRENCH, {"offres": [FRENCH]}])
def test_an_unknown_shape_lists_its_fields_and_shows_the_flag(value):
    (rejection,) = message(value)
    assert "'Poste', 'Entreprise', 'Ville', 'Description'" in rejection.cause
    assert "--map title=" in rejection.cause


def test_map_reads_any_shape_and_leaves_the_known_ones_alone():
    mapped = ("title=poste", "company=Entreprise")
    french, known = message([FRENCH, {"title": "Baker", "company": "Mehl"}], map=mapped)
    assert (french.title, french.company, french.description) == ("Boulanger", "Korn", "Pain")
    assert (known.title, known.company) == ("Baker", "Mehl")


def test_map_follows_paths_joins_columns_and_can_leave_a_field_unread():
    record = {"ad": {"name": "Baker"}, "a": "Bake.", "b": "Early.", "market": "DACH"}
    mapped = ("title=ad.name", "description=a", "description=b", "market=")
    posting = read_record(record, Settings(map=mapped))
    assert (posting.title, posting.description) == ("Baker", "Bake.\n\nEarly.")
    assert posting.market == "default"


def test_a_map_to_a_column_that_is_not_there_is_named():
    (row,) = read_records([FRENCH], Settings(map=("title=Poste", "company=Entreprize")))
    assert "--map company=Entreprize: no such field" in row.notes[0]


@pytest.mark.parametrize("item", ["title", "salary=Salaire"])
def test_a_faulty_map_is_refused(item):
    with pytest.raises(SamejobError, match="FIELD=COLUMN"):
        read_record(FRENCH, Settings(map=(item,)))


def test_a_known_record_with_no_title_field_is_read_and_named():
    record = {"company": "Korn", "location": "Ulm", "description": "Bake."} | dict.fromkeys("abcde")
    (row,) = read_records([record], Settings())
    assert row.posting.description == "Bake."
    assert "--map title=" in row.notes[0]


def test_a_long_text_that_goes_unread_is_named():
    (row,) = read_records([{"title": "Baker", "Aufgaben": "Bake bread. " * 40}], Settings())
    assert "--map description='Aufgaben'" in row.notes[0]
