"""Working off a backlog takes 60 MB of buffers, which glibc would keep for good."""

import ctypes
import platform

_M_ARENA_MAX = -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_between_threads() -> None:
    """Call before any thread starts. `trim` cannot shorten the heaps that they would get."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def trim() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
