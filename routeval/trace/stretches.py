"""The winning reading, cut into the stretch of road that each manoeuvre travels."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

from routeval.core.geo import Point
from routeval.core.step import Step
from routeval.network.index import Network
from routeval.network.view import StreetView
from routeval.trace.ending import Ending
from routeval.trace.following import Course, Visit
from routeval.trace.manoeuvres import Manoeuvre
from routeval.trace.readings import Label
from routeval.trace.turning import Repair

RAMP = "a ramp"
UNNAMED = "an unnamed road"


@dataclass(eq=False)
class Stretch:
    """A manoeuvre that was passed over has no visits."""

    manoeuvre: Manoeuvre
    network: Network
    label: Label | None = None
    visits: list[Visit] = field(default_factory=list)  # with those that lead onto its road
    repairs: tuple[Repair, ...] = ()
    misleading: Step | None = None  # the step that puts its end somewhere else
    start: Point | None = None  # if it begins part of the way along its first arm
    unused_m: float = 0.0  # of its last arm
    as_told: Course | None = None  # after a wrong side or heading, the road that the words do lead down

    @cached_property
    def line(self) -> list[Point]:
        streets, shapes = self.network.streets, []
        for visit in self.visits:
            segment = visit.arm.edge >> 1
            shape = streets.shape_xy[streets.shape_start[segment] : streets.shape_start[segment + 1]].tolist()
            shapes.append([(x, y) for x, y in (reversed(shape) if visit.arm.edge & 1 else shape)])
        if not shapes:
            return []
        if self.unused_m > 0:
            shapes[-1] = _cut(shapes[-1], 1 - self.unused_m / max(self.visits[-1].arm.length_m, 1e-6))
        if self.start:
            shapes[0] = _from(shapes[0], self.start)
        return [shapes[0][0], *(point for shape in shapes for point in shape[1:])]

    @property
    def view(self) -> StreetView:
        """Only for one that is on a road."""
        assert self.label and self.label.course
        return self.label.course.view

    @property
    def begin(self) -> Point:
        return self.start or self.visits[0].arm.start

    @property
    def end(self) -> Point:
        return self.line[-1] if self.unused_m > 0 else self.visits[-1].arm.end

    @cached_property
    def length_m(self) -> float:
        behind_m = math.dist(self.visits[0].arm.start, self.start) if self.start and self.visits else 0.0
        return max(0.0, sum(visit.arm.length_m for visit in self.visits) - behind_m - self.unused_m)

    @cached_property
    def road(self) -> str:
        """The map's name for it."""
        lengths: dict[int, float] = {}
        for visit in self.visits:
            lengths[visit.arm.road] = lengths.get(visit.arm.road, 0.0) + visit.arm.length_m
        road = max(lengths, key=lambda road: (road in self.manoeuvre.roads, road > 0, lengths[road]), default=0)
        if not road:
            return RAMP if any(visit.arm.is_link for visit in self.visits) else UNNAMED
        return self.network.roads[road].label

    def road_at(self, visit: Visit) -> str:
        arm = visit.arm
        return self.network.roads[arm.road].label if arm.road else RAMP if arm.is_link else UNNAMED


def cut_into_stretches(
    manoeuvres: list[Manoeuvre], network: Network, last: Label, ending: Ending | None
) -> list[Stretch]:
    stretches = [Stretch(manoeuvre, network) for manoeuvre in manoeuvres]
    end, misleading = ending.visit if ending else None, None
    heading_missed, unused_m = (ending.heading_missed, ending.visit.metres - ending.metres) if ending else (False, 0.0)
    label: Label | None = last
    following: Stretch | None = None
    while label:
        if label.index >= 0:
            stretches[label.index].label, stretches[label.index].repairs = label, label.repairs
        if label.first and end:
            visits = end.since(label.left_at)
            if label.index >= 0:
                following = stretch = stretches[label.index]
                stretch.visits, stretch.start, stretch.misleading = visits, label.start, misleading
                stretch.unused_m = min(unused_m, end.arm.length_m)
                stretch.repairs = (*label.repairs, "wrong_heading") if heading_missed else label.repairs
            elif following:  # the first metres, up to a first step that is a turn
                following.visits[:0], following.start = visits, label.start
            end, misleading, heading_missed, unused_m = label.left_at, label.misleading, label.heading_missed, 0.0
        label = label.parent
    return stretches


def _cut(points: list[Point], share: float) -> list[Point]:
    """The first part of a line."""
    ends = list(accumulate(math.dist(a, b) for a, b in pairwise(points)))
    wanted = ends[-1] * max(0.0, share)
    index = next(i for i, end in enumerate(ends) if end >= wanted)
    a, b = points[index : index + 2]
    back = (ends[index] - wanted) / (math.dist(a, b) or 1.0)
    return [*points[: index + 1], (b[0] + (a[0] - b[0]) * back, b[1] + (a[1] - b[1]) * back)]


def _from(points: list[Point], start: Point) -> list[Point]:
    """The rest of a line, from a point on it."""
    detours = [math.dist(a, start) + math.dist(start, b) - math.dist(a, b) for a, b in pairwise(points)]
    return [start, *points[detours.index(min(detours)) + 1 :]]
