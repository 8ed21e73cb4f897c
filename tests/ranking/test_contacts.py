import pytest
from hypothesis import given
from hypothesis import strategies as st

from samejob.ranking.contacts import without_contacts

CAREER = "Backend Developer\nI have built payment services in Java and SQL since 2019."

CONTACTS = [
    "Ruby Baker\nruby.baker@python.example.org | +1 (555) 123-4567 | github.com/rubybaker\n"
    "12 Baker Street, Apt 4, Phoenix, AZ 85001",
    "JULIA KOCH\nHauptstraße 5\n10115 Berlin\nTel.: 030 / 123 456 78\nE-Mail: j@example.de",
    "Name: Ada Taylor\nMobile: +49 171 1234567\nGitHub: https://github.com/ada\nSkype: ada.t",
    "Jane Doe, jane@example.com, +44 20 7946 0958, London, UK",
    "Dr. Jörg von Müller-Lang\njoerg.github.io\nTwitter: @kubernetes\nDate of birth: 1 May 1990",
    "Contact: Jane Doe, phone +1 415 555 0100, 1 Market St, San Francisco",
    "# Jane Doe\n**Email:** [jane@example.com](mailto:jane@example.com)\n"
    "[GitHub](https://github.com/jane) · [LinkedIn](https://linkedin.com/in/jane)",
    'Jane Doe\t<a href="https://github.com/jane">GitHub</a>\tEmail\tjane@example.com',
]


@pytest.mark.parametrize("contacts", CONTACTS)
def test_contact_details_at_the_top_leave_no_trace(contacts, vocabulary):
    assert without_contacts(f"{contacts}\n{CAREER}", vocabulary) == CAREER


@pytest.mark.parametrize("contacts", CONTACTS[2:])
def test_contact_details_at_the_end_leave_no_trace(contacts, vocabulary):
    assert without_contacts(f"{CAREER}\n{contacts}", vocabulary) == CAREER


def test_a_name_that_reads_like_skills_also_goes_from_the_foot_of_the_page(vocabulary):
    text = without_contacts(f"Ruby Baker\n{CAREER}\nRUBY BAKER\nScripts in Ruby", vocabulary)
    assert text.split() == [*CAREER.split(), "Scripts", "in", "Ruby"]


@pytest.mark.parametrize(
    "line",
    [
        "Mobile: Android, iOS",
        "Web: HTML5, ASP.NET/C#, Socket.io, Node.js",
        "Audits to ISO 9001 in 2019-2021",
        "Swift, Rust, Ruby",
        "Java, Spring",
        "C, Go, R",
        "Python Django",
        "Machine Learning",
        "Registered Nurse",
        "Senior Sommelier",
        "Softwareentwicklerin",
        "GitHub",
    ],
)
def test_skills_and_positions_stay_even_on_the_first_line(line, vocabulary):
    assert without_contacts(line, vocabulary) == line


def test_a_position_outlives_the_address_beside_it(vocabulary):
    assert without_contacts("Accountant, Austin, TX 78701", vocabulary) == "Accountant"


def test_a_resume_on_one_line_loses_only_the_details(vocabulary):
    career = CAREER.replace("\n", ". ") * 2
    assert without_contacts(f"{career} jane@example.com +49 30 1234567", vocabulary) == career


@given(st.emails().filter(lambda email: len(email) < 64), st.integers(10**7, 10**11))
def test_no_email_address_or_phone_number_counts(vocabulary, email, number):
    text = f"{CAREER}\nEmail: {email} | +{number}"
    assert without_contacts(text, vocabulary) == CAREER


def test_a_long_rule_after_a_heading_is_read_at_once(vocabulary):
    line = "Work Experience" + "-" * 80 + "2024"
    assert without_contacts(line, vocabulary) == line
