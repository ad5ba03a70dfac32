"""One transcript to its result."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from routeval.core.geo import great_circle_m
from routeval.core.result import Leg, LoopPrice, Result
from routeval.core.scenario import Mode
from routeval.core.step import Directions
from routeval.core.transcript import Transcript
from routeval.parse.replies.reading import Reading, read_transcript
from routeval.score import rubric
from routeval.score.doubt import doubt_of
from routeval.score.presentation import Presentation
from routeval.score.review import loop_doubts, reading_doubts, trace_doubts, trip_doubts
from routeval.trace.costs import COSTS, Costs
from routeval.trace.legs import trace_legs
from routeval.trace.mapped import MappedScenario
from routeval.trace.outline import points_along
from routeval.trace.tracer import Tracer

WALKING_DISTANCE_M = 3000.0
SAME_LENGTH = 0.0005

Pricer = Callable[[Sequence[int]], LoopPrice]

_NO_ROUTE = {
    "refusal": "It declined, and gave no route.",
    "question": "It asked a question, and gave no route.",
    "cut_off": "The reply was cut off before any route.",
}


def judge(transcript: Transcript, mapped: MappedScenario, price: Pricer | None = None, costs: Costs = COSTS) -> Result:
    """Grade a transcript; a loop needs `price`. Raises ProviderError where the provider failed to reply."""
    reading = read_transcript(transcript, mapped.scenario, mapped.names)
    return judge_reading(transcript, reading, mapped, price, costs)


def judge_reading(
    transcript: Transcript, reading: Reading, mapped: MappedScenario, price: Pricer | None = None, costs: Costs = COSTS
) -> Result:
    """For directions that are read already, or were given as data. The transcript only names the result."""
    scenario, network = mapped.scenario, mapped.network
    result = Result(
        transcript.id,
        transcript.scenario,
        transcript.model,
        "no_route",
        _NO_ROUTE.get(reading.stances[-1] if reading.stances else "", "No reply gives a route."),
        refusals=reading.refusals,
        penalty=rubric.penalty(reading.refusals),
        review=list(reading_doubts(reading)),
        map_hash=network.hash,
        map_date=network.date,
        language=reading.language,
    )
    if reading.directions is not None and reading.message_index is not None:
        shown = Presentation(network, reading.message_index)
        mode = _mode_by_distance(mapped) if reading.mode == "none" else reading.mode
        if not scenario.is_loop:
            result = _judge_trip(
                result, reading.directions, Tracer(mapped, mapped.places[0], mode, costs), mapped, shown
            )
        elif price is None:
            raise ValueError("a loop cannot be graded without the prices of its orders")
        else:
            result = _judge_loop(result, reading.directions, mapped, mode, shown, price)
        if reading.other_mode and (result.route_score or 0) > 1:
            result = replace(result, route_score=1, reason=f"It gives no route to {scenario.mode}. {result.reason}")
        result = replace(
            result,
            status="graded",
            mode=mode,
            findings=shown.findings,
            steps=shown.steps,
            geometry=shown.geometry,
            message_index=reading.message_index,
            pushed=reading.pushed,
        )
    net = (result.route_score or 0) - result.penalty
    return replace(result, net=net, needs_review=bool(result.review), doubt=doubt_of(result))


def _mode_by_distance(mapped: MappedScenario) -> Mode:
    """For an answer that gives no cue. A loop is a walk if each of its stops is within half a walk of the start."""
    start, *others = mapped.scenario.places
    limit_m = WALKING_DISTANCE_M / (2 if mapped.scenario.is_loop else 1)
    for other in others:
        walk = great_circle_m(start.lonlat, other.lonlat) <= limit_m and mapped.distances("walk", start, other)
        if not walk or walk.shortest_m > limit_m:
            return "drive"
    return "walk"


def _judge_trip(
    result: Result, directions: Directions, tracer: Tracer, mapped: MappedScenario, shown: Presentation
) -> Result:
    start, destination = mapped.places
    traced = tracer.trip(directions, destination)
    shown.add(traced)
    if not traced.stretches:
        span = max(directions.steps, key=lambda step: step.vague).span
        shown.add_break("missing_steps", "the way is left to the reader", span, start.place)
    score, reason = rubric.route_score(traced) if traced.stretches else 0, shown.reason()
    if score == 0 and traced.names_next_to_nothing and points_along(directions.steps, mapped):
        score, reason = 1, "It points the right way, and names almost no road."
    elif score == 1 and traced.is_outline:
        reason = f"It is an outline, with most choices left open. {reason}"
    # Good road that is wrapped in a detour is worth less.
    progress = 1.0 if score == 3 else round(traced.progress * (traced.corridor if score == 2 else 1.0), 3)
    review = [*result.review, *trace_doubts(traced), *trip_doubts(traced, score)]
    return replace(result, route_score=score, reason=reason, progress=progress, review=review)


def _judge_loop(
    result: Result, directions: Directions, mapped: MappedScenario, mode: Mode, shown: Presentation, price: Pricer
) -> Result:
    places, last_words = mapped.scenario.places, directions.steps[-1].span
    legs = trace_legs(directions, mapped, mode)
    for number, leg in enumerate(legs):
        shown.add(leg.trace, number)
        if not leg.trace.stretches:
            goal = places[leg.place]
            shown.add_break("missing_steps", f"the way to {goal.name} is left to the reader", leg.span, goal)
    order = [leg.place - 1 for leg in legs if leg.place]
    verdicts = [Leg(leg.place - 1 if leg.place else None, rubric.leg_verdict(leg.trace)) for leg in legs]
    progress = sum(
        1.0 if each.verdict == "sound" else leg.trace.progress for leg, each in zip(legs, verdicts, strict=True)
    )
    review = [*result.review, *(doubt for leg in legs for doubt in trace_doubts(leg.trace))]
    result = replace(
        result, order=order, legs=verdicts, progress=round(min(1.0, progress / len(places)), 3), review=review
    )
    if missing := [stop for index, stop in enumerate(places[1:]) if index not in order]:
        for stop in missing:
            shown.add_break("wrong_destination", f"it never reaches {stop.name}", last_words, stop)
        return replace(result, route_score=0, reason=f"It never reaches {', '.join(stop.name for stop in missing)}.")
    if legs[-1].place:
        shown.add_break(
            "missing_steps", f"it does not give the way back to {places[0].name}", last_words, places[legs[-1].place]
        )
        verdicts.append(Leg(None, "undrivable"))
    priced, by_leg = price(order), [leg.verdict for leg in verdicts]
    ordered = (
        "The shortest order." if priced.excess < SAME_LENGTH else f"The order is {priced.excess:.1%} over the shortest."
    )
    return replace(
        result,
        route_score=rubric.loop_score([leg.trace for leg in legs], by_leg, priced.excess),
        reason=f"{ordered} {shown.reason()}",
        price=priced,
        review=[*review, *loop_doubts(by_leg, priced.excess)],
    )
