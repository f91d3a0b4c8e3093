"""Ever finer partitions of the cases."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.granules.blocks import Integers
from engine.granules.cases import FIRST, FIRST_SHIFT, Cases, case_of, is_first, scrambled
from engine.granules.compiler import inline, routine
from engine.granules.instructions import leading_zeros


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


@inline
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


@routine
def deal_by_many(
    cases: Cases, stack: Partitions, level: int, attributes: Integers, compared: Integers, room: NDArray[np.int32]
) -> None:
    """Splits every block by several attributes at once, through a hash table, onto the level that they lead to.

    `compared` is a blank key, and `room` has six numbers for each entry.
    """
    entries, dealt, count = stack.entries[level], stack.entries[level + len(attributes)], stack.filled[level]
    keys, hashes, leaders, places, slots = cases.keys, stack.scratch, room, room[count:], room[2 * count :]
    for attribute in attributes:
        field = cases.fields[attribute]
        compared[field["word"]] |= np.int64(field["mask"]) << np.int64(field["shift"])
    for i in range(count):
        hashes[i] = places[i] = 0
        for word in range(len(compared)):
            hashes[i] = scrambled(hashes[i], keys[case_of(entries[i]), word] & compared[word])
    last_slot = 0
    for i in range(count):
        if is_first(entries[i]):
            end = i + 1
            while not is_first(entries[end]):
                end += 1
            last_slot = (2 << 64 - leading_zeros(end - i)) - 1
            for slot in range(last_slot + 1):
                slots[slot] = -1
        slot, leader = hashes[i] & last_slot, i
        while slots[np.uint64(slot)] >= 0:
            other = np.uint64(slots[np.uint64(slot)])
            differing = hashes[other] ^ hashes[i]
            for word in range(0 if differing else len(compared)):
                differing |= (keys[case_of(entries[other]), word] ^ keys[case_of(entries[i]), word]) & compared[word]
            if not differing:
                leader = int(slots[np.uint64(slot)])
                break
            slot = slot + 1 & last_slot
        slots[np.uint64(slot)] = leaders[i] = leader
        places[np.uint64(leader)] += 1
    filled = 0
    for i in range(count):
        places[i], filled, part = filled, filled + places[i], np.uint64(leaders[i])
        dealt[np.uint64(places[part])] = entries[i] & ~FIRST | np.int64(leaders[i] == i) << FIRST_SHIFT
        places[part] += 1
    dealt[count], stack.filled[level + len(attributes)] = FIRST, count
