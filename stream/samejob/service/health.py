"""Logs, probes and the HTTP listener that serves them with the metrics."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from http.server import ThreadingHTTPServer
from typing import Any

import msgspec
from prometheus_client import MetricsHandler

from samejob.errors import SamejobError
from samejob.settings import Settings

USUAL_PORT = 9464

log = logging.getLogger(__name__)

Probe = Callable[[], list[str]]  # returns what is wrong


class Pulse:
    """When a stage last got something done, and what it is waiting for, if it knows."""

    def __init__(self) -> None:
        self.beat()

    def beat(self) -> None:
        self._time, self.trouble = time.monotonic(), ""

    @property
    def silence(self) -> float:
        return time.monotonic() - self._time


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage()[:2000].encode(errors="replace").decode(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return msgspec.json.encode(line).decode()


class _Hush(logging.Filter):
    """While a broker is down, the Kafka clients say so many times a second."""

    def __init__(self) -> None:
        self._said: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not record.name.startswith(("aiokafka", "librdkafka")):
            return True
        place = record.pathname, record.lineno
        if news := record.created > self._said.get(place, 0) + 10:
            self._said[place] = record.created
        return news


def log_as_json() -> None:
    """One object a line on standard error. Libraries are heard from warnings up."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    handler.addFilter(_Hush())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("samejob").setLevel(logging.INFO)
    logging.captureWarnings(True)


def serve(settings: Settings, probes: dict[str, Probe]) -> None:
    """Answer the probes at their paths, and the metrics at `/metrics`."""

    class Handler(MetricsHandler):
        timeout = 10

        def do_GET(self) -> None:
            if self.path.partition("?")[0] == "/metrics":
                return super().do_GET()
            if self.path not in probes:
                return self.send_error(404)
            problems = probes[self.path]()
            self.send_response(503 if problems else 200)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            self.wfile.write("".join(f"{line}\n" for line in problems or ["ok"]).encode())
            return None

        def log_message(self, format: str, *arguments: Any) -> None:
            pass

    host, wanted = settings.metrics_host, settings.metrics_port
    for port in (USUAL_PORT, 0) if wanted is None else (wanted,):
        try:
            server = ThreadingHTTPServer((host, port), Handler)
        except OSError as error:
            failure = f"cannot serve metrics at {host}:{port}: {error.strerror}"
            continue
        threading.Thread(target=server.serve_forever, daemon=True).start()
        log.info("listening", extra={"facts": {"url": f"http://{host}:{server.server_port}"}})
        return
    raise SamejobError(failure)
