"""How closely a traced route keeps to a reference route."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from routeval.core.geo import Projection
from routeval.core.result import Line
from routeval.routing.protocol import Route, Table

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
        samples = np.interp((np.arange(SAMPLES) + 0.5) / SAMPLES * along[-1], along, points)
        # A station s is within reach of a sample p if |s|² - 2 s·p <= reach² - |p|², and the left is one product.
        self._weights = np.array([-2 * samples.real, -2 * samples.imag, np.ones(SAMPLES)]).T
        self._limits = self._reach_m**2 - samples.real**2 - samples.imag**2

    def follow(self, lines: Sequence[Line]) -> tuple[float | None, float]:
        """The lines' length as a multiple of the route's, and the share of the route that they run beside."""
        measured = [self._measured(line) for line in lines if len(line) > 1]
        if not measured:
            return None, 0.0
        length_m = sum(float(along[-1]) for _, along in measured)
        step = max(self._reach_m / 2, length_m / MOST_STATIONS)
        stations = np.concatenate(  # the last of each line's lies beyond its end, and so stands for that
            [np.interp(np.arange(0, along[-1] + step, step), along, points) for points, along in measured]
        )
        x, y = stations.real, stations.imag
        beside = (self._weights @ np.array([x, y, x * x + y * y])).min(axis=1) <= self._limits
        return length_m / self._length_m if self._length_m >= 1 else None, int(np.count_nonzero(beside)) / SAMPLES

    def _measured(self, line: Line) -> tuple[NDArray[np.complex128], Table]:
        """Its points as x + iy, which halves the calls to NumPy, and how far along it each lies."""
        lonlats = np.fromiter(chain.from_iterable(line), np.float64, 2 * len(line))
        points = self._projection.points(lonlats).view(np.complex128)[:, 0]
        along = np.zeros(len(points))
        np.abs(points[1:] - points[:-1]).cumsum(out=along[1:])
        return points, along
