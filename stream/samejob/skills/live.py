"""The skill counts that the workers keep in Redis."""

import numpy as np

from samejob.errors import SamejobError
from samejob.features.vocabulary import Vocabulary
from samejob.service.store import Store, connect
from samejob.settings import Settings
from samejob.skills.counting import Mentions


def mentions_in_windows(vocabulary: Vocabulary, settings: Settings) -> Mentions:
    """Summed over the configured markets."""
    numbers = {name.encode(): number for number, name in enumerate(vocabulary.names)}
    by_term, postings = np.zeros(len(vocabulary), np.int64), 0
    with connect(settings) as client:
        stores = [Store(client, settings, market) for market in settings.markets]
        windows = [(head, store.skill_counts()) for store in stores if (head := store.head())]
    if not windows:
        raise SamejobError(f"Redis has no window for {', '.join(settings.markets)} yet")
    for head, counts in windows:
        if not counts.keys() <= numbers.keys():
            raise SamejobError("the workers use another vocabulary: name it with --vocabulary")
        for name, count in counts.items():
            by_term[numbers[name]] += int(count)
        postings += head.size
    return Mentions(by_term, postings)
