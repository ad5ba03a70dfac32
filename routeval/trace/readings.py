"""A reading of the words, as a chain of labels, and what it costs to extend one by a manoeuvre."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from routeval.core.geo import Point
from routeval.core.scenario import Mode
from routeval.core.step import Step
from routeval.network.junctions import JUNCTION_M, Turning
from routeval.network.view import StreetView
from routeval.trace.costs import Costs
from routeval.trace.ending import Ending
from routeval.trace.evidence import GRID_DEG, HEADING_DEG, Evidence
from routeval.trace.following import Course, Visit, travel
from routeval.trace.lookup import Lookup
from routeval.trace.manoeuvres import Manoeuvre
from routeval.trace.mapped import DOOR_M, MappedPlace
from routeval.trace.marks import Watcher
from routeval.trace.turning import Option, Repair, Turner

SETTING_OUT = -1  # the index of the few steps from the door, so that a first manoeuvre may be a turn
MOST_PASSED = 4  # turnings that count against a later one
ANCHORED = 0.25  # how much a passed turning counts, where the words say where to turn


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


class Closing(NamedTuple):
    """A stretch, ended where the next manoeuvre begins."""

    cost: float  # of the whole reading so far
    heading_missed: bool = False
    misleading: Step | None = None


class Reader:
    """Has the words, the start and the streets. Nothing here or in the search knows the destination."""

    def __init__(
        self,
        manoeuvres: list[Manoeuvre],
        start: MappedPlace,
        views: Callable[[Mode], StreetView],
        lookup: Lookup,
        costs: Costs,
    ) -> None:
        self.manoeuvres, self.start, self.views, self.costs = manoeuvres, start, views, costs
        self.turners = [Turner(views(each.mode), each, lookup, costs) for each in manoeuvres]
        self._setting_out = Manoeuvre([Step((0, 0))], manoeuvres[0].mode)
        self._watchers: dict[Manoeuvre, Watcher] = {}

    def manoeuvre(self, index: int) -> Manoeuvre:
        return self._setting_out if index == SETTING_OUT else self.manoeuvres[index]

    def open(self, label: Label) -> tuple[Course, Evidence] | None:
        """The road that the reader is on after this label, if any."""
        if label.course is None and label.first:
            manoeuvre = self.manoeuvre(label.index)
            named = manoeuvre.is_named and "misnamed" not in label.repairs
            label.course = Course(self.views(manoeuvre.mode), manoeuvre, label.first, self.costs, named=named)
            if manoeuvre not in self._watchers:
                self._watchers[manoeuvre] = Watcher(label.course.view, manoeuvre)
            label.evidence = Evidence(label.course, self._watchers[manoeuvre], self.costs)
            if label.index == SETTING_OUT:
                label.course.limit_m = self.start.place.radius_m + DOOR_M
        return (label.course, label.evidence) if label.course and label.evidence else None

    def close(self, label: Label, visit: Visit, *, is_signed: bool = True) -> Closing:
        """End the label's stretch with this visit. `is_signed` if a name or a sign shows the turn that follows."""
        assert label.evidence
        costs, fit = self.costs, label.evidence.fit(visit, to_named_road=is_signed)
        passed = sum(fit.since_m + JUNCTION_M < at_m < visit.metres - JUNCTION_M for at_m in label.passed_m)
        cost = label.cost + visit.cost + fit.cost
        cost += costs.passed_turning * min(passed, MOST_PASSED) * (ANCHORED if fit.is_anchored else 1.0)
        if label.turning and not is_signed and visit.metres < JUNCTION_M / 2 and not label.evidence.told_m:
            cost += costs.odd_turn  # two turns are not told of one corner
        if label.index == SETTING_OUT:
            cost += costs.door_per_100m * visit.metres / 100
        off_deg = label.evidence.heading_off_deg(visit)
        cost += costs.wrong_side if off_deg > HEADING_DEG else costs.unseen * (off_deg > GRID_DEG)
        return Closing(cost, off_deg > HEADING_DEG, None if is_signed else fit.misleading)

    def follow(self, label: Label, visit: Visit, option: Option, closing: Closing | None = None) -> Label:
        """The label for taking this option at the end of this visit."""
        cost, heading_missed, misleading = closing or self.close(label, visit)
        view, at, turning = self.turners[label.index + 1].view, visit, option.turning
        cost, metres = cost + option.cost, -turning.street_m - turning.ramp_m
        for arm in (*turning.via, turning.arm):
            at = travel(view, self.costs, at, arm, metres, 0.0)
            cost, metres, at.cost = cost + at.cost, at.metres, 0.0
        at.metres, repaired = at.arm.length_m, label.repaired + bool(option.repairs)
        return Label(
            label.index + 1, cost, label, at, visit, turning, option.repairs, repaired, heading_missed, misleading
        )
