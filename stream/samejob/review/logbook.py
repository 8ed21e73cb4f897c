"""What reviewers add to a file of postings, kept beside it as JSON Lines."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from samejob.errors import SamejobError
from samejob.intake.posting import Posting
from samejob.review.decisions import Review
from samejob.review.supply import Rejected


class _Line(msgspec.Struct, omit_defaults=True):
    format: Literal[1]
    decision: Review | None = None
    posting: Posting | None = None


class Logbook:
    """It only grows, by whole lines, so two servers can share one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._offset = self._lines = 0

    @classmethod
    def beside(cls, postings: Path) -> "Logbook":
        return cls(postings.with_name(f"{postings.name}.decisions.jsonl"))

    def append(self, order: Review | Posting) -> None:
        line = _Line(1, decision=order) if isinstance(order, Review) else _Line(1, posting=order)
        try:
            with self.path.open("a+b") as file:
                file.seek(max(file.tell() - 1, 0))
                # A crash can leave half a line, which must not spoil this one.
                start = b"" if file.read(1) in b"\n" else b"\n"
                file.write(start + msgspec.json.encode(line) + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise SamejobError(f"cannot write to {self.path}: {error.strerror}") from error

    def unread(self) -> Iterator[Review | Posting | Rejected]:
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            file.seek(self._offset)
            for text in file:
                order = self._parse(text)
                if isinstance(order, Rejected) and not text.endswith(b"\n"):
                    return  # It may still be being written.
                self._offset += len(text)
                self._lines += text.endswith(b"\n")
                if order:
                    yield order

    def _parse(self, text: bytes) -> Review | Posting | Rejected | None:
        if text.isspace():
            return None
        try:
            line = msgspec.json.decode(text.decode("utf-8-sig"), type=_Line)
        except (ValueError, RecursionError) as error:
            return Rejected(f"{self.path.name}:{self._lines + 1}", f"not a decision: {error}")
        return line.decision or line.posting
