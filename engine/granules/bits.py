"""Sets held as rows of 64-bit words."""

from typing import Any

import numpy as np
from numba import int64
from numba.core.cgutils import false_bit
from numba.extending import intrinsic
from numpy.typing import NDArray

from engine.granules.compiler import inline

Words = NDArray[np.uint64]


def packed(members: NDArray[np.bool_]) -> Words:
    """Along the last axis."""
    count = members.shape[-1]
    octets = np.zeros((*members.shape[:-1], 8 * max(1, -(-count // 64))), np.uint8)
    octets[..., : -(-count // 8)] = np.packbits(members, axis=-1, bitorder="little")
    return octets.view(np.uint64)


def unpacked(words: Words, count: int) -> NDArray[np.bool_]:
    return np.unpackbits(np.ascontiguousarray(words).view(np.uint8), axis=-1, count=count, bitorder="little").view(
        np.bool_
    )


def _count_bits(_: Any, word: Any) -> Any:
    return int64(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


def _leading_zeros(_: Any, word: Any) -> Any:
    return int64(word), lambda context, builder, signature, arguments: builder.ctlz(arguments[0], false_bit)


# One instruction each, for kernels only.
count_bits: Any = intrinsic(_count_bits)
leading_zeros: Any = intrinsic(_leading_zeros)


@inline
def bit(place: int) -> np.uint64:
    """Within its word, which is `place >> 6`."""
    return np.uint64(1) << np.uint64(place & 63)


@inline
def lowest_bit(word: np.uint64) -> int:
    return int(count_bits(~word & (word - np.uint64(1))))
