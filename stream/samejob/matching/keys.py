"""An index from keys to the window's slots, the newest first.

It is a hash table of doubly linked lists in two arrays. A dict of lists would take several times
the memory, and this adds or removes a posting in constant time however many share its keys.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from samejob.features.lookups import FILED_KEYS, VECTOR, Keys
from samejob.matching.memory import grown, prefetch

# Node `slot * FILED_KEYS + column` files one key of one slot. Slot 0 is never filed, so 0 is null.
_NODE = np.dtype([("key", np.int64), ("older", np.int32), ("newer", np.int32)])
Nodes = NDArray[np.void]
Slots = NDArray[np.int32]
Heads = NDArray[np.int32]


class KeyIndex:
    def __init__(self) -> None:
        self.nodes = np.zeros(0, _NODE)
        self.heads = np.zeros(128, np.int32)
        self._distinct = 0

    def grow(self, slots: int) -> None:
        self.nodes = grown(self.nodes, slots * FILED_KEYS)
        self._keys: Keys = self.nodes["key"].reshape(slots, FILED_KEYS)

    def stage(self, keys: bytes) -> list[int]:
        """Give slot 0 these keys, unfiled. Returns the newest slot, or 0, for each to `VECTOR`."""
        return _stage(self.heads, self.nodes, keys)

    def add(self, slot: int, keys: Keys) -> None:
        self._distinct += _link(self.heads, self.nodes, slot, keys)
        if self._distinct * 2 > len(self.heads):
            self.heads = _doubled(self.heads, self.nodes)

    def remove(self, slot: int) -> None:
        self._distinct -= _unlink(self.heads, self.nodes, slot)

    def keys_of(self, slot: int) -> Keys:
        keys: Keys = self._keys[slot].copy()
        return keys

    def latest(self, key: int, other_than: int = 0) -> int:
        """The newest slot under a key, or 0."""
        return _latest(self.heads, self.nodes, key, other_than)

    def under(self, key: int, most: int = 1 << 31) -> list[int]:
        return _under(self.heads, self.nodes, key, most)


@njit(cache=True, inline="always")
def _home(heads: Heads, key: int) -> int:
    return key >> 24 & len(heads) - 1


@njit(cache=True, inline="always")
def _cell(heads: Heads, nodes: Nodes, key: int) -> int:
    at = _home(heads, key)
    while heads[at] and nodes[heads[at]]["key"] != key:
        at = at + 1 & len(heads) - 1
    return at


@njit(cache=True, inline="always")
def _prefetch_cells(heads: Heads, nodes: Nodes, keys: Keys) -> None:
    for key in keys:
        prefetch(nodes, heads[_home(heads, key)])


@njit(cache=True, inline="always")
def key_of(nodes: Nodes, slot: int, column: int) -> int:
    return int(nodes[slot * FILED_KEYS + column]["key"])


@njit(cache=True)
def _stage(heads: Heads, nodes: Nodes, packed: bytes) -> list[int]:
    keys = np.frombuffer(packed, np.int64)
    _prefetch_cells(heads, nodes, keys)
    for column in range(FILED_KEYS):
        nodes[column]["key"] = keys[column]
    return [_latest(heads, nodes, key, 0) for key in keys[: VECTOR + 1]]


@njit(cache=True)
def _link(heads: Heads, nodes: Nodes, slot: int, keys: Keys) -> int:
    """Returns how many of the keys are new."""
    new = 0
    _prefetch_cells(heads, nodes, keys)
    for column in range(FILED_KEYS):
        node = slot * FILED_KEYS + column
        nodes[node]["key"] = keys[column]
        if keys[column]:
            cell = _cell(heads, nodes, keys[column])
            nodes[node]["older"], nodes[node]["newer"] = heads[cell], 0
            nodes[heads[cell]]["newer"] = node
            new += not heads[cell]
            heads[cell] = node
    return new


@njit(cache=True)
def _unlink(heads: Heads, nodes: Nodes, slot: int) -> int:
    """Returns how many keys are gone altogether."""
    gone = 0
    for node in nodes[slot * FILED_KEYS : (slot + 1) * FILED_KEYS]:
        if not node["key"]:
            continue
        nodes[node["older"]]["newer"] = node["newer"]
        if node["newer"]:
            nodes[node["newer"]]["older"] = node["older"]
            continue
        cell = _cell(heads, nodes, node["key"])
        heads[cell] = node["older"]
        if not node["older"]:
            _close_gap(heads, nodes, cell)
            gone += 1
    return gone


@njit(cache=True)
def _close_gap(heads: Heads, nodes: Nodes, gap: int) -> None:
    """Move back the keys that probing would no longer reach past an emptied cell."""
    mask = len(heads) - 1
    at = gap + 1 & mask
    while heads[at]:
        if at - _home(heads, nodes[heads[at]]["key"]) & mask >= at - gap & mask:
            heads[gap], heads[at] = heads[at], 0
            gap = at
        at = at + 1 & mask


@njit(cache=True)
def _doubled(heads: Heads, nodes: Nodes) -> Heads:
    larger = np.zeros(2 * len(heads), np.int32)
    for head in heads:
        if head:
            larger[_cell(larger, nodes, nodes[head]["key"])] = head
    return larger


@njit(cache=True)
def _latest(heads: Heads, nodes: Nodes, key: int, other_than: int) -> int:
    node = heads[_cell(heads, nodes, key)]
    return int((nodes[node]["older"] if node // FILED_KEYS == other_than else node) // FILED_KEYS)


@njit(cache=True)
def newest(heads: Heads, nodes: Nodes, keys: Keys, each: int) -> Slots:
    """A row for each key, with its newest slots and then zeros."""
    slots = np.zeros((len(keys), each), np.int32)
    _prefetch_cells(heads, nodes, keys)
    for row, key in enumerate(keys):
        slots[row, 0] = heads[_cell(heads, nodes, key)] if key else 0
    # A step down every list in turn, so that the processor waits for their memory all at once.
    for column in range(each):
        for row in range(len(keys)):
            node = slots[row, column]
            slots[row, column] = node // FILED_KEYS
            if column + 1 < each:
                slots[row, column + 1] = nodes[node]["older"]
    return slots


@njit(cache=True)
def _under(heads: Heads, nodes: Nodes, key: int, most: int) -> list[int]:
    node = heads[_cell(heads, nodes, key)]
    slots: list[int] = []
    while node and len(slots) < most:
        slots.append(node // FILED_KEYS)
        node = nodes[node]["older"]
    return slots
