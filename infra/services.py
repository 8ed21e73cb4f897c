"""Run a real Kafka broker and a real Redis on loopback, for development and for the tests.

    python infra/services.py start|stop|install

Data and logs go to `.services/`. Only the standard library is needed.
"""

import argparse
import base64
import os
import re
import shutil
import signal
import socket
import struct
import subprocess
import sys
import time
import uuid
from collections.abc import Sequence
from pathlib import Path

POM = Path(__file__).resolve().with_name("pom.xml")
HOME = POM.parent.parent / ".services"
JARS = HOME / "jars"
HOST = "127.0.0.1"
JVM = ("-Xms128m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")


class ServiceError(Exception):
    """Its message says what to do."""


def install() -> None:
    """Fetch Kafka's jars. System packages are the user's to install, so only name them."""
    fetched = JARS / POM.name
    current = fetched.exists() and fetched.read_bytes() == POM.read_bytes()
    needed = [("java", "default-jre-headless", "openjdk"), ("redis-server",) * 3]
    needed += [] if current else [("mvn", "maven", "maven")]
    if missing := [names for names in needed if not shutil.which(names[0])]:
        programs, debian, conda = (" ".join(names) for names in zip(*missing, strict=True))
        raise ServiceError(
            f"not on the PATH: {programs}. Install with one of\n"
            f"  sudo apt-get install {debian}\n  conda install -c conda-forge {conda}"
        )
    version = subprocess.run(["java", "-version"], capture_output=True, text=True).stderr
    if not (major := re.search(r'version "(\d+)', version)) or int(major[1]) < 17:
        raise ServiceError(f"Kafka needs Java 17 or later, but `java -version` says:\n{version}")
    if not current:
        print("Fetching Kafka with Maven...", file=sys.stderr)
        shutil.rmtree(JARS, ignore_errors=True)
        goal = ["dependency:copy-dependencies", f"-DoutputDirectory={JARS}"]
        if subprocess.run(["mvn", "--quiet", "--batch-mode", "-f", POM, *goal]).returncode:
            raise ServiceError("Maven could not fetch Kafka; its output is above")
        shutil.copy(POM, fetched)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    """A process that can outlive this one, found again by the pid file in its folder."""

    greeting: bytes
    detached = False  # otherwise a signal to our process group ends it too

    def __init__(self, folder: Path, port: int) -> None:
        self.folder, self.port = folder.resolve(), port
        self.log = self.folder / "log"

    def command(self) -> list[str]:
        raise NotImplementedError

    def pid(self) -> int | None:
        file = self.folder / "pid"
        if not file.exists():
            return None
        # After a reboot the number can be a stranger's, so look for our folder in its arguments.
        ps = ["ps", "-ww", "-o", "args=", "-p", file.read_text()]
        arguments = subprocess.run(ps, capture_output=True, text=True).stdout
        return int(file.read_text()) if str(self.folder) in arguments else None

    def start(self) -> None:
        if self.pid():
            return
        try:
            socket.create_server((HOST, self.port)).close()
        except OSError as error:
            raise ServiceError(f"another program uses port {self.port}; stop it first") from error
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=self.detached,
            )
        (self.folder / "pid").write_text(str(self.process.pid))

    def answers(self) -> bool:
        try:
            with socket.create_connection((HOST, self.port), timeout=2) as connection:
                connection.sendall(self.greeting)
                reply = connection.recv(64)
        except OSError:
            return False
        return bool(reply) and not reply.startswith(b"-LOADING")

    def wait(self) -> None:
        deadline = time.monotonic() + 180
        while not self.answers():
            if not self.pid() or time.monotonic() > deadline:
                end = self.log.read_text()[-2000:]
                raise ServiceError(f"{type(self).__name__} did not start. {self.log} ends:\n{end}")
            time.sleep(0.2)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if pid := self.pid():
            os.kill(pid, how)
            deadline = time.monotonic() + 30
            while self.pid():
                if time.monotonic() > deadline:
                    os.kill(pid, signal.SIGKILL)
                time.sleep(0.1)
            time.sleep(0.1)  # its arguments vanish a moment before its sockets close


class Redis(Server):
    greeting = b"PING\r\n"

    def __init__(self, folder: Path, port: int, options: Sequence[str] = ()) -> None:
        super().__init__(folder, port)
        self.options = options

    def command(self) -> list[str]:
        return [
            *("redis-server", "--bind", HOST, "--port", str(self.port), "--dir", str(self.folder)),
            *("--appendonly", "yes", "--save", "", "--maxmemory-policy", "noeviction"),
            *("--rdbcompression", "no"),  # The values are compressed already.
            *("--set-proc-title", "no", *self.options),
        ]


class Kafka(Server):
    greeting = struct.pack(">ihhih", 10, 18, 0, 1, -1)  # an ApiVersions request

    def __init__(self, folder: Path, port: int, options: dict[str, object] | None = None) -> None:
        super().__init__(folder, port)
        self.options = options or {}

    def command(self) -> list[str]:
        controller = f"{HOST}:{free_port()}"
        options = dict(self.options)
        listeners = f"PLAINTEXT://{HOST}:{self.port}"
        if more := options.pop("listeners", None):
            listeners += f",{more}"
        properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "listeners": f"{listeners},CONTROLLER://{controller}",
            "advertised.listeners": listeners,
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{controller}",
            "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,"
            "SSL:SSL,SASL_SSL:SASL_SSL",
            "log.dirs": self.folder / "data",
            "auto.create.topics.enable": "false",
            "group.initial.rebalance.delay.ms": 0,
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "log.cleaner.dedupe.buffer.size": 8 << 20,
        } | options
        file = self.folder / "server.properties"
        file.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))
        java = ["java", *JVM, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", f"{JARS}/*"]
        if not (self.folder / "data" / "meta.properties").exists():
            cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
            tool = ["kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", "-c", str(file)]
            formatted = subprocess.run([*java, *tool], capture_output=True, text=True)
            if formatted.returncode:
                raise ServiceError(f"cannot format Kafka's storage:\n{formatted.stderr}")
        return [*java, "kafka.Kafka", str(file)]


def start(*servers: Server) -> None:
    install()
    for server in servers:
        server.start()
    for server in servers:
        server.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description="Run Kafka and Redis on loopback.")
    parser.add_argument("action", choices=["start", "stop", "install"])
    parser.add_argument("--kafka-port", type=int, default=9092)
    parser.add_argument("--redis-port", type=int, default=6379)
    parser.add_argument("--data", type=Path, default=HOME)
    arguments = parser.parse_args()
    redis = Redis(arguments.data / "redis", arguments.redis_port)
    kafka = Kafka(arguments.data / "kafka", arguments.kafka_port)
    if arguments.action == "install":
        install()
    elif arguments.action == "start":
        redis.detached = kafka.detached = True
        start(redis, kafka)
        print(f"Kafka answers at {HOST}:{kafka.port}, Redis at {HOST}:{redis.port}.")
    else:
        kafka.stop()
        redis.stop()


if __name__ == "__main__":
    try:
        main()
    except ServiceError as error:
        sys.exit(f"Error: {error}")
