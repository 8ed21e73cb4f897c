"""Making a replay's window the live one."""

import time
from contextlib import suppress

import msgspec

from samejob.errors import SamejobError
from samejob.intake.posting import Ref
from samejob.matching.jobs import new_job_id
from samejob.matching.messages import Correction
from samejob.service.comparison import Comparison
from samejob.service.entries import Promoted, encode
from samejob.service.head import Head
from samejob.service.past import regroup
from samejob.service.published import deliver_leftovers, outgoing, pack_outbox
from samejob.service.replay import Replay
from samejob.service.store import Commit, Overtaken, Store
from samejob.service.writer import Poison

HOLD_SECONDS = 60  # the longest that workers wait for a promote that has died
STEP_SECONDS = 0.5  # usually enough for a worker to finish its step


def promote(replay: Replay) -> int:
    """Switch one market, and return the number of corrections.

    The workers pause for the last stretch, and their postings wait in the ordered topic.
    """
    topics, market = replay.topics, replay.store.market
    live = Store(replay.store.client, replay.settings, market)
    comparison = Comparison(replay.name, market, topics)
    try:
        while True:
            # Overtaken: a worker finished the step that it was in. Either way, load and try again.
            with suppress(Overtaken, Poison):
                replay.release()
                _catch_up(replay, live, comparison)
                live.hold(HOLD_SECONDS)
                time.sleep(STEP_SECONDS)
                return _switch(replay, live, comparison)
    finally:
        live.hold(0)


def _switch(replay: Replay, live: Store, comparison: Comparison) -> int:
    topics, market = replay.topics, replay.store.market
    # 1. Bring both windows to the same entry, with all that they have said published.
    old = _catch_up(replay, live, comparison)
    # 2. In memory, give the replay's jobs the ids that the CRM knows.
    corrections = _inherit_ids(replay, comparison, old.sequence)
    outbox = [outgoing(correction, old.history, old.offset) for correction in corrections]
    # 3. Leave a mark in the history.
    mark, partition = encode(Promoted(replay=replay.name)), topics.partition_of(market)
    replay.sender.send(topics.ordered, market, mark, partition=partition)
    replay.sender.flush()
    # 4. Swap the windows and store the corrections, all at once.
    head = msgspec.structs.replace(replay.head.successor(), plan=None, finished=False)
    head.sequence, head.repeats = replay.market.sequence, old.repeats
    commit = Commit(old.version, head, replay.market.changes())
    live.replace(commit, replay.store, replay.head, pack_outbox(outbox))
    # 5. Publish them. Should this process die first, a worker does.
    deliver_leftovers(live, replay.sender, topics.dedup)
    return len(corrections)


def _catch_up(replay: Replay, live: Store, comparison: Comparison) -> Head:
    replay.follow()
    if replay.plan.topic != replay.topics.ordered:
        raise SamejobError(f"only a replay of {replay.topics.ordered} can be promoted")
    head = live.head()
    if not head or head.history != replay.head.history or head.offset < replay.head.offset:
        raise SamejobError(
            f"the live window of {live.market!r} is missing or behind the replay; "
            "let a worker rebuild it first"
        )
    deliver_leftovers(live, replay.sender, replay.topics.dedup)
    deliver_leftovers(replay.store, replay.sender, replay.output)
    replay.score_until(head.offset)
    comparison.update(replay.head, to_the_end=True)
    return head


def _inherit_ids(replay: Replay, comparison: Comparison, live_sequence: int) -> list[Correction]:
    market = replay.market
    market.sequence = max(market.sequence, live_sequence)
    changes, heirs, _ = comparison.outcome()
    corrections = []
    for change in changes:
        posting = Ref(change.source, change.id)
        fresh = new_job_id(market.name, posting, market.sequence + 1)
        job_id = heirs.setdefault(change.replay.job_id, fresh)
        corrections.append(market.correction(posting, job_id, change.live.job_id, "promote"))
    regroup(market, {e.ref: heirs.get(e.job_id, e.job_id) for e in market.members()})
    return corrections
