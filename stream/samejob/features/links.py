"""Turns a link to one listing or requisition into a key that all its spellings share."""

import re
from urllib.parse import unquote

from samejob.features.phrases import read_lists

_LONGEST_LINK = 4096
_LISTS = {name: frozenset(words) for name, words in read_lists("links")["words"].items()}
_URL = re.compile(
    r"(?:https?://|//)?(?:www\.)?([\w-]+(?:\.[\w-]+)+(?::\d+)?)(/[^?#&]*)?(?:[?&]([^#]*))?(?:#(.*))?",
    re.IGNORECASE,
)
_UUID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"

# By the name in a host, a pattern for the lower-cased "host/path?query" whose groups identify
# the listing. The tenant is among them wherever ids are counted for each customer.
_LANGUAGE = r"(?:/[a-z]{2}-[a-z]{2})?"
_SYSTEMS = {
    "linkedin": r"/(?:jobs/view|jobposting)/(?:[^/?]*-)?(\d{6,})(?:[/?]|$)",
    "indeed": r"[?&]jk=([\da-f]{16})\b|/job/[^/?]*-([\da-f]{16})\b",
    "glassdoor": r"[?&](?:jl|joblistingid)=(\d{6,})",
    "greenhouse": r"/jobs/(\d{5,})|/job_app\?(?:.*&)?token=(\d{5,})",
    "lever": rf"/({_UUID})",
    "ashbyhq": rf"/({_UUID})",
    "smartrecruiters": r"\.com/(?:v1/companies/[^/]+/postings|[^/]+)/(\d{8,})|/publication/([\da-f-]{36})",
    "workable": r"/j/([\da-f]{8,})",
    "icims": r"^([^.]+)\..*?/jobs/(\d+)(?:[/?]|$)",
    "oraclecloud": r"^([^/]+)/.*?/(?:job|requisitions/preview)/(\w*\d[\w-]*)",
    "stepstone": r"^[^/]*\.([a-z]+)/.*--(\d{6,})(?:-inline)?\.html",
    "xing": r"/jobs/(?:[^/?]*-)?(\d{7,})(?:[/?]|$)",
    "personio": r"^([^.]+)\..*?/job/(\d+)",
    "breezy": r"^([^.]+)\..*?/p/([\da-f]{12,14})",
    "recruitee": r"^([^.]+)\..*?/o/([^/?]+)",
    "myworkdayjobs": r"^([^.]+)\..*?/(?:job/(?:[^/?]+/)?|details/)[^/?_]*_([^/?]*\d[^/?]*)",
    "myworkdaysite": r"/recruiting/([^/]+)/.*?(?:job/(?:[^/?]+/)?|details/)[^/?_]*_([^/?]*\d[^/?]*)",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _SYSTEMS.items()}
_LINKEDIN = re.compile(r"https://(?:\w+\.)?linkedin\.com/jobs/view/(\d{6,})(?:[/?]|$)")
_EMBEDDED = re.compile(rf"[?&](?:gh_jid=(\d{{5,}})|ashby_jid=({_UUID}))(?:&|$)")
# Workday numbers each posting of a requisition: R12345-1. In JR-2026-1 the 1 is the requisition.
_WORKDAY_COPY = re.compile(r"(.*(?<!\d)(?!20\d\d(?:\d\d){0,2}-)\d{4,})-\d")
_ID = re.compile(rf"(?<!\d)(?!(?:19|20)\d\d(?!\d))\d{{4}}|{_UUID}")
_SERIAL = re.compile(r"(?!20[12]\d[01]\d)\d{7,}(?=-|$)")


def link_key(url: str) -> str | None:
    """A key that only links to the same listing share; None unless the link surely names one."""
    if linkedin := _LINKEDIN.match(url):
        return f"linkedin:{linkedin[1]}"
    if len(url) > _LONGEST_LINK or not (parts := _URL.fullmatch(url.strip())):
        return None
    host, path, query, fragment = parts.groups("")
    host = host.lower()
    address = f"{host}{path}?{query}".lower()
    if embedded := _EMBEDDED.search(address):
        return f"greenhouse:{embedded[1]}" if embedded[1] else f"ashbyhq:{embedded[2]}"
    for name in host.split(".")[-3:-1]:
        if name in _PATTERNS:
            return _system_key(name, address)
    return _general_key(host, path, query, fragment)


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
    fragment = fragment.partition("&urlHash=")[0]
    segments = [unquote(segment) for segment in path.split("/") if segment]
    if segments and segments[-1].lower() == "apply":
        segments.pop()
    parameters = sorted(
        {
            (name, unquote(value))
            for name, _, value in (pair.partition("=") for pair in query.split("&"))
            if value and not _is_tracking(name.lower())
        }
    )
    if fragment.lower() in _LISTS["anchors"]:
        fragment = ""
    route = [segment.lower() for segment in segments + fragment.split("/") if segment]
    if not _names_listing(route, parameters):
        return None
    kept = "&".join(f"{name}={value}" for name, value in parameters)
    return f"{host}/{'/'.join(segments)}?{kept}#{fragment}".rstrip("?#")


def _is_tracking(name: str) -> bool:
    return name in _LISTS["tracking"] or name.startswith(("utm_", "tm_"))


def _names_listing(route: list[str], parameters: list[tuple[str, str]]) -> bool:
    for name, value in parameters:
        name = name.lower().replace("_", "").replace("-", "")
        if name in _LISTS["id_parameters"] and value.strip("0") and re.search(r"\d", value):
            return name != "id" or not route or route[-1].partition(".")[0] not in _LISTS["lists"]
    listing = False
    for segment in reversed(route):
        if segment in _LISTS["listing_segments"] and listing:
            return True
        if segment in _LISTS["lists"]:
            return False
        listing = listing or bool(_ID.search(segment))
    return False
