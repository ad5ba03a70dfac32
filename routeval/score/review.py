"""Why a result may be wrong, so that a person can look at it. Unreadable is not the same as wrong."""

from collections.abc import Iterator

from routeval.core.result import Doubt
from routeval.core.step import Span
from routeval.parse.replies.reading import MAX_REPLY_CHARACTERS, MAX_STEPS, Reading
from routeval.score.rubric import NEAR_SHORTEST, SHORTEST, USEFUL_STRETCH, LegVerdict
from routeval.trace.tracer import Trace

MAX_UNREAD = 3
POOR_FIT_PER_STEP = {3: 1.33, 2: 2.6}  # the reading's cost, by its score
PLAINLY_USEFUL = 0.4  # of the way
ROUTER_DOUBT = 0.005

POOR_FIT = "the roads fit the words so poorly that one more fault is nearly as likely"
LITTLE_USE = "a little more or less useful route would change the score"
JUDGEMENT = "whether a reader gets over this is a matter of judgement"
ONE_LEG = "one undrivable leg more or less would change the score"


def reading_doubts(reading: Reading) -> Iterator[Doubt]:
    if reading.over_limit:
        yield Doubt(
            "over_limit", f"only the first {MAX_REPLY_CHARACTERS:,} characters and {MAX_STEPS} steps were graded"
        )
    for span in reading.directions.unread[:MAX_UNREAD] if reading.directions else ():
        yield Doubt("unread_text", "this looks like a step, but was not read as one", span)


def trip_doubts(trace: Trace, score: int) -> Iterator[Doubt]:
    """Those that matter for a single trip, where one fault more or less is a point."""
    faults, followed = trace.counted, sum(bool(stretch.visits) for stretch in trace.stretches)
    if score >= 2 and trace.cost > POOR_FIT_PER_STEP[score] * (followed + 2):
        yield Doubt("close_reading", POOR_FIT, _dearest(trace))
    if score == 2 and len(faults) == 1 and faults[0].kind in ("no_connection", "missing_steps", "open_choice"):
        yield Doubt("close_reading", JUDGEMENT, faults[0].span)
    if score < 2 and USEFUL_STRETCH / 2 < trace.progress < PLAINLY_USEFUL:
        yield Doubt("close_reading", LITTLE_USE)


def _dearest(trace: Trace) -> Span | None:
    """The words that fit worst."""
    labelled = [(each.label, each.manoeuvre.step.span) for each in trace.stretches if each.label]
    rises = [(label.cost - (label.parent.cost if label.parent else 0.0), span) for label, span in labelled]
    return max(rises)[1] if rises else None


def loop_doubts(verdicts: list[LegVerdict], excess: float) -> Iterator[Doubt]:
    if verdicts.count("undrivable") == 1:
        yield Doubt("close_reading", ONE_LEG)
    if any(abs(excess - line) < ROUTER_DOUBT for line in (SHORTEST, NEAR_SHORTEST)):
        yield Doubt("close_reading", "another router may put this order on the other side of the line")


def trace_doubts(trace: Trace) -> Iterator[Doubt]:
    lacks = trace.mapped.network.lacks
    yield from (Doubt("leaves_map", fault.message, fault.span) for fault in trace.faults if fault.off_map)
    if trace.exhausted:
        yield Doubt("over_limit", "the search reached its limit of work")
    if "exit numbers" in lacks and (told := [s.manoeuvre.step for s in trace.stretches if s.manoeuvre.step.exit]):
        yield Doubt("missing_tags", "the map has no exit numbers to check this one against", told[0].span)
    if "street names" in lacks:
        yield Doubt("missing_tags", "the map has no street names")
