"""The window is larger than the processor's caches, so much of matching is waiting for memory."""

from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

T = TypeVar("T", bound=np.generic)
_CACHE_LINE = 64


def grown(array: NDArray[T], size: int) -> NDArray[T]:
    """A longer copy. NumPy asks for huge pages, and its zeros take no memory until written."""
    longer = np.zeros(size, array.dtype)
    longer[: len(array)] = array
    return longer


@njit(cache=True, inline="always")
def prefetch(array: NDArray[Any], row: int, size: int = 1) -> None:
    """Start loading so many bytes of a row, so that the waits for many rows overlap."""
    start = np.int64(array.ctypes.data) + row * array.strides[0]
    for address in range(start, start + size, _CACHE_LINE):
        _prefetch(address)


def _instruction(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        flag = cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        builder.call(function, [pointer, flag(0), flag(3), flag(1)])  # Read, keep, data.

    return types.void(address), generate


_prefetch: Any = intrinsic(_instruction)
