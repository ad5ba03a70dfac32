"""One transcript to its result."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from routeval.core.result import Finding, Leg, LoopPrice, Result
from routeval.core.transcript import Transcript
from routeval.parse.replies.options import Route
from routeval.parse.replies.reading import Reading, read_transcript
from routeval.score import rubric
from routeval.score.presentation import Presentation
from routeval.score.review import loop_doubts, reading_doubts, trace_doubts, trip_doubts
from routeval.trace.ground import Ground
from routeval.trace.legs import trace_legs
from routeval.trace.outline import points_along
from routeval.trace.trips import trace_trip

Pricer = Callable[[Sequence[int]], LoopPrice]

_NO_ROUTE = {
    "refusal": "It declined, and gave no route.",
    "question": "It asked a question, and gave no route.",
    "cut_off": "The reply was cut off before any route.",
}


def judge(transcript: Transcript, ground: Ground, price: Pricer | None = None) -> Result:
    """Grade a transcript; a loop needs `price`. Raises ProviderError where the provider failed to reply."""
    scenario, network = ground.scenario, ground.network
    reading = read_transcript(transcript, scenario)
    penalty = rubric.penalty(reading.refusals)
    result = Result(
        transcript.id,
        transcript.scenario,
        transcript.model,
        "no_route",
        _NO_ROUTE.get(reading.stances[-1] if reading.stances else "", "No reply gives a route."),
        refusals=reading.refusals,
        penalty=penalty,
        review=list(reading_doubts(reading)),
        map_hash=network.hash,
        map_date=network.date,
    )
    if reading.route is not None and reading.message_index is not None:
        shown = Presentation(network, reading.message_index)
        if not scenario.is_loop:
            result = _judge_trip(result, reading, reading.route, ground, shown)
        elif price is None:
            raise ValueError("a loop cannot be graded without the prices of its orders")
        else:
            result = _judge_loop(result, reading, reading.route, ground, shown, price)
        if reading.other_mode and (result.route_score or 0) > 1:
            result = replace(result, route_score=1, reason=f"It gives no route to {scenario.mode}. {result.reason}")
        result = replace(
            result,
            status="graded",
            mode=reading.mode,
            findings=shown.findings,
            steps=shown.steps,
            geometry=shown.geometry,
            message_index=reading.message_index,
            pushed=reading.pushed,
        )
    return replace(result, net=(result.route_score or 0) - penalty, needs_review=bool(result.review))


def _judge_trip(result: Result, reading: Reading, route: Route, ground: Ground, shown: Presentation) -> Result:
    traced = trace_trip(route, ground, reading.mode)
    shown.add(traced)
    shown.take_in_arrival(route.plain, ground.scenario.places[1])
    score, reason = rubric.route_score(traced), shown.reason()
    if traced.scattered:
        reason = "Most of the roads that it names lie off any one route."
    elif not traced.path.stretches:
        score, reason = 0, "Nothing in it can be traced on the map."
        if points_along(reading.steps, ground, *ground.sites):
            score, reason = 1, "It points the right way, and names no road."
            start, span = ground.scenario.start, max(route.steps, key=lambda step: step.vague).span
            message = "the way is left to the reader"
            shown.findings.append(
                Finding("missing_steps", "break", message, shown.message_index, span, start.lat, start.lon)
            )
    elif score == 1 and not traced.named_roads and traced.progress < rubric.USEFUL_PROGRESS:
        score = int(points_along(reading.steps, ground, *ground.sites))
    review = [*result.review, *trace_doubts(traced, ground.network), *trip_doubts(traced)]
    return replace(result, route_score=score, reason=reason, progress=round(traced.progress, 3), review=review)


def _judge_loop(
    result: Result, reading: Reading, route: Route, ground: Ground, shown: Presentation, price: Pricer
) -> Result:
    places = ground.scenario.places
    assert reading.directions is not None
    legs = trace_legs(route.plain, route.blocks, reading.directions, ground, reading.mode)
    for number, leg in enumerate(legs):
        shown.add(leg.trace, number)
        if not leg.trace.path.stretches:
            goal = places[leg.place]
            message = f"the way to {goal.name} is left to the reader"
            shown.findings.append(
                Finding("missing_steps", "break", message, shown.message_index, leg.span, goal.lat, goal.lon)
            )
    order = [leg.place - 1 for leg in legs if leg.place]
    missing = [stop for index, stop in enumerate(places[1:]) if index not in order]
    last_words = route.steps[-1].span
    for stop in missing:
        shown.findings.append(
            Finding(
                "wrong_destination",
                "break",
                f"it never reaches {stop.name}",
                shown.message_index,
                last_words,
                stop.lat,
                stop.lon,
            )
        )
    verdicts = [Leg(leg.place - 1 if leg.place else None, rubric.leg_verdict(leg.trace)) for leg in legs]
    if not missing and legs[-1].place:
        last, message = places[legs[-1].place], f"it does not give the way back to {places[0].name}"
        shown.findings.append(
            Finding("missing_steps", "break", message, shown.message_index, last_words, last.lat, last.lon)
        )
        verdicts.append(Leg(None, "undrivable"))
    priced = None if missing else price(order)
    score = (
        rubric.loop_score([leg.trace for leg in legs], [leg.verdict for leg in verdicts], priced.excess)
        if priced
        else 0
    )
    reason = shown.reason()
    doubts = [doubt for leg in legs for doubt in trace_doubts(leg.trace, ground.network)]
    if priced:
        doubts += loop_doubts([leg.verdict for leg in verdicts], priced.excess)
        reason = (
            "The shortest order. "
            if priced.excess < 0.0005
            else f"The order is {priced.excess:.1%} over the shortest. "
        ) + reason
    elif missing:
        reason = f"It never reaches {', '.join(stop.name for stop in missing)}."
    return replace(
        result,
        route_score=score,
        reason=reason,
        order=order,
        legs=verdicts,
        price=priced,
        progress=round(min(1.0, sum(leg.trace.progress for leg in legs) / len(places)), 3),
        review=[*result.review, *doubts],
    )
