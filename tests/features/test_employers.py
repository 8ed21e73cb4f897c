import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samejob.features.employers import Employer, employer_likeness, read_employer


@pytest.mark.parametrize(
    ("company", "name"),
    [
        ("NORTHWIND FREIGHT Corp.", "northwind freight"),
        ("Nordwind GmbH & Co. KG", "nordwind"),
        ("The Acme Company, Inc.", "acme"),
        ("Acme Pvt. Ltd.", "acme"),
        ("Société Acmé S.A.", "societe acme"),
        ("AB Acme", "ab acme"),
        ("ООО «Северный Ветер»", "северныи ветер"),
        ("株式会社青山物流", "青山物流"),
        ("Unknown Harbour Games", "unknown harbour games"),
    ],
)
def test_a_name_is_folded_and_loses_its_legal_form(company, name):
    assert read_employer(company) == Employer(name, agency=False)


@pytest.mark.parametrize(
    "company",
    ["", "-", "N/A", "Confidential", "Company Confidential", "Not disclosed", "Unbekannt"],
)
def test_a_placeholder_has_no_name(company):
    assert read_employer(company) == Employer("", agency=False)


@pytest.mark.parametrize("company", ["Harbour Client", "Our client", "Client of a leading MNC"])
def test_a_client_is_an_unnamed_employer_behind_an_agency(company):
    assert read_employer(company) == Employer("", agency=True)


def test_agencies_are_known_by_generic_words():
    agencies = ["Harbour Talent", "Talwerk Personal GmbH", "Acme Recruitment", "Acme Staffing"]
    assert all(read_employer(company).agency for company in agencies)
    assert not read_employer("Lakeside Personal Care").agency


def likeness(a, b):
    return employer_likeness(read_employer(a).name, read_employer(b).name)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Acme", "Acme India"),
        ("Acme in India", "Acme Services Pvt Ltd"),
        ("North Wind", "northwind"),
        ("Lakeside Health", "lakesidehealthcare"),
        ("NFL", "Northwind Freight Lines"),
        ("Müller Nordwind", "Mueller Nordwind"),
    ],
)
def test_one_employer_is_at_least_four_fifths_alike(a, b):
    assert 0.8 <= likeness(a, b) < 1


@pytest.mark.parametrize(
    ("a", "b", "most"),
    [
        ("Lakeside Health", "Northwind Health", 0.3),
        ("Acme Technologies", "Brightwater Technologies", 0.3),
        ("Community Health", "Community Bank", 0.3),
        ("Северный Ветер", "青山物流", 0.3),
        ("Apex Health", "Apex Logistics", 0.7),
        ("Aperon", "Apero", 0.7),
    ],
)
def test_shared_generic_words_do_not_make_one_employer(a, b, most):
    assert likeness(a, b) <= most


WORDS = ["acme", "ac", "me", "a", "health", "india", "gmbh", "of", "bank"]
COMPANIES = st.text() | st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)


@settings(derandomize=True)
@given(COMPANIES, COMPANIES)
def test_likeness_is_symmetric_and_one_only_for_equal_names(a, b):
    a, b = read_employer(a).name or "x", read_employer(b).name or "x"
    assert 0 <= employer_likeness(a, b) == employer_likeness(b, a) <= 1
    assert (employer_likeness(a, b) == 1) == (a == b)
