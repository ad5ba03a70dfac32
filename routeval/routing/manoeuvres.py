"""A route as the decisions that a traveller makes along it."""

import math
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

import numpy as np

from routeval.core.geo import bearing_deg, turn_deg
from routeval.core.scenario import Mode
from routeval.network.index import AGAINST, BARRED, Flag, Network, NodeFlag, Road, RoadClass, Sign
from routeval.routing.builtin import Walk, cut

JOG_M = 30.0  # shorter than this, a stretch is part of a junction
SLIP_ROAD_M = 150.0
DOORSTEP_M = 60.0
SIGHT_M = 25.0  # a turn is judged between points this far before and after it
TURN_DEG = 50.0
FORK_DEG = 35.0
U_TURN_DEG = 150.0

Kind = Literal["depart", "turn", "stay", "fork", "u_turn", "roundabout", "exit", "ramp", "ferry"]


@dataclass
class Manoeuvre:
    """Getting onto a road, and following it for `length_m`. `angle_deg` is positive to the right."""

    kind: Kind
    road: Road
    road_class: RoadClass
    length_m: float
    angle_deg: float = 0.0
    heading_deg: float = 0.0  # just after getting on
    course_deg: float = 0.0  # from getting on to leaving
    exit_count: int = 0
    sign: Sign = field(default_factory=lambda: Sign([], []))


@dataclass
class _Stretch:
    """Edges `first` to `last` of the walk."""

    first: int
    last: int
    kind: Literal["road", "link", "roundabout"]


def manoeuvres_of(walk: Walk, network: Network, mode: Mode) -> list[Manoeuvre]:
    return _Reader(walk, network, mode).manoeuvres()


def same_road(a: Road, b: Road) -> bool:
    return (a.names or a.refs)[:1] == (b.names or b.refs)[:1]


