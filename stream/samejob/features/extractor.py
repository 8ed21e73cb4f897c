"""From a posting to a sighting. Stateless, so any number of processes can share the work."""

from datetime import datetime
from functools import lru_cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numba import njit
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from samejob.errors import BadPosting
from samejob.features.cleaning import clean_line, clean_utf8
from samejob.features.employers import Employer, read_employer
from samejob.features.links import link_key
from samejob.features.lookups import Keys, identity_key, make_lookups, text_key
from samejob.features.places import read_place
from samejob.features.sighting import FEATURES_VERSION, Features, Offer, Sighting
from samejob.features.sketch import RARITY_STEPS, STEMS_FILE, make_sketch, size_of
from samejob.features.times import time_of
from samejob.features.titles import Title, read_title
from samejob.features.tokens import tokenize, tokenize_utf8
from samejob.features.vocabulary import Openings, Phrases, Vocabulary, find_terms
from samejob.features.workmode import read_mode
from samejob.intake.posting import Posting

_RAREST_SKILL = 1e-4
_CACHED = 1 << 13


class _Heading(Struct, gc=False):
    text: str
    title: Title
    key: int
    role: bytes  # Its stems, and the title's terms, packed.
    terms: bytes


class _Advertiser(Struct, gc=False):
    text: str
    employer: Employer
    key: int
    rarest_word: int


class Extractor:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.fingerprint = f"{FEATURES_VERSION}-{vocabulary.fingerprint}"
        stems = np.load(STEMS_FILE)
        self.word_rarity, self._languages = stems["rarity"].copy(), stems["language"].copy()
        shares = np.clip(vocabulary.prior, _RAREST_SKILL, 1)
        self.skill_rarity = np.round(-np.log(shares) * RARITY_STEPS).astype(np.uint8)
        # Titles and companies repeat, and reading one costs as much as a whole description.
        self._heading = lru_cache(_CACHED)(self._read_heading)
        self._advertiser = lru_cache(_CACHED)(self._read_advertiser)

    def sight(self, raw: Posting, fallback_time: datetime | None = None) -> Sighting:
        heading, advertiser = self._heading(raw.title), self._advertiser(raw.company)
        location, area = _place(raw.location)
        utf8 = clean_utf8(raw.description)
        posting = replace(
            raw,
            title=heading.text,
            description=utf8.decode(),
            company=advertiser.text,
            location=location,
        )
        exact_keys = _identify(posting, utf8)

        title, employer, vocabulary = heading.title, advertiser.employer, self.vocabulary
        sketch, keys, vector = _digest(
            utf8 + b" ",
            heading.terms,
            heading.role,
            advertiser.rarest_word,
            area,
            (*exact_keys, advertiser.key, heading.key),
            vocabulary.phrases,
            vocabulary.openings,
            vocabulary.vectors,
            self.word_rarity,
            self.skill_rarity,
            self._languages,
        )
        mode = read_mode(posting.title, location, utf8)
        offer = Offer(employer.name, location, mode, title.level, title.shift)
        features = Features(
            title.role, employer.agency, offer, sketch.tobytes(), keys.tobytes(), vector.tobytes()
        )
        return Sighting(posting, time_of(posting, fallback_time), features)

    def _read_heading(self, raw: str) -> _Heading:
        text = clean_line(raw)
        title = read_title(text)
        role, terms = tokenize(title.role)["stem"].tobytes(), self.vocabulary.find(text).tobytes()
        return _Heading(text, title, text_key(title.role), role, terms)

    def _read_advertiser(self, raw: str) -> _Advertiser:
        text = clean_line(raw)
        employer = read_employer(text)
        stems = tokenize(employer.name)["stem"].tolist()
        rarest = max(stems, key=self.word_rarity.item, default=0)
        return _Advertiser(text, employer, text_key(employer.name), rarest)


@njit(cache=True)
def _digest(
    description: bytes,
    title_terms: bytes,
    role: bytes,
    employer_word: int,
    area: int,
    named: tuple[int, int, int, int, int, int],
    phrases: Phrases,
    openings: Openings,
    vectors: NDArray[np.int8],
    word_rarity: NDArray[np.uint8],
    skill_rarity: NDArray[np.uint8],
    languages: NDArray[np.uint8],
) -> tuple[NDArray[np.uint8], Keys, NDArray[np.int8]]:
    """The packed sketch, the keys and the vector, in one call: each call costs a microsecond."""
    tokens = tokenize_utf8(description)
    sketches = make_sketch(
        tokens,
        np.frombuffer(title_terms, np.uint16),
        find_terms(tokens, phrases, openings),
        np.frombuffer(role, np.uint16),
        employer_word,
        area,
        word_rarity,
        skill_rarity,
        languages,
    )
    keys, vector = make_lookups(sketches[0], named, word_rarity, skill_rarity, vectors)
    return sketches.view(np.uint8)[: size_of(sketches[0])], keys, vector


@lru_cache(_CACHED)
def _place(raw: str) -> tuple[str, int]:
    text = clean_line(raw)
    return text, min(read_place(text).areas, default=0)


def _identify(posting: Posting, description: bytes) -> tuple[int, int, int, int]:
    """The keys of its identity, links and content. Gives a posting without an id one."""
    link = link_key(posting.url) if posting.url else None
    direct_link = link_key(posting.direct_url) if posting.direct_url else None
    has_text = posting.title or description
    if not has_text and not posting.closed:
        raise BadPosting("needs a title or a description")
    if not (has_text or posting.id or link or direct_link):
        raise BadPosting("a close needs an id or a link to one listing", "id")

    head = posting.title, posting.company, posting.location, str(xxh3_64_intdigest(description))
    content = text_key("\0".join(head))
    posting.id = posting.id or link or direct_link or f"{content:016x}"
    return identity_key(posting.source, posting.id), text_key(link), text_key(direct_link), content
