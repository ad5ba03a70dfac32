"""A winning path with all that is needed to say what is wrong with it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from routeval.geo import Point, Points
from routeval.network.index import Flag, Network, RoadClass, Streets
from routeval.results.model import FaultKind, Severity
from routeval.steps.model import Span
from routeval.trace.binding import Vague
from routeval.trace.ground import Ground, Site
from routeval.trace.path import Stretch, Visit
from routeval.trace.plan import VAGUE_M, JudgedAs

FEW_BLOCKS_M = 400.0
TOWN_M = 1500.0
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
        return VAGUE_M * (1.3 if self.trip_m > 8000 else 1.0)

    def fault(
        self, kind: FaultKind, severity: Severity, message: str, index: int, point: Point,
        *, gap: tuple[Point, Point] | None = None, span: Span | None = None, off_map: bool = False,
    ) -> Fault:  # fmt: skip
        return Fault(kind, severity, message, index, span or self.stretches[index].move.spans[0], point, gap, off_map)

    def tail(self, edge: int) -> Point:
        x, y = self.streets.node_xy[self.streets.edge_tail[edge]].tolist()
        return x, y

    def nodes_of(self, roads: Iterable[int]) -> Points:
        """Where the segments of these roads begin and end."""
        segments = np.concatenate([self.network.segments_of(road) for road in roads])
        return self.streets.node_xy[self.streets.edge_tail.reshape(-1, 2)[segments].ravel()]

    def meetings(self, roads: Iterable[int], others: Iterable[int]) -> Points:
        """Where any of these roads meets any of the others."""
        ends = self.streets.edge_tail.reshape(-1, 2)
        nodes = (ends[np.concatenate([self.network.segments_of(road) for road in group])] for group in (roads, others))
        return self.streets.node_xy[np.intersect1d(*nodes)]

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
        town = min(2 * TOWN_M, self.trip_m / 6)
        near_an_end = any(max(site.beyond_m(a), site.beyond_m(b)) < town for site in (self.start, self.end))
        near_an_end &= math.dist(a, b) < max(FEW_BLOCKS_M, town)
        return "local" if near_an_end or math.dist(a, b) < min(FEW_BLOCKS_M, max(150.0, self.trip_m / 8)) else "break"

    def slips(self, skipped: list[int]) -> list[int]:
        """The skipped moves that named a road to take."""
        moves = ((index, self.stretches[index].move) for index in skipped)
        return [index for index, move in moves if move.unknown or (move.is_named and not move.optional)]

    def vague_span(self, indices: list[int], metres: float) -> Span | None:
        """The words that leave this much of the way to these moves to the reader. A mere goal excuses only a little."""
        told = [vague for index in indices if (vague := self.stretches[index].move.vague)]
        return next(
            (vague.span for vague in told if vague.plainly or metres <= min(2 * self.vague_m, self.trip_m / 8)), None
        )


def road_label(network: Network, stretch: Stretch, *, last: bool = False) -> str:
    """The map's name for the road of a stretch: the one travelled farthest, or the last."""
    visits = stretch.on_road
    pairs = list(zip(network.streets.segment_road[[visit.edge >> 1 for visit in visits]].tolist(), visits, strict=True))
    named = [pair for pair in pairs if pair[0] in stretch.move.matches] or pairs
    lengths = [(sum(v.length_m for _, v in group), road) for road, group in groupby(named, key=lambda pair: pair[0])]
    road = lengths[-1][1] if last else max(lengths, key=lambda pair: (pair[1] != 0, pair[0]))[1]
    if road == 0 and network.streets.segment_flags[visits[0].edge >> 1] & Flag.LINK:
        return "the ramp"
    return network.roads[road].label
