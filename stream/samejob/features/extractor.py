"""From a posting to a sighting. Stateless, so any number of processes can share the work."""

from datetime import datetime

import numpy as np
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from samejob.errors import BadPosting
from samejob.features.cleaning import clean_line, clean_text
from samejob.features.employers import read_employer
from samejob.features.links import link_key
from samejob.features.lookups import identity_key, make_lookups, text_key
from samejob.features.places import read_place
from samejob.features.sighting import Features, Offer, Sighting
from samejob.features.sketch import RARITY_STEPS, STEMS_FILE, make_sketch
from samejob.features.times import time_of
from samejob.features.titles import read_title
from samejob.features.tokens import tokenize
from samejob.features.vocabulary import Vocabulary, find_terms
from samejob.features.workmode import read_mode
from samejob.intake.posting import Posting

_RAREST_SKILL = 1e-4


class Extractor:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        stems = np.load(STEMS_FILE)
        self.word_rarity, self._languages = stems["rarity"].copy(), stems["language"].copy()
        shares = np.clip(vocabulary.prior, _RAREST_SKILL, 1)
        self.skill_rarity = np.round(-np.log(shares) * RARITY_STEPS).astype(np.uint8)

    def sight(self, raw: Posting, fallback_time: datetime | None = None) -> Sighting:
        posting = replace(
            raw,
            title=clean_line(raw.title),
            description=clean_text(raw.description),
            company=clean_line(raw.company),
            location=clean_line(raw.location),
        )
        links = [link_key(url) if url else None for url in (posting.url, posting.direct_url)]
        has_text = posting.title or posting.description
        if not has_text and not posting.closed:
            raise BadPosting("needs a title or a description")
        if not (has_text or posting.id or any(links)):
            raise BadPosting("a close needs an id or a link to one listing", "id")

        content = "\0".join((posting.title, posting.company, posting.location, posting.description))
        content_key = text_key(content)
        if not posting.id:
            posting.id = links[0] or links[1] or xxh3_64_hexdigest(content.encode())
        exact = [identity_key(posting.source, posting.id), *map(text_key, links), content_key]
        return Sighting(posting, time_of(posting, fallback_time), self._features(posting, exact))

    def _features(self, posting: Posting, exact_keys: list[int]) -> Features:
        title = read_title(posting.title)
        employer = read_employer(posting.company)
        mode = read_mode(posting.title, posting.location, posting.description)
        phrases = self.vocabulary.phrases

        tokens = tokenize(posting.description)
        sketch = make_sketch(
            tokens,
            find_terms(tokenize(posting.title), phrases),
            find_terms(tokens, phrases),
            tokenize(title.role),
            tokenize(employer.name),
            min(read_place(posting.location).areas, default=0),
            self.word_rarity,
            self._languages,
        )
        named = [*exact_keys, text_key(employer.name), text_key(title.role)]
        keys, vector = make_lookups(
            sketch,
            np.array(named, np.uint64),
            self.skill_rarity,
            self.vocabulary.vectors,
        )
        offer = Offer(employer.name, posting.location, int(mode), title.level, title.shift)
        return Features(
            title.role, employer.agency, offer, sketch.tobytes(), keys.tobytes(), vector.tobytes()
        )
