"""Faust's Kafka driver, changed where its defaults would lose postings or time.

Faust reads aborted transactions, commits offsets whose events failed, drops queued events around a
rebalance, and spends about 200 µs on each event. Here one event stands for a whole fetch, the
records wait beside Faust's queues until an agent takes them, and the agents commit.
"""

import asyncio
import logging
import ssl
import sys
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import aiokafka
import faust
import mode
from aiokafka.errors import KafkaError
from faust.app.base import BootStrategy
from faust.tables.manager import TableManager
from faust.transport.drivers import aiokafka as stock
from faust.types import TP, ConsumerMessage

from samejob.service.kafka import Record, security_protocol
from samejob.settings import Settings

SESSION_TIMEOUT = 6  # seconds until a silent worker is replaced; the least that brokers allow

log = logging.getLogger(__name__)
log.setLevel(logging.WARNING)  # Faust tells of each start and stop under its subclasses' module

Fetch = list[list[Record]]  # runs of records from one topic, each from one partition


class _Thread(stock.AIOKafkaConsumerThread):
    def _create_worker_consumer(self, transport: Any) -> Any:
        settings: Settings = transport.app.settings
        return aiokafka.AIOKafkaConsumer(
            bootstrap_servers=settings.brokers.split(","),
            client_id="samejob",
            group_id=self.app.conf.id,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            session_timeout_ms=SESSION_TIMEOUT * 1000,
            heartbeat_interval_ms=1000,
            rebalance_timeout_ms=2 * SESSION_TIMEOUT * 1000,
            max_poll_interval_ms=3_600_000,  # a rebuild keeps the agents from polling for long
            # A partition that was busy when a fetch went out has to wait for the next one.
            fetch_max_wait_ms=40,
            fetch_max_bytes=1 << 20,
            metadata_max_age_ms=10_000,
            **_security(settings),
        )

    async def store_offsets(self, offsets: Mapping[TP, int]) -> None:
        consumer = self._ensure_consumer()
        ours = {tp: offsets[tp] for tp in consumer.assignment() if tp in offsets}
        try:
            if ours:
                await consumer.commit(ours)
        except KafkaError as error:  # the next owner starts a little earlier, and drops the repeats
            log.info(f"offsets were not committed: {error!r}")


class Consumer(stock.Consumer):
    _thread: _Thread

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._waiting: dict[str, Fetch] = defaultdict(list)

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def _getmany(self, active_partitions: set[TP] | None, timeout: float) -> Any:
        news = {}
        for tp, fetched in (await super()._getmany(active_partitions, timeout)).items():
            if records := [
                Record(*tp, r.offset, r.timestamp or -1, r.key, r.value) for r in fetched
            ]:
                _append(self._waiting[tp.topic], records)
                news[tp.topic] = tp
        return {tp: [b"records are waiting"] for tp in news.values()}

    def _to_message(self, tp: TP, record: bytes) -> ConsumerMessage:
        # Faust drops a message whose offset is below the last one's, as it can be after a seek.
        message = ConsumerMessage(*tp, sys.maxsize, 0, 0, [], None, record, None, tp=tp)
        message.generation_id = self.app.consumer_generation_id
        return message

    def take(self, topic: str) -> Fetch:
        """All that has been fetched of a topic, also where Faust has dropped the event."""
        return self._waiting.pop(topic, [])

    async def store_offsets(self, offsets: Mapping[TP, int]) -> None:
        await self._thread.call_thread(self._thread.store_offsets, offsets)

    def lag(self, tp: TP, answered: int | None) -> int:
        """As of the last fetch."""
        if tp not in self.assignment():
            return 0
        end = self._thread._ensure_consumer().last_stable_offset(tp) or 0
        return max(end - (answered or self._committed_offset[tp] or 0), 0)

    def on_buffer_full(self, tp: TP) -> None:
        """A full queue stops the fetching, which is all the back pressure that is needed."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """It would take our commits for a stall; the liveness probe watches the agents."""


class _Transport(stock.Transport):
    Consumer = Consumer


class _Tables(TableManager):
    async def on_start(self) -> None:
        """As Faust's, without the second that it leaves for tables to register: we have none."""
        await self._update_channels()
        await self.recovery.start()


class _Boot(BootStrategy):
    enable_kafka_producer = False


class App(faust.App):
    """Consumes only: no web server, no producer, no files."""

    BootStrategy = _Boot

    def __init__(self, group: str, settings: Settings) -> None:
        self.settings = settings
        super().__init__(
            group,
            broker="kafka://",  # `_Thread` reads our settings
            loop=asyncio.get_running_loop(),
            TableManager=_Tables,
            agent_supervisor=mode.CrashingSupervisor,
            key_serializer="raw",
            value_serializer="raw",
            stream_buffer_maxsize=2,
            stream_wait_empty=False,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )

    async def join_crash(self) -> None:
        """Wait until one of Faust's own services fails, and raise its error."""
        await self._crashed.wait()
        raise self._crash_reason or RuntimeError("Faust has crashed")

    def _new_transport(self) -> _Transport:
        return _Transport(self.conf.broker_consumer, self)

    def _create_directories(self) -> None:
        pass


def _append(runs: Fetch, records: list[Record]) -> None:
    """Records that go on from a partition's last run join it, so that one step takes them all."""
    run = next((run for run in reversed(runs) if run[0].partition == records[0].partition), None)
    if run and run[-1].offset + 1 == records[0].offset:
        run += records
    else:
        runs.append(records)


def _security(settings: Settings) -> dict[str, Any]:
    options: dict[str, Any] = {"security_protocol": security_protocol(settings)}
    if options["security_protocol"].endswith("SSL"):
        options["ssl_context"] = context = ssl.create_default_context(cafile=settings.kafka_ca)
        if settings.kafka_certificate:
            context.load_cert_chain(settings.kafka_certificate)
    if settings.kafka_user:
        options["sasl_mechanism"] = settings.kafka_mechanism
        options["sasl_plain_username"] = settings.kafka_user
        options["sasl_plain_password"] = settings.kafka_password
    return options
