"""What one mode of travel may use on a map, and what each edge costs it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from routeval.core.geo import Point
from routeval.core.scenario import Mode, Place
from routeval.network.grid import Indices
from routeval.network.index import AGAINST, BARRED, PRIVATE, Flag, Network, NodeFlag, RoadClass
from routeval.routing.protocol import Table

WALK_M_S = 1.35
BIKE_M_S = 4.5

# Seconds that pass.
RIGHT_ANGLE_S = {"drive": 7.0, "bike": 4.0, "walk": 0.0}
SIGNAL_S = 2.0
U_TURN_S = 20.0

# Reluctance: it steers the choice of route, and is not counted in its duration.
PRIVATE_FACTOR = 4.0
UNNAMED_FACTOR = {"drive": 1.0, "bike": 1.5, "walk": 2.0}  # directions cannot say which unnamed path to take
DRIVE_FACTORS = {RoadClass.SERVICE: 2.0, RoadClass.TRACK: 6.0}
FERRY_FACTOR = 4.0
CARRYING_FACTOR = 10.0  # a bicycle, on steps

# A search begins in a circle round its places, and doubles it while that may be too small.
LEAST_MARGIN_M = 2_000.0
RADIUS_OVER_SPREAD = 2.2
MOST_WIDENINGS = 4


@dataclass(frozen=True, eq=False)
class Travel:
    network: Network
    mode: Mode
    closed: frozenset[int] = frozenset()  # segments

    @cached_property
    def _forbidden(self) -> int:
        return int(BARRED[self.mode] | AGAINST[self.mode])

    def may_use(self, edge: int) -> bool:
        return not self.network.streets.edge_rules.item(edge) & self._forbidden and edge >> 1 not in self.closed

    def edges_of(self, segments: NDArray[Any]) -> Indices:
        """The edges of these segments that may be used, in order."""
        segments = np.sort(segments[~np.isin(segments, list(self.closed))]).astype(np.int64)
        edges = (2 * segments[:, None] + (0, 1)).ravel()
        usable: Indices = edges[self.network.streets.edge_rules[edges] & self._forbidden == 0]
        return usable

    def is_private(self, edges: Any) -> Any:
        return self.network.streets.edge_rules[edges] & int(PRIVATE[self.mode]) > 0

    def seconds(self, edges: Indices) -> Table:
        streets, segments = self.network.streets, edges >> 1
        speed = np.maximum(streets.segment_speed[segments].astype(np.float64), 0.5)
        if self.mode != "drive":
            speed[streets.segment_class[segments] != RoadClass.FERRY] = WALK_M_S if self.mode == "walk" else BIKE_M_S
            speed[streets.segment_flags[segments] & int(Flag.DISMOUNT) > 0] = WALK_M_S
        seconds: Table = np.maximum(streets.segment_length[segments], 0.01) / speed
        return seconds

    def cost(self, edges: Indices) -> Table:
        """Each edge's duration, weighed by reluctance."""
        streets, segments = self.network.streets, edges >> 1
        kind, flags = streets.segment_class[segments], streets.segment_flags[segments]
        nameless = (streets.segment_road[segments] == 0) & (flags & int(Flag.LINK | Flag.ROUNDABOUT) == 0)
        factor = np.where(nameless, UNNAMED_FACTOR[self.mode], 1.0)
        factor[kind == RoadClass.FERRY] = FERRY_FACTOR
        if self.mode == "drive":
            for road_class, reluctance in DRIVE_FACTORS.items():
                factor[kind == road_class] = reluctance
        elif self.mode == "bike":
            factor[flags & int(Flag.STEPS) > 0] = CARRYING_FACTOR
        factor[self.is_private(edges)] *= PRIVATE_FACTOR
        return self.seconds(edges) * factor

    def turn_seconds(self, source: Indices, onto: Indices) -> Table:
        streets = self.network.streets
        node = streets.edge_tail[onto]
        angle = np.abs((streets.edge_bearing[onto] - streets.edge_bearing[source ^ 1]) % 360 - 180).astype(np.float64)
        at_junction = streets.out_start[node + 1] - streets.out_start[node] > 2
        seconds: Table = RIGHT_ANGLE_S[self.mode] * (angle / 90) ** 2 * at_junction
        if self.mode != "walk":
            seconds += SIGNAL_S * (streets.node_flags[node] & int(NodeFlag.SIGNAL) > 0)
            seconds += U_TURN_S * (onto == source ^ 1)
        return seconds

    def circles_round(self, places: Sequence[Place]) -> Iterator[tuple[Point, float]]:
        """Ever wider circles to search in, as a centre and a radius."""
        points = self.network.projection.points([at for place in places for at in (place.lonlat, *place.outline)])
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        spread_m = float(np.hypot(*(points - centre).T).max())
        radius_m = RADIUS_OVER_SPREAD * spread_m + max(place.radius_m for place in places) + LEAST_MARGIN_M
        for widening in range(MOST_WIDENINGS + 1):
            yield (float(centre[0]), float(centre[1])), radius_m * 2**widening