class _Reader:
    def __init__(self, walk: Walk, network: Network, mode: Mode) -> None:
        self.network, self.streets, self.mode, self.edges = network, network.streets, mode, walk.edges
        pieces = [cut(network.shape(e), *shares) for e, shares in zip(walk.edges, walk.shares(), strict=True)]
        self.points = np.concatenate([pieces[0][:1], *(piece[1:] for piece in pieces)])
        self.along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(self.points, axis=0).T))])
        self.starts: list[float] = self.along[np.cumsum([0, *(len(piece) - 1 for piece in pieces)])].tolist()

    def manoeuvres(self) -> list[Manoeuvre]:
        found: list[Manoeuvre] = []
        stretches = self._stretches()
        previous: _Stretch | None = None
        between: list[_Stretch] = []
        for stretch in stretches:
            is_last = stretch is stretches[-1]
            if self._is_passage(stretch, previous) and not (is_last and self._must_end_on(stretch, previous, between)):
                between.append(stretch)
                continue
            manoeuvre = self._manoeuvre(previous, between, stretch)
            if manoeuvre.kind == "stay" and abs(manoeuvre.angle_deg) < TURN_DEG:
                found[-1].length_m += manoeuvre.length_m + sum(map(self._length, between))
            else:
                found.append(manoeuvre)
            previous, between = stretch, []
        return found

    def _stretches(self) -> list[_Stretch]:
        stretches: list[_Stretch] = []
        for kind, group in groupby(range(len(self.edges)), key=self._kind):
            first, *rest = group
            stretches.append(_Stretch(first, first, kind))
            for index in rest:
                if kind == "road" and self._is_decision(index):
                    stretches.append(_Stretch(index, index, kind))
                stretches[-1].last = index
        return stretches

    def _kind(self, index: int) -> Literal["road", "link", "roundabout"]:
        flags = int(self.streets.segment_flags[self.edges[index] >> 1])
        if flags & Flag.ROUNDABOUT and self.mode != "walk":
            return "roundabout"
        return "link" if flags & Flag.LINK else "road"

    def _is_decision(self, index: int) -> bool:
        before, onto = self.edges[index - 1 : index + 1]
        road = self.network.road_of(onto)
        angle = abs(self._angle(before, onto))
        if angle > U_TURN_DEG or not same_road(self.network.road_of(before), road):
            return True
        if not (road.names or road.refs) and RoadClass.FERRY in (self._class(index - 1), self._class(index)):
            return self._class(index - 1) != self._class(index)
        is_lost_easily = not (road.names or road.refs or self._is_street(onto))  # one path is like another
        others = [edge for edge in self._exits(before) if edge != onto and (is_lost_easily or self._is_street(edge))]
        return angle > TURN_DEG and any(abs(self._angle(before, edge)) < angle for edge in others)

    def _is_passage(self, stretch: _Stretch, previous: _Stretch | None) -> bool:
        """Whether it only leads from one road to the next, and needs no sentence of its own."""
        road = self._road(stretch.first)
        if stretch.kind != "road":
            return True
        if road.names or road.refs:
            return self._length(stretch) < (JOG_M / 2 if previous else JOG_M)
        return self._length(stretch) < DOORSTEP_M

    def _must_end_on(self, stretch: _Stretch, previous: _Stretch | None, between: list[_Stretch]) -> bool:
        return previous is None or sum(map(self._length, [*between, stretch])) > DOORSTEP_M

    def _manoeuvre(self, previous: _Stretch | None, between: list[_Stretch], stretch: _Stretch) -> Manoeuvre:
        start, end = self.starts[stretch.first], self.starts[stretch.last + 1]
        middle = (stretch.first + stretch.last) // 2
        manoeuvre = Manoeuvre("turn", self._road(middle), self._class(middle), end - start)
        manoeuvre.heading_deg = self._bearing(start, min(end, start + (SIGHT_M if previous else 4 * SIGHT_M)))
        manoeuvre.course_deg = self._bearing(start, end)
        if previous is None:
            manoeuvre.kind = "depart"
            return manoeuvre
        left_at = self.starts[previous.last + 1]
        arriving_deg = self._bearing(max(self.starts[previous.first], left_at - SIGHT_M), left_at)
        manoeuvre.angle_deg = turn_deg(arriving_deg, manoeuvre.heading_deg)
        circles = [passage for passage in between if passage.kind == "roundabout"]
        links = [passage for passage in [*between, stretch] if passage.kind == "link"]
        was_fast, is_fast = (self._class(i) <= RoadClass.TRUNK for i in (previous.last, stretch.first))
        is_long = sum(map(self._length, links)) > SLIP_ROAD_M
        if circles:
            manoeuvre.kind, manoeuvre.exit_count = "roundabout", self._exit_count(circles)
        elif links and (is_long or self._class(previous.last) == RoadClass.MOTORWAY):
            manoeuvre.kind = "exit" if was_fast else "ramp"
            manoeuvre.sign = self.network.signs[self.streets.edge_sign[self.edges[links[0].first]]]
            joins_at_speed = is_fast and manoeuvre.road_class == RoadClass.MOTORWAY
            manoeuvre.angle_deg = 0.0 if joins_at_speed else self._turn_at(start)
        elif manoeuvre.road_class == RoadClass.FERRY:
            manoeuvre.kind = "ferry"
        elif same_road(self._road(previous.last), self._road(stretch.first)):
            is_hairpin = manoeuvre.road_class in (RoadClass.TRACK, RoadClass.PATH)
            manoeuvre.kind = "u_turn" if abs(manoeuvre.angle_deg) > U_TURN_DEG and not is_hairpin else "stay"
        elif not between and (side := self._fork_side(stretch.first)):
            manoeuvre.kind, manoeuvre.angle_deg = "fork", side
        elif self._leaves_mini_roundabout(stretch.first):
            manoeuvre.kind = "roundabout"
        return manoeuvre

    def _fork_side(self, index: int) -> float:
        """Which branch the route takes where two go on nearly straight: negative for the left one, else 0."""
        before, onto = self.edges[index - 1 : index + 1]
        angle = self._angle(before, onto)
        others = [self._angle(before, edge) for edge in self._exits(before) if edge != onto and self._is_street(edge)]
        rivals = [other for other in others if abs(other) < FORK_DEG]
        return angle - rivals[0] if abs(angle) < FORK_DEG and len(rivals) == 1 else 0.0

    def _leaves_mini_roundabout(self, index: int) -> bool:
        flags = int(self.streets.node_flags[self.streets.edge_tail[self.edges[index]]])
        return self.mode != "walk" and bool(flags & NodeFlag.MINI_ROUNDABOUT)

    def _exit_count(self, circles: list[_Stretch]) -> int:
        """Which exit of the roundabout it is; 0 where several roundabouts run together."""
        if len(circles) > 1:
            return 0
        return 1 + sum(
            any(self._is_street(edge) and not self.streets.segment_flags[edge >> 1] & Flag.ROUNDABOUT for edge in exits)
            for exits in map(self._exits, self.edges[circles[0].first : circles[0].last])
        )

    def _exits(self, edge: int) -> list[int]:
        streets = self.streets
        head = streets.edge_tail[edge ^ 1]
        leaving = streets.out_edges[streets.out_start[head] : streets.out_start[head + 1]].tolist()
        closed = int(BARRED[self.mode] | AGAINST[self.mode])
        return [other for other in leaving if other != edge ^ 1 and not streets.edge_rules[other] & closed]

    def _is_street(self, edge: int) -> bool:
        return bool(self.streets.segment_class[edge >> 1] <= RoadClass.STREET)

    def _angle(self, before: int, onto: int) -> float:
        return turn_deg(float(self.streets.edge_bearing[before ^ 1]) + 180, float(self.streets.edge_bearing[onto]))

    def _turn_at(self, station: float) -> float:
        return turn_deg(self._bearing(station - 2 * SIGHT_M, station), self._bearing(station, station + SIGHT_M))

    def _bearing(self, start: float, end: float) -> float:
        xs, ys = (np.interp([start, end], self.along, axis) for axis in self.points.T)
        a, b = zip(xs.tolist(), ys.tolist(), strict=True)
        return bearing_deg(a, b) if math.dist(a, b) > 0.01 else 0.0

    def _length(self, stretch: _Stretch) -> float:
        return self.starts[stretch.last + 1] - self.starts[stretch.first]

    def _road(self, index: int) -> Road:
        return self.network.road_of(self.edges[index])

    def _class(self, index: int) -> RoadClass:
        return RoadClass(self.streets.segment_class[self.edges[index] >> 1])
