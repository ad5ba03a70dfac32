"""The last step, which is the only one that the destination may end or settle."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nsmallest
from typing import Literal, NamedTuple

from routeval.core.geo import Point
from routeval.core.step import Step
from routeval.network.junctions import JUNCTION_M, VIEW_M
from routeval.network.view import Arm
from routeval.trace.ending import Ending
from routeval.trace.evidence import HEADING_DEG
from routeval.trace.following import PLAIN_UNTOLD, Course, Visit
from routeval.trace.manoeuvres import Manoeuvre, Plan
from routeval.trace.mapped import MappedPlace
from routeval.trace.other_way import other_ways
from routeval.trace.readings import Label, Reader, Reading

IN_VIEW_M = 70.0  # beyond the destination's own radius
SIGNS_M = 500.0  # the last of the way, which may be left to signs
LAST_UNTOLD = 3.5  # no later step bears out the corners and changes of name on the last road
GONE_BY_M = 400.0
METRES_PER_COST = 60.0
MAX_LAST_TURNS = 3  # with no name, such as those into a car park
MAX_ENTRANCES = 8
MAX_CORNERS = 80  # at which they are looked for


@dataclass(frozen=True)
class Arrival:
    """How the reading ends. `gap_m` is how far that is from the destination, by the words."""

    last: Label
    ending: Ending
    verdict: Literal["there", "short", "beyond", "by_signs", "elsewhere"]
    gap_m: float = 0.0
    road_m: float = 0.0  # how far along the last road the destination is


class Approach(NamedTuple):
    """The point of a course that is nearest the destination."""

    visit: Visit
    metres: float
    beyond_m: float
    away_m: float  # from its very point
    in_view_m: tuple[float, float]  # from where to where along the course it can be seen

    @property
    def arrives(self) -> bool:
        return self.beyond_m <= IN_VIEW_M


class Arriver:
    def __init__(self, reader: Reader, plan: Plan, destination: MappedPlace) -> None:
        self._reader, self._plan, self._destination = reader, plan, destination
        self._by_signs = False

    def arrive(self, reading: Reading) -> Arrival | None:
        if reading.ending is None:
            return None
        last, ending = reading.last, reading.ending
        taken = _taken(last)
        approach, self._by_signs = self._approach(taken), self._is_left_to_signs(taken, ending)
        if last.parent and self._turns_into_it(last):
            for other in self._by_entrance(last.parent, self._plan.manoeuvres[-1]):
                return other
        if approach.arrives and not self._leads_away(taken, approach):
            return self._measured(last, taken, ending, approach)
        if last.index == len(self._plan.manoeuvres) - 1:
            for other in self._other_endings(last, taken, approach):
                return other
        if approach.arrives:
            return self._measured(last, taken, ending, approach)
        is_named = taken.index >= 0 and self._plan.manoeuvres[taken.index].is_named
        if self._by_signs and approach.metres > 0:
            return Arrival(last, _ending_at(approach, ending), "by_signs", approach.beyond_m)
        if is_named and not ending.by and approach.metres > ending.metres:
            ending = _ending_at(approach, ending)
        gap_m = self._destination.beyond_m(_point_of(ending))
        return Arrival(last, ending, "by_signs" if self._by_signs else "elsewhere", gap_m)

    def _turns_into_it(self, last: Label) -> bool:
        """Whether the last step's unknown road is the destination, which the map need not name."""
        name = self._plan.manoeuvres[-1].unknown
        is_last = last.index == len(self._plan.manoeuvres) - 1
        return is_last and name is not None and not name.road_like and self._destination.is_called(name.text)

    def _is_left_to_signs(self, taken: Label, ending: Ending) -> bool:
        """Whether the words leave the rest of the way to the reader, after any end that they give."""
        if any(each.vague and each.optional for each in self._plan.manoeuvres[taken.index + 1 :]):
            return taken.index >= 0  # "make your way to Oak", which it never reaches
        if (span := self._plan.vague_end) is None or (
            ending.by and ending.by.span[0] >= span[0] and not ending.by.vague
        ):
            return False
        manoeuvre = self._plan.manoeuvres[max(taken.index, 0)]
        is_guided = any(each.is_named for each in self._plan.manoeuvres) and self._is_spoken_of(manoeuvre)
        return manoeuvre.is_named or is_guided or any(step.vague for step in manoeuvre.steps)

    def _measured(self, last: Label, taken: Label, ending: Ending, approach: Approach) -> Arrival:
        """The road brings the destination into view, but the words may put it somewhere else along it."""
        assert taken.evidence and taken.course
        evidence, by, gap_m = taken.evidence, ending.by, self._destination.beyond_m(_point_of(ending))
        (first_m, last_m), told_m = approach.in_view_m, ending.metres
        if last is not taken:
            is_wrong = False
        elif crossing := self._crossing_beyond(taken, ending, last_m):
            is_wrong, told_m, ending = True, math.inf, ending._replace(by=crossing)
        elif by is not None and by.distance_m and not by.count:
            told_m = evidence.told_m
            nearest_m = min(max(told_m, first_m + IN_VIEW_M), max(last_m - IN_VIEW_M, approach.metres))
            is_wrong = evidence.misleads(nearest_m)
        elif ending.overruns:
            is_wrong, told_m = True, math.inf
        elif by is None:  # on a road with no name, a reader looks no farther than the words take them
            is_wrong = (
                not taken.course.manoeuvre.is_named
                and gap_m > VIEW_M
                and not self._is_spoken_of(taken.course.manoeuvre)
            )
        else:
            is_wrong = (
                gap_m > VIEW_M and self._is_firm(by, is_short=told_m < first_m) and not _also_ends(taken, by, approach)
            )
        is_short = told_m < approach.metres
        if not is_wrong or (is_short and self._by_signs):
            return Arrival(last, _ending_at(approach, ending), "there")
        return Arrival(last, ending, "short" if is_short else "beyond", gap_m, approach.metres)

    def _is_spoken_of(self, manoeuvre: Manoeuvre) -> bool:
        """Whether the words send the reader on to the destination, and to no other place."""
        names = [clue.name for clue in manoeuvre.clues if clue.name]
        is_called = any(self._destination.is_called(name.text) for name in names)
        return is_called or bool(manoeuvre.step.ramp) or not (names or any(step.count for step in manoeuvre.steps))

    def _is_firm(self, by: Step, *, is_short: bool) -> bool:
        """Whether a reader would stop where this step ends, though the destination is not there."""
        names = [clue.name for clue in by.clues if clue.role == "end" and clue.name]
        if any(name.proper and self._destination.is_called(name.text) for name in names):
            return False
        return bool(by.count or names) or is_short

    def _crossing_beyond(self, taken: Label, ending: Ending, last_m: float) -> Step | None:
        """The step that has the reader go on to a street well past the destination."""
        assert taken.evidence and taken.course
        manoeuvre, marks = taken.course.manoeuvre, taken.evidence.marks(ending.visit)
        for part, (step, targets) in enumerate(taken.evidence.parts):
            for index, target in enumerate(targets):
                name = target.clue.name
                is_street = target.roads and name and not (name.way or self._destination.is_called(name.text))
                met = marks.get((part, index), ())
                if not is_street or target.clue.role == "toward" or not target.roads.isdisjoint(manoeuvre.roads):
                    continue
                is_far = target.clue.role == "end" and not met and not self._is_near(target.roads, taken.course)
                if is_far and not step.arrives:  # the words alone may have ended it sooner, for want of that street
                    ahead = (taken.evidence.marks(visit) for visit in taken.course.plain_visits())
                    met, is_far = next((each[part, index] for each in ahead if (part, index) in each), ()), False
                if is_far or (met and met[0].first_m > last_m + VIEW_M):
                    return step
        return None

    def _is_near(self, roads: frozenset[int], course: Course) -> bool:
        reach_m = self._destination.reach_m + VIEW_M
        return len(course.view.network.segments_of_near(roads, self._destination.point, reach_m)) > 0

    def _leads_away(self, taken: Label, approach: Approach) -> bool:
        """Whether a last turn, made with the destination in view, takes the reader no nearer."""
        manoeuvre = self._plan.manoeuvres[max(taken.index, 0)]
        return manoeuvre.is_named and approach.metres < JUNCTION_M / 3 and approach.away_m > JUNCTION_M

    def _other_endings(self, last: Label, taken: Label, told: Approach) -> Iterator[Arrival]:
        """Those that arrive, when the last turns are small change or the last one is taken the other way."""
        label: Label | None = taken
        for _ in range(MAX_LAST_TURNS):
            if not (label and label.parent and label.index >= 0) or last.repairs:
                break
            manoeuvre = self._plan.manoeuvres[label.index]
            if (manoeuvre.is_named and not manoeuvre.optional) or manoeuvre.unknown:
                break
            yield from self._by_entrance(label.parent, manoeuvre)
            label = _taken(label.parent) if label.parent.course else None
        if last is taken or not last.repairs:
            for other in other_ways(self._reader, taken):
                approach = self._approach(other)
                nearly = self._by_signs and approach.beyond_m < min(SIGNS_M, told.beyond_m - VIEW_M)
                if (
                    other.course
                    and not other.course.manoeuvre.is_named
                    and approach.in_view_m[0] > max(VIEW_M, other.course.manoeuvre.told_m)
                ):
                    continue
                if nearly or (approach.arrives and approach.away_m < told.away_m - JUNCTION_M / 2):
                    assert other.evidence
                    missed = other.evidence.heading_off_deg(approach.visit) > HEADING_DEG
                    ending = Ending(0.0, approach.visit, approach.metres, None, missed)
                    yield Arrival(other, ending, "there" if approach.arrives else "by_signs", approach.beyond_m)

    def _by_entrance(self, before: Label, manoeuvre: Manoeuvre) -> Iterator[Arrival]:
        """An unnamed last turn may be one that the destination's own sign shows, or one made with it in view."""
        road = _taken(before)
        if not before.course or road.index < 0 or not self._plan.manoeuvres[road.index].is_named:
            return
        approach = self._approach(road)
        signs = [name.text for name in manoeuvre.step.signs if name.proper]
        names = (name.text for step in manoeuvre.steps for name in step.names if name.proper)
        is_its_exit = manoeuvre.step.ramp and (not signs or any(map(self._destination.is_called, signs)))
        is_signed = is_its_exit if manoeuvre.step.ramp else any(map(self._destination.is_called, names))
        if is_signed or approach.beyond_m < VIEW_M:
            reach_m = math.inf if is_its_exit else SIGNS_M if is_signed else 2 * VIEW_M
            yield from self._entrances(before, manoeuvre, reach_m)
        if approach.arrives and (manoeuvre.optional or not manoeuvre.is_measured):
            assert before.evidence
            missed = before.evidence.heading_off_deg(approach.visit) > HEADING_DEG
            yield Arrival(before, Ending(0.0, approach.visit, approach.metres, None, missed), "there")

    def _entrances(self, before: Label, manoeuvre: Manoeuvre, reach_m: float) -> Iterator[Arrival]:
        assert before.course
        turner, point = self._reader.turners[before.index + 1], self._destination.point
        near = nsmallest(MAX_CORNERS, before.course.plain_visits(), key=lambda visit: math.dist(visit.arm.end, point))
        ways = [
            (visit, option)
            for visit in near
            if self._destination.beyond_m(visit.arm.end) < reach_m
            for option in turner.options(visit, named=manoeuvre.is_named)
            if not option.repairs
            and not option.turning.arm.breach
            and (option.turning.arm.is_link or not manoeuvre.step.ramp)
        ]
        labels = [self._reader.follow(before, visit, option) for visit, option in ways[:MAX_ENTRANCES]]
        tried = [(self._approach(label), label) for label in labels]
        if tried:
            approach, label = min(tried, key=lambda pair: pair[0].beyond_m)
            ending = Ending(0.0, approach.visit, approach.metres, None, False)
            if approach.arrives or (approach.beyond_m < SIGNS_M and manoeuvre.step.ramp):
                yield Arrival(label, ending, "there")
            elif approach.beyond_m < SIGNS_M and self._by_signs:
                yield Arrival(label, ending, "by_signs", approach.beyond_m)

    def _approach(self, label: Label) -> Approach:
        opened = self._reader.open(label)
        assert opened
        return _approach(opened[0], self._destination)


