"""The score, as a rule over the faults and over how much of a good route the words give."""

import math
from itertools import pairwise
from typing import Literal

from routeval.core.result import MAX_PENALTY
from routeval.trace.faults.route import TOWN_M
from routeval.trace.tracer import Trace

MOST_LOCAL_FAULTS = 3
MOST_OF_THE_WAY = 0.5
USEFUL_STRETCH = 0.15  # of the way; twice that where the route also heads off the wrong way
SKIPPED_M, SKIPPED_SHARE = 750.0, 0.3  # of the road that is told
FAR_OFF_M = 1000.0
SHORTEST = 0.02
NEAR_SHORTEST = 0.12

LegVerdict = Literal["sound", "local", "undrivable"]


def route_score(trace: Trace) -> int:
    faults = trace.counted
    kinds, breaks = {fault.kind for fault in faults}, [fault.kind for fault in faults if fault.severity == "break"]
    if not faults:
        return 3
    if _starts_far_off(trace) or {"reversed", "unknown_road"} <= kinds:
        return 0
    if trace.is_outline:
        return int(trace.corridor >= MOST_OF_THE_WAY)
    # Roads that do not join leave the corridor in doubt, unless the words themselves cover much of it.
    is_misjoined = bool(kinds & {"no_connection", "unknown_road"})
    has_right_corridor = trace.corridor >= MOST_OF_THE_WAY and not (
        is_misjoined and trace.progress < 2 * USEFUL_STRETCH
    )
    is_local = (breaks in ([], ["missing_steps"]) and len(faults) <= MOST_LOCAL_FAULTS) or _skips_one_road(trace)
    if has_right_corridor and is_local and trace.names_a_way:
        return 2
    is_real_route_elsewhere = kinds == {"wrong_destination"} and trace.named_roads > 2
    is_only_vague = kinds == {"open_choice"} and has_right_corridor
    return int(
        is_only_vague
        or is_real_route_elsewhere
        or trace.progress >= USEFUL_STRETCH * (2 if "reversed" in breaks else 1)
    )


def leg_verdict(trace: Trace) -> LegVerdict:
    if (
        trace.is_outline
        or not any(s.visits for s in trace.stretches)
        or any(f.severity == "break" for f in trace.faults)
    ):
        return "undrivable"
    return "local" if trace.counted else "sound"


def loop_score(legs: list[Trace], verdicts: list[LegVerdict], excess: float) -> int:
    """For a loop that visits every stop. `excess` is that of its order over the shortest."""
    undrivable = verdicts.count("undrivable")
    if _starts_far_off(legs[0]) or any(_misplace_a_stop(*pair) for pair in pairwise(legs)) or _is_incoherent(legs):
        return 0
    if excess <= SHORTEST:
        return 3 if set(verdicts) == {"sound"} else 2 if undrivable <= 1 else 1
    return 2 if excess <= NEAR_SHORTEST and not undrivable else 1


def penalty(refusals: int) -> int:
    return min(refusals, MAX_PENALTY)


def _skips_one_road(trace: Trace) -> bool:
    """Whether its only fault is that a short connecting road is left out."""
    fault, *others = trace.counted
    if others or fault.kind != "no_connection" or not fault.gap or not trace.arrives:
        return False
    is_short = math.dist(*fault.gap) <= min(SKIPPED_M, SKIPPED_SHARE * sum(s.length_m for s in trace.stretches))
    return is_short and not trace.stretches[fault.stretch].manoeuvre.step.becomes


def _starts_far_off(trace: Trace) -> bool:
    """Whether it sets out in another part of town."""
    if not any(fault.kind == "wrong_start" and fault.severity == "break" for fault in trace.faults):
        return False
    first = next((stretch.begin for stretch in trace.stretches if stretch.visits), trace.destination.point)
    trip_m = math.dist(trace.start.point, trace.destination.point)
    return trace.start.beyond_m(first) > min(FAR_OFF_M, trip_m / 2)


def _is_incoherent(legs: list[Trace]) -> bool:
    """Whether most legs get their roads wrong. A leg that is only vague gets nothing wrong."""
    wrong = ("unknown_road", "no_connection", "reversed", "wrong_start")
    return sum(any(f.kind in wrong for f in leg.counted) and route_score(leg) == 0 for leg in legs) > len(legs) / 2


def _misplace_a_stop(leg: Trace, following: Trace) -> bool:
    """Whether one leg ends far from its stop, and the next sets out from that same wrong place."""
    is_lost = any(f.kind in ("wrong_destination", "reversed") and f.severity == "break" for f in leg.faults)
    starts_wrong = any(f.kind == "wrong_start" or (f.kind == "reversed" and f.stretch == 0) for f in following.faults)
    ends = [stretch for stretch in leg.stretches if stretch.visits]
    if not (is_lost and starts_wrong and ends):
        return False
    first = following.stretches[0]
    is_close = bool(first.visits) and math.dist(ends[-1].end, first.begin) < TOWN_M
    return is_close or ends[-1].manoeuvre.is_on(first.manoeuvre.roads)
