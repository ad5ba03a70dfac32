"""One backdrop from the streets that several trips saved, and the names of the places where faults gather."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

import numpy as np
import shapely
from rapidfuzz import fuzz
from scipy.spatial import KDTree

from routeval.core.geo import Projection
from routeval.core.result import Line

SPOT_M = 40.0  # faults this close together are at one junction
NAMING_M = 30.0
ALIKE = 70  # percent


class StreetPool:
    """Trips overlap, and each cuts a street where its own surroundings end."""

    def __init__(self) -> None:
        self._lines: dict[tuple[str, str], set[tuple[int, ...]]] = defaultdict(set)

    def add(self, streets: Iterable[dict[str, Any]]) -> None:
        for street in streets:
            self._lines[street["kind"], street["name"]].update(map(tuple, street["lines"]))

    def streets(self) -> list[dict[str, Any]]:
        return [
            {"kind": kind, "name": name, "lines": _without_repeats(lines)}
            for (kind, name), lines in sorted(self._lines.items())
        ]


def _without_repeats(lines: set[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """Leaves out each line whose points all lie on one longer line."""
    kept: list[tuple[int, ...]] = []
    through: dict[tuple[int, int], set[int]] = defaultdict(set)
    for line in sorted(lines, key=lambda line: (-len(line), line)):
        points = list(zip(accumulate(line[::2]), accumulate(line[1::2]), strict=True))
        if not set.intersection(*(through[point] for point in points)):
            for point in points:
                through[point].add(len(kept))
            kept.append(line)
    return kept


def gather_spots(lonlats: Line, streets: list[dict[str, Any]]) -> tuple[list[dict[str, Any]], list[int]]:
    """The spots, each with its place and its streets' names, nearest first; and the spot of each point."""
    if not lonlats:
        return [], []
    plane = Projection(*lonlats[0])
    places, place_of, counts = np.unique(np.round(lonlats, 5), axis=0, return_inverse=True, return_counts=True)
    points = plane.points(places)
    named = [(street["name"], line) for street in streets if street["name"] for line in street["lines"]]
    lines = shapely.STRtree([shapely.LineString(plane.points(_unpacked(line))) for _, line in named])
    tree, spot_of = KDTree(points), np.full(len(points), -1)
    spots: list[dict[str, Any]] = []
    for index in np.argsort(-counts, kind="stable"):
        if spot_of[index] >= 0:
            continue
        near = np.array(tree.query_ball_point(points[index], SPOT_M))
        spot_of[near[spot_of[near] < 0]] = len(spots)
        point = shapely.Point(points[index])
        found = lines.query(point, "dwithin", NAMING_M)
        nearest = sorted(zip(shapely.distance(lines.geometries[found], point).round(), found, strict=True))
        names = _corner(list(dict.fromkeys(named[line][0] for _, line in nearest)))
        spots.append({"at": places[index][::-1].tolist(), "names": names})
    return spots, spot_of[place_of.ravel()].tolist()


def _corner(names: list[str]) -> list[str]:
    """The nearest street and one that meets it: East 6th and Congress, rather than East 6th and West 6th."""
    return names[:1] + sorted(names[1:], key=lambda name: fuzz.ratio(name, names[0]) > ALIKE)[:1]


def _unpacked(line: Iterable[int]) -> Any:
    return np.array(line).reshape(-1, 2).cumsum(axis=0)[:, ::-1] / 1e5
