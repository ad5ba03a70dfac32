"""Why a result may be wrong, so that a person can look at it. Unreadable is not the same as wrong."""

import math
from collections.abc import Iterator

from routeval.core.result import Doubt
from routeval.network.index import Network
from routeval.parse.replies.reading import MAX_REPLY_CHARACTERS, MAX_STEPS, Reading
from routeval.score.rubric import NEAR_SHORTEST, SHORTEST, LegVerdict, is_borderline, route_score
from routeval.trace.survey import Fault
from routeval.trace.tracer import Trace

CLOSE_MARGIN = 1.5
POOR_FIT_PER_STEP = 1.6
BRIDGEABLE_M = 1000.0
ROUTER_DOUBT = 0.005


def reading_doubts(reading: Reading) -> Iterator[Doubt]:
    if reading.foreign:
        yield Doubt("language", "the reply does not seem to be in English, the only language that is read")
    if reading.over_limit:
        yield Doubt(
            "over_limit", f"only the first {MAX_REPLY_CHARACTERS:,} characters and {MAX_STEPS} steps were graded"
        )
    for span in reading.route.unread[:3] if reading.route else ():
        yield Doubt("unread_text", "this looks like a step, but was not read as one", span)


def trip_doubts(trace: Trace) -> Iterator[Doubt]:
    """Those that matter for a single trip, where one fault more or less is a point."""
    faults, stretches = trace.counted, trace.path.stretches
    if is_borderline(trace):
        yield Doubt("close_reading", "a little more or less useful route would change the score")
    elif not faults and trace.path.cost > 4 + POOR_FIT_PER_STEP * sum(bool(stretch.visits) for stretch in stretches):
        yield Doubt("close_reading", "the roads connect, but fit the words so poorly that a fault is nearly as likely")
    elif gap := _only_gap(trace):
        yield Doubt("close_reading", "whether a reader can bridge this gap is a matter of judgement", gap.span)


def loop_doubts(verdicts: list[LegVerdict], excess: float) -> Iterator[Doubt]:
    if verdicts.count("undrivable") == 1:
        yield Doubt("close_reading", "one undrivable leg more or less would change the score")
    if any(abs(excess - line) < ROUTER_DOUBT for line in (SHORTEST, NEAR_SHORTEST)):
        yield Doubt("close_reading", "another router may put this order on the other side of the line")


def trace_doubts(trace: Trace, network: Network) -> Iterator[Doubt]:
    faults, stretches = trace.counted, trace.path.stretches
    for fault in trace.faults:
        if fault.off_map:
            yield Doubt("leaves_map", fault.message, fault.span)
    if trace.path.exhausted:
        yield Doubt("over_limit", "the search reached its limit of work")
    if faults and 0 < trace.path.margin < CLOSE_MARGIN:
        yield Doubt("close_reading", "a reading with no repair fits nearly as well", faults[0].span)
    elif not faults and (unused := [s.move for s in stretches if not s.visits and not s.move.optional]):
        yield Doubt("close_reading", "the route is sound only if this step is a remark", unused[0].spans[0])
    if "exit numbers" in network.lacks and (told := [s.move for s in stretches if s.move.step.exit]):
        yield Doubt("missing_tags", "the map has no exit numbers to check this one against", told[0].spans[0])
    if "street names" in network.lacks:
        yield Doubt("missing_tags", "the map has no street names")


def _only_gap(trace: Trace) -> Fault | None:
    """A gap that decides the score, and is neither plainly short nor plainly long."""
    breaks = [fault for fault in trace.faults if fault.severity == "break"]
    if [fault.kind for fault in breaks] == ["no_connection"]:
        is_short = breaks[0].gap is None or math.dist(*breaks[0].gap) < BRIDGEABLE_M
        return breaks[0] if is_short and not trace.path.stretches[breaks[0].move].move.step.becomes else None
    gaps = [fault for fault in trace.faults if fault.kind == "missing_steps"]
    return gaps[0] if gaps and trace.counted in ([], gaps[:1]) and route_score(trace) > 1 else None
