"""The cheapest reading of a whole answer, best first with a beam. It is told the start and the words, and no more."""

import heapq
import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, count

from routeval.core.geo import Point, bearing_deg, turn_deg
from routeval.core.scenario import Mode
from routeval.core.step import Step
from routeval.network.junctions import JUNCTION_M, VIEW_M, Turning
from routeval.network.names import Matches
from routeval.network.view import StreetView
from routeval.trace.costs import Costs
from routeval.trace.ending import Ending, ending_of
from routeval.trace.evidence import GRID_DEG, HEADING_DEG, Evidence, Fit
from routeval.trace.following import JOG_M, Course, Visit, travel
from routeval.trace.jumps import REACH_M, landings, roads_meeting
from routeval.trace.lookup import Lookup
from routeval.trace.manoeuvres import Manoeuvre
from routeval.trace.mapped import DOOR_M, MappedPlace
from routeval.trace.marks import Watcher
from routeval.trace.starts import first_arms
from routeval.trace.turning import Option, Repair, Turner

BEAM = 12  # sound readings that are carried past one manoeuvre
REPAIRED_BEAM = 6
MOST_REPAIRED = 3  # of either, from which the next manoeuvre is repaired
BEAM_COST = 14.0  # how much dearer than the best a reading may be
NEAR_BEAM_COST = 5.0  # and than the best with as many repairs
MAX_REPAIRS = 10  # after which the reader is lost, and the rest is not followed
MAX_WORK = 25_000  # junctions looked at; past it the beam narrows to one
MAX_GUESSES = 6  # at the road that a misnamed step meant
LOOK_AHEAD_M = 3000.0  # for a turning with no name and no distance
USUAL_STEP = 0.9
PAUSE = 0.45  # a rise in cost at which a stretch waits for its turn again
PLAIN_TURNING = 1.7  # one that fits this well would have been taken
MOST_PASSED = 4
ANCHORED = 0.25  # how much a passed turning counts, where the words say where to turn
HOP_M = 40.0  # that a walker crosses with no path on the map
GAP_UNIT_M = 200.0
OFF_THE_ROAD_M = 30.0  # a start this far from a road has a left and a right


@dataclass(slots=True, eq=False)
class Label:
    """A reading of the manoeuvres up to `index`, at the moment when the last of them has begun."""

    index: int
    cost: float
    parent: "Label | None"
    first: Visit | None  # None if the manoeuvre is passed over
    left_at: Visit | None = None  # the last visit of the stretch before
    turning: Turning | None = None
    repairs: tuple[Repair, ...] = ()
    repaired: int = 0  # along the whole reading
    heading_missed: bool = False  # by the stretch before
    misleading: Step | None = None  # the step before that puts this turn somewhere else
    start: Point | None = None  # if it begins part of the way along an arm
    is_met: bool = False  # the next manoeuvre's road can be turned onto, lawfully or not
    is_obeyed: bool = False  # the next manoeuvre can be made as it is told
    course: Course | None = None
    evidence: Evidence | None = None
    passed_m: list[float] = field(default_factory=list)  # where the next manoeuvre could have been made

    @property
    def is_guess(self) -> bool:
        """Whether it leaves the words for another road or side, which only the next step can bear out."""
        return "misnamed" in self.repairs or "wrong_side" in self.repairs


@dataclass(frozen=True)
class Reading:
    last: Label
    ending: Ending | None  # None if no step could be followed
    cost: float
    exhausted: bool


