"""How well a stretch of road fits what the words say of its heading, its length and the things along it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from routeval.core.geo import bearing_deg, turn_deg
from routeval.core.step import Count, Step
from routeval.network.junctions import JUNCTION_M, VIEW_M
from routeval.trace.costs import Costs
from routeval.trace.following import Course, Visit
from routeval.trace.lookup import Target
from routeval.trace.marks import Key, Mark, Marks, Watcher

HEADING_DEG = 67.5
SIGNED_HEADING_DEG = 100.0  # a numbered route may run far from the direction on its signs
FIRST_BLOCK_M = 200.0
OWN_CORNER_M = 30.0  # the junction that a manoeuvre begins at is not counted
SLACK_M = 60.0
LOOSE_RATIO = 1.5  # a length that is out by less does not mislead
MAX_READINGS = 4
MAX_MISCOUNT = 3
MAX_OVERSHOOT = 8
WIDE_M = 24.0
LONG_BLOCK_M = 150.0
GRID_DEG = 45.0

_SELDOM_MAPPED = ("light", "stop_sign")  # so any corner may have one


class Place(NamedTuple):
    """How far along the words have brought the reader. If `is_end`, they say to go no farther."""

    cost: float
    metres: float
    is_end: bool
    by: Step | None = None  # the step that says so
    miscount: int = 0  # by how many its counts are out


class Fit(NamedTuple):
    cost: float
    since_m: float  # a turning before this is one that the words pass
    is_anchored: bool  # the words say where the stretch ends
    misleading: Step | None  # the step whose length, count or landmark puts the end somewhere else


class Evidence:
    """For one course. Distances are told roughly, counts may be off by one, and landmarks may be invented."""

    def __init__(self, course: Course, watcher: Watcher, costs: Costs) -> None:
        self._course, self._costs, manoeuvre = course, costs, course.manoeuvre
        self._watcher = watcher
        self.parts = list(zip(manoeuvre.steps[-len(manoeuvre.targets) :], manoeuvre.targets, strict=False))
        self.lengths = [step for step in manoeuvre.steps if step.distance_m]
        self.told_m = manoeuvre.told_m
        self._own_corner_m = OWN_CORNER_M / 2 if course.first.before else -OWN_CORNER_M
        self._is_on_foot = manoeuvre.mode == "walk"
        self._first_blocks: dict[Visit, float] = {}
        self.too_far_m = self.told_m or math.inf
        others = [step for step in manoeuvre.steps if not step.distance_m and _travels(step)]
        # Part of the way has no stated length.
        self.at_least = any(step.vague or all(_is_apart(step, other) for other in self.lengths) for step in others)

    def marks(self, visit: Visit) -> Marks:
        pending, marks = [], {}
        for earlier in visit.trail():
            if earlier.marks is not None:
                marks = earlier.marks
                break
            pending.append(earlier)
            if earlier is self._course.first:
                break
        for earlier in reversed(pending):
            marks = earlier.marks = self._watcher.add(marks, earlier.arm, earlier.metres)
        return marks

    def fit(self, visit: Visit, *, to_named_road: bool) -> Fit:
        """For a stretch that ends with this visit, where the next manoeuvre begins."""
        costs, length_m = self._costs, visit.metres
        cost = self.length_cost(length_m) * (2 if visit.untold else 1)
        most = costs.most_evidence if to_named_road and not visit.untold else math.inf
        misleading = self.lengths[-1] if self.lengths and self.misleads(length_m) else None
        if self._watcher.is_idle:
            return Fit(min(cost, most), 0.0, bool(self.lengths), misleading)
        marks = self.marks(visit)
        overshoots = [(self._overshoot(place, marks, length_m), place) for place in self.places(visit)]
        beyond, place = min(overshoots, key=lambda pair: pair[1].cost + costs.miscount * pair[0])
        if place.is_end:
            misleading = place.by if beyond >= 1 or place.miscount else None
        cost += costs.miscount * beyond
        cost = min(cost, most) + place.cost + self.toward_cost(visit)
        cost += costs.per_km * length_m / 1000 * (not to_named_road and not self.lengths and self._is_on_foot)
        return Fit(cost, place.metres, place.is_end or bool(self.lengths), misleading)

    def length_cost(self, length_m: float) -> float:
        if not self.lengths or (self.at_least and length_m > self.told_m):
            return 0.0
        return self._costs.distance * max(0.0, abs(math.log((length_m + SLACK_M) / (self.told_m + SLACK_M))) - 0.1)

    def misleads(self, length_m: float) -> bool:
        """Whether a reader who trusted the stated length would look for the end of this stretch far from it."""
        lengths = [self.told_m, max(step.distance_m or 0.0 for step in self.lengths)]  # a second may restate the first
        too_short = not self.at_least and all(length_m > LOOSE_RATIO * told + VIEW_M for told in lengths)
        return too_short or all(told > LOOSE_RATIO * length_m + VIEW_M for told in lengths)

    def heading_off_deg(self, visit: Visit) -> float:
        """How far the told heading is from the way that the road sets off, or that it runs in all."""
        manoeuvre, first = self._course.manoeuvre, visit.on_road
        if (heading := manoeuvre.heading_deg) is None or first is None:  # a ramp may point any way
            return 0.0
        signs = self._course.view.network.streets.edge_signed
        signed = signs[first.arm.edge] | signs[visit.arm.edge]
        if not heading % 90 and signed & 1 << int(heading // 90) % 4:
            return 0.0
        arm, run_m = first.arm, visit.metres - first.metres + first.arm.length_m
        bearings = [arm.bearing_deg if first.metres >= arm.length_m else arm.arriving_deg]
        if run_m > FIRST_BLOCK_M:
            if first not in self._first_blocks:
                block_m = FIRST_BLOCK_M + first.metres - arm.length_m
                block = next((each for each in visit.since(first.before) if each.metres >= block_m), visit)
                self._first_blocks[first] = bearing_deg(arm.start, block.arm.end)
            bearings = [*bearings * (arm.length_m >= JUNCTION_M), self._first_blocks[first]]
        if run_m > JUNCTION_M and not visit.untold:
            bearings.append(bearing_deg(arm.start, visit.arm.end))
        off = min(abs(turn_deg(heading, bearing)) for bearing in bearings)
        return min(off, HEADING_DEG) if manoeuvre.is_numbered and not signed and off < SIGNED_HEADING_DEG else off

    def places(self, visit: Visit) -> list[Place]:
        """Where the steps, read one after another, may have brought a reader who has come no farther than this."""
        marks, places = self.marks(visit), [Place(0.0, 0.0, False)]
        for part, (step, targets) in enumerate(self.parts):
            clues = [(target, _marks_of(target, (part, index), marks)) for index, target in enumerate(targets)]
            found: dict[tuple[int, bool], Place] = {}
            for place in places:
                for end in self._ends(step, clues, place, marks, visit.metres):
                    end = end._replace(
                        cost=end.cost + self._clue_cost(clues, place.metres, end, visit.metres, is_final=step.arrives)
                    )
                    key = round(end.metres / JUNCTION_M), end.is_end
                    found[key] = min(found.get(key, end), end, key=lambda each: each.cost)
            places = sorted(found.values(), key=lambda each: each.cost)[:MAX_READINGS]
        return places

    def _ends(
        self, step: Step, clues: list[tuple[Target, tuple[Mark, ...]]], start: Place, marks: Marks, length_m: float
    ) -> Iterator[Place]:
        if step.count:
            yield from self._counted(step, step.count, start, marks, length_m)
            if step.count.unit in _SELDOM_MAPPED and marks.get("block") != marks.get(step.count.unit):
                unmapped = start._replace(cost=start.cost + self._costs.unseen)
                yield from self._counted(step, replace(step.count, unit="block"), unmapped, marks, length_m)
            return
        reached_m = start.metres
        for target, met in clues:
            ahead = [mark for mark in met if mark.last_m >= start.metres - SLACK_M]
            if target.clue.role == "end" or (step.arrives and target.spots and not start.is_end):
                for rank, mark in enumerate(ahead[:MAX_READINGS]):
                    at_m = _middle(mark, length_m)
                    is_own = at_m < start.metres + OWN_CORNER_M and (start.metres > 0 or self._own_corner_m > 0)
                    stays = is_own and not start.is_end and not mark.spot
                    passed = rank * self._costs.passed_turning / 2 * (not mark.spot) + self._costs.miscount * stays
                    passed += self._costs.miscount * (
                        start.is_end and step.arrives and not step.distance_m and at_m > start.metres + VIEW_M
                    )
                    yield Place(start.cost + passed, max(at_m, start.metres), True, step, start.miscount)
            elif ahead and target.clue.role == "pass":
                reached_m = max(reached_m, min(ahead[0].first_m, length_m))
        goes_on = reached_m > start.metres + SLACK_M or (_travels(step) and not step.arrives)
        yield start._replace(metres=reached_m, is_end=False) if goes_on or step.distance_m else start

    def _counted(self, step: Step, count: Count, start: Place, marks: Marks, length_m: float) -> Iterator[Place]:
        costs, own_m = self._costs, self._own_corner_m
        ticks = [mark for mark in marks.get(count.unit, ()) if mark.first_m > own_m]
        behind = sum(mark.first_m <= start.metres + own_m for mark in ticks) if start.metres else 0
        meant = {behind + count.number: costs.unseen * (count.ordinal and count.number > behind > 0)}
        if count.ordinal and count.number >= behind:
            meant[count.number] = 0.0
        for number in range(max(0, min(meant) - 1), max(meant) + 2):
            reached = min(number, len(ticks))
            if (reached < number != max(meant)) or not (number or count.fraction):
                continue
            wrong, doubt = min((abs(reached - each), doubt) for each, doubt in meant.items())
            # A wide junction may be counted twice, and one at the very start not at all.
            is_wide = reached < min(meant) and any(mark.last_m - mark.first_m > WIDE_M for mark in ticks[:reached])
            is_first = reached > max(meant) and own_m < 0 and not behind and ticks[0].first_m < OWN_CORNER_M
            is_excused = wrong == 1 and reached == number and (is_wide or is_first)
            cost = start.cost + doubt + costs.miscount * (0.4 if is_excused else min(wrong, MAX_MISCOUNT))
            at_m = length_m if reached < number else _middle(ticks[reached - 1], length_m) if reached else 0.0
            if count.fraction:
                next_m = ticks[reached].first_m if reached < len(ticks) else at_m + LONG_BLOCK_M
                cost += costs.unseen * (reached == len(ticks))
                at_m = max(at_m + count.fraction * (next_m - at_m), start.metres)
            yield Place(cost, at_m, not count.passing, step, start.miscount + wrong * (not is_excused))

    def _clue_cost(
        self,
        clues: list[tuple[Target, tuple[Mark, ...]]],
        from_m: float,
        end: Place,
        length_m: float,
        *,
        is_final: bool,
    ) -> float:
        cost, to_m = 0.0, end.metres if end.is_end else length_m
        for target, met in clues:
            clue = target.clue
            if (clue.role == "toward" and not is_final) or not (target.roads or target.spots or clue.feature):
                continue
            low_m = to_m if clue.role == "end" and end.is_end else from_m
            near = [mark for mark in met if mark.last_m >= low_m - SLACK_M and mark.first_m <= to_m + SLACK_M]
            if not near or (clue.role == "end" and not end.is_end):
                is_sure = (clue.by_way or clue.role == "end") and any(spot.is_settlement for spot in target.spots[:1])
                is_sure |= clue.by_way and bool(target.roads) and clue.name is not None and clue.name.way == "bridge"
                cost += (
                    self._costs.unseen_town
                    if is_sure and not met
                    else self._costs.unseen_end
                    if clue.role == "end"
                    else self._costs.unseen
                )
            elif clue.side and all(mark.side == (1 if clue.side == "left" else -1) for mark in near):
                cost += self._costs.unseen
        return cost

    def _overshoot(self, place: Place, marks: Marks, length_m: float) -> float:
        """How many corners beyond the told end the stretch runs."""
        if not place.is_end or length_m - place.metres < JUNCTION_M:
            return 0.0
        corners = sum(mark.first_m > place.metres + OWN_CORNER_M for mark in marks.get("block", ()))
        return min(MAX_OVERSHOOT, max(corners, 0.3))

    def toward_cost(self, visit: Visit) -> float:
        start, end, cost = self._course.first.arm.start, visit.arm.end, 0.0
        marks = self.marks(visit)
        for part, (_, targets) in enumerate(self.parts):
            for index, target in enumerate(targets):
                if target.clue.role == "toward" and (target.roads or target.spots) and (part, index) not in marks:
                    nearer = (math.dist(end, spot.point) < math.dist(start, spot.point) for spot in target.spots[:3])
                    cost += 0.0 if any(nearer) else self._costs.unseen * (1 if target.roads else 2)
        return cost


def _travels(step: Step) -> bool:
    """Whether it sends the reader some way, and does not only remark on the view."""
    return bool(step.count or step.vague or any(clue.role != "toward" and not clue.side for clue in step.clues))


def _is_apart(step: Step, length: Step) -> bool:
    """Whether a length is not that of this step: it is in another item, or a later sentence sets out from its end."""
    has_ended = any(clue.role == "end" for clue in step.clues) and step.span[1] <= length.span[0]
    return step.item != length.item or (has_ended and length.opens != "clause" and not length.roads)


def _marks_of(target: Target, key: Key, marks: Marks) -> tuple[Mark, ...]:
    feature = target.clue.feature
    if feature in _SELDOM_MAPPED and not marks.get(feature or ""):
        feature = "junction"
    return marks.get(key) or marks.get("block" if feature == "junction" else feature or key, ())


def _middle(mark: Mark, length_m: float) -> float:
    """The point of the mark at which a stretch of this length is taken to end."""
    return length_m if mark.first_m <= length_m <= mark.last_m + OWN_CORNER_M else (mark.first_m + mark.last_m) / 2
