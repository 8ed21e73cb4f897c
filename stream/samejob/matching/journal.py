"""The changes to a market, as rows of key-value tables, for whoever stores it."""

from collections import defaultdict
from collections.abc import Mapping

# Table, then key, then the new value or None for a deletion.
Changes = dict[str, dict[bytes, bytes | None]]
Tables = Mapping[str, Mapping[bytes, bytes | None]]


class Journal:
    """Records nothing until switched on: a market that nobody stores would only pile it up."""

    def __init__(self) -> None:
        self.on = False
        self._changes: Changes = defaultdict(dict)

    def write(self, table: str, key: bytes, value: bytes | None) -> None:
        if self.on:
            self._changes[table][key] = value

    def drain(self) -> Changes:
        changes, self._changes = self._changes, defaultdict(dict)
        return dict(changes)
