"""How far two sorted cases agree.

Cases are sorted on a list of attributes, and splitting keeps their order. So inside any block, the cases that also
agree on the first d of that list stand side by side, for every d at once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.granules.blocks import Cases, Integers, Partitions
from engine.granules.compiler import routine


class Agreement(NamedTuple):
    spans: NDArray[np.int32]  # [j, i]: on how many leading attributes cases i and i + 2**j agree
    log2: NDArray[np.uint8]
    with_next: Integers  # for the level last merged: each entry's agreement with the next, -1 at a block's end
    last_of_class: Integers


def new_agreement(cases: Cases, sorted_by: Sequence[int], class_count: int) -> Agreement:
    count = len(cases.weights)
    spans = np.full((count.bit_length(), count), len(sorted_by), np.int32)
    for place in reversed(range(len(sorted_by))):
        column = cases.codes[sorted_by[place]]
        spans[0, :-1][column[1:] != column[:-1]] = place
    for power in range(1, len(spans)):
        half = 1 << (power - 1)
        spans[power, :-half] = np.minimum(spans[power - 1, :-half], spans[power - 1, half:])
    log2 = np.log2(np.maximum(np.arange(count), 1)).astype(np.uint8)
    return Agreement(spans, log2, np.empty(count, np.int64), np.empty(class_count, np.int64))


@routine
def merge_alike(cases: Cases, stack: Partitions, agreement: Agreement, level: int, usable: int) -> int:
    """Merges cases that the first `usable` attributes cannot tell apart, fills `with_next`, and counts what is left."""
    members, weights = stack.cases[level], stack.weights[level]
    for class_ in range(len(agreement.last_of_class)):
        agreement.last_of_class[class_] = -1
    start = kept = run_start = 0
    for block in range(stack.block_count[level]):
        end = int(stack.ends[level, block])
        for i in range(start, end):
            case, shared = int(members[i]), -1
            if i + 1 < end:
                following = int(members[i + 1])
                power = agreement.log2[following - case]
                shared = min(
                    usable,
                    int(agreement.spans[power, case]),
                    int(agreement.spans[power, following - (1 << int(power))]),
                )
            class_ = cases.classes[case]
            if agreement.last_of_class[class_] >= run_start:
                weights[agreement.last_of_class[class_]] += weights[i]
            else:
                members[kept], weights[kept] = case, weights[i]
                agreement.last_of_class[class_] = kept
                kept += 1
            agreement.with_next[kept - 1] = shared
            if shared < usable:
                run_start = kept
        stack.ends[level, block] = kept
        start = end
    return kept
