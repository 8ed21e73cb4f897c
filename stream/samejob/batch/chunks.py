"""Long streams, a list at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """`itertools.batched` with lists, for Python 3.11."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def batches_weighing(
    items: Iterable[T], enough: int, weigh: Callable[[T], int]
) -> Iterator[list[T]]:
    """Each batch ends with the item that makes it heavy enough."""
    batch, weight = [], 0
    for item in items:
        batch.append(item)
        if (weight := weight + weigh(item)) >= enough:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
