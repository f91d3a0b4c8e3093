"""Shares work among the machine's cores. Kernels release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Part = TypeVar("Part")
Done = TypeVar("Done")

CORES = os.cpu_count() or 1
WORK_WORTH_SHARING = 200_000  # in cells visited; less is done sooner than threads wake
THREAD_NAME = "kernels"


def cores_for(work: float) -> int:
    return CORES if work >= WORK_WORTH_SHARING else 1


def on_cores(do: Callable[[Part], Done], parts: Sequence[Part], cores: int) -> list[Done]:
    """In the order of the parts. If one raises, those not yet begun are dropped. A part must not share out work."""
    if min(cores, len(parts)) <= 1:
        return [do(part) for part in parts]
    return list(_pool(cores, os.getpid()).map(do, parts))


@cache
def _pool(cores: int, _process: int) -> ThreadPoolExecutor:
    """Kept, since new threads take a millisecond to reach their cores. A forked process needs its own."""
    return ThreadPoolExecutor(cores, THREAD_NAME)


def slices(count: int, most: int, cores: int) -> list[slice]:
    """Covers `count` things in slices of at most `most`, and so many that every core gets an equal share."""
    pieces = min(count, cores * -(-count // (max(1, most) * cores)))
    return [slice(count * piece // pieces, count * (piece + 1) // pieces) for piece in range(pieces)]
