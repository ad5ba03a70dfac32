"""How closely a traced route keeps to a reference route."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from routeval.geo import Points, Projection
from routeval.results.model import Line
from routeval.routers.protocol import Route, Table

SAMPLES = 100
LEAST_REACH_M = 75.0
REACH_SHARE = 0.005
MOST_STATIONS = 2_000


class Corridor:
    """The band beside a route: 75 m to each side, or 0.5% of its length if that is more."""

    def __init__(self, route: Route) -> None:
        self._projection = Projection(*route.line[len(route.line) // 2])
        self._reach_m = max(LEAST_REACH_M, REACH_SHARE * route.distance_m)
        points, along = self._measured(route.line)
        self._length_m = float(along[-1])
        self._samples = _at(points, along, (np.arange(SAMPLES) + 0.5) / SAMPLES * along[-1])

    def follow(self, lines: Sequence[Line]) -> tuple[float | None, float]:
        """The lines' length as a multiple of the route's, and the share of the route that they run beside."""
        measured = [self._measured(line) for line in lines if len(line) > 1]
        if not measured:
            return None, 0.0
        length_m = sum(float(along[-1]) for _, along in measured)
        step = max(self._reach_m / 2, length_m / MOST_STATIONS)
        stations = np.concatenate(
            [_at(points, along, np.append(np.arange(0, along[-1], step), along[-1])) for points, along in measured]
        )
        squared = self._samples @ (-2 * stations.T)
        squared += (stations**2).sum(axis=1)
        beside = squared.min(axis=1) + (self._samples**2).sum(axis=1) <= self._reach_m**2
        return length_m / self._length_m if self._length_m >= 1 else None, float(beside.mean())

    def _measured(self, line: Line) -> tuple[Points, Table]:
        points = self._projection.points(np.fromiter(chain.from_iterable(line), np.float64))
        runs = points[1:] - points[:-1]
        return points, np.concatenate([[0.0], np.sqrt(runs[:, 0] ** 2 + runs[:, 1] ** 2).cumsum()])


def _at(points: Points, along: Table, stations: Points) -> Points:
    return np.column_stack([np.interp(stations, along, points[:, 0]), np.interp(stations, along, points[:, 1])])
