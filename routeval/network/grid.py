"""Things kept in the order of their grid cells, so that those near a point are found by bisection."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from routeval.core.geo import Point, Points

CELL_M = 250.0
_SIDE = 2**21  # cells: more than any map spans
_FEW = 512  # rows, which are quicker to test one and all than to bisect

Indices = NDArray[np.int64]


def cell_key(column: Any, row: Any) -> Any:
    return (column + _SIDE // 2) * _SIDE + row + _SIDE // 2


def cells_of(points: Points, cell_m: float = CELL_M) -> Indices:
    keys: Indices = cell_key(*(points // cell_m).astype(np.int64).T)
    return keys


def with_neighbours(keys: Indices) -> Indices:
    """These cells and the eight round each, sorted."""
    steps = [column * _SIDE + row for column in (-1, 0, 1) for row in (-1, 0, 1)]
    return np.unique(np.unique(keys)[:, None] + steps)


def rows_near(keys: Indices, point: Point, reach_m: float, cell_m: float = CELL_M) -> Indices:
    """The rows of the sorted `keys` whose cells touch the square round a point."""
    edge = _SIDE // 2 - 1
    west, east, south, north = (
        int(max(-edge, min(edge, (axis + reach) / cell_m)) // 1) for axis in point for reach in (-reach_m, reach_m)
    )
    first, last = keys.searchsorted((cell_key(west, south), cell_key(east, north) + 1)).tolist()
    if last - first <= max(_FEW, east - west):
        rows = keys[first:last] % _SIDE - _SIDE // 2
        return np.flatnonzero((rows >= south) & (rows <= north)) + int(first)
    columns = np.arange(west, east + 1)
    return spans(keys.searchsorted(cell_key(columns, south)), keys.searchsorted(cell_key(columns, north) + 1))


def spans(starts: NDArray[Any], ends: NDArray[Any]) -> Indices:
    """The numbers from each start up to its end, one range after another."""
    counts = ends - starts
    rows: Indices = np.repeat(ends - np.cumsum(counts), counts)
    rows += np.arange(len(rows))
    return rows


def offsets(counts: Any) -> NDArray[np.int32]:
    """Where each group of these sizes starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
