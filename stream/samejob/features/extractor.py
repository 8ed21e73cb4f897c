"""From a posting to a sighting. Stateless, so any number of processes can share the work."""

from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from samejob.errors import BadPosting
from samejob.features.cleaning import clean_line, clean_utf8
from samejob.features.employers import Employer, read_employer
from samejob.features.links import link_key
from samejob.features.lookups import identity_key, make_lookups, text_key
from samejob.features.places import read_place
from samejob.features.sighting import Features, Offer, Sighting
from samejob.features.sketch import RARITY_STEPS, STEMS_FILE, Items, make_sketch
from samejob.features.times import time_of
from samejob.features.titles import Title, read_title
from samejob.features.tokens import Tokens, tokenize, tokenize_utf8
from samejob.features.vocabulary import Vocabulary, find_terms
from samejob.features.workmode import read_mode
from samejob.intake.posting import Posting

_RAREST_SKILL = 1e-4
_CACHED = 1 << 13


class _Heading(NamedTuple):
    text: str
    title: Title
    role: Tokens
    terms: Items


class _Advertiser(NamedTuple):
    text: str
    employer: Employer
    rarest_word: int


class Extractor:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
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

        tokens = tokenize_utf8(utf8)
        sketch = make_sketch(
            tokens,
            heading.terms,
            find_terms(tokens, self.vocabulary.phrases),
            heading.role,
            advertiser.rarest_word,
            area,
            self.word_rarity,
            self.skill_rarity,
            self._languages,
        )
        title, employer = heading.title, advertiser.employer
        keys, vector = make_lookups(
            sketch,
            (*exact_keys, text_key(employer.name), text_key(title.role)),
            self.word_rarity,
            self.skill_rarity,
            self.vocabulary.vectors,
        )
        mode = read_mode(posting.title, location, posting.description)
        offer = Offer(employer.name, location, mode, title.level, title.shift)
        features = Features(
            title.role, employer.agency, offer, sketch.tobytes(), keys.tobytes(), vector.tobytes()
        )
        return Sighting(posting, time_of(posting, fallback_time), features)

    def _read_heading(self, raw: str) -> _Heading:
        text = clean_line(raw)
        title = read_title(text)
        return _Heading(text, title, tokenize(title.role), self.vocabulary.find(text))

    def _read_advertiser(self, raw: str) -> _Advertiser:
        text = clean_line(raw)
        employer = read_employer(text)
        stems = tokenize(employer.name)["stem"].tolist()
        return _Advertiser(text, employer, max(stems, key=self.word_rarity.item, default=0))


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
