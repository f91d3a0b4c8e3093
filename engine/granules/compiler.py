"""How hot loops are compiled. Kernels allocate nothing, release the GIL, and do a bounded slice of work."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Without reference counts, passing a tuple of arrays between kernels costs nothing.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def _cache_folder() -> Path:
    """Keyed on the sources, because numba does not notice when a kernel that another file calls has changed."""
    engine, digest = Path(__file__).parents[1], hashlib.sha256()
    for layer in ("contracts", "granules", "measures", "search"):
        for source in sorted((engine / layer).glob("*.py")):
            digest.update(source.read_bytes())
    return platformdirs.user_cache_path("reducta", appauthor=False) / "kernels" / digest.hexdigest()[:16]


numba.config.CACHE_DIR = str(_cache_folder())


def kernel(function: Function) -> Function:
    """Compiled code that Python calls."""
    try:
        return cast(Function, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder can hold the cache
        return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))


def routine(function: Function) -> Function:
    """Code that kernels call, and that stays plain Python for everyone else."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A routine that is called too often to pay for the call."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))