def _approach(course: Course, destination: MappedPlace) -> Approach:
    best: tuple[float, Visit, float, float, float] | None = None
    first_m, last_m = math.inf, -math.inf
    for visit in course.visits():
        if visit.untold > PLAIN_UNTOLD and (first_m < math.inf or visit.untold > LAST_UNTOLD):
            if first_m < math.inf:
                break
            continue
        if visit.metres - visit.arm.length_m > last_m + GONE_BY_M > -math.inf:
            break
        arm, begins_m = visit.arm, max(0.0, visit.metres - visit.arm.length_m)
        point, left_m = _nearest_on(arm, destination.point, visit.metres - begins_m)
        away_m = math.dist(point, destination.point)
        is_near = away_m < destination.reach_m + VIEW_M
        beyond_m = destination.beyond_m(point) if is_near else away_m - destination.place.radius_m
        if beyond_m <= IN_VIEW_M:
            half_m = math.sqrt(max(0.0, (destination.place.radius_m + IN_VIEW_M) ** 2 - away_m**2))
            first_m = min(first_m, max(begins_m, visit.metres - left_m - half_m))
            last_m = max(last_m, min(visit.metres, visit.metres - left_m + half_m))
        rank = (beyond_m > IN_VIEW_M) * 1e6 + beyond_m + away_m / 2 + METRES_PER_COST * visit.cost
        if best is None or rank < best[0]:
            best = rank, visit, visit.metres - left_m, beyond_m, away_m
    assert best
    return Approach(*best[1:], (first_m, last_m))


