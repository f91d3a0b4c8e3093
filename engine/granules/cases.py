"""The table as kernels read it: equal rows merged into weighted cases, and each case's values packed into words.

An entry names a case in one integer: its number, its weight, its class, and whether it is the first of a block.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.granules.blocks import Integers
from engine.granules.compiler import inline, kernel
from engine.table.coding import Codes

KEY_BITS = 63  # keys stay positive, so they sort as their values do
WEIGHT_SHIFT, CLASS_SHIFT, FIRST_SHIFT = 24, 48, 56
FIRST = 1 << FIRST_SHIFT
_CASE_MASK = (1 << WEIGHT_SHIFT) - 1
_SCRAMBLE = 0x2545F4914F6CDD1D

# Where an attribute lies in a key, and how many values it has.
FIELD = np.dtype([("word", np.uint32), ("shift", np.uint32), ("mask", np.uint32), ("size", np.uint32)])
Fields = NDArray[np.void]


class Cases(NamedTuple):
    keys: Integers  # case × word
    fields: Fields  # by attribute, and last a constant one that stands for the empty set
    entries: Integers


@inline
def case_of(entry: int) -> int:
    return entry & _CASE_MASK


@inline
def weight_of(entry: int) -> int:
    return entry >> WEIGHT_SHIFT & _CASE_MASK


@inline
def class_of(entry: int) -> int:
    return entry >> CLASS_SHIFT & 255


@inline
def is_first(entry: int) -> int:
    return entry >> FIRST_SHIFT


@inline
def value_of(key: Integers, field: np.void) -> int:
    return int(key[field["word"]] >> np.int64(field["shift"]) & np.int64(field["mask"]))


def merge_rows(codes: Codes, classes: Codes, layout: Sequence[int] | None = None) -> Cases:
    """`layout` lists every attribute, from a key's highest bits down."""
    fields = _lay_out(codes.max(axis=1).tolist(), range(len(codes)) if layout is None else layout)
    keys = np.zeros((len(classes), int(fields["word"].max()) + 1), np.int64)
    entries, slots = np.empty(len(classes), np.int64), np.full(2 << len(classes).bit_length(), -1, np.int32)
    _pack(codes, fields, keys)
    count = _merge(keys, classes, slots, entries)
    return Cases(keys[:count], fields, entries[:count])


def in_key_order(cases: Cases) -> Cases:
    order = np.lexsort(cases.keys.T[::-1])
    return Cases(cases.keys[order], cases.fields, cases.entries[order] & ~_CASE_MASK | np.arange(len(order)))


def _lay_out(highest: Sequence[int], layout: Sequence[int]) -> Fields:
    fields, word, shift = [(0, 0, 0, 1)] * (len(highest) + 1), 0, KEY_BITS
    for attribute in layout:
        width = highest[attribute].bit_length()
        if width > shift:
            word, shift = word + 1, KEY_BITS
        shift -= width
        fields[attribute] = word, shift, (1 << width) - 1, highest[attribute] + 1
    return np.array(fields, np.uint32).view(FIELD).ravel()


@kernel
def _pack(codes: Codes, fields: Fields, keys: Integers) -> None:
    for start in range(0, len(keys), 1024):  # so many keys stay in the cache while each attribute passes
        for attribute in range(len(codes)):
            word, shift = fields[attribute]["word"], int(fields[attribute]["shift"])
            for row in range(start, min(start + 1024, len(keys))):
                keys[np.uint64(row), word] |= np.int64(codes[attribute, np.uint64(row)]) << shift


@kernel
def _merge(keys: Integers, classes: Codes, slots: NDArray[np.int32], entries: Integers) -> int:
    """Moves the distinct rows' keys to the front, and counts them."""
    count = 0
    for row in range(len(keys)):
        slot = class_ = np.int64(classes[row])
        for word in range(keys.shape[1]):
            keys[count, word] = keys[row, word]
            slot = (slot ^ keys[row, word]) * _SCRAMBLE
            slot ^= slot >> 32
        while True:
            slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] < 0:
                slots[slot], entries[count] = count, count | class_ << CLASS_SHIFT
                count += 1
            case = slots[slot]
            differs = class_of(entries[case]) ^ class_
            for word in range(keys.shape[1]):
                differs |= keys[case, word] ^ keys[row, word]
            if not differs:
                entries[case] += 1 << WEIGHT_SHIFT
                break
    return count
