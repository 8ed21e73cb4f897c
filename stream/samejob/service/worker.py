"""The worker: Faust agents that hand their records to the stages, then commit the offsets."""

import asyncio
import contextlib
import logging
import signal
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

from faust.types import TP

from samejob.errors import SamejobError
from samejob.service import health, heap, metrics
from samejob.service.driver import App, Consumer, Fetch
from samejob.service.past import BATCH
from samejob.service.preparer import Preparer
from samejob.service.stages import Decide, Prepare
from samejob.service.topics import Topics
from samejob.settings import Settings

DRAIN_SECONDS = 20
HANDOVER_SECONDS = 3  # a rebalance waits this long for the step in hand
UNREADY_SECONDS = 10

log = logging.getLogger(__name__)


class Worker:
    """Made outside the event loop: it checks the servers and loads the windows first."""

    def __init__(self, settings: Settings, accept_loss: bool = False) -> None:
        heap.share_between_threads()
        preparer = Preparer(settings)
        self._settings, self._topics = settings, Topics(settings, wait_for_ever=True)
        self._topics.create_missing()
        self._topics.check()
        self._decide = Decide(settings, self._topics, accept_loss)
        self._prepare = Prepare(settings, self._topics, preparer)
        self._threads = {stage: ThreadPoolExecutor(1) for stage in (self._prepare, self._decide)}
        self._answered: dict[TP, int] = {}  # the offsets that may be committed
        self._committed: dict[TP, int] = {}
        self._assigned: set[TP] | None = None
        self._waiting = 0  # records
        health.serve(settings, {"/live": self._why_not_live, "/ready": self._why_not_ready})
        self._decide.tend()  # before joining, so that no partition waits for the loading

    async def run(self) -> None:
        """Return after SIGTERM or SIGINT, with all that was begun answered and committed."""
        loop = asyncio.get_running_loop()
        self._ended: asyncio.Future[None] = loop.create_future()
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, self._end)
        self._app = app = App(self._topics.group, self._settings)
        self._agent(self._topics.raw, self._prepare)
        self._agent(self._topics.decisions, self._prepare)
        self._agent(self._topics.ordered, self._decide)
        app.on_partitions_revoked.connect(self._on_revoked)
        app.on_rebalance_complete.connect(self._on_assigned)
        chores = [
            self._run_app(),
            self._every(0.25, self._commit),
            self._every(0.5, lambda: self._in_thread(self._decide, self._decide.tend)),
            self._every(1, self._tidy),
            self._every(2, lambda: self._in_thread(self._prepare, self._prepare.check_identities)),
        ]
        tasks = [asyncio.create_task(self._vital(chore)) for chore in chores]
        try:
            await self._ended
        finally:
            self._decide.stopping = True
            log.info("draining")
            for task in tasks[1:]:
                task.cancel()
            try:
                drained = await self._drain(DRAIN_SECONDS)
            finally:
                with contextlib.suppress(TimeoutError):  # leave the group, so no one waits for us
                    await asyncio.wait_for(app.stop(), 5)
        if not drained:
            raise SamejobError("stopped with a step unfinished; the next worker will complete it")

    def _agent(self, name: str, stage: Prepare | Decide) -> None:
        async def answer(events: Any) -> None:
            async for _ in events:
                while stage is self._decide and self._assigned is None:
                    await asyncio.sleep(0.01)  # the market may be about to move
                if (fetch := self._consumer.take(name)) and not self._decide.stopping:
                    await self._in_thread(stage, self._handle, stage, fetch)

        async def agent(events: Any) -> None:
            await self._vital(answer(events))

        self._app.agent(self._app.topic(name, acks=False), name=name)(agent)

    def _handle(self, stage: Prepare | Decide, fetch: Fetch) -> None:
        for last in stage.handle(fetch):
            self._answered[TP(last.topic, last.partition)] = last.offset + 1

    async def _commit(self) -> None:
        answered = dict(self._answered)
        if offsets := dict(answered.items() - self._committed.items()):
            await asyncio.to_thread(self._prepare.check_identities)
            await self._consumer.store_offsets(offsets)
            self._committed = answered
        lag = dict.fromkeys((self._topics.raw, self._topics.decisions, self._topics.ordered), 0)
        for tp in self._assigned or ():
            lag[tp.topic] += self._consumer.lag(tp, answered.get(tp))
        for topic, records in lag.items():
            metrics.LAG.labels(topic).set(records)
        self._waiting = sum(lag.values())

    async def _tidy(self) -> None:
        if self._waiting < BATCH:
            await asyncio.to_thread(heap.trim)

    async def _drain(self, seconds: float) -> bool:
        """Wait for the steps in hand, and commit them."""
        try:
            async with asyncio.timeout(seconds):
                for thread in self._threads.values():
                    await asyncio.wrap_future(thread.submit(lambda: None))
                await self._commit()
        except TimeoutError:
            return False
        return True

    async def _on_revoked(self, *_: Any, **__: Any) -> None:
        self._assigned = self._decide.assigned = None
        await self._drain(HANDOVER_SECONDS)

    async def _on_assigned(self, *_: Any, **__: Any) -> None:
        self._answered, self._committed = {}, {}
        self._assigned, ordered = self._consumer.assignment(), self._topics.ordered
        self._decide.assigned = {tp.partition for tp in self._assigned if tp.topic == ordered}
        partitions = sorted(f"{tp.topic}/{tp.partition}" for tp in self._assigned)
        log.info("joined the group", extra={"facts": {"partitions": partitions}})

    @property
    def _consumer(self) -> Consumer:
        return cast(Consumer, self._app.consumer)

    async def _in_thread(
        self, stage: Prepare | Decide, work: Callable[..., None], *arguments: Any
    ) -> None:
        await asyncio.wrap_future(self._threads[stage].submit(work, *arguments))
        stage.pulse.beat()

    async def _every(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        while True:
            await asyncio.sleep(seconds)
            if not self._decide.stopping:
                await chore()

    async def _run_app(self) -> None:
        await self._app.start()
        await self._app.join_crash()

    async def _vital(self, work: Awaitable[None]) -> None:
        """End the worker if this fails: Faust would log the error and go on to the next record."""
        try:
            await work
        except Exception as error:
            self._decide.stopping = True
            if not self._ended.done():
                self._ended.set_exception(error)

    def _end(self) -> None:
        if not self._ended.done():
            self._ended.set_result(None)

    def _why_not_live(self, seconds: float | None = None) -> list[str]:
        return [
            f"{type(stage).__name__.lower()} has done nothing for {stage.pulse.silence:.0f} s"
            for stage in self._threads
            if stage.pulse.silence > (seconds or self._settings.stall_seconds)
        ]

    def _why_not_ready(self) -> list[str]:
        problems = self._why_not_live(min(UNREADY_SECONDS, self._settings.stall_seconds))
        problems += [stage.pulse.trouble for stage in self._threads if stage.pulse.trouble]
        if self._assigned is None or self._decide.stopping:
            problems.append("not a member of the group")
        return problems
