"""The score, as a rule over the faults and over how far the followable steps carry the reader."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from routeval.trace.survey import TOWN_M
from routeval.trace.tracer import Trace

MAX_PENALTY = 2
MOST_LOCAL_FAULTS = 3
USEFUL_PROGRESS = 0.25
PROGRESS_DOUBT = 0.15
SHORTEST = 0.02
NEAR_SHORTEST = 0.12

_ELSEWHERE = ("wrong_start", "wrong_destination")

LegVerdict = Literal["sound", "local", "undrivable"]


def route_score(trace: Trace) -> int:
    faults = trace.counted
    breaks = [fault for fault in faults if fault.severity == "break"]
    invented = sum(fault.kind == "unknown_road" for fault in faults)
    broken_joins = invented + sum(fault.kind == "no_connection" for fault in faults)
    if any(fault.kind == "wrong_start" for fault in breaks):
        return 0
    if reversals := [fault for fault in breaks if fault.kind == "reversed"]:
        # One wrong turn amid real roads is a misdirection; the wrong way from the outset, or into fiction, is not.
        turned = trace.path.stretches[reversals[0].move].move.heading_deg is None and reversals[0].move > 0
        if invented or len(breaks) > 1:
            return int(turned and not invented and len(breaks) == 2 and trace.progress >= 0.5)
        return int(trace.progress >= 0.4 or (turned and len(faults) == 1))
    if trace.scattered:
        return int(trace.progress >= USEFUL_PROGRESS)
    if not faults:
        return 3
    if trace.named_roads <= 1 and any(fault.kind == "missing_steps" for fault in faults) and not broken_joins:
        return 1  # an outline
    if invented > max(1, trace.named_roads):
        return int(trace.progress >= 2 * USEFUL_PROGRESS)  # more fiction than fact
    if not breaks and (invented < 3 or trace.progress >= USEFUL_PROGRESS):
        return 2 if len(faults) <= MOST_LOCAL_FAULTS and broken_joins <= 2 else 1
    if len(breaks) == 1 and breaks[0].kind == "missing_steps" and not invented and len(faults) <= MOST_LOCAL_FAULTS:
        return 2 if trace.progress >= 0.5 else 1
    # The more of it that is broken or invented, the more of the way the rest must cover to be of any use.
    useful = USEFUL_PROGRESS * min(2.0, (broken_joins + invented) / 2)
    return 0 if (len(faults) > 1 or invented) and trace.progress < useful else 1


def is_borderline(trace: Trace) -> bool:
    """Whether the line between two scores is a matter of judgement here."""
    kinds = [fault.kind for fault in trace.counted]
    if "reversed" in kinds and "unknown_road" not in kinds and len(kinds) <= 2:
        return trace.progress >= USEFUL_PROGRESS or "no_connection" in kinds
    nearby = (replace(trace, progress=trace.progress + shift) for shift in (-PROGRESS_DOUBT, PROGRESS_DOUBT))
    return len({route_score(other) for other in nearby}) > 1


def leg_verdict(trace: Trace) -> LegVerdict:
    if (
        trace.scattered
        or not any(stretch.visits for stretch in trace.path.stretches)
        or any(fault.severity == "break" for fault in trace.faults)
    ):
        return "undrivable"
    return "local" if trace.counted else "sound"


def loop_score(legs: list[Trace], verdicts: list[LegVerdict], excess: float) -> int:
    """For a loop that visits every stop. `excess` is that of its order over the shortest."""
    undrivable = verdicts.count("undrivable")
    faults = [fault for leg in legs for fault in leg.counted]
    told = [leg for leg in legs if leg.named_roads > 1 or not _is_outline(leg)]
    astray = [leg for leg in told if any(f.kind in _ELSEWHERE and f.severity == "break" for f in leg.faults)]
    # A leg that is sound but for where it ends has put its stop there; a broken one may only have lost the way.
    elsewhere = bool(astray) and undrivable > 2
    for leg, following in pairwise(legs):
        is_sure = any(leg is other for other in astray) and len(leg.counted) == 1 and leg.named_roads > 2
        elsewhere |= (is_sure and bool(following.counted)) or _agree_on_another_place(leg, following)
    misplaced = elsewhere or any(fault.kind == "wrong_start" for fault in legs[0].counted)
    invented = sum(fault.kind == "unknown_road" for fault in faults)
    incoherent = sum(route_score(leg) == 0 for leg in told) + invented / 2 > len(legs) / 2
    if misplaced or incoherent:
        return 0
    if excess <= SHORTEST:
        return 3 if set(verdicts) == {"sound"} else 2 if undrivable <= 1 else 1
    return 2 if excess <= NEAR_SHORTEST and not undrivable else 1


def _agree_on_another_place(leg: Trace, following: Trace) -> bool:
    """Whether one leg ends far from its stop, and the next sets out from that same spot or road."""
    is_lost = any(f.kind in ("wrong_destination", "reversed") and f.severity == "break" for f in leg.faults)
    starts_wrong = any(f.kind == "wrong_start" or (f.kind == "reversed" and f.move == 0) for f in following.faults)
    ends, starts = ([stretch for stretch in trace.path.stretches if stretch.visits] for trace in (leg, following))
    if not (is_lost and starts_wrong and ends and starts):
        return False
    return math.dist(ends[-1].line[-1], starts[0].line[0]) < TOWN_M or ends[-1].move.is_on(starts[0].move.matches)


def _is_outline(leg: Trace) -> bool:
    return not any(fault.kind in ("unknown_road", "no_connection", "reversed") for fault in leg.counted)


def penalty(refusals: int) -> int:
    return min(refusals, MAX_PENALTY)
