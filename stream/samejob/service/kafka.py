"""Writing to Kafka and reading a range of it, with librdkafka."""

import logging
import time
from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

from confluent_kafka import Consumer, KafkaError, KafkaException, Message, Producer, TopicPartition

from samejob.errors import SamejobError
from samejob.settings import Settings

MESSAGE_LIMIT = 1_000_000  # just under what a Kafka topic takes by default
PATIENCE = 60  # seconds; enough to sit out a broker's restart

_log = logging.getLogger("librdkafka")
_log.addHandler(logging.NullHandler())  # a command reports the failure once, in its own words
_log.addFilter(lambda record: "CONFWARN" not in record.getMessage())  # about our own choices

Headers = Sequence[tuple[str, Any]]


class Record(NamedTuple):
    """A Kafka record, whichever client fetched it. `timestamp` is in ms, or negative if unknown."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: Headers = ()

    @classmethod
    def of(cls, message: Any) -> "Record":
        """Convert a librdkafka message."""
        return cls(
            message.topic(),
            message.partition(),
            message.offset(),
            message.timestamp()[1],
            message.key(),
            message.value(),
            message.headers() or (),
        )


def security_protocol(settings: Settings) -> str:
    tls = settings.kafka_tls or settings.kafka_ca or settings.kafka_certificate
    return ("SASL_" if settings.kafka_user else "") + ("SSL" if tls else "PLAINTEXT")


def client_config(settings: Settings) -> dict[str, Any]:
    config = {
        "bootstrap.servers": settings.brokers,
        "client.id": "samejob",
        "logger": _log,
        "reconnect.backoff.max.ms": 1000,
        "security.protocol": security_protocol(settings),
        "ssl.ca.location": settings.kafka_ca,
        "ssl.certificate.location": settings.kafka_certificate,
        "ssl.key.location": settings.kafka_certificate,
    }
    if settings.kafka_user:
        config["sasl.mechanism"] = settings.kafka_mechanism
        config["sasl.username"] = settings.kafka_user
        config["sasl.password"] = settings.kafka_password
    return {key: value for key, value in config.items() if value is not None}


class Sender:
    """A producer that delivers in order and without gaps, or raises."""

    def __init__(self, settings: Settings, *, wait_for_ever: bool = False) -> None:
        self._errors: list[KafkaError] = []
        self._producer = Producer(
            client_config(settings)
            | {
                "enable.idempotence": True,
                "enable.gapless.guarantee": True,
                "message.timeout.ms": 0 if wait_for_ever else PATIENCE * 1000,
                "message.max.bytes": MESSAGE_LIMIT,
                "queue.buffering.max.kbytes": 64 << 10,
                "compression.type": "lz4",
                "linger.ms": 20,  # `flush` does not wait for it
                "partitioner": "murmur2_random",  # as Java's clients do
                "delivery.report.only.error": True,
                "on_delivery": self._report,
            }
        )

    def _report(self, error: KafkaError | None, _: Message) -> None:
        if error:
            self._errors.append(error)

    def send(self, topic: str, key: bytes | str | None, value: bytes | None, **more: Any) -> None:
        """Queue a message; `more` can name a `partition` and `headers`."""
        while True:
            try:
                return self._producer.produce(topic, value, key, **more)
            except BufferError:
                self.flush()
            except KafkaException as error:
                raise SamejobError(f"cannot write to {topic}: {error.args[0].str()}") from error

    def flush(self) -> None:
        """Return once the brokers have acknowledged everything."""
        while self._producer.flush(1):
            pass
        if self._errors:
            raise SamejobError(f"Kafka did not take a message: {self._errors[0].str()}")


def new_reader(settings: Settings) -> Consumer:
    """A consumer that joins no group, commits nothing and sees no aborted record."""
    return Consumer(
        client_config(settings)
        | {
            "group.id": f"{settings.prefix}samejob.reader",
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            "auto.offset.reset": "error",
            "isolation.level": "read_committed",
            "queued.max.messages.kbytes": 8 << 10,
            "fetch.queue.backoff.ms": 10,
            "fetch.wait.max.ms": 50,
        }
    )


def read(
    settings: Settings, topic: str, partition: int, offsets: range
) -> Generator[Record, None, None]:
    """The records of one partition whose offsets lie in the range."""
    if not offsets:
        return
    reader = new_reader(settings)
    try:
        reader.assign([TopicPartition(topic, partition, offsets.start)])
        asked = time.monotonic()
        while time.monotonic() - asked < PATIENCE:
            if (message := reader.poll(1)) is None:
                continue
            if error := message.error():
                if error.code() == KafkaError._PARTITION_EOF:
                    return
                raise SamejobError(f"cannot read {topic}: {error.str()}")
            record = Record.of(message)
            if record.offset in offsets:
                yield record
            if record.offset + 1 >= offsets.stop:
                return
            asked = time.monotonic()
        raise SamejobError(f"cannot read {topic}: Kafka has not answered for {PATIENCE} s")
    finally:
        reader.close()
