"""Turns a link to one listing or requisition into a key that all its spellings share."""

import re
from urllib.parse import unquote

from samejob.features.phrases import read_lists

_LONGEST_LINK = 2000
_LISTS = {name: frozenset(words) for name, words in read_lists("links")["words"].items()}
_URL = re.compile(
    r"(?:https?://|//)?(?:www\.)?([\w-]+(?:\.[\w-]+)+(?::\d+)?)(/[^?#]*)?(?:\?([^#]*))?(?:#(.*))?",
    re.IGNORECASE,
)
_UUID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
_WORKDAY_JOB = r"/[^?]*?/(?:job/(?:[^/?]+/)?|details/)[^/?_]*_([^/?\d]*\d[^/?]*)"

# By the name in a host, a pattern for the lower-cased "host/path?query" whose groups identify
# the listing. The tenant is among them wherever ids are counted for each customer.
_SYSTEMS = {
    "linkedin": r"/(?:jobs/view|jobposting)/(?:[^/?]*-)?(\d{6,})(?:[/?]|$)",
    "indeed": r"[?&]jk=([\da-f]{16})\b|/job/[^/?]*-([\da-f]{16})\b",
    "glassdoor": r"[?&](?:jl|joblistingid)=(\d{6,})",
    "greenhouse": r"/jobs/(\d{5,})|/job_app\?(?:.*&)?token=(\d{5,})",
    "lever": rf"/({_UUID})",
    "ashbyhq": rf"/({_UUID})",
    "smartrecruiters": rf"(?:/postings|\.com/[^/]+)/(\d{{8,}})|/publication/({_UUID})",
    "workable": r"/j/([\da-f]{8,})",
    "icims": r"^([^.]+)\..*?/jobs/(\d+)(?:[/?]|$)",
    "oraclecloud": r"^([^/]+)/.*?/(?:job|requisitions/preview)/(\w*\d[\w-]*)",
    "stepstone": r"^[^/]*\.([a-z]+)/.*--(\d{6,})(?:-inline)?\.html",
    "xing": r"/jobs/(?:[^/?]*-)?(\d{7,})(?:[/?]|$)",
    "arbeitnow": r"/jobs/companies/[^/]+/([^/?]*-\d+)(?:[/?]|$)",
    "personio": r"^([^.]+)\..*?/job/(\d+)",
    "breezy": r"^([^.]+)\..*?/p/([\da-f]{12,14})",
    "recruitee": r"^([^.]+)\..*?/o/([^/?]+)",
    "myworkdayjobs": rf"^([^.]+)\.[^/]*{_WORKDAY_JOB}",
    "myworkdaysite": rf"/recruiting/([^/]+){_WORKDAY_JOB}",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _SYSTEMS.items()}
_LINKEDIN = re.compile(r"https://(?:\w+\.)?linkedin\.com/jobs/view/(\d{6,})(?:[/?]|$)")
_EMBEDDED = re.compile(rf"[?&](?:gh_jid=(\d{{5,}})|ashby_jid=({_UUID}))(?:&|$)")
# Workday numbers each posting of a requisition: R12345-1. In JR-2026-1 the 1 is the requisition.
_WORKDAY_COPY = re.compile(r"(.*(?<!\d)(?!20\d\d(?:\d\d){0,2}-)\d{4,})-\d")
_REDIRECT = re.compile(r"^(https?://.*)|(?:^|&)(?:u|url|rx_url|target|dest)=(https?%3A[^&]+)")
_NUMBER = re.compile(rf"(?<!\d)(?!(?:19|20)\d\d(?!\d))\d{{4}}|{_UUID}")
_SURE_NUMBER = re.compile(rf"^[a-z]{{0,4}}[-_]?\d+$|\d{{7}}|[a-z]\d{{4}}|\d{{4}}[a-z]|{_UUID}")
# The words after a long serial number follow the title, which gets edited. A date is no serial.
_SLUG_AFTER_SERIAL = re.compile(r"(/jobs?/(?!20[12]\d[01]\d)\d{7,})[-/][a-z]{2}[a-z-]*$")


