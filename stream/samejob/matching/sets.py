"""Sets of 16-bit values as bitmaps, for compiled code."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Bitmap = NDArray[np.uint8]


@njit(cache=True, inline="always")
def no_members() -> Bitmap:
    return np.zeros(1 << 13, np.uint8)


@njit(cache=True, inline="always")
def add_all(members: Bitmap, values: NDArray[np.uint16]) -> None:
    for at in range(len(values)):
        members[values[at] >> 3] |= 1 << (values[at] & 7)


@njit(cache=True, inline="always")
def set_of(values: NDArray[np.uint16]) -> Bitmap:
    members = no_members()
    add_all(members, values)
    return members


@njit(cache=True, inline="always")
def has(members: Bitmap, value: np.uint16) -> int:
    return int(members[value >> 3] >> (value & 7) & 1)
