"""A winning path with all that is needed to say what is wrong with it."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from routeval.core.geo import Point, Points
from routeval.core.result import FaultKind, Severity
from routeval.core.step import Name, Span
from routeval.network.index import Flag, Landmark, Network, NodeFlag, RoadClass, Streets
from routeval.trace.ground import Ground, Site
from routeval.trace.moves import Vague
from routeval.trace.path import Stretch, Visit
from routeval.trace.plan import VAGUE_M, JudgedAs

FEW_BLOCKS_M = 400.0
TOWN_M = 1500.0
BETWEEN_TOWNS_M = 8000.0
RAMP = "the ramp"
_LINK = int(Flag.LINK)
_CONNECTORS = int(Flag.LINK | Flag.ROUNDABOUT | Flag.AREA)
UNSEEN_M = 25.0  # a rule broken for less than this is the map's own detail


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    severity: Severity
    message: str
    move: int
    span: Span
    point: Point
    gap: tuple[Point, Point] | None = None
    off_map: bool = False  # the map ends here, so the model is not to blame
    guessed: bool = False  # the search, and not the words, chose this move's road


@dataclass(frozen=True)
class Survey:
    stretches: list[Stretch]
    ground: Ground
    start: Site
    end: Site
    mode: JudgedAs
    vague_end: Vague | None

    @property
    def network(self) -> Network:
        return self.ground.network

    @property
    def streets(self) -> Streets:
        return self.ground.network.streets

    @property
    def trip_m(self) -> float:
        return max(math.dist(self.start.point, self.end.point), 1.0)

    @property
    def vague_m(self) -> float:
        """How much may be left to the reader: a little more at the ends of a trip between towns."""
        return VAGUE_M * (1.3 if self.trip_m > BETWEEN_TOWNS_M else 1.0)

    def fault(
        self, kind: FaultKind, severity: Severity, message: str, index: int, point: Point, *,
        gap: tuple[Point, Point] | None = None, span: Span | None = None, off_map: bool = False, guessed: bool = False,
    ) -> Fault:  # fmt: skip
        span = span or self.stretches[index].move.spans[0]
        return Fault(kind, severity, message, index, span, point, gap, off_map, guessed or kind == "reversed")

    def at_map_edge(self, edge: int) -> bool:
        """Whether the map ends at the tail of this edge."""
        return bool(int(self.streets.node_flags[self.streets.edge_tail[edge]]) & NodeFlag.MAP_EDGE)

    def family(self, edge: int) -> tuple[int, int]:
        """Numbers for the name and the ref of an edge's road; 0 where it has none."""
        name, ref = self.ground.names.roads.families[self.road_id(edge)].tolist()
        return name, ref

    def places_called(self, name: Name) -> list[Landmark]:
        found, exact = self.ground.names.landmarks.match(name.text)
        return [self.network.landmarks[i] for i in found] if exact else []

    def tail(self, edge: int) -> Point:
        x, y = self.streets.node_xy[self.streets.edge_tail[edge]].tolist()
        return x, y

    def nodes_of(self, roads: Iterable[int]) -> Points:
        """Where the segments of these roads begin and end."""
        segments = np.concatenate([self.network.segments_of(road) for road in roads])
        points: Points = self.streets.node_xy.take(self.streets.edge_tail.reshape(-1, 2)[segments].ravel(), axis=0)
        return points

    def meetings(self, roads: Iterable[int], others: Iterable[int]) -> Points:
        """Where any of these roads meets any of the others."""
        ends = self.streets.edge_tail.reshape(-1, 2)
        nodes = (ends[np.concatenate([self.network.segments_of(road) for road in group])] for group in (roads, others))
        return self.streets.node_xy.take(np.intersect1d(next(nodes), next(nodes)), axis=0)

    def closest_m(self, roads: Iterable[int], point: Point) -> float:
        return float(np.hypot(*(self.nodes_of(roads) - point).T).min())

    def road_id(self, edge: int) -> int:
        return int(self.streets.segment_road[edge >> 1])

    def road(self, stretch: Stretch, *, last: bool = False) -> str:
        return road_label(self.network, stretch, last=last)

    def longest_road(self, visits: list[Visit]) -> str:
        return self.network.road_of(max(visits, key=lambda visit: visit.length_m).edge).label

    def is_named_street(self, edge: int) -> bool:
        """A street that directions must name, unlike a ramp, a roundabout, a driveway or a footpath."""
        segment = edge >> 1
        connector = int(self.streets.segment_flags[segment]) & _CONNECTORS
        return bool(
            self.road_id(edge) and not connector and self.streets.segment_class[segment] <= RoadClass.PEDESTRIAN
        )

    def severity(self, a: Point, b: Point) -> Severity:
        """A reader recovers from a few blocks, and on a long trip from anything within the town at either end."""
        town = min(2 * TOWN_M, max(self.trip_m / 6, min(VAGUE_M, self.trip_m / 4)))
        near_an_end = any(max(site.beyond_m(a), site.beyond_m(b)) < town for site in (self.start, self.end))
        near_an_end &= math.dist(a, b) < max(FEW_BLOCKS_M, town)
        return "local" if near_an_end or math.dist(a, b) < min(FEW_BLOCKS_M, max(250.0, self.trip_m / 8)) else "break"

    def slips(self, skipped: list[int]) -> list[int]:
        """The skipped moves that named a road to take."""
        moves = ((index, self.stretches[index].move) for index in skipped)
        named = ((index, move) for index, move in moves if move.unknown or (move.is_named and not move.optional))
        return [index for index, move in named if move.step.roads[0].road_like or not self.end.is_called(move.name)]

    def vague_span(self, indices: list[int], metres: float) -> Span | None:
        """The words that leave this much of the way to these moves to the reader. A mere goal excuses only a little."""
        told = [vague for index in indices if (vague := self.stretches[index].move.vague)]
        return next(
            (vague.span for vague in told if vague.plainly or metres <= min(2 * self.vague_m, self.trip_m / 8)), None
        )


def road_label(network: Network, stretch: Stretch, *, last: bool = False) -> str:
    """The map's name for the road of a stretch: the one travelled farthest, or the last."""
    visits, lengths = stretch.on_road, defaultdict[int, float](float)
    named = [visit for visit in visits if visit.road in stretch.move.matches] or visits
    for visit in named:
        lengths[visit.road] += visit.length_m
    road = named[-1].road if last else max(lengths, key=lambda road: (road != 0, lengths[road]))
    if road == 0 and int(network.streets.segment_flags[visits[0].edge >> 1]) & _LINK:
        return RAMP
    return network.roads[road].label
