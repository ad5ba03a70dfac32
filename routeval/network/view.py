"""The streets as one kind of traveller meets them: each directed edge as an arm, with the rules that bind it."""

import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from routeval.core.geo import Point, turn_deg
from routeval.core.scenario import Mode
from routeval.network.grid import CELL_M
from routeval.network.index import AGAINST, BARRED, PRIVATE, Flag, Network, RoadClass
from routeval.network.spelling import spell

MAX_ARMS = 300_000  # that a view remembers

Breach = Literal["wrong_way", "no_access"]

# Plain integers, which are many times quicker than the enums.
_LINK, _ROUNDABOUT, _ONE_WAY = int(Flag.LINK), int(Flag.ROUNDABOUT), int(AGAINST["drive"])
_MOTORWAY = int(RoadClass.MOTORWAY)
_BESIDE_STREET, _PEDESTRIAN = int(Flag.PAVEMENT | Flag.CROSSING), int(RoadClass.PEDESTRIAN)


@dataclass(slots=True, eq=False)
class Arm:
    """A directed edge. `road` and `sign` index the network's, and are 0 for none."""

    mode: Mode
    edge: int
    head: int
    start: Point
    end: Point
    length_m: float
    bearing_deg: float  # as it leaves its tail
    arriving_deg: float  # as it reaches its head
    road: int
    road_class: int
    flags: int
    head_flags: int
    sign: int
    breach: Breach | None  # the rule that taking it breaks
    gated: bool  # a barrier stands at its tail
    private: bool
    one_way: bool  # for cars, in either direction
    is_link: bool
    is_roundabout: bool
    is_street: bool  # a corner that people count: no driveway, path or slip road
    is_pavement: bool  # or a crossing
    bans: list[list[int]]  # each is the edges, latest first, that must not come just before it
    onward: "list[tuple[Arm, float]] | None" = None  # these two are filled in when they are first asked for
    features: list[str] | None = None


class StreetView:
    """Arms are made when they are first met, so a trip costs what its surroundings cost."""

    def __init__(self, network: Network, mode: Mode, closed: frozenset[int]) -> None:
        self.network: Network = weakref.proxy(network)  # the view is kept for as long as the map is
        self.mode, self._closed = mode, closed
        self._streets = type(network.streets)(*(np.asarray(array).data for array in network.streets))  # type: ignore[arg-type]
        self._barred, self._against, self._private = int(BARRED[mode]), int(AGAINST[mode]), int(PRIVATE[mode])
        self._arms: dict[int, Arm] = {}
        self._road_marks: dict[int, frozenset[str]] = {}
        self._roads_by_cell: dict[tuple[int, int], frozenset[int]] = {}

    def arm(self, edge: int) -> Arm:
        return self._arms.get(edge) or self._arms.setdefault(edge, self._make_arm(edge))

    def leaving(self, node: int) -> list[Arm]:
        streets = self._streets
        return [self.arm(edge) for edge in streets.out_edges[streets.out_start[node] : streets.out_start[node + 1]]]

    def onward(self, arm: Arm) -> list[tuple[Arm, float]]:
        """The arms at the far end of this one, bar the way back, each with its turn in degrees to the right."""
        if arm.mode != self.mode:  # where a driver gets out and walks
            arm = self.arm(arm.edge)
        if arm.onward is None:
            others = (other for other in self.leaving(arm.head) if other.edge != arm.edge ^ 1)
            arm.onward = [(other, turn_deg(arm.arriving_deg, other.bearing_deg)) for other in others]
        return arm.onward

    def roads_around(self, point: Point) -> frozenset[int]:
        """Every road within a hundred metres, and others a little farther."""
        cell = int(point[0] // CELL_M), int(point[1] // CELL_M)
        if (roads := self._roads_by_cell.get(cell)) is None:
            middle = (cell[0] + 0.5) * CELL_M, (cell[1] + 0.5) * CELL_M
            roads = self._roads_by_cell[cell] = frozenset(self.network.roads_near(middle, CELL_M))
        return roads

    def is_same_road(self, one: int, other: int) -> bool:
        """Whether they share a route number, or their name but for its direction and kind."""
        if one == other or not (one and other):
            return one == other != 0
        return not self._marks_of(one).isdisjoint(self._marks_of(other))

    def _marks_of(self, road: int) -> frozenset[str]:
        if (marks := self._road_marks.get(road)) is None:
            names, refs = self.network.roads[road]
            marks = self._road_marks[road] = frozenset(
                [*(spell(name).key for name in names[:1]), *(f"#{ref}" for ref in refs)]
            )
        return marks

    def is_banned(self, arm: Arm, before: Iterable[Arm]) -> bool:
        """Whether a turn restriction forbids this arm after those, which are given latest first."""
        edges = [earlier.edge for _, earlier in zip(range(max(map(len, arm.bans), default=0)), before, strict=False)]
        return any(edges[: len(ban)] == ban for ban in arm.bans)

    def _make_arm(self, edge: int) -> Arm:
        streets, segment, back = self._streets, edge >> 1, edge ^ 1
        tail, head, rules = streets.edge_tail[edge], streets.edge_tail[back], streets.edge_rules[edge]
        flags, road_class, barrier = (
            streets.segment_flags[segment],
            streets.segment_class[segment],
            streets.node_rules[tail],
        )
        barred = rules & self._barred or segment in self._closed
        xy, road = streets.node_xy, streets.segment_road[segment]
        is_link = bool(flags & _LINK) or (road_class == _MOTORWAY and not road)  # a ramp mapped as a freeway
        bans = [
            streets.ban_path[streets.ban_path_start[ban] : streets.ban_path_start[ban + 1]].tolist()
            for ban in range(streets.ban_start[edge], streets.ban_start[edge + 1])
            if streets.ban_modes[ban] & self._barred
        ]
        return Arm(
            self.mode,
            edge,
            head,
            (xy[tail, 0], xy[tail, 1]),
            (xy[head, 0], xy[head, 1]),
            streets.segment_length[segment],
            streets.edge_bearing[edge],
            (streets.edge_bearing[back] + 180) % 360,
            road,
            road_class,
            flags,
            streets.node_flags[head],
            streets.edge_sign[edge],
            "no_access" if barred else "wrong_way" if rules & self._against else None,
            bool(barrier & self._barred),
            bool((rules | barrier) & self._private),
            bool((rules | streets.edge_rules[back]) & _ONE_WAY),
            is_link,
            bool(flags & _ROUNDABOUT),
            road_class <= _PEDESTRIAN and not (is_link or flags & _BESIDE_STREET),
            bool(flags & _BESIDE_STREET),
            bans,
        )


_VIEWS: weakref.WeakKeyDictionary[Network, dict[tuple[Mode, frozenset[int]], StreetView]] = weakref.WeakKeyDictionary()


def view_of(network: Network, mode: Mode, closed: frozenset[int] = frozenset()) -> StreetView:
    """`closed` holds the segments that are closed to every mode."""
    views = _VIEWS.setdefault(network, {})
    if sum(len(view._arms) for view in views.values()) > MAX_ARMS:
        views.clear()
    if (mode, closed) not in views:
        views[mode, closed] = StreetView(network, mode, closed)
    return views[mode, closed]
