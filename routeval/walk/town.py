"""A scenario's streets as a world, and where on them each place is reached."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from routeval.core.errors import ScenarioError
from routeval.core.geo import LonLat, Point, bearing_deg, great_circle_m, turn_deg
from routeval.core.scenario import Mode, Place, Scenario
from routeval.network.closures import closed_segments
from routeval.network.index import Ints, Network, Snap
from routeval.network.junctions import VIEW_M
from routeval.network.lookout import SETTING_OUT, Lookout, Position
from routeval.network.view import Arm, StreetView
from routeval.network.ways import Ways
from routeval.routing.anchors import anchors_of
from routeval.routing.builtin import WHOLE_MAP_SEGMENTS, BuiltinRouter
from routeval.routing.protocol import SNAP_SLACK_M, NoRouteError
from routeval.routing.travel import Travel
from routeval.scenarios.prominence import INCIDENTAL, SIGHT, kind_words, prominence
from routeval.trace.mapped import MAX_REACH_M, MappedPlace

FIRST_STEPS_M = 25.0
SIGHTS_CELL_M = 750.0  # neighbouring junctions share one search for places
MAX_IN_VIEW = 5
MAX_WEIGHED = 40  # of the nearest places, for those in view


class Sight(NamedTuple):
    name: str
    kind: str
    point: Point
    radius_m: float


@dataclass(frozen=True, eq=False)
class Spot:
    """Where an errand is done: at any of these nodes. A street has no `place`."""

    name: str
    nodes: frozenset[int]
    street: str = ""  # the one that a place is on
    place: MappedPlace | None = None


class Town:
    def __init__(self, network: Network, lookout: Lookout) -> None:
        self.network, self.lookout, self.view = network, lookout, lookout.view
        self._is_inside = lookout.ways.lawful & (lookout.ways.part == lookout.part)
        self._is_inside &= lookout.ways.part.reshape(-1, 2)[:, ::-1].ravel() == lookout.part
        self._named: dict[tuple[float, float], Ints] = {}
        self._sights: dict[int, list[Sight]] = {}

    @cached_property
    def router(self) -> BuiltinRouter:
        """It keeps to the ways that the world shows."""
        router = BuiltinRouter(self.network, self.view.mode)
        outside = np.flatnonzero(~self._is_inside.reshape(-1, 2).any(axis=1))
        router.travel = Travel(self.network, self.view.mode, frozenset(outside.tolist()))
        return router

    def street_name(self, road: int) -> str:
        return self.network.roads[road].label if road else ""

    def spot(self, place: Place) -> Spot:
        """Where a router may end a trip: within its radius, or at its nearest street. Raises ScenarioError."""
        project = self.network.projection.point
        mapped = MappedPlace(place, project(*place.lonlat), [project(*at) for at in place.outline], [], [])
        try:
            snaps = [anchor.snap for anchor in anchors_of(place, self.router.travel)]
        except NoRouteError:
            raise _cut_off(place) from None
        nodes = set()
        for snap in snaps:
            arm, back = self.view.arm(2 * snap.segment), self.view.arm(2 * snap.segment + 1)
            inside = {each.head for each in (arm, back) if not mapped.beyond_m(each.end)}
            nodes |= inside or {arm.head if 2 * snap.offset_m > arm.length_m else back.head}
        roads = (self.view.arm(2 * snap.segment).road for snap in snaps)
        return Spot(place.name, frozenset(nodes), self.street_name(next(filter(None, roads), 0)), mapped)

    def street(self, name: str) -> Spot:
        return Spot(name, frozenset(self.view.arm(edge).head for edge in self.edges_of(name)))

    def edges_of(self, name: str) -> list[int]:
        roads = (index for index, road in enumerate(self.network.roads) if index and road.label == name)
        segments = (segment for road in roads for segment in self.network.segments_of(road).tolist())
        return [edge for segment in segments for edge in (2 * segment, 2 * segment + 1) if self._is_inside[edge]]

    def start(self, place: Place, line: Sequence[Sequence[float]] = ()) -> Position:
        """On the nearest street or, given the line that directions describe, just before it and facing along it."""
        is_near = len(line) > 1 and great_circle_m(place.lonlat, (line[0][0], line[0][1])) < _reach_m(place)
        if is_near and (first := self._first_arm(self.network.projection.points(line).tolist())):
            arriving = map(self.view.arm, self.edges_into(self.view.arm(first.edge ^ 1).head))
            return min(arriving, key=lambda arm: abs(turn_deg(arm.arriving_deg, first.bearing_deg))).edge, SETTING_OUT
        snap = self._snaps(place)[0]
        nearer = self.view.arm(2 * snap.segment + (2 * snap.offset_m < self.view.arm(2 * snap.segment).length_m))
        return min(self.edges_into(nearer.head)), SETTING_OUT

    def edges_into(self, node: int) -> list[int]:
        return [arm.edge ^ 1 for arm in self.view.leaving(node) if self._is_inside[arm.edge ^ 1]]

    def _first_arm(self, line: list[list[float]]) -> Arm | None:
        """The one that best fits the line a few steps in, since at a corner its very start fits any."""
        path = shapely.LineString(line)
        before, at, after = (path.interpolate(share * FIRST_STEPS_M).coords[0] for share in (0.0, 0.5, 1.0))
        course_deg = bearing_deg(before, after)
        choices = [
            (snap.distance_m + abs(turn_deg(course_deg, bearing_deg(arm.start, arm.end))) / 4, arm.edge)
            for snap in self._inside(self.network.projection.lonlat(*at), VIEW_M)
            for arm in (self.view.arm(2 * snap.segment), self.view.arm(2 * snap.segment + 1))
            if self._is_inside[arm.edge]
        ]
        return self.view.arm(min(choices)[1]) if choices else None

    def _inside(self, where: LonLat, radius_m: float) -> list[Snap]:
        inside = self._is_inside
        return [s for s in self.network.snap(where, radius_m) if inside[2 * s.segment] or inside[2 * s.segment + 1]]

    def _snaps(self, place: Place) -> list[Snap]:
        if not (snaps := self._inside(place.lonlat, _reach_m(place))):
            raise _cut_off(place)
        return snaps

    def sights(self, position: Position) -> list[Sight]:
        """The named places in view: the well known first, and then the nearest."""
        here = self.view.arm(position[0])
        if (found := self._sights.get(here.head)) is None:
            near = self.network.landmarks.within(self._named_around(here.end), here.end, VIEW_M)[:MAX_WEIGHED].tolist()
            ranked = sorted(filter(None, (_sight(self.network, index) for index in near)), key=lambda pair: pair[0])
            found = self._sights[here.head] = list({sight.name: sight for _, sight in ranked}.values())[:MAX_IN_VIEW]
        return found

    def _named_around(self, point: Point) -> Ints:
        landmarks, cell = self.network.landmarks, (point[0] // SIGHTS_CELL_M, point[1] // SIGHTS_CELL_M)
        if cell not in self._named:
            middle = (cell[0] + 0.5) * SIGHTS_CELL_M, (cell[1] + 0.5) * SIGHTS_CELL_M
            near = landmarks.roughly_near(middle, SIGHTS_CELL_M / 2 + VIEW_M)
            self._named[cell] = near[landmarks.arrays.place_key[near] != b""]
        return self._named[cell]


@lru_cache(maxsize=50_000)
def _sight(network: Network, index: int) -> tuple[bool, Sight] | None:
    landmark = network.landmarks[index]
    is_district = landmark.kind.startswith("place=") and landmark.kind != "place=square"
    if is_district or landmark.radius_m > 2 * VIEW_M or (rank := prominence(landmark)) == INCIDENTAL:
        return None
    sight = Sight(landmark.names[0], kind_words(landmark), (landmark.x, landmark.y), landmark.radius_m)
    return not (landmark.notable or rank == SIGHT), sight


def town_of(scenario: Scenario, network: Network, mode: Mode) -> Town:
    """The largest part of the map that the start lies in. Raises ScenarioError."""
    closed = closed_segments(network, scenario.closures)
    is_large = len(network.streets.segment_length) > WHOLE_MAP_SEGMENTS
    around = tuple(network.projection.point(*place.lonlat) for place in scenario.places) if is_large else ()
    ways = _ways(network, mode, closed, around)
    snaps = network.snap(scenario.start.lonlat, _reach_m(scenario.start))
    edges = [edge for snap in snaps for edge in (2 * snap.segment, 2 * snap.segment + 1) if ways.lawful[edge]]
    if not edges:
        raise ScenarioError(f"{scenario.start.name} has no street near it on this map")
    part = max(sorted(set(ways.part[edges].tolist())), key=lambda part: ways.part_sizes[part])
    return _town(network, mode, closed, ways, part)


def _cut_off(place: Place) -> ScenarioError:
    return ScenarioError(f"{place.name} has no street near it that can be reached from the start, and left again")


def _reach_m(place: Place) -> float:
    extent = max([place.radius_m, *(great_circle_m(place.lonlat, corner) for corner in place.outline)])
    return min(extent, MAX_REACH_M) + SNAP_SLACK_M


_ways = lru_cache(maxsize=8)(Ways)


@lru_cache(maxsize=8)
def _town(network: Network, mode: Mode, closed: frozenset[int], ways: Ways, part: int) -> Town:
    return Town(network, Lookout(StreetView(network, mode, closed), ways, part))