def _also_ends(taken: Label, by: Step, approach: Approach) -> bool:
    """Whether a namesake of the street or place that the step ends at stands by the destination."""
    assert taken.evidence
    part = next((index for index, (step, _) in enumerate(taken.evidence.parts) if step is by), -1)
    marks = taken.evidence.marks(approach.visit)
    met = (mark for key, found in marks.items() if isinstance(key, tuple) and key[0] == part for mark in found)
    return not by.count and any(abs(mark.last_m - approach.metres) < VIEW_M for mark in met)


def _nearest_on(arm: Arm, point: Point, last_m: float) -> tuple[Point, float]:
    """The nearest point in the last so many metres of an arm, and how far it is from the arm's end."""
    (x, y), east, north = arm.start, arm.end[0] - arm.start[0], arm.end[1] - arm.start[1]
    share = ((point[0] - x) * east + (point[1] - y) * north) / (east**2 + north**2 or 1.0)
    share = min(1.0, max(share, 1 - last_m / (arm.length_m or 1.0)))
    return (x + share * east, y + share * north), (1 - share) * arm.length_m


def _point_of(ending: Ending) -> Point:
    arm = ending.visit.arm
    back = min(1.0, (ending.visit.metres - ending.metres) / (arm.length_m or 1.0))
    return arm.end[0] + (arm.start[0] - arm.end[0]) * back, arm.end[1] + (arm.start[1] - arm.end[1]) * back


def _ending_at(approach: Approach, told: Ending) -> Ending:
    return told._replace(visit=approach.visit, metres=approach.metres)


def _taken(label: Label) -> Label:
    """The last label that got onto a road."""
    while label.first is None and label.parent:
        label = label.parent
    return label
