import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samejob.features.links import link_key

UUID = "0b1c2d3e-1111-4222-8333-444455556666"
WORKDAY = "https://acme.wd3.myworkdayjobs.com"

# Each row holds the spellings of one listing, and no two rows name the same one.
LISTINGS = [
    [
        "https://boards.greenhouse.io/acme/jobs/4455667",
        "https://job-boards.greenhouse.io/acme/jobs/4455667/?gh_src=abc",
        "https://boards.greenhouse.io/embed/job_app?for=acme&token=4455667",
        "https://www.acme.example/careers/open?gh_jid=4455667&utm_source=feed",
    ],
    [f"https://jobs.lever.co/acme/{UUID}", f"https://jobs.lever.co/acme/{UUID}/apply?source=x"],
    [f"https://jobs.ashbyhq.com/acme/{UUID}/application", f"https://a.example/?ashby_jid={UUID}"],
    [
        "https://www.linkedin.com/jobs/view/4000000001",
        "https://de.linkedin.com/jobs/view/engineer-2026-at-acme-4000000001?trk=x",
    ],
    [
        "https://www.indeed.com/viewjob?jk=0123456789abcdef",
        "https://de.indeed.com/rc/clk?from=mail&jk=0123456789abcdef",
    ],
    [
        f"{WORKDAY}/External/job/Berlin/Engineer_R_10603",
        f"{WORKDAY}/en-US/Campus/job/Hamburg/R&D-Engineer_R_10603-1/apply?source=x",
        f"{WORKDAY}/External/job/Berlin/Engineer_R_10603&urlHash=E99k",
        "https://wd3.myworkdaysite.com/recruiting/acme/External/job/Berlin/Engineer_R_10603",
        "https://ads.example/r?u=https%3A%2F%2Facme.wd3.myworkdayjobs.com%2FA%2Fjob%2FB%2FC_R_10603",
    ],
    ["https://other.wd3.myworkdayjobs.com/External/job/Berlin/Engineer_R_10603"],
    [f"{WORKDAY}/External/job/Berlin/Engineer_JR-2026-1"],
    [f"{WORKDAY}/External/job/Berlin/Engineer_JR-2026-2"],
    [
        "https://jobs.smartrecruiters.com/Acme/744000100000001-engineer",
        "https://jobs.smartrecruiters.com/Acme/744000100000001",
    ],
    ["https://acme.icims.com/jobs/5690/job", "https://acme.icims.com/jobs/5690/nurse/job?mobile=1"],
    ["https://other.icims.com/jobs/5690/job"],
    ["https://board.example/item?id=101", "http://www.board.example/item/?utm_medium=x&id=101"],
    ["https://board.example/item?id=102"],
    ["https://board.example/view?tenant=a&jobId=7", "https://board.example/view?jobId=7&tenant=a"],
    ["https://board.example/view?tenant=b&jobId=7"],
    ["https://board.example/app?token=t#detail/job/49434"],
    ["https://board.example/app?token=t#detail/job/49435"],
    ["https://acme.example/jobs/16421548-nurse", "https://acme.example/jobs/16421548-charge-nurse"],
    ["https://acme.example/jobs/20260115-nurse"],
    ["https://acme.example/jobs/20260115-cook"],
]


@pytest.mark.parametrize("spellings", LISTINGS)
def test_spellings_of_one_listing_share_a_key(spellings):
    keys = {link_key(url) for url in spellings}
    assert len(keys) == 1
    assert None not in keys


def test_different_listings_never_share_a_key():
    assert len({link_key(spellings[0]) for spellings in LISTINGS}) == len(LISTINGS)


@pytest.mark.parametrize(
    "url",
    [
        "",
        "n/a",
        "mailto:jobs@acme.example",
        "https://acme.example/careers",
        "https://acme.example/careers?id=4711",
        "https://acme.example/jobs/graduates-2026",
        "https://acme.example/jobs/berlin-10115",
        "https://acme.example/jobs/search/123456",
        "https://acme.example/jobs?q=nurse&page=2",
        "https://acme.example/apply?jobId=0",
        "https://board.example/company/profile?id=4711",
        f"https://ats.example/ACME1000/JobBoard/{UUID}/OpportunityDetail",
        "https://boards.greenhouse.io/acme",
        "https://www.linkedin.com/company/1234567/jobs",
        "https://www.linkedin.com/jobs/search?currentJobId=4000000001",
        f"{WORKDAY}/External_Careers2",
    ],
)
def test_a_page_that_may_show_several_jobs_has_no_key(url):
    assert link_key(url) is None


@settings(derandomize=True)
@given(st.text(), st.integers(1, 10**9), st.integers(1, 10**9))
def test_links_that_differ_in_an_id_differ_in_their_keys(text, one, other):
    keys = [link_key(f"https://a.example/job/12345?n={n}&{text}") for n in (one, other)]
    assert one == other or keys[0] != keys[1] or keys[0] is None
