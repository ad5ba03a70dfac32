"""Routes that end somewhere else, or lead away from the destination."""

import math
from dataclasses import replace
from itertools import takewhile

from routeval.core.geo import Point, bearing_deg, compass_word, length_words
from routeval.core.result import FaultKind
from routeval.core.step import Span
from routeval.network.junctions import VIEW_M
from routeval.trace.arrival import SIGNS_M, Arrival
from routeval.trace.faults.route import Fault, Route
from routeval.trace.stretches import Stretch

AWAY_SHARE, AWAY_M = 0.3, 400.0  # how far the words must lead from the destination to be reversed


def wrong_ending(route: Route, arrival: Arrival, vague_end: Span | None, found: list[Fault]) -> Fault | None:
    index = max((index for index, stretch in enumerate(route.stretches) if stretch.visits), default=None)
    if index is None or arrival.verdict == "there" or _is_blamed(route, index, arrival, found):
        return None
    goal, stretch, gap_m = route.destination, route.stretches[index], arrival.gap_m
    way = compass_word(bearing_deg(goal.point, stretch.end))
    away = f"{length_words(math.dist(stretch.end, goal.point))} {way} of {goal.name}"
    span = (arrival.ending.by or stretch.manoeuvre.step).span[0], stretch.manoeuvre.span[1]
    passes_door = any(goal.beyond_m(v.arm.end) < VIEW_M / 2 for each in route.stretches[1:] for v in each.visits)
    kind: FaultKind = "wrong_destination"
    if branch := goal.branch_at(stretch.end, stretch.network.projection):
        message, is_local = f"it goes to a farther {branch.name}, {away}", False
    elif arrival.verdict == "by_signs" and gap_m + route.vague_m <= route.signs_m:
        return None
    elif arrival.verdict == "by_signs" and not passes_door:
        message, is_local = f"the last {length_words(gap_m)} to {goal.name} is left to the reader", gap_m < 2 * SIGNS_M
        kind, span = "missing_steps", vague_end or span
    elif arrival.verdict in ("elsewhere", "by_signs"):
        message = f"it ends on {stretch.road}, {away}"
        is_local = gap_m <= min(SIGNS_M, route.trip_m / 2) or passes_door
    else:
        where = "short of it" if arrival.verdict == "short" else "beyond it"
        message = f"{goal.name} is {length_words(arrival.road_m)} along {stretch.road}, and this stops well {where}"
        is_local = arrival.verdict == "beyond" or gap_m <= SIGNS_M
    return replace(route.fault(kind, message, index, stretch.end, is_local=is_local), span=span)


def reversal(route: Route, found: list[Fault]) -> Fault | None:
    """Before the route comes apart, the words may have led the reader far from the destination."""
    grave = [f for f in found if f.severity == "break" or (f.kind == "unknown_road" and f.severity == "local")]
    if not grave or any(fault.kind in ("reversed", "wrong_start") for fault in grave):
        return None
    goal, broken = route.destination, min(f.stretch + (f.kind == "wrong_destination") for f in grave)
    obeyed = [
        (index, stretch)
        for index, stretch in enumerate(route.stretches[:broken])
        if stretch.visits and stretch.manoeuvre.is_named and route.choices.get(index) != "open" and not stretch.repairs
    ]
    if not obeyed or goal.branch_at(obeyed[-1][1].end, obeyed[-1][1].network.projection):
        return None
    nearest_m, worst = route.trip_m, (0.0, 0, goal.point)
    for index, stretch in obeyed:
        end = _told_end(stretch) if stretch is route.before(broken) else stretch.end
        from_m, to_m = math.dist(stretch.begin, goal.point), math.dist(end, goal.point)
        nearest_m, worst = min(nearest_m, from_m), max(worst, (to_m - from_m, index, end))
        if worst[0] > 0 and to_m > max(route.trip_m, nearest_m + max(AWAY_M, AWAY_SHARE * route.trip_m)):
            away = route.stretches[worst[1]]
            way = compass_word(bearing_deg(away.begin, worst[2]))
            message = f"going {way} on {away.road} leads away from {goal.name}"
            return route.fault("reversed", message, worst[1], away.begin, is_local=False)
    return None


def _is_blamed(route: Route, last: int, arrival: Arrival, found: list[Fault]) -> bool:
    """Whether it misses the destination only because its last step could not be followed."""
    is_lost = any(fault.stretch >= last and fault.kind in ("unknown_road", "no_connection") for fault in found)
    is_repaired = any({"skip", "jump"} & set(each.repairs) for each in route.stretches[last:])
    return is_lost and is_repaired and ("jump" not in route.stretches[last].repairs or arrival.gap_m < SIGNS_M)


def _told_end(stretch: Stretch) -> Point:
    """Where its stated length leads, though the search may have left it sooner to pick the route up again."""
    assert stretch.label and stretch.label.course
    visits = takewhile(lambda visit: visit.metres <= stretch.manoeuvre.told_m, stretch.label.course.visits())
    last = max(visits, key=lambda visit: (not visit.untold, visit.metres), default=None)
    return last.arm.end if last and last.metres > stretch.length_m else stretch.end
