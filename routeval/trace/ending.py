"""Where the words alone end the last manoeuvre."""

import math
from itertools import islice
from typing import NamedTuple

from routeval.core.step import Step
from routeval.trace.costs import Costs
from routeval.trace.evidence import GRID_DEG, HEADING_DEG, MAX_MISCOUNT, Evidence
from routeval.trace.following import Course, Visit

STUB_M = 35.0  # drawn of a last road whose length is not told
MAX_VISITS_WEIGHED = 60
ON_WHEELS = 0.1  # how much the cost of going farther counts, when not on foot
ON_FOOT = 2.0
FAR_END = 0.5  # the share of an unseen end past which distance hardly counts
BEYOND = 0.1


class Ending(NamedTuple):
    cost: float
    visit: Visit
    metres: float  # along the manoeuvre
    by: Step | None  # the step that says to stop there; with none, the reader goes on until the destination appears
    heading_missed: bool
    overruns: bool = False  # it counts far more corners than the road has


def ending_of(course: Course, evidence: Evidence, costs: Costs) -> Ending:
    manoeuvre, wanted_m = course.manoeuvre, evidence.told_m or STUB_M
    per_m = costs.per_km / 1000 * (ON_FOOT if manoeuvre.mode == "walk" else ON_WHEELS) * (not evidence.told_m)
    # On a named road, a reader does go on to a named place, however far it is.
    most = costs.unseen_end * FAR_END if manoeuvre.is_named else math.inf
    has_clues = any(step.count or step.clues for step in manoeuvre.steps)

    def weighed(visit: Visit) -> Ending:
        ending = _ending_at(visit, evidence, costs, has_clues=has_clues)
        return ending._replace(cost=ending.cost + _far_cost(per_m * ending.metres, most))

    best, farthest, tried = weighed(course.first), course.first, 0
    marks = evidence.marks(course.first) if has_clues else None
    for visit in islice(course.visits(), 1, None):
        start_m = visit.metres - visit.arm.length_m
        is_hopeless = visit.cost + _far_cost(per_m * start_m, most) >= best.cost or tried > MAX_VISITS_WEIGHED
        if start_m > wanted_m and (is_hopeless or not has_clues):
            break
        if is_hopeless:
            continue
        is_new = has_clues and (marks is not (marks := evidence.marks(visit)))
        if is_new or start_m <= wanted_m <= visit.metres or not course.view.onward(visit.arm):
            tried += has_clues and evidence.told_m < visit.metres
            best = min(best, weighed(visit), key=lambda ending: ending.cost)
        elif farthest.metres < visit.metres < wanted_m and visit.untold <= farthest.untold + costs.renamed:
            farthest = visit  # the road may end before the told length does
    return best if farthest is course.first else min(best, weighed(farthest), key=lambda ending: ending.cost)


def _far_cost(cost: float, most: float) -> float:
    return min(cost, most + BEYOND * cost)


def _ending_at(visit: Visit, evidence: Evidence, costs: Costs, *, has_clues: bool) -> Ending:
    cost, metres, by = 0.0, evidence.told_m or STUB_M, evidence.lengths[-1] if evidence.lengths else None
    overruns = False
    if has_clues:
        place = min(
            evidence.places(visit), key=lambda place: place.cost + evidence.length_cost(place.metres) * place.is_end
        )
        cost = place.cost + evidence.toward_cost(visit)
        overruns = place.miscount >= MAX_MISCOUNT
        if place.is_end:
            metres, by = max(place.metres, STUB_M / 2), place.by
        else:
            metres = max(evidence.told_m, place.metres + STUB_M)
            by = None if evidence.at_least else by
    reached_m = min(metres, visit.metres)
    # An end that lies beyond this visit is not yet reached.
    cost += evidence.length_cost(reached_m) + costs.unseen * (metres > visit.metres + STUB_M)
    off_deg = evidence.heading_off_deg(visit)
    cost += costs.wrong_side if off_deg > HEADING_DEG else costs.unseen * (off_deg > GRID_DEG)
    return Ending(cost + visit.cost, visit, reached_m, by, off_deg > HEADING_DEG, overruns)
