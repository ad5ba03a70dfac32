"""The compact search index of a map.

A *segment* is a stretch of road between two nodes, at most `MAX_SEGMENT_M` long. Segment `s` has the directed *edges*
`2s` and `2s + 1`, so `edge ^ 1` is the way back and `edge >> 1` the segment. Both always exist: going against a
one-way is a rule broken, not a missing road. A `*_start` array holds the offsets of each item's rows in its partner.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from routeval.core.geo import LonLat, Point, Points, Projection
from routeval.network.grid import rows_near
from routeval.network.landmarks import Landmark as Landmark
from routeval.network.landmarks import Landmarks

PAVEMENT_M = 25.0  # a footway this near to a street is its pavement
MAX_SEGMENT_M = 250.0

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
Bits = NDArray[np.uint8]
WideBits = NDArray[np.uint16]


class RoadClass(IntEnum):
    MOTORWAY = 0
    TRUNK = 1
    PRIMARY = 2
    SECONDARY = 3
    TERTIARY = 4
    STREET = 5
    PEDESTRIAN = 6
    SERVICE = 7
    TRACK = 8
    PATH = 9
    FERRY = 10


class Flag(IntFlag):
    LINK = 1
    ROUNDABOUT = 2
    BRIDGE = 4
    TUNNEL = 8
    AREA = 16  # the rim of a square, or a line across it
    PAVEMENT = 32
    CROSSING = 64
    DRIVEWAY = 128  # or a parking aisle
    STEPS = 256
    LIFT = 512
    DISMOUNT = 1024  # a bicycle must be wheeled


class NodeFlag(IntFlag):
    SIGNAL = 1
    MINI_ROUNDABOUT = 2
    MAP_EDGE = 8
    STOP_SIGN = 16
    CROSSING_SIGNAL = 32  # a light that is mapped only on a crossing
    CLOCKWISE = 64  # of a mini-roundabout


class Signed(IntFlag):
    """The directions that the numbered routes along an edge are signed as."""

    NORTH = 1
    EAST = 2
    SOUTH = 4
    WEST = 8


class Rule(IntFlag):
    NO_DRIVE = 1
    NO_BIKE = 2
    NO_WALK = 4
    AGAINST_DRIVE = 8
    AGAINST_BIKE = 16
    AGAINST_WALK = 32
    PRIVATE_DRIVE = 64  # open only to reach a place on it
    PRIVATE_BIKE = 128
    PRIVATE_WALK = 256


BARRED = {"drive": Rule.NO_DRIVE, "bike": Rule.NO_BIKE, "walk": Rule.NO_WALK}
AGAINST = {"drive": Rule.AGAINST_DRIVE, "bike": Rule.AGAINST_BIKE, "walk": Rule.AGAINST_WALK}
PRIVATE = {"drive": Rule.PRIVATE_DRIVE, "bike": Rule.PRIVATE_BIKE, "walk": Rule.PRIVATE_WALK}


class Streets(NamedTuple):
    """The arrays that searches run on. All are read-only, and mapped from the cache so that processes share them."""

    node_xy: Floats
    node_flags: Bits
    node_rules: WideBits  # of a barrier: the BARRED and PRIVATE bits of those who would pass it
    out_start: Ints
    out_edges: Ints
    edge_tail: Ints  # an edge's head is edge_tail[edge ^ 1]
    edge_bearing: Floats  # from true north, as it leaves its tail
    edge_rules: WideBits
    edge_signed: Bits
    edge_sign: Ints  # into Network.signs; 0 is no sign
    segment_length: Floats
    segment_speed: Floats  # of a car, in m/s
    segment_class: Bits
    segment_flags: WideBits
    segment_road: Ints  # into Network.roads; 0 is unnamed
    shape_start: Ints
    shape_xy: Floats
    road_start: Ints
    road_segments: Ints  # each road's are in the order of their grid cells
    road_cells: NDArray[np.int64]  # and these are the cells
    ban_start: Ints  # by edge: the bans that end with it
    ban_modes: Bits  # the BARRED bit of each mode that the ban binds
    ban_path_start: Ints
    ban_path: Ints  # the edges that must not be driven just before that edge, latest first
    cell_keys: NDArray[np.int64]  # sorted: the grid cell of each segment's middle
    cell_segments: Ints


class Road(NamedTuple):
    """One combination of names and refs, shared by every segment that carries it."""

    names: list[str]
    refs: list[str]

    @property
    def label(self) -> str:
        if self.names and self.refs:
            return f"{self.names[0]} ({self.refs[0]})"
        return next(iter(self.names + self.refs), "an unnamed road")


class Sign(NamedTuple):
    exits: list[str]
    destinations: list[str]


class Snap(NamedTuple):
    segment: int
    distance_m: float
    offset_m: float  # from the tail of edge 2 * segment
    point: Point


@dataclass(frozen=True, eq=False)
class Network:
    """A map, ready to search. `hash` is the SHA-256 of its source."""

    hash: str
    date: str | None
    projection: Projection
    streets: Streets
    roads: list[Road]
    signs: list[Sign]
    landmarks: Landmarks
    lacks: list[str]  # what directions refer to and this map has none of

    def shape(self, edge: int) -> Points:
        start, end = self.streets.shape_start[edge >> 1 : (edge >> 1) + 2]
        points = self.streets.shape_xy[start:end]
        return points[::-1] if edge & 1 else points

    def road_of(self, edge: int) -> Road:
        return self.roads[int(self.streets.segment_road[edge >> 1])]

    def segments_of(self, road: int) -> Ints:
        return self.streets.road_segments[self.streets.road_start[road] : self.streets.road_start[road + 1]]

    def segments_near(self, point: Point, radius_m: float) -> Ints:
        """Every segment within the radius, and some a little farther."""
        return self.streets.cell_segments[rows_near(self.streets.cell_keys, point, radius_m + MAX_SEGMENT_M / 2)]

    def segments_of_near(self, roads: Iterable[int], point: Point, radius_m: float) -> Ints:
        """Every segment of these roads within the radius, and some a little farther."""
        streets, reach = self.streets, radius_m + MAX_SEGMENT_M / 2
        found = [streets.road_segments[:0]]
        for road in roads:
            start, end = streets.road_start[road : road + 2].tolist()
            found.append(streets.road_segments[start:end][rows_near(streets.road_cells[start:end], point, reach)])
        return np.concatenate(found)

    def roads_near(self, point: Point, radius_m: float) -> list[int]:
        roads: list[int] = np.unique(self.streets.segment_road[self.segments_near(point, radius_m)]).tolist()
        return roads

    def landmarks_near(self, point: Point, radius_m: float) -> list[int]:
        """Those that reach within the radius, nearest first. Bare addresses are left out."""
        found: list[int] = self.landmarks.near(point, radius_m).tolist()
        return found

    def snap(self, where: LonLat, radius_m: float, barred: int = 0) -> list[Snap]:
        """The closest point of each segment within the radius, nearest first, less those closed by `barred` rules."""
        point = self.projection.point(*where)
        segments = self.segments_near(point, radius_m)
        rules = self.streets.edge_rules
        segments = segments[(rules[2 * segments] & rules[2 * segments + 1] & barred) == 0]
        return sorted((s for s in self._project(point, segments) if s.distance_m <= radius_m), key=lambda s: s[1::-1])

    def _project(self, point: Point, segments: Ints) -> list[Snap]:
        if not len(segments):
            return []
        streets = self.streets
        counts = streets.shape_start[segments + 1] - streets.shape_start[segments] - 1
        firsts = np.cumsum(counts) - counts
        owner = np.repeat(np.arange(len(segments)), counts)
        rows = streets.shape_start[segments][owner] + np.arange(len(owner)) - firsts[owner]
        tails = streets.shape_xy[rows].astype(np.float64)
        runs = streets.shape_xy[rows + 1] - tails
        lengths = np.maximum(np.hypot(*runs.T), 1e-6)
        shares = np.clip(((point - tails) * runs).sum(axis=1) / lengths**2, 0, 1)
        feet = tails + runs * shares[:, None]
        distances = np.hypot(*(feet - point).T)
        before = np.cumsum(lengths) - lengths
        best = np.lexsort((distances, owner))[firsts]
        share_of_segment = (before[best] - before[firsts] + (shares * lengths)[best]) / np.add.reduceat(lengths, firsts)
        offsets = share_of_segment * streets.segment_length[segments]
        columns = segments.tolist(), distances[best].tolist(), offsets.tolist(), map(tuple, feet[best].tolist())
        return [Snap(*row) for row in zip(*columns, strict=True)]
