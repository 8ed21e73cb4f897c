"""A job is the postings that share a `job_id`."""

from collections.abc import Iterable

from xxhash import xxh3_128_hexdigest

from samejob.features.places import read_place
from samejob.features.sighting import Offer
from samejob.intake.posting import Ref
from samejob.matching.conflicts import conflict_between
from samejob.matching.window import NEVER, Entry, Window, job_key

_MOST_OFFERS = 8


def new_job_id(market: str, founder: Ref, sequence: int) -> str:
    """Never the same twice, because a market's sequence only rises."""
    name = f"{market}\0{founder.source}\0{founder.id}\0{sequence}"
    return xxh3_128_hexdigest(name.encode())[:20]


def slots_of(window: Window, job_id: str, most: int = NEVER) -> list[int]:
    """Up to `most` open postings, then as many closed ones, each time the last filed first."""
    return [
        s for closed in (False, True) for s in window.index.under(job_key(job_id, closed), most)
    ]


def is_open(window: Window, job_id: str) -> bool:
    return bool(window.index.latest(job_key(job_id, False)))


def offers_of(window: Window, job_id: str, without: int = 0) -> list[Offer]:
    """What a job's postings offer. The latest remembers the others', so size costs nothing."""
    offers: list[Offer] = []
    for closed in (False, True):
        if slot := window.index.latest(job_key(job_id, closed), without):
            entry = window[slot]
            offers += *entry.job_offers, entry.offer
    return offers


def conflict_with_job(window: Window, offer: Offer, member: Entry) -> str | None:
    """A posting must suit the whole job, not only the member that says least."""
    if conflict := conflict_between(offer, member.offer):
        return conflict
    for other in offers_of(window, member.job_id):
        if other != member.offer and (conflict := conflict_between(offer, other)):
            return conflict
    return None


def enrol(entry: Entry, job_id: str, founded: int, offers: Iterable[Offer]) -> None:
    """Make `entry` a member of a job whose other postings offer `offers`."""
    others = [offer for offer in dict.fromkeys(offers) if offer != entry.offer]
    if len(others) > _MOST_OFFERS:
        others.sort(key=lambda offer: -read_place(offer.location).precision)
    entry.job_id, entry.job_founded = job_id, founded
    entry.job_offers = tuple(others[:_MOST_OFFERS])


def refile(window: Window, job_id: str, founded: int, entries: Iterable[Entry]) -> None:
    """Make exactly these postings of the window a job."""
    offers: tuple[Offer, ...] = ()
    for entry in sorted(entries, key=lambda entry: entry.arrived):
        enrol(entry, job_id, founded, offers)
        offers = *entry.job_offers, entry.offer
        window.update(entry)