def link_key(url: str) -> str | None:
    """A key that only links to the same listing share; None unless the link surely names one."""
    if linkedin := _LINKEDIN.match(url):
        return f"linkedin:{linkedin[1]}"
    url = url.partition("&urlHash=")[0].strip()  # LinkedIn appends this even to a bare path
    if len(url) > _LONGEST_LINK or not (parts := _URL.fullmatch(url)):
        return None
    host, path, query, fragment = parts.groups("")
    host = host.lower()
    address = f"{host}{path}?{query}".lower()
    if embedded := _EMBEDDED.search(address):
        return f"greenhouse:{embedded[1]}" if embedded[1] else f"ashbyhq:{embedded[2]}"
    for name in host.split(".")[-3:-1]:
        if name in _PATTERNS:
            return _system_key(name, address)
    if key := _general_key(host, path, query, fragment):
        return key
    target = _REDIRECT.search(query)
    return link_key(target[1] or unquote(target[2])) if target else None


def _system_key(name: str, address: str) -> str | None:
    if not (found := _PATTERNS[name].search(address)):
        return None
    ids = [group for group in found.groups() if group]
    if name.startswith("myworkday"):
        copy = _WORKDAY_COPY.fullmatch(ids[1])
        return f"workday:{ids[0]}:{copy[1] if copy else ids[1]}"
    return ":".join([name, *ids])


def _general_key(host: str, path: str, query: str, fragment: str) -> str | None:
    """Keep all but the tracking, because any unknown part may be what tells two listings apart."""
    segments = [unquote(segment) for segment in path.split("/") if segment]
    if segments and segments[-1].lower() == "apply":
        segments.pop()
    parameters = sorted(
        {
            (name, unquote(value))
            for name, _, value in (pair.partition("=") for pair in query.split("&"))
            if name and not _is_tracking(name.lower())
        }
    )
    if fragment.lower() in _LISTS["anchors"]:
        fragment = ""
    route = [segment.lower() for segment in segments + fragment.split("/") if segment]
    if not _has_id_parameter(route, parameters) and not _has_id_segment(route):
        return None
    address = _SLUG_AFTER_SERIAL.sub(r"\1", "/".join([host, *segments]))
    kept = "&".join(f"{name}={value}" for name, value in parameters)
    return f"{address}?{kept}#{fragment}".rstrip("?#")


def _is_tracking(name: str) -> bool:
    return name in _LISTS["tracking"] or name.startswith(("utm_", "tm_"))


def _has_id_parameter(route: list[str], parameters: list[tuple[str, str]]) -> bool:
    names = {
        name.lower().replace("_", "").replace("-", "")
        for name, value in parameters
        if value != "-1" and any(digit in value for digit in "123456789")
    }
    if not names.isdisjoint(_LISTS["id_parameters"]):
        return True
    # A bare `id` names whatever the page is about, and on a careers page that is the employer.
    pages = {segment.partition(".")[0] for segment in route}
    about_a_job = bool(route) and route[-1].partition(".")[0] not in _LISTS["lists"]
    return "id" in names and about_a_job and pages.isdisjoint(_LISTS["owners"])


def _has_id_segment(route: list[str]) -> bool:
    """Whether a number follows a segment such as /job/, with no sign of a list in between."""
    numbered = surely = False
    for segment in reversed(route):
        if numbered and segment in _LISTS["one_listing"]:
            return True
        if numbered and segment in _LISTS["many_listings"]:
            return surely  # /jobs/berlin-10115 is a search by postcode
        if segment in _LISTS["lists"]:
            return False
        if _NUMBER.search(segment):
            numbered, surely = True, surely or bool(_SURE_NUMBER.search(segment))
    return False
