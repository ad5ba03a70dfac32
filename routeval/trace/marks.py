"""What a reader notes along a road: the corners and lights to count, and the clues that the words gave."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from routeval.network.grid import CELL_M
from routeval.network.index import MAX_SEGMENT_M, Flag, NodeFlag, RoadClass
from routeval.network.junctions import JUNCTION_M
from routeval.network.view import Arm, StreetView
from routeval.trace.lookup import Spot
from routeval.trace.manoeuvres import Manoeuvre

SIDE_ROAD_DEG = 25.0
ON_THE_LINE_M = 4.0

_LIGHTS = int(NodeFlag.SIGNAL | NodeFlag.CROSSING_SIGNAL)
_STOP_SIGN, _MINI, _BRIDGE = int(NodeFlag.STOP_SIGN), int(NodeFlag.MINI_ROUNDABOUT), int(Flag.BRIDGE)


class Mark(NamedTuple):
    """Something met between `first_m` and `last_m` along a manoeuvre. `side` is -1 for left and 1 for right."""

    first_m: float
    last_m: float
    side: int = 0
    off_m: float = 0.0
    spot: Spot | None = None


# A key is a unit of counting, a feature of the road, or a clue's place among the manoeuvre's targets.
Key = str | tuple[int, int]
Marks = dict[Key, tuple[Mark, ...]]


class Watcher:
    """Looks out for what one manoeuvre's words mention."""

    def __init__(self, view: StreetView, manoeuvre: Manoeuvre) -> None:
        self._view = view
        targets = [
            ((part, index), target) for part, each in enumerate(manoeuvre.targets) for index, target in enumerate(each)
        ]
        self._roads = [(key, target.roads) for key, target in targets if target.roads]
        self._spots = [(key, spot) for key, target in targets for spot in target.spots]
        counted = {step.count.unit for step in manoeuvre.steps if step.count}
        self._features = {"block", *counted, *(target.clue.feature for _, target in targets)}
        self.is_idle = not (counted or self._roads or self._spots or any(target.clue.feature for _, target in targets))
        self._seen: dict[int, list[tuple[Key, Mark]]] = {}
        self._spots_by_cell: dict[tuple[float, float], list[tuple[Key, Spot]]] = {}

    def add(self, marks: Marks, arm: Arm, end_m: float) -> Marks:
        """The marks once this arm, which ends `end_m` along the manoeuvre, has been travelled."""
        if (seen := self._seen.get(arm.edge)) is None:
            if arm.features is None:
                arm.features = list(dict.fromkeys(_features(self._view, arm)))
            whole, here = Mark(-arm.length_m, 0.0), Mark(0.0, 0.0)
            seen = [(key, whole if key == "bridge" else here) for key in arm.features if key in self._features]
            self._seen[arm.edge] = seen = seen + self._clues(arm)
        if seen:
            marks = dict(marks)
        for key, mark in seen:
            placed = Mark(mark.first_m + end_m, mark.last_m + end_m, *mark[2:])
            marks[key] = _joined(marks.get(key, ()), placed)
        return marks

    def _clues(self, arm: Arm) -> list[tuple[Key, Mark]]:
        found: list[tuple[Key, Mark]] = [
            (key, Mark(-arm.length_m if arm.road in roads else 0.0, 0.0))
            for key, roads in self._roads
            if self._meets(arm, roads)
        ]
        cell = arm.end[0] // CELL_M, arm.end[1] // CELL_M
        if (near := self._spots_by_cell.get(cell)) is None:
            middle = (cell[0] + 0.5) * CELL_M, (cell[1] + 0.5) * CELL_M
            near = self._spots_by_cell[cell] = [
                (key, spot)
                for key, spot in self._spots
                if math.dist(middle, spot.point) < spot.reach_m + CELL_M + MAX_SEGMENT_M
            ]
        return found + [(key, mark) for key, spot in near if (mark := _passing(arm, spot))]

    def _meets(self, arm: Arm, roads: frozenset[int]) -> bool:
        if arm.road in roads or any(other.road in roads for other, _ in self._view.onward(arm)):
            return True
        # A freeway crosses a street without touching it.
        return arm.road_class <= RoadClass.TRUNK and not roads.isdisjoint(self._view.roads_around(arm.end))


def _features(view: StreetView, arm: Arm) -> Iterator[str]:
    """What there is to count, or to steer by, along an arm and at its end."""
    onward = view.onward(arm)
    streets = [(other, angle) for other, angle in onward if other.is_street or other.is_link]
    sides = [angle for other, angle in streets if other.is_street and abs(angle) > SIDE_ROAD_DEG]
    if arm.flags & _BRIDGE:
        yield "bridge"
    if arm.head_flags & _MINI or any(other.is_roundabout for other, _ in onward):
        yield "roundabout"
    if len(streets) != 1 and not any(abs(angle) < 2 * SIDE_ROAD_DEG for _, angle in streets):
        yield "road_end"
    if sides and (len(streets) > 1 or streets[0][0].road != arm.road):
        yield "block"
        yield from ("left" if angle < 0 else "right" for angle in sides)
        if arm.head_flags & _LIGHTS or any(
            other.head_flags & _LIGHTS for other, _ in onward if other.length_m < JUNCTION_M / 2
        ):
            yield "light"
        if arm.head_flags & _STOP_SIGN:
            yield "stop_sign"


def _passing(arm: Arm, spot: Spot) -> Mark | None:
    (x, y), (spot_x, spot_y) = arm.start, spot.point
    east, north = spot_x - x, spot_y - y
    if abs(east) > (reach := spot.reach_m + arm.length_m) or abs(north) > reach:
        return None
    run_east, run_north = arm.end[0] - x, arm.end[1] - y
    chord = math.hypot(run_east, run_north) or 1.0
    share = min(1.0, max(0.0, (east * run_east + north * run_north) / chord**2))
    off_m = math.hypot(east - share * run_east, north - share * run_north)
    if off_m > spot.reach_m:
        return None
    right_m, at_m = (east * run_north - north * run_east) / chord, (share - 1) * arm.length_m
    side = 0 if abs(right_m) < ON_THE_LINE_M or not 0 < share < 1 else 1 if right_m > 0 else -1
    return Mark(at_m - spot.radius_m, at_m + spot.radius_m, side, off_m, spot)


def _joined(marks: tuple[Mark, ...], new: Mark) -> tuple[Mark, ...]:
    """A place is marked where it is nearest, and the corners of one junction once."""
    if new.spot:
        for index, mark in enumerate(marks):
            if mark.spot is new.spot:
                return marks if mark.off_m <= new.off_m else (*marks[:index], new, *marks[index + 1 :])
    elif marks and not marks[-1].spot and new.first_m - marks[-1].last_m < JUNCTION_M * 0.8:
        return (*marks[:-1], Mark(marks[-1].first_m, new.last_m))
    return (*marks, new)
