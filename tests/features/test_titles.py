import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samejob.features.titles import Title, levels_conflict, read_title, shifts_conflict


@pytest.mark.parametrize(
    ("title", "role"),
    [
        ("Data Engineer (m/w/d)", "data engineer"),
        ("Data Engineer (all genders)", "data engineer"),
        ("Data Engineer w | m | x", "data engineer"),
        ("Développeur(se) H/F", "developpeur"),
        ("Softwareentwickler:in", "software developer"),
        ("Software-Entwickler*innen", "software developer"),
        ("Projektleiterin", "project manager"),
        ("Sr. SW Eng II - Remote (R-104233)", "software engineer"),
        ("Front-End Dev, Contract", "frontend developer"),
        ("Registered Nurse (RN) - ICU - Nights - $10,000 Sign-On Bonus", "registered nurse icu"),
        ("C++ / C# / .NET Developer (5+ years)", "c++ c# .net developer"),
        ("Python/R Developer", "python r developer"),
        ("ISO 27001 Auditor", "iso 27001 auditor"),
        ("Remote Sensing Analyst", "remote sensing analyst"),
        ("Contract Manager", "contract manager"),
        ("Старший разработчик", "разработчик"),
        ("सॉफ्टवेयर इंजीनियर", "सॉफ्टवेयर इंजीनियर"),
    ],
)
def test_the_role_keeps_the_specialty_and_nothing_else(title, role):
    assert read_title(title).role == role


@pytest.mark.parametrize(
    "title",
    [
        "Staff Nurse",
        "Member of Technical Staff, Data",
        "Lead Generation Specialist",
        "School Principal",
        "Sales Associate",
        "Project Manager",
        "Senior Living Cook",
        "IV Therapy Nurse",
        "RN 4 West",
        "Phase II Recovery Nurse",
        "Day Surgery Nurse",
        "Nurse, 3 days a week",
    ],
)
def test_words_that_only_look_like_a_level_or_a_shift_state_none(title):
    assert read_title(title)[1:] == (0, 0)


@pytest.mark.parametrize(
    ("a", "b", "conflict"),
    [
        ("Engineer I", "Senior Engineer", True),
        ("Engineer II", "Engineer 3", True),
        ("Junior Developer", "Lead Developer", True),
        ("Staff Engineer", "Senior Staff Engineer", True),
        ("Engineer (L4)", "Engineer (L5)", True),
        ("Werkstudent Data", "Data Engineer II", True),
        ("Engineer", "Senior Engineer", False),
        ("Engineer II", "Engineer - 2", False),
        ("Engineer III", "Senior Engineer", False),
        ("Engineer I-III", "Engineer II", False),
        ("(Senior) Engineer", "Engineer II", False),
        ("Senior/Staff Engineer", "Staff Engineer", False),
        ("Junior or Senior Developer", "Mid-Level Developer", False),
    ],
)
def test_levels_conflict_only_when_both_are_stated_and_incompatible(a, b, conflict):
    first, second = read_title(a).level, read_title(b).level
    assert levels_conflict(first, second) is levels_conflict(second, first) is conflict


@pytest.mark.parametrize(
    ("a", "b", "conflict"),
    [
        ("RN Days", "RN Nights", True),
        ("RN 7a-7p", "RN 7p-7a", True),
        ("RN FT Nights", "RN PRN Nights", True),
        ("Verkäufer Vollzeit", "Verkäufer Teilzeit", True),
        ("RN Nights", "RN", False),
        ("RN Nights", "RN Full-Time", False),
        ("RN Days/Nights", "RN 3rd Shift", False),
        ("Verkäufer in Voll- oder Teilzeit", "Verkäufer Teilzeit", False),
    ],
)
def test_shifts_conflict_only_when_both_are_stated_and_incompatible(a, b, conflict):
    assert shifts_conflict(read_title(a).shift, read_title(b).shift) is conflict


def test_an_empty_title_states_nothing():
    assert read_title("") == Title("", 0, 0)


WORDS = ["senior", "staff", "lead", "II", "3", "PT", "7p-7a", "(", ")", "/", "-", "nurse", "@", "$"]


@settings(derandomize=True)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_title_is_read_and_never_conflicts_with_one_that_states_nothing(text):
    title = read_title(text)
    assert title.role == " ".join(title.role.split())
    assert "@" not in title.role
    assert not levels_conflict(title.level, 0)
    assert not shifts_conflict(title.shift, 0)
