"""Fixtures: a real Kafka and a real Redis on ports of their own, and real workers on them."""

import itertools
import json
import os
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from functools import cached_property

import msgspec
import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import AdminClient

from infra import services
from samejob.service.kafka import Sender, client_config
from samejob.service.orders import Orders
from samejob.service.store import LIVE, Store, connect
from samejob.service.topics import Topics
from samejob.settings import Settings

SAMEJOB = [sys.executable, "-m", "samejob"]
PASSWORD = "correct-horse-battery"
_numbers = itertools.count()


def until(condition, what, seconds=120):
    """Wait for something to be true, and return it. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


class Servers:
    """Besides its plain port, the broker has one for TLS with client certificates, one for SASL."""

    def __init__(self, folder):
        self.folder = folder
        self.certificate, self.key = folder / "certificate.pem", folder / "key.pem"
        self.key_and_certificate = folder / "both.pem"
        request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=127.0.0.1"
        request += " -addext subjectAltName=IP:127.0.0.1"
        files = ["-keyout", self.key, "-out", self.certificate]
        subprocess.run(["openssl", *request.split(), *files], check=True, capture_output=True)
        self.key_and_certificate.write_text(self.key.read_text() + self.certificate.read_text())
        self.tls = f"127.0.0.1:{services.free_port()}"
        self.sasl = f"127.0.0.1:{services.free_port()}"
        modules = "org.apache.kafka.common.security"
        secured = {
            "listeners": f"SSL://{self.tls},SASL_SSL://{self.sasl}",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": self.key_and_certificate,
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self.certificate,
            "listener.name.ssl.ssl.client.auth": "required",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": (
                f'{modules}.plain.PlainLoginModule required user_samejob="{PASSWORD}";'
            ),
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": (
                f"{modules}.scram.ScramLoginModule required;"
            ),
        }
        self.kafka = services.Kafka(folder / "kafka", services.free_port(), secured)
        self.redis = services.Redis(folder / "redis", services.free_port())

    def __enter__(self):
        try:
            services.start(self.redis, self.kafka)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for server in (self.kafka, self.redis):
            server.stop(signal.SIGKILL)


class Worker:
    """A `samejob worker` process, and its log."""

    def __init__(self, arguments, environment, log):
        self.log = log
        with log.open("wb") as file:
            self.process = subprocess.Popen(
                [*SAMEJOB, "worker", "--metrics-port=0", *arguments], env=environment, stderr=file
            )

    def lines(self):
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def said(self, text):
        return [line for line in self.lines() if text in line["message"]]

    def wait_for(self, text):
        def found():
            gone = self.process.poll() is not None
            lines = self.said(text)
            assert lines or not gone, self.log.read_text()
            return lines

        return until(found, f"{text!r} in {self.log}")[-1]

    def partitions(self):
        return self.wait_for("joined the group")["partitions"]

    def get(self, path):
        url = self.wait_for("listening")["url"] + path
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(url, timeout=30) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Pipeline:
    """Topics and keys under a prefix of their own."""

    def __init__(self, servers, **settings):
        self.servers, self.workers = servers, []
        self.values = {
            "brokers": f"127.0.0.1:{servers.kafka.port}",
            "redis_url": f"redis://127.0.0.1:{servers.redis.port}",
            "prefix": f"t{next(_numbers)}.",
            "partitions": 2,
        } | settings

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for worker in self.workers:
            worker.kill()

    @property
    def settings(self):
        return msgspec.convert(self.values, Settings)

    @property
    def environment(self):
        outside = {key: value for key, value in os.environ.items() if "SAMEJOB_" not in key}
        return outside | {
            f"SAMEJOB_{name.upper()}": ",".join(value) if isinstance(value, tuple) else str(value)
            for name, value in self.values.items()
        }

    @cached_property
    def topics(self):
        topics = Topics(self.settings)
        topics.create_missing()
        return topics

    @cached_property
    def redis(self):
        return connect(self.settings)

    def store(self, window=LIVE, market="default"):
        return Store(self.redis, self.settings, market, window)

    def stored_keys(self):
        return self.redis.keys(f"{self.settings.prefix}samejob:*")

    def table(self, name, window=LIVE):
        return self.redis.hgetall(f"{self.settings.prefix}samejob:{window}:default:{name}")

    def back_up(self):
        """Returns what puts Redis back to this moment."""
        dumps = {key: self.redis.dump(key) for key in self.stored_keys()}

        def roll_back():
            with self.redis.pipeline() as transaction:
                transaction.delete("none", *self.stored_keys())
                for key, dump in dumps.items():
                    transaction.restore(key, 0, dump)
                transaction.execute()

        return roll_back

    def lose_redis(self):
        self.redis.delete(*self.stored_keys())

    def cut(self, topic, offset=-1):
        """Do as retention does: drop what lies before an offset, by default everything."""
        admin = AdminClient(client_config(self.settings))
        places = [
            TopicPartition(
                topic, partition, min(offset, self.topics.offsets(topic, partition).stop)
            )
            for partition in self.topics.partitions(topic)
        ]
        for answer in admin.delete_records(places).values():
            answer.result()

    def run(self, *arguments, status=0):
        command = [*SAMEJOB, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    def start_worker(self, *arguments, wait=True):
        log = self.servers.folder / f"{self.settings.prefix}worker-{len(self.workers)}.log"
        self.workers.append(worker := Worker(arguments, self.environment, log))
        if wait:
            worker.wait_for("joined the group")
        return worker

    def send(self, messages, partition=0):
        """Dicts go as JSON; bytes and None go as they are."""
        sender = Sender(self.settings)
        for message in messages:
            value = msgspec.json.encode(message) if isinstance(message, dict) else message
            sender.send(self.topics.raw, None, value, partition=partition)
        sender.flush()

    def order(self, *orders):
        Orders(self.settings).send(*orders)

    def feed(self, *stages):
        """Send lists of postings or of orders, each once the one before is answered."""
        for events in stages:
            self.send(events) if isinstance(events[0], dict) else self.order(*events)
            self.settle()
        return [event for events in stages for event in events]

    def settle(self, seconds=120):
        """Wait until the workers have answered everything that was sent."""
        topics = self.topics

        def settled():
            alive = [worker for worker in self.workers if worker.process.poll() is None]
            assert alive, self.workers[-1].log.read_text()
            return not any(map(topics.waiting, (topics.raw, topics.decisions, topics.ordered)))

        until(settled, "the workers to answer everything", seconds)

    def deliveries(self, topic=None):
        return [record.value for record in self.topics.records(topic or self.topics.dedup)]

    def messages(self, topic=None):
        """Each message once, in sequence. Fails if a redelivery differs from the first."""
        distinct = [json.loads(value) for value in set(self.deliveries(topic))]
        by_sequence = {(message["market"], message["sequence"]): message for message in distinct}
        assert len(by_sequence) == len(distinct), "two different messages have one sequence number"
        return [by_sequence[key] for key in sorted(by_sequence)]

    def rejections(self):
        return [json.loads(value) for value in dict.fromkeys(self.deliveries(self.topics.rejected))]


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    with Servers(tmp_path_factory.mktemp("servers")) as running:
        yield running


@pytest.fixture
def pipeline(servers):
    with Pipeline(servers) as fresh:
        yield fresh
