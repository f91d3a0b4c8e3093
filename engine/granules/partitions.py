"""Ever finer partitions of the cases."""

from typing import NamedTuple

import numpy as np

from engine.granules.blocks import Integers
from engine.granules.cases import FIRST, FIRST_SHIFT, Cases, case_of, is_first
from engine.granules.compiler import routine


class Partitions(NamedTuple):
    """Each level lists its entries block by block, in their original order, and then one more that is a first."""

    entries: Integers
    filled: Integers
    scratch: Integers  # a number for each entry
    by_value: Integers  # and two for each value


def new_partitions(cases: Cases) -> Partitions:
    """Level 0 is one block. The levels above take memory only as far as they are filled."""
    count, levels = len(cases.entries), len(cases.fields) + 2
    entries, filled = np.empty((levels, count + 1), np.int64), np.zeros(levels, np.int64)
    entries[0, :count], entries[0, count], filled[0] = cases.entries, FIRST, count
    entries[0, 0] |= FIRST
    return Partitions(entries, filled, np.empty(count, np.int64), np.empty((cases.fields["size"].max(), 2), np.int64))


@routine
def deal(cases: Cases, stack: Partitions, level: int, attribute: int) -> bool:
    """Splits every block onto the next level, by one stable sort on the attribute. Tells whether any did split.

    No loop here branches on the data, which is most of its speed.
    """
    entries, dealt, count = stack.entries[level], stack.entries[level + 1], stack.filled[level]
    field, values, by_value = cases.fields[attribute], stack.scratch, stack.by_value
    word, shift, mask = field["word"], int(field["shift"]), int(field["mask"])
    for value in range(field["size"]):
        by_value[value, 0] = by_value[value, 1] = 0
    for i in range(count):
        values[i] = value = cases.keys[case_of(entries[i]), word] >> shift & mask
        by_value[value, 0] += 1
    place = 0
    for value in range(field["size"]):
        by_value[value, 0], place = place, place + by_value[value, 0]
    blocks = parts = 0
    for i in range(count):
        entry, slot = entries[i], np.uint64(values[i])
        blocks += is_first(entry)
        place, begins = by_value[slot, 0], int(by_value[slot, 1] != blocks)
        by_value[slot, 0], by_value[slot, 1] = place + 1, blocks
        dealt[np.uint64(place)] = entry & ~FIRST | begins << FIRST_SHIFT
        parts += begins
    dealt[count], stack.filled[level + 1] = FIRST, count
    return parts > blocks
