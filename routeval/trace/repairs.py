"""How a reading goes on past a road that is not where the words put it: by another road, or by a jump."""

import math
from collections.abc import Iterator

from routeval.core.geo import bearing_deg, turn_deg
from routeval.network.names import Matches
from routeval.trace.following import Course, Visit, travel
from routeval.trace.jumps import REACH_M, Landing, landings, roads_meeting
from routeval.trace.manoeuvres import Manoeuvre
from routeval.trace.readings import Closing, Label, Reader
from routeval.trace.turning import Option, Repair

MAX_GUESSES = 6  # at the road that a misnamed step meant
FIRST_GUESSES = 2  # that need not lead to the road after
LOOK_AHEAD_M = 3000.0
TOO_SOON = 0.6  # of a told length
HOP_M = 55.0  # that a walker crosses with no path on the map
GAP_UNIT_M = 200.0


def guessed_turns(reader: Reader, label: Label) -> Iterator[tuple[Visit, list[Option]]]:
    """The turn as it was told, onto the first roads that are there or one that leads to the road after."""
    assert label.course and label.evidence
    turner, found, told_m = reader.turners[label.index + 1], 0, label.evidence.told_m
    network, after = turner.view.network, _roads_after(reader, label.index + 1)
    near = network.segments_of_near(after, label.course.first.arm.end, told_m + REACH_M[1] / 2)
    leading_on = roads_meeting(network, near)
    for visit in label.course.plain_visits():
        is_due, options = visit.metres > TOO_SOON * told_m, []
        is_first = is_due and found < FIRST_GUESSES and visit.metres < LOOK_AHEAD_M + told_m
        if is_first or not leading_on.isdisjoint(arm.road for arm, _ in turner.view.onward(visit.arm)):
            options = [
                option
                for option in turner.options(visit, named=False)
                if not option.repairs
                and option.turning.arm.is_street
                and (is_first or option.turning.arm.road in leading_on)
            ]
        yield visit, options
        found += is_due and bool(options)
        if found >= MAX_GUESSES:
            return


def landings_after(reader: Reader, label: Label) -> tuple[int, list[tuple[Visit | None, Landing]]]:
    """How many corners were looked from, and each place to pick the next road up, with the visit that it leaves."""
    index, course = label.index + 1, label.course
    following = reader.manoeuvres[index]
    visits = [visit for visit in course.plain_visits() if _may_leave(course, visit, following)] if course else []
    points = [visit.arm.end for visit in visits] or [reader.start.point]
    found = landings(reader.turners[index].view, points, following.roads, _roads_after(reader, index))
    return len(visits), [(visits[landing.origin] if visits else None, landing) for landing in found]


def jumped(reader: Reader, label: Label, left_at: Visit | None, landing: Landing) -> Label:
    costs, index, (_, arm, gap_m) = reader.costs, label.index + 1, landing
    following = reader.manoeuvres[index]
    cost, missed, _ = reader.close(label, left_at) if left_at else Closing(label.cost)
    spread = costs.jump_doubling * math.log2(1 + gap_m / GAP_UNIT_M)
    repairs: tuple[Repair, ...] = ("vague",) if following.vague else ("jump",)
    came_deg = bearing_deg(left_at.arm.end if left_at else reader.start.point, arm.start)
    if following.vague or "skip" in label.repairs:
        cost += costs.vague + (spread / 2 if following.vague else spread)
    elif following.mode != "drive" and gap_m <= HOP_M and left_at and not (label.is_met or following.step.becomes):
        repairs, came_deg = (), left_at.arm.arriving_deg
        cost += costs.vague + costs.jog_per_100m * gap_m / 100
    else:
        cost += costs.jump + spread + costs.disobey * (label.is_guess or missed)
    if following.side * turn_deg(came_deg, arm.bearing_deg) < 0:
        cost += costs.unseen if repairs else costs.jump
        repairs = repairs or ("wrong_side",)
    first = travel(reader.turners[index].view, costs, None, arm, 0.0, 0.0)
    cost, first.cost = cost + first.cost + following.roads[arm.road], 0.0
    return Label(index, cost, label, first, left_at, None, repairs, label.repaired + bool(repairs), missed)


def _may_leave(course: Course, visit: Visit, following: Manoeuvre) -> bool:
    """A jump is not made from the wrong way of a street, nor from the very road that it is for."""
    has_run_onto_it = visit.arm.road in following.roads and visit.arm.road not in course.manoeuvre.roads
    return visit is course.first or not (visit.breach or (has_run_onto_it and visit.untold > 0))


def _roads_after(reader: Reader, index: int) -> Matches:
    return next((each.roads for each in reader.manoeuvres[index + 1 : index + 2] if each.is_named), {})
