"""JSON Schemas and an AsyncAPI description, generated from the message types by `make schemas`."""

import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from samejob.intake.posting import Posting
from samejob.matching.events import Decision, Forget
from samejob.matching.messages import SCHEMA_VERSION, Message
from samejob.service.rejections import Rejection

_DIALECT = "https://json-schema.org/draft/2020-12/schema"

# The type of each topic's messages, what a worker does with them, and what a client must know.
_TOPICS: dict[str, tuple[Any, str, str]] = {
    "raw": (
        Posting,
        "receive",
        "Postings, under any key. Scrapers' own shapes and lists of postings are read too.",
    ),
    "decisions": (
        Decision | Forget,
        "receive",
        "Reviewers' decisions and orders to forget, keyed by market and kept for ever.",
    ),
    "dedup": (
        Message,
        "send",
        "Keyed by job_id and delivered at least once. For a posting or a job, the highest "
        "sequence wins. Ignore types and fields that you do not know.",
    ),
    "rejected": (Rejection, "send", "What could not be scored, and why. At least once."),
}


def documents() -> dict[str, str]:
    """The text of each file in `schemas/`."""
    files = {
        f"postings.{topic}.schema.json": {"$schema": _DIALECT, **msgspec.json.schema(kind)}
        for topic, (kind, _, _) in _TOPICS.items()
    }
    files["asyncapi.json"] = _asyncapi()
    return {name: json.dumps(content, indent=2) + "\n" for name, content in files.items()}


def _asyncapi() -> dict[str, Any]:
    payloads, schemas = msgspec.json.schema_components(
        [kind for kind, _, _ in _TOPICS.values()], ref_template="#/components/schemas/{name}"
    )
    channels, operations = {}, {}
    for (topic, (_, action, about)), payload in zip(_TOPICS.items(), payloads, strict=True):
        payload.pop("discriminator", None)  # OpenAPI's form, which AsyncAPI does not take
        channels[topic] = {
            "address": f"postings.{topic}",
            "description": about,
            "messages": {topic: {"payload": payload}},
        }
        operations[topic] = {"action": action, "channel": {"$ref": f"#/channels/{topic}"}}
    channels["ordered"] = {
        "address": "postings.ordered",
        "description": "The history that workers write and read. Its format is private.",
    }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "samejob worker", "version": str(SCHEMA_VERSION)},
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "127.0.0.1:9092", "protocol": "kafka"}},
        "channels": channels,
        "operations": operations,
        "components": {"schemas": schemas},
    }


if __name__ == "__main__":
    for name, text in documents().items():
        Path(sys.argv[1], name).write_text(text, "utf-8")
