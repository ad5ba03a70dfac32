"""A trip's trace, without the steps that tell the route again, offer another, or give advice after it.

The text alone cannot always tell those from the route. The map can: they come once the reader is there.
"""

from collections.abc import Callable

from routeval.steps.model import Step
from routeval.trace.ground import Ground
from routeval.trace.plan import LAST_METRES, JudgedAs
from routeval.trace.tracer import Trace, trace

MAX_TRIALS = 2


def trace_trip(steps: list[Step], openings: Callable[[], list[int]], ground: Ground, mode: JudgedAs) -> Trace:
    """`openings` gives the offsets in the text at which a paragraph may turn to another matter."""

    def traced(part: list[Step]) -> Trace:
        return trace(part, ground, ground.sites[0], ground.sites[1], mode)

    whole = traced(steps)
    if not whole.counted:
        return whole
    for again, same_way in _restarts(whole, ground)[:MAX_TRIALS]:
        first, second = [s for s in steps if s.span[0] < again], [s for s in steps if s.span[0] >= again]
        if _firm(second) > 1 and not second[0].is_manoeuvre and _arrives(told_first := traced(first), ground):
            told_second = traced(second)
            is_whole = _arrives(told_second, ground) and not any(fault.guessed for fault in told_second.faults)
            if same_way or is_whole:
                return told_second if same_way and _firm(second) > _firm(first) else told_first
    last_fault = max(fault.span[1] for fault in whole.counted)
    for opening in [at for at in openings() if steps[0].span[0] < at < last_fault][-MAX_TRIALS:]:
        route = [step for step in steps if step.span[0] < opening]
        if _firm(route) >= max(2, _firm(steps) / 2) and _arrives(shorter := traced(route), ground):
            return shorter if len(shorter.counted) < len(whole.counted) else whole
    return whole


def _firm(steps: list[Step]) -> int:
    return sum(step.is_firm for step in steps)


def _arrives(traced: Trace, ground: Ground) -> bool:
    last = traced.path.stretches[-1] if traced.path.stretches else None
    return last is not None and bool(last.visits) and ground.sites[1].beyond_m(last.line[-1]) < LAST_METRES


def _restarts(whole: Trace, ground: Ground) -> list[tuple[int, bool]]:
    """Where in the text a repair takes the route back to a road by the start, and whether it began on that road."""
    repaired = {fault.move + after for fault in whole.counted for after in (0, 1)}
    named = [(i, stretch.move) for i, stretch in enumerate(whole.path.stretches) if stretch.move.is_named]
    moves = [move for i, move in named[2:] if i in repaired]
    near = set(ground.network.streets.segment_road[ground.sites[0].segments].tolist()) if moves else set()
    found = ((move, named[0][1].is_on(move.matches)) for move in moves)
    return [(move.spans[0][0], same_way) for move, same_way in found if same_way or near & move.matches.keys()]
