"""When glibc gives back the buffers of a backlog."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_between_threads() -> None:
    """Call before any thread starts. `trim` cannot shorten the heaps that they would get."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def keep_for_reuse() -> None:
    """For a process that ends with its backlog, and would else get new pages for each batch."""
    if _glibc:
        _glibc.mallopt(_M_TRIM_THRESHOLD, 256 << 20)
        _glibc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)


def trim() -> None:
    """Left alone, it keeps for good what lies between the things that last."""
    if _glibc:
        _glibc.malloc_trim(0)