class Search:
    """Label -1 sets out from the start, so that a first step may be a turn."""

    def __init__(
        self,
        manoeuvres: list[Manoeuvre],
        start: MappedPlace,
        views: Callable[[Mode], StreetView],
        lookup: Lookup,
        costs: Costs,
    ) -> None:
        self.manoeuvres, self._start, self._views, self._costs = manoeuvres, start, views, costs
        self._setting_out = Manoeuvre([Step((0, 0))], manoeuvres[0].mode)
        self.turners = [Turner(views(each.mode), each, lookup, costs) for each in manoeuvres]
        self._queue: list[tuple[float, int, Callable[[], Reading | None]]] = []
        self._order, self._work = count(), 0
        self._taken: set[tuple[int, int, bool]] = set()
        self._width: Counter[object] = Counter()
        self._best: dict[object, float] = {}
        self._looked: defaultdict[tuple[int, bool], dict[int, float]] = defaultdict(dict)
        self._watchers: dict[Manoeuvre, Watcher] = {}
        self._credit = [0.0, *accumulate(map(self._usual_cost, manoeuvres, [self._setting_out, *manoeuvres]))]

    def run(self) -> Reading:
        self._set_out()
        while self._queue:
            if reading := heapq.heappop(self._queue)[2]():
                return reading
        raise AssertionError("a step can always be skipped, so some reading must reach the end")

    def follow(self, label: Label, visit: Visit, option: Option) -> Label:
        """The label for taking this option at the end of this visit, whatever it costs."""
        entered = self._enter(label, visit, option, label.cost)
        entered.heading_missed = self._closing(label, visit, is_signed=True)[2]
        return entered

    def _enter(self, label: Label, visit: Visit, option: Option, cost: float, *also: Repair) -> Label:
        view, at = self.turners[label.index + 1].view, visit
        cost, metres = cost + option.cost, -option.turning.street_m - option.turning.ramp_m
        for arm in (*option.turning.via, option.turning.arm):
            at = travel(view, self._costs, at, arm, metres, 0.0)
            cost, metres, at.cost = cost + at.cost, at.metres, 0.0
        at.metres, repairs = at.arm.length_m, (*also, *option.repairs)
        return Label(label.index + 1, cost, label, at, visit, option.turning, repairs, label.repaired + bool(repairs))

    def open(self, label: Label) -> tuple[Course, Evidence] | None:
        """The road that the reader is on after this label, if any."""
        if label.course is None and label.first:
            manoeuvre = self.manoeuvres[label.index] if label.index >= 0 else self._setting_out
            named = manoeuvre.is_named and "misnamed" not in label.repairs
            label.course = Course(self._views(manoeuvre.mode), manoeuvre, label.first, self._costs, named=named)
            if manoeuvre not in self._watchers:
                self._watchers[manoeuvre] = Watcher(label.course.view, manoeuvre)
            label.evidence = Evidence(label.course, self._watchers[manoeuvre], self._costs)
            if label.index < 0:
                label.course.limit_m = self._start.place.radius_m + DOOR_M
        return (label.course, label.evidence) if label.course and label.evidence else None

    def _usual_cost(self, manoeuvre: Manoeuvre, before: Manoeuvre) -> float:
        """What even the right reading pays to get this far. Crediting it lets the search run on before it looks back."""
        costs = self._costs
        if manoeuvre.unknown:
            return costs.misnamed
        clues = sum(bool(target.roads or target.spots) for targets in before.targets for target in targets)
        return costs.remark * manoeuvre.optional + (USUAL_STEP + costs.unseen / 2 * clues) * manoeuvre.is_named

    def _later(self, cost: float, index: int, task: Callable[[], Reading | None]) -> None:
        heapq.heappush(self._queue, (cost - self._credit[index + 1], next(self._order), task))

    def _offer(self, label: Label) -> None:
        heading = self.manoeuvres[label.index].heading_deg if label.index >= 0 else None
        askew = label.first and heading is not None and abs(turn_deg(heading, label.first.arm.bearing_deg)) > 90
        self._later(label.cost + self._costs.odd_turn * bool(askew), label.index, partial(self._take, label))

    def _take(self, label: Label) -> Reading | None:
        index, first = label.index, label.first or (label.course.first if label.course else None)
        state = index, first.arm.edge if first else -1, label.first is None
        kind = index, label.repaired, label.repairs, label.first is None
        width = (
            1 if self._work > MAX_WORK else BEAM * 2 if index <= 0 else BEAM if not label.repaired else REPAIRED_BEAM
        )
        is_dear = label.cost > self._best.setdefault(index, label.cost) + BEAM_COST
        is_dear |= label.cost > self._best.setdefault(kind, label.cost) + NEAR_BEAM_COST
        if state in self._taken or self._width[kind] >= width or is_dear:
            return None
        self._taken.add(state)
        self._width[kind] += 1
        opened = self.open(label)
        if index == len(self.manoeuvres) - 1 or label.repaired >= MAX_REPAIRS:
            ending = ending_of(*opened, self._costs) if opened else None
            cost = label.cost + (ending.cost if ending else self._costs.skip)
            self._later(cost, len(self.manoeuvres) - 1, lambda: Reading(label, ending, cost, self._work > MAX_WORK))
            return None
        following = self.manoeuvres[index + 1]
        if opened and not following.unknown:
            self._turn_off(label)
        if (index >= 0 or not opened) and (self._width[kind] <= MOST_REPAIRED or following.optional):
            self._plan_repairs(label, following)
        return None

    def _plan_repairs(self, label: Label, following: Manoeuvre) -> None:
        costs, index = self._costs, label.index
        before = label.course.manoeuvre if label.course else None
        skip, guess = partial(self._pass_over, label, "skip"), partial(self._guess_road, label)
        if following.optional or (before and _restates(before, following)):
            self._pass_over(label, None, costs.remark * (1 if following.optional else 3))
        else:
            is_last = index + 2 == len(self.manoeuvres)  # nothing after it can show that it is best left out
            cost = costs.skip + costs.skip_real * following.is_named * (3 if is_last else 1)
            self._later(label.cost + cost, index + 1, partial(self._give_up, label, cost, skip))
        if (
            (following.is_named or following.unknown)
            and not following.optional
            and label.course
            and index + 2 < len(self.manoeuvres)
        ):
            self._later(label.cost + costs.misnamed, index + 1, partial(self._give_up, label, costs.misnamed, guess))
        if following.is_named:
            is_cheap = following.vague or following.mode != "drive" or "skip" in label.repairs
            self._later(label.cost + (costs.vague if is_cheap else costs.jump), index + 1, partial(self._jump, label))

    def _turn_off(self, label: Label, cursor: int = 0, spent: float = 0.0) -> None:
        """Offer the ways into the next manoeuvre, and pause where going on has become dearer than `spent`."""
        assert label.course and label.evidence
        index, evidence, costs = label.index, label.evidence, self._costs
        turner, named = self.turners[index + 1], self.manoeuvres[index + 1].is_named
        following = self.manoeuvres[index + 1]
        roads = following.roads
        turns_onto_it = (
            named and following.side and following.step.degree != "slight" and not label.course.manoeuvre.is_on(roads)
        )
        is_guess, is_measured = "misnamed" in label.repairs, label.course.manoeuvre.is_measured
        looked, margin = (
            self._looked[index, is_guess],
            costs.most_evidence / 2 if is_measured or label.course.manoeuvre.clues else 0.0,
        )
        passing, too_far_m = costs.passed_turning * (ANCHORED if is_measured else 1.0), evidence.too_far_m
        for place, visit in enumerate(label.course.visits(cursor), cursor):
            least = visit.cost + passing * bisect_left(
                label.passed_m, visit.metres - JUNCTION_M, hi=min(MOST_PASSED, len(label.passed_m))
            )
            if visit.metres > too_far_m:
                least += min(costs.most_evidence, evidence.length_cost(visit.metres))
            if least >= spent + PAUSE:
                self._later(label.cost + least, index, partial(self._turn_off, label, place, least))
                return
            cheapest = looked.setdefault(visit.arm.edge, label.cost + least)
            if cheapest + margin < label.cost + least and not visit.untold and label.first and place:
                label.is_met = label.is_obeyed = True
                return  # a cheaper reading has come this way already
            self._work += 1
            if (
                label.passed_m
                and visit.arm.road in roads
                and visit.metres > label.passed_m[0] + VIEW_M
                and turns_onto_it
            ):
                continue  # the reader met that road and turned, and cannot be told to turn onto it again
            if options := [
                option for option in turner.options(visit, named=named) if not (option.repairs and is_guess)
            ]:
                self._offer_options(label, visit, options)
                label.is_met = True
                sound = [option.cost for option in options if not option.repairs]
                label.is_obeyed |= named and not visit.untold and bool(sound)
                is_new = not label.passed_m or visit.metres > label.passed_m[-1] + JUNCTION_M
                if is_new and min(sound, default=math.inf) < costs.passed_turning * PLAIN_TURNING:
                    label.passed_m.append(visit.metres)

    def _offer_options(self, label: Label, visit: Visit, options: list[Option], *also: Repair) -> None:
        assert label.course
        following = self.manoeuvres[label.index + 1]
        is_signed = (following.is_named and not also) or following.is_signed
        cost, fit, heading_missed = self._closing(label, visit, is_signed=is_signed)

        # A side is no second slip where it was told facing the other way, or from a road whose way was a guess.
        is_mirrored = (heading_missed and following.heading_deg is not None) or (
            visit.metres < 2 * VIEW_M
            and label.repairs in (("wrong_side",), ("vague",))
            and label.course.manoeuvre.heading_deg is None
        )
        if is_mirrored:
            options = [Option(self._costs.corner, o.turning) if o.repairs == ("wrong_side",) else o for o in options]

        def take(option: Option) -> None:
            entered = self._enter(label, visit, option, cost, *also)
            entered.heading_missed, entered.misleading = heading_missed, None if is_signed or also else fit.misleading
            self._offer(entered)

        for option in options:
            self._later(cost + option.cost, label.index + 1, partial(take, option))

    def _closing(self, label: Label, visit: Visit, *, is_signed: bool) -> tuple[float, Fit, bool]:
        """The cost so far if the label's stretch ends with this visit, its fit, and whether it misses its heading."""
        assert label.evidence
        costs, fit = self._costs, label.evidence.fit(visit, to_named_road=is_signed)
        passed = sum(fit.since_m + JUNCTION_M < at_m < visit.metres - JUNCTION_M for at_m in label.passed_m)
        cost = (
            label.cost
            + visit.cost
            + fit.cost
            + costs.passed_turning * min(passed, MOST_PASSED) * (ANCHORED if fit.is_anchored else 1.0)
        )
        if label.turning and not is_signed and visit.metres < JUNCTION_M / 2 and not label.evidence.told_m:
            cost += costs.odd_turn  # two turns are not told of one corner
        if label.index < 0:
            cost += costs.door_per_100m * visit.metres / 100
        off_deg = label.evidence.heading_off_deg(visit)
        missed = off_deg > HEADING_DEG
        return cost + (costs.wrong_side if missed else costs.unseen * (off_deg > GRID_DEG)), fit, missed

    def _give_up(self, label: Label, cost: float, repair: Callable[[float], None]) -> None:
        """A reader obeys a step that can be obeyed, so the fault is rarely there."""
        if label.is_obeyed or label.is_guess:  # a guess is worth nothing unless the next step fits
            cost += self._costs.disobey
        self._later(label.cost + cost, label.index + 1, partial(repair, cost))

    def _pass_over(self, label: Label, repair: Repair | None, cost: float) -> None:
        passed = Label(label.index + 1, label.cost + cost, label, None, repairs=(repair,) if repair else ())
        passed.course, passed.evidence, passed.repaired = label.course, label.evidence, label.repaired + bool(repair)
        self._offer(passed)

    def _guess_road(self, label: Label, cost: float) -> None:
        """Take the turn as it was told, onto the first road that is there or one that leads to the road after."""
        assert label.course and label.evidence
        turner, found, told_m = self.turners[label.index + 1], 0, label.evidence.told_m
        network, after = turner.view.network, self._roads_after(label.index + 1)
        leading_on = roads_meeting(
            network, network.segments_of_near(after, label.course.first.arm.end, told_m + REACH_M[1] / 2)
        )
        for visit in label.course.plain_visits():
            self._work += 1
            is_early = found < 2 and 0.6 * told_m < visit.metres < LOOK_AHEAD_M + told_m
            if not is_early and leading_on.isdisjoint(arm.road for arm, _ in turner.view.onward(visit.arm)):
                continue
            options = [o for o in turner.options(visit, named=False) if not o.repairs and o.turning.arm.is_street]
            if options := [o for o in options if is_early or o.turning.arm.road in leading_on]:
                self._offer_options(label, visit, [o._replace(cost=o.cost + cost) for o in options], "misnamed")
                found += visit.metres > 0.6 * told_m
            if found >= MAX_GUESSES:
                return

    def _roads_after(self, index: int) -> Matches:
        return next((each.roads for each in self.manoeuvres[index + 1 : index + 2] if each.is_named), {})

    def _jump(self, label: Label) -> None:
        costs, index = self._costs, label.index + 1
        following, view = self.manoeuvres[index], self.turners[index].view
        visits = (
            [visit for visit in label.course.plain_visits() if not visit.breach or visit is label.course.first]
            if label.course
            else []
        )
        self._work += len(visits) // 4 + 20
        points = [visit.arm.end for visit in visits] or [self._start.point]
        for origin, arm, gap_m in landings(view, points, following.roads, self._roads_after(index)):
            left_at = visits[origin] if visits else None
            if left_at and gap_m < JOG_M and not label.is_met and not following.step.becomes:
                self._offer_options(label, left_at, self.turners[index].jogs(left_at))
            cost, _, missed = self._closing(label, left_at, is_signed=True) if left_at else (label.cost, None, False)
            spread = costs.jump_doubling * math.log2(1 + gap_m / GAP_UNIT_M)
            repairs: tuple[Repair, ...] = ("vague",) if following.vague else ("jump",)
            if following.vague or "skip" in label.repairs:
                cost += costs.vague + (spread / 2 if following.vague else spread)
            elif (
                following.mode != "drive"
                and gap_m <= HOP_M
                and left_at
                and not (label.is_met or following.step.becomes)
            ):
                repairs, cost = (), cost + costs.vague + costs.jog_per_100m * gap_m / 100
            else:
                cost += costs.jump + spread + costs.disobey * (label.is_guess or missed)
            came_deg = left_at.arm.arriving_deg if left_at and not repairs else bearing_deg(points[origin], arm.start)
            if following.side * turn_deg(came_deg, arm.bearing_deg) < 0:
                cost += costs.unseen if repairs else costs.jump
                repairs = repairs or ("wrong_side",)
            first = travel(view, costs, None, arm, 0.0, 0.0)
            cost, first.cost = cost + first.cost + following.roads[arm.road], 0.0
            jumped = Label(index, cost, label, first, left_at, None, repairs, label.repaired + bool(repairs), missed)
            self._offer(jumped)

    def _set_out(self) -> None:
        nowhere = Label(-1, 0.0, None, None)
        self._later(0.0, -1, partial(self._plan_repairs, nowhere, self.manoeuvres[0]))
        # Optional roads may be passed over, so the route may begin with any of them or with the first that is not.
        for index, manoeuvre in enumerate(self.manoeuvres[:MAX_GUESSES]):
            if not manoeuvre.unknown and (manoeuvre.is_named or not manoeuvre.step.is_manoeuvre):
                for label in self._starts(index, manoeuvre):
                    label.cost += self._costs.remark * index
                    nowhere.is_obeyed = manoeuvre.is_named
                    self._offer(label)
            if not manoeuvre.optional:
                break
        first = self.manoeuvres[0]
        if (
            (nowhere.is_obeyed or not (first.roads or first.unknown))
            and not first.step.is_manoeuvre
            and not first.optional
        ):
            return
        for label in self._starts(-1, self._setting_out):
            if label.first and label.first.arm.road in first.roads and not first.step.roundabout:
                continue  # there is no turn onto the road that the reader is on
            label.cost += self._costs.passed_turning
            self._offer(label)
            if first.unknown:
                self._later(label.cost + self._costs.misnamed, 0, partial(self._guess_start, label))

    def _guess_start(self, label: Label) -> None:
        """The first road is misnamed, so any at the start may be meant."""
        assert label.first
        first = Visit(label.first.arm, None, label.first.metres)
        self._offer(
            Label(0, label.cost + self._costs.misnamed, None, first, None, None, ("misnamed",), 1, start=label.start)
        )

    def _starts(self, index: int, manoeuvre: Manoeuvre) -> Iterator[Label]:
        costs, start, view, named = self._costs, self._start, self._views(manoeuvre.mode), manoeuvre.is_named
        arms = first_arms(view, start, manoeuvre.roads if named else None)
        arms += first_arms(view, start, manoeuvre.roads) if manoeuvre.hinted else []
        nearest_m = min((snap.distance_m for snap, _ in arms), default=0.0)
        for snap, arm in arms:
            behind_m = arm.length_m - snap.offset_m if arm.edge & 1 else snap.offset_m
            first = travel(view, costs, None, arm, -behind_m, 0.0)
            door_m = snap.distance_m - nearest_m + 2 * start.beyond_m(snap.point)
            cost = first.cost + costs.door_per_100m * door_m / 100 * (1 if arm.road in manoeuvre.roads else 4)
            cost += (
                manoeuvre.roads[arm.road]
                if named
                else costs.minor_way * (not arm.is_street) / (1 if view.mode == "walk" else 2)
            )
            first.cost, is_wrong = 0.0, False
            if manoeuvre.side * turn_deg(bearing_deg(start.point, snap.point), arm.bearing_deg) < 0:
                is_wrong = snap.distance_m > OFF_THE_ROAD_M and manoeuvre.heading_deg is None
                cost += costs.wrong_side if is_wrong else costs.unseen / 2
            yield Label(
                index, cost, None, first, None, None, ("wrong_side",) * is_wrong, int(is_wrong), start=snap.point
            )


def _restates(before: Manoeuvre, following: Manoeuvre) -> bool:
    """Whether it may only tell again how the reader got onto this road, or tell them to keep to it."""
    step = following.step
    same_road = before.is_on(following.roads) if following.is_named else not following.unknown
    if step.degree == "slight" or step.turn in (None, "straight"):
        return same_road and (following.is_named or not (step.exit or step.signs)) and not step.roundabout_exit
    return same_road and step.turn == before.step.turn and not (before.is_measured or before.step.ramp)
