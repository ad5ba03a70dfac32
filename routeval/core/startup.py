"""Settings that spare a process needless work. Only those that routeval owns may use the lasting ones."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

_BLAS = "scipy.linalg.cython_blas"


@contextmanager
def collector_paused() -> Iterator[None]:
    """While many lasting objects are made, the garbage collector only walks them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def tune_process() -> None:
    """For the whole life of a command. Call it before NumPy is imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    gc.set_threshold(20_000, 10, 10)
    atexit.register(gc.freeze)  # or Python walks every object on its way out


def load_numba_without_blas() -> None:
    """Numba imports all of scipy.linalg to learn whether it may use BLAS, which the search never calls."""
    if _BLAS in sys.modules:
        return
    hidden = [name for name in ("scipy.linalg", _BLAS) if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None makes an import fail
    try:
        with suppress(ImportError):  # a Numba that is laid out otherwise only starts more slowly
            import_module("numba.np.arraymath")
    finally:
        for name in hidden:
            del sys.modules[name]
