import gc
import subprocess
import sys

import pytest

from routeval.core.startup import collector_paused


def test_numba_starts_without_scipy_and_leaves_it_usable():
    script = """
import sys
from routeval.core.startup import load_numba_without_blas
load_numba_without_blas()
assert "numba.np.arraymath" in sys.modules and "scipy.linalg" not in sys.modules
import scipy.linalg, scipy.sparse.csgraph
print(scipy.linalg.det([[2, 0], [0, 3]]))
"""
    assert subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True).stdout == "6.0\n"


def test_the_collector_is_left_as_it_was_found():
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()
