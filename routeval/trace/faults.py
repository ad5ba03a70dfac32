"""The repairs of the winning reading, as faults that someone at that corner could check."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile
from typing import Literal

from routeval.core.geo import Point, bearing_deg, compass_word, length_words, turn_deg
from routeval.core.result import FaultKind, Severity
from routeval.core.step import Span
from routeval.network.index import Flag, NodeFlag, RoadClass
from routeval.network.junctions import VIEW_M
from routeval.network.spelling import as_ref
from routeval.trace.arrival import SIGNS_M, Arrival
from routeval.trace.choices import Choice
from routeval.trace.following import Visit
from routeval.trace.lookup import Lookup
from routeval.trace.manoeuvres import Plan
from routeval.trace.mapped import DOOR_M, MappedPlace
from routeval.trace.stretches import Stretch

FEW_BLOCKS_M = 350.0  # a gap that a reader would get over
CORNER_M = 75.0
ONE_BLOCK_M = 220.0
FEW_BLOCKS_SHARE = 0.15  # of a short trip
SIGNS_SHARE = 0.25
LONG_TRIP_M = 8000.0
TOWN_M = 2500.0  # at either end of a long trip, where a reader recovers from more
IN_TOWN_GAP_M = 900.0
LOCAL_BREACH_M = 700.0
BRIEF_BREACH_M = 15.0  # a corner as it is drawn, or the start's own spot
NEARBY_M = 3000.0  # a road farther off than this is nowhere near
MAIN_ROAD_SHARE = 0.5
AWAY_SHARE, AWAY_M = 0.3, 400.0  # how far the words must lead from the destination to be reversed
ASTRAY_M = 400.0  # drawn of the way that a wrong turn leads
OPPOSITE_DEG = 125.0

_SIDES = {-1: "left", 1: "right"}
_TRAVELLERS = {"drive": "cars", "walk": "walkers", "bike": "bicycles"}


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    severity: Severity
    message: str
    stretch: int
    span: Span
    point: Point
    gap: tuple[Point, Point] | None = None
    astray: tuple[Point, ...] = ()  # the first of the road that the words do lead down
    off_map: bool = False


@dataclass
class Inspector:
    """Knows the destination, since how much a fault matters depends on the trip."""

    plan: Plan
    stretches: list[Stretch]
    choices: dict[int, Choice]
    arrival: Arrival | None
    start: MappedPlace
    destination: MappedPlace
    lookup: Lookup
    _vague_m: float = field(default=0.0, init=False)

    @property
    def trip_m(self) -> float:
        return math.dist(self.start.point, self.destination.point)

    @property
    def _signs_m(self) -> float:
        """How much of the way may be left to the reader."""
        return min(SIGNS_M, max(VIEW_M, SIGNS_SHARE * self.trip_m))

    def faults(self) -> list[Fault]:
        found: list[Fault] = []
        for index, stretch in enumerate(self.stretches):
            found += list(self._entry(index, stretch))[:1]
            found += self._misleading(index, stretch)
        found += self._breaches()
        found += self._ending(found)
        found += self._bridges()
        if reversal := self._reversal(found):
            found = [reversal, *(fault for fault in found if fault.kind != "wrong_destination")]
        return sorted(found, key=lambda fault: fault.stretch)

    def _fault(self, kind: FaultKind, is_local: bool, message: str, index: int, point: Point) -> Fault:
        span = self.stretches[index].manoeuvre.step.span
        return Fault(kind, "local" if is_local else "break", message, index, span, point)

    def _before(self, index: int) -> Stretch | None:
        return next((stretch for stretch in reversed(self.stretches[:index]) if stretch.visits), None)

    def _is_recoverable(self, gap_m: float, where: Point) -> bool:
        nearest_end_m = min(math.dist(where, place.point) for place in (self.start, self.destination))
        if self.trip_m > LONG_TRIP_M and nearest_end_m < TOWN_M:
            return gap_m <= IN_TOWN_GAP_M
        return gap_m <= min(FEW_BLOCKS_M, max(ONE_BLOCK_M, FEW_BLOCKS_SHARE * self.trip_m))

    def _entry(self, index: int, stretch: Stretch) -> Iterator[Fault]:
        """What is wrong with the way onto a road, gravest first."""
        manoeuvre, repairs, label = stretch.manoeuvre, stretch.repairs, stretch.label
        if "skip" in repairs or "misnamed" in repairs:
            yield self._missing_road(index, stretch)
        if not (stretch.visits and label and label.first):
            return
        corner, road, step = label.start or label.first.arm.start, stretch.road, manoeuvre.step
        before = self._before(index)
        if "jump" in repairs or "vague" in repairs:
            yield from self._gap(index, stretch, before)
        if "not_straight" in repairs and before:
            message = f"{before.road} does not become {road}, but crosses it and runs on"
            yield self._fault("no_connection", True, message, index, corner)
        if "wrong_heading" in repairs and manoeuvre.heading_deg is not None:
            yield replace(self._wrong_heading(index, stretch, manoeuvre.heading_deg, corner), astray=_astray(stretch))
        if "wrong_side" in repairs:
            told, right = _SIDES[manoeuvre.side], _SIDES[-manoeuvre.side]
            coming = f"coming along {before.road}" if before else f"from {self.start.name}"
            message = f"{coming}, the turn onto {road} is {right}, not {told}"
            yield replace(self._fault("wrong_side", True, message, index, corner), astray=_astray(stretch))
        if "wrong_count" in repairs and label.turning:
            message = f"{road} is exit {label.turning.exits[0]} of the roundabout, not exit {step.roundabout_exit}"
            yield self._fault("wrong_exit", True, message, index, corner)
        if "wrong_exit" in repairs or "wrong_sign" in repairs:
            yield self._fault("wrong_exit", True, _exit_words(stretch), index, stretch.begin)
        if (choice := self.choices.get(index)) == "open":
            onto = f"which way to go on {road}" if manoeuvre.is_named else "where to turn, or which way"
            yield self._fault("open_choice", True, f"nothing tells a stranger {onto}", index, corner)
        elif choice == "false_cue":
            cue = next(clue.name.text for clue in manoeuvre.clues if clue.name)
            message = f"only {cue} tells which way to go on {road}, and it is not there"
            yield self._fault("unknown_road", True, message, index, corner)
        yield from self._other_names(index, stretch, corner)

    def _wrong_heading(self, index: int, stretch: Stretch, told_deg: float, corner: Point) -> Fault:
        assert stretch.label and stretch.label.first
        runs_deg = (
            bearing_deg(corner, stretch.end) if stretch.length_m > VIEW_M else stretch.label.first.arm.bearing_deg
        )
        message = f"the way on {stretch.road} is {compass_word(runs_deg)}, not {compass_word(told_deg)}"
        is_main = stretch.length_m > max(MAIN_ROAD_SHARE * self.trip_m, 2 * SIGNS_M)
        if is_main and abs(turn_deg(told_deg, runs_deg)) > OPPOSITE_DEG:
            return self._fault("reversed", False, message, index, corner)
        return self._fault("wrong_side", True, message, index, corner)

    def _other_names(self, index: int, stretch: Stretch, corner: Point) -> Iterator[Fault]:
        """A second name may explain the first, but cannot stand in for it."""
        manoeuvre = stretch.manoeuvre
        if len(manoeuvre.names) < 2 or not manoeuvre.names[0].road_like or manoeuvre.names[0].way:
            return
        name, arms = manoeuvre.names[0], [visit.arm for visit in stretch.visits]
        roads = self.lookup.roads([name])
        is_checkable = all(stretch.network.roads[arm.road].names for arm in arms if arm.road in manoeuvre.roads)
        is_freeway = any(arm.road_class <= RoadClass.TRUNK for arm in arms)  # they have nicknames
        assert stretch.label and stretch.label.course
        is_met = any(not stretch.label.course.view.roads_around(arm.end).isdisjoint(roads) for arm in arms)
        is_on = any(arm.road in roads for arm in arms)
        if is_checkable and not is_freeway and not (is_on or (is_met and manoeuvre.names[1].aside)):
            message = f"the road here is {stretch.road}, and not {name.text}"
            yield self._fault("open_choice" if roads else "unknown_road", True, message, index, corner)

    def _missing_road(self, index: int, stretch: Stretch) -> Fault:
        """A step that fits nothing where it is told. The gap that it leaves is part of the same slip."""
        manoeuvre, before = stretch.manoeuvre, self._before(index)
        point = before.end if before else self.start.point
        after = next((later for later in self.stretches[index + 1 :] if later.visits), None)
        resumes = after.begin if after else self.destination.point
        gap_m = max(0.0, math.dist(point, resumes) - self.destination.place.radius_m * (after is None))
        place = before.road if before else self.start.name
        nearby = stretch.network.segments_of_near(manoeuvre.roads, point, max(NEARBY_M, self.trip_m))
        kind: FaultKind = "no_connection"
        if not (manoeuvre.is_named or manoeuvre.unknown):
            kind, message = "wrong_exit" if manoeuvre.step.ramp else kind, f"{place} has no such turning here"
        elif not len(nearby):
            kind, message = "unknown_road", f"there is no {manoeuvre.name} near {place}"
        elif before and before.manoeuvre.is_on(manoeuvre.roads):
            kind, message = "wrong_side", f"{place} has no such turn onto itself here"
        elif before:
            message = self._unmet(before, stretch)
        else:
            message = f"{manoeuvre.name} does not come by {place}"
            is_close = len(stretch.network.segments_of_near(manoeuvre.roads, point, self.start.reach_m + DOOR_M)) > 0
            return self._fault("wrong_start", is_close or self._is_recoverable(gap_m, point), message, index, point)
        is_lost = manoeuvre.step.becomes or (after is not None and "jump" in after.repairs and gap_m > VIEW_M)
        is_local = self._is_recoverable(max(gap_m, manoeuvre.told_m / 2), point) and not is_lost
        return self._fault(kind, is_local, message, index, point)

    def _unmet(self, before: Stretch, stretch: Stretch) -> str:
        name = stretch.road if stretch.visits and "misnamed" not in stretch.repairs else stretch.manoeuvre.name
        verb = "become" if stretch.manoeuvre.step.becomes else "lead to"
        way = compass_word(bearing_deg(before.begin, before.end)) if before.length_m > 0 else "on"
        return f"going {way}, {before.road} does not {verb} {name}"

    def _gap(self, index: int, stretch: Stretch, before: Stretch | None) -> Iterator[Fault]:
        manoeuvre, leaves = stretch.manoeuvre, before.end if before else self.start.point
        gap_m = math.dist(leaves, stretch.begin) if before else self.start.beyond_m(stretch.begin)
        if any(
            "skip" in earlier.repairs
            for earlier in self.stretches[self.stretches.index(before) + 1 if before else 0 : index]
        ):
            return
        if manoeuvre.optional and gap_m < DOOR_M:
            return
        apart, is_local = length_words(gap_m), self._is_recoverable(gap_m, leaves)
        is_highway = (
            stretch.visits[0].arm.road_class == RoadClass.MOTORWAY or manoeuvre.step.ramp or manoeuvre.is_numbered
        )
        if manoeuvre.vague or (before is None and is_highway and gap_m < max(TOWN_M, self.trip_m / 4)):
            self._vague_m += gap_m
            if self._vague_m <= self._signs_m:
                return
            self._vague_m, message = 0.0, f"the {apart} to {stretch.road} is left to the reader"
            fault = self._fault("missing_steps", is_local or gap_m < 2 * SIGNS_M, message, index, leaves)
            fault = replace(fault, span=manoeuvre.vague or fault.span)
        elif before is None:
            message = f"it sets out on {stretch.road}, {length_words(math.dist(leaves, stretch.begin))} from {self.start.name}"
            fault = self._fault("wrong_start", is_local or gap_m <= DOOR_M * 2, message, index, stretch.begin)
        elif _meet_off_the_map(before, stretch):
            message = f"{before.road} leaves the map, and may meet {stretch.road} beyond it"
            fault = replace(self._fault("no_connection", True, message, index, leaves), severity="note", off_map=True)
        elif _is_met_again(before, stretch):
            message = f"{before.road} does not run through to {stretch.road}: there is a gap of {apart}"
            fault = self._fault("no_connection", is_local, message, index, leaves)
        else:
            message = f"{self._unmet(before, stretch)}, which is {apart} away"
            fault = self._fault(
                "no_connection",
                is_local
                and not (
                    manoeuvre.step.becomes
                    and (gap_m > CORNER_M or stretch.visits[0].arm.road_class == RoadClass.MOTORWAY)
                ),
                message,
                index,
                leaves,
            )
        yield replace(fault, gap=(leaves, stretch.begin))

    def _misleading(self, index: int, stretch: Stretch) -> Iterator[Fault]:
        """A turn that has no name is found by its distance, its count or its landmark alone."""
        if (step := stretch.misleading) and not stretch.repairs:
            message = f"the next turn is {length_words(stretch.length_m)} along {stretch.road}, not where this puts it"
            yield replace(self._fault("wrong_distance", True, message, index, stretch.end), span=step.span)

    def _breaches(self) -> Iterator[Fault]:
        travelled = [(index, visit) for index, stretch in enumerate(self.stretches) for visit in stretch.visits]
        runs = [(kind, list(run)) for kind, run in groupby(travelled, lambda pair: _breach_of(pair[1]))]
        reported: set[tuple[int, str]] = set()
        for number, (kind, run) in enumerate(runs):
            (index, first), (last_index, last) = run[0], run[-1]
            stretch, is_last = self.stretches[index], number == len(runs) - 1
            begin = stretch.begin if number == 0 else first.arm.start
            length_m = sum(visit.arm.length_m for _, visit in run) - math.dist(first.arm.start, begin)
            length_m -= self.stretches[last_index].unused_m * is_last
            at_the_door = not self.start.beyond_m(last.arm.end) or not self.destination.beyond_m(begin)
            if kind is None or (index, kind) in reported or "misnamed" in stretch.repairs:
                continue
            if kind == "wrong_way" and index == 0 and at_the_door and not stretch.manoeuvre.is_directed:
                continue
            is_by_signs = (
                all(as_ref(name.text) or not name.proper for name in stretch.manoeuvre.names)
                and stretch.manoeuvre.is_numbered
            )
            if kind == "wrong_way" and is_by_signs and first.metres > first.arm.length_m and length_m < FEW_BLOCKS_M:
                continue  # a numbered route is signed round a one-way system
            serves_an_end = min(self.start.beyond_m(begin), self.destination.beyond_m(last.arm.end)) < DOOR_M
            if kind == "private" and (number == 0 or is_last or serves_an_end):
                continue
            if kind == "no_access" and (number == 0 or is_last) and length_m < DOOR_M and at_the_door:
                continue
            if (
                kind == "wrong_way"
                and length_m < BRIEF_BREACH_M
                and first is not (stretch.label and stretch.label.left_at and stretch.label.first)
            ):
                continue
            reported.add((index, kind))
            if first.arm.road not in stretch.manoeuvre.roads:  # a step that was passed over may name it
                later = enumerate(self.stretches[index : index + 2], index)
                index = next((i for i, each in later if first.arm.road in each.manoeuvre.roads), index)
            message = _breach_words(kind, stretch, first, length_m)
            yield self._fault(
                "no_access" if kind == "private" else kind, length_m <= LOCAL_BREACH_M, message, index, begin
            )

    def _ending(self, found: list[Fault]) -> Iterator[Fault]:
        arrival, name = self.arrival, self.destination.name
        index = max((i for i, stretch in enumerate(self.stretches) if stretch.visits), default=None)
        if arrival is None or index is None or arrival.verdict == "there":
            return
        stretch, gap_m = self.stretches[index], arrival.gap_m
        is_lost = any(fault.stretch >= index and fault.kind in ("unknown_road", "no_connection") for fault in found)
        if is_lost and any({"skip", "jump"} & set(each.repairs) for each in self.stretches[index:]):
            if "jump" not in stretch.repairs or gap_m < SIGNS_M:
                return
        away = f"{length_words(math.dist(stretch.end, self.destination.point))} {compass_word(bearing_deg(self.destination.point, stretch.end))} of {name}"
        last_words = (arrival.ending.by or stretch.manoeuvre.step).span[0], stretch.manoeuvre.span[1]
        passes_door = any(
            self.destination.beyond_m(visit.arm.end) < VIEW_M / 2
            for each in self.stretches[1:]
            for visit in each.visits
        )
        if branch := self.destination.branch_at(stretch.end, stretch.network.projection):
            fault = self._fault(
                "wrong_destination", False, f"it goes to a farther {branch.name}, {away}", index, stretch.end
            )
        elif arrival.verdict == "by_signs" and gap_m + self._vague_m <= self._signs_m:
            return
        elif arrival.verdict == "by_signs" and not passes_door:
            message = f"the last {length_words(gap_m)} to {name} is left to the reader"
            fault = self._fault("missing_steps", gap_m < 2 * SIGNS_M, message, index, stretch.end)
            last_words = self.plan.vague_end or last_words
        elif arrival.verdict in ("elsewhere", "by_signs"):
            is_local = gap_m <= min(SIGNS_M, self.trip_m / 2) or passes_door
            fault = self._fault("wrong_destination", is_local, f"it ends on {stretch.road}, {away}", index, stretch.end)
        else:
            where = "short of it" if arrival.verdict == "short" else "beyond it"
            message = f"{name} is {length_words(arrival.road_m)} along {stretch.road}, and this stops well {where}"
            is_local = arrival.verdict == "beyond" or gap_m <= SIGNS_M
            fault = self._fault("wrong_destination", is_local, message, index, stretch.end)
        yield replace(fault, span=last_words)

    def _reversal(self, found: list[Fault]) -> Fault | None:
        """Before the route comes apart, the words may have led the reader far from the destination."""
        grave = [f for f in found if f.severity == "break" or (f.kind == "unknown_road" and f.severity == "local")]
        if not grave or any(fault.kind in ("reversed", "wrong_start") for fault in grave):
            return None
        goal, broken = self.destination.point, min(f.stretch + (f.kind == "wrong_destination") for f in grave)
        obeyed = [
            (index, stretch)
            for index, stretch in enumerate(self.stretches[:broken])
            if stretch.visits
            and stretch.manoeuvre.is_named
            and self.choices.get(index) != "open"
            and not stretch.repairs
        ]
        if not obeyed or self.destination.branch_at(obeyed[-1][1].end, obeyed[-1][1].network.projection):
            return None
        nearest_m, worst = self.trip_m, (0.0, 0, goal)
        for index, stretch in obeyed:
            end = _told_end(stretch) if stretch is self._before(broken) else stretch.end
            nearest_m = min(nearest_m, math.dist(stretch.begin, goal))
            worst = max(worst, (math.dist(end, goal) - math.dist(stretch.begin, goal), index, end))
            if math.dist(end, goal) > max(self.trip_m, nearest_m + max(AWAY_M, AWAY_SHARE * self.trip_m)):
                away = self.stretches[worst[1]]
                message = f"going {compass_word(bearing_deg(away.begin, worst[2]))} on {away.road} leads away from {self.destination.name}"
                return self._fault("reversed", False, message, worst[1], away.begin)
        return None

    def _bridges(self) -> Iterator[Fault]:
        """A bridge need not be named on the map, but one that is crossed must be there."""
        for index, stretch in enumerate(self.stretches):
            around = [v.arm for each in self.stretches[max(0, index - 1) : index + 2] for v in each.visits]
            if not around or any(each.repairs for each in self.stretches[index : index + 2]):
                continue
            for step in stretch.manoeuvre.steps:
                for name in (
                    c.name for c in step.clues if c.by_way and c.name and c.name.way == "bridge" and c.name.proper
                ):
                    roads, spots = self.lookup.own(name), self.lookup.spots(name)
                    is_met = any(arm.road in roads for arm in around) or any(
                        math.dist(arm.end, spot.point) < spot.reach_m + ONE_BLOCK_M for arm in around for spot in spots
                    )
                    if not is_met and (roads or not any(arm.flags & Flag.BRIDGE for arm in around)):
                        fault = self._fault(
                            "unknown_road", True, f"the route crosses no {name.text}", index, around[0].end
                        )
                        yield replace(fault, span=step.span)


def _told_end(stretch: Stretch) -> Point:
    """Where its stated length leads, though the search may have left it sooner to pick the route up again."""
    assert stretch.label and stretch.label.course
    visits = takewhile(lambda visit: visit.metres <= stretch.manoeuvre.told_m, stretch.label.course.visits())
    last = max(visits, key=lambda visit: (not visit.untold, visit.metres), default=None)
    return last.arm.end if last and last.metres > stretch.length_m else stretch.end


def _astray(stretch: Stretch) -> tuple[Point, ...]:
    if stretch.as_told is None:
        return ()
    *_, last = stretch.as_told.first, *takewhile(lambda visit: visit.metres < ASTRAY_M, stretch.as_told.visits())
    trail = takewhile(lambda visit: visit is not stretch.as_told.first.before, last.trail())  # type: ignore[union-attr]
    return tuple(Stretch(stretch.manoeuvre, stretch.network, visits=list(trail)[::-1], start=stretch.start).line)


def _breach_of(visit: Visit) -> FaultKind | Literal["private"] | None:
    return visit.breach or ("private" if visit.arm.private else None)


def _breach_words(kind: str, stretch: Stretch, first: Visit, length_m: float) -> str:
    road = stretch.road_at(first)
    if kind == "wrong_way":
        return f"{road} is one-way {compass_word(first.arm.bearing_deg + 180)}bound, and is taken backwards for {length_words(length_m)}"
    if kind == "banned_turn":
        return f"the turn from {stretch.road_at(first.before or first)} onto {road} is forbidden"
    if kind == "private":
        return f"{road} is open only for access, and is no through route"
    return f"{road} is closed to {_TRAVELLERS[stretch.manoeuvre.mode]} here"


def _exit_words(stretch: Stretch) -> str:
    signs = [stretch.network.signs[visit.arm.sign] for visit in stretch.visits if visit.arm.sign]
    step, numbers = stretch.manoeuvre.step, next((sign.exits for sign in signs if sign.exits), None)
    if "wrong_exit" in stretch.repairs and numbers:
        return f"this is exit {'/'.join(numbers)}, not exit {step.exit}"
    shown = next(
        (f"is signed {', '.join(sign.destinations[:3])}" for sign in signs if sign.destinations), "leads elsewhere"
    )
    return f"no exit here is for {next(name for name in step.names if name.proper).text}: this one {shown}"


def _meet_off_the_map(before: Stretch, stretch: Stretch) -> bool:
    """Whether one road runs off the map's edge, and the next comes on from where the first was heading."""
    assert stretch.label and stretch.label.course
    leaving, entering = before.visits[-1].arm, stretch.label.course.view.arm(stretch.visits[0].arm.edge ^ 1)
    across_deg = bearing_deg(leaving.end, entering.end)
    one, other = turn_deg(leaving.arriving_deg, across_deg), turn_deg(entering.arriving_deg, across_deg + 180)
    converge = one * other <= 0 and abs(one) + abs(other) < OPPOSITE_DEG
    return bool(leaving.head_flags & entering.head_flags & NodeFlag.MAP_EDGE) and converge


def _is_met_again(before: Stretch, stretch: Stretch) -> bool:
    """Whether the road before is there again beyond the gap."""
    assert stretch.label and stretch.label.course
    view = stretch.label.course.view
    arms = view.leaving(view.arm(stretch.visits[0].arm.edge ^ 1).head)
    return before.manoeuvre.is_named and any(
        arm.road in before.manoeuvre.roads and arm.road not in stretch.manoeuvre.roads for arm in arms
    )
