"""The search's inner loop, compiled by Numba. It sees only arrays, and allocates nothing."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# Without Numba's runtime, handing a tuple of arrays to a function costs no reference counting.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}


def compiled(function: F) -> F:
    return cast(F, numba.njit(**_OPTIONS)(function))


def inlined(function: F) -> F:
    return cast(F, numba.njit(forceinline=True, **_OPTIONS)(function))
