"""Nearest skill vectors, in HNSW graphs that each cover a stretch of time.

A graph only grows, on one thread, and is dropped whole once its postings have expired. So adding
the stored vectors again in their order rebuilds it exactly, which deleting from it would not allow.
"""

import struct
from collections.abc import Mapping
from itertools import groupby

import hnswlib
import msgspec
import numpy as np
from numpy.typing import NDArray

from samejob.features.lookups import VECTOR_SIZE, Keys
from samejob.matching.journal import Journal

_LINKS = 8
_BUILD_BREADTH = 16
_SEARCH_BREADTH = 12
NEIGHBOURS = 8

_ROW_KEY = struct.Struct(">QI")  # The segment's number, and the row's within it.
_ROW = np.dtype([("label", "<i8"), ("vector", np.int8, VECTOR_SIZE)])


class Segment(msgspec.Struct):
    number: int
    opened: int | None
    expires: int
    rows: int = 0  # More than the graph holds: a label that comes back is added again.


class Neighbours:
    """A vector's label is its key in the key index, which leads on to the postings."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._graphs: dict[int, hnswlib.Index] = {}
        self.segments = [Segment(1, None, 0)]

    def add(self, label: int, vector: bytes, expires: int, held_by: int) -> int:
        """Index a vector, unless `held_by` is the open segment. Returns that segment's number.

        Thousands of equal vectors would crowd the others out of each other's neighbourhoods.
        """
        segment = self.segments[-1]
        segment.expires = max(segment.expires, expires)
        if held_by != segment.number:
            self._extend(segment.number, np.frombuffer(vector, np.int8), label, 1)
            key = _ROW_KEY.pack(segment.number, segment.rows)
            segment.rows += 1
            self._journal.write("vectors", key, label.to_bytes(8, "little") + vector)
        return segment.number

    def nearest(self, vector: bytes) -> bytes:
        """The labels of the nearest vectors in each graph, packed as keys are."""
        if not vector:
            return b""
        query = np.frombuffer(vector, np.int8).astype(np.float32)
        return b"".join([_search(graph, query) for graph in self._graphs.values()])

    def advance(self, watermark: int, span: int) -> None:
        """Open a new segment every `span` seconds, and drop those that have expired."""
        *closed, current = self.segments
        if current.opened is None:
            current.opened = watermark
        for segment in closed:
            if segment.expires < watermark:
                self.segments.remove(segment)
                self._graphs.pop(segment.number, None)
                for row in range(segment.rows):
                    self._journal.write("vectors", _ROW_KEY.pack(segment.number, row), None)
        if watermark - current.opened >= span:
            self.segments.append(Segment(current.number + 1, watermark, 0))

    def load(self, segments: list[Segment], rows: Mapping[bytes, bytes | None]) -> None:
        self.segments = segments
        numbers = {segment.number for segment in segments}
        self._graphs = {n: graph for n, graph in self._graphs.items() if n in numbers}
        stored = sorted((_ROW_KEY.unpack(key), row) for key, row in rows.items() if row)
        for number, group in groupby(stored, lambda item: item[0][0]):
            added = np.frombuffer(b"".join(row for _, row in group), _ROW)
            self._extend(number, added["vector"], added["label"], len(added))

    def _extend(
        self, number: int, vectors: NDArray[np.int8], labels: int | Keys, count: int
    ) -> None:
        graph = self._graphs.get(number)
        if graph is None:
            graph = self._graphs[number] = hnswlib.Index("l2", VECTOR_SIZE)
            graph.init_index(256, M=_LINKS, ef_construction=_BUILD_BREADTH)
            graph.set_ef(_SEARCH_BREADTH)
            graph.set_num_threads(1)
        needed: int = graph.element_count + count
        if needed > graph.max_elements:
            graph.resize_index(needed + needed // 4)
        graph.add_items(vectors.astype(np.float32), labels)


def _search(graph: hnswlib.Index, query: NDArray[np.float32]) -> bytes:
    count = min(NEIGHBOURS, graph.element_count)
    while True:
        try:
            labels: bytes = graph.knn_query(query, count)[0].tobytes()
            return labels
        except RuntimeError:  # Fewer than `count` can be reached; the entry point always can.
            count -= 1
