"""Output folders made without the tracer, so that these tests depend on saved results alone."""

import json
from dataclasses import replace
from functools import cache

from routeval.core.result import Doubt, Finding, Leg, LoopPrice, Override, Result, TracedStep
from routeval.report.bundle import save_scenery
from routeval.results.store import result_line
from routeval.routing.reference import Reference
from tests.drawn import draw, street

HOSTILE = (
    '=1+1 </script><script>window.hacked=1</script> {{7*7}} {% x {# `tick` ${x} [a](javascript:alert(1)) <a href="'
    'javascript:alert(1)">b</a> ![i](http://127.0.0.1:9/i.png) <img src="http://127.0.0.1:9/i.png"> <!-- \\ | &amp;'
)


@cache
def town():
    """Far Lane lies about 5 km east of the town, and Remote Road, which no answer goes near, 10 km east."""
    picture = [
        "D-------E-------F",
        "|       |       |",
        "|       |       |",
        "A-------B-------C" + " " * 85 + "X-------Y" + " " * 90 + "P-------Q",
    ]
    ways = {
        "ABC": street("Mill Street"),
        "DEF": street("Harbour Road", "secondary"),
        "AD": street("West Lane"),
        "BE": street("Chapel Lane"),
        "CF": street("East Lane"),
        "XY": street("Far Lane"),
        "PQ": street("Remote Road"),
    }
    return draw("\n".join(picture), ways, cell_m=50)


def line(letters):
    return [list(town().lonlats[letter]) for letter in letters]


def scored(model, scenario="trip", score=3, refusals=0, **more):
    """A bare result. A score of None is an answer with no route."""
    penalty = min(refusals, 2)
    fields = {"mode": "none" if score is None else "drive", "id": f"{model}/{scenario}", "reason": "Because.", **more}
    status = "no_route" if score is None else "graded"
    net = (score or 0) - penalty
    return Result(
        scenario=scenario,
        model=model,
        status=status,
        route_score=score,
        refusals=refusals,
        penalty=penalty,
        net=net,
        **fields,
    )


def failed(model, scenario="trip"):
    return Result(f"{model}/{scenario}", scenario, model, "error", "The provider timed out.", error="ProviderError")


def traced(model, steps, scenario="trip", score=3, refusals=0, **more):
    """A result and its messages. A step is (words, letters of its nodes) or (words, letters, fault kind, severity)."""
    messages = [("user", "How?"), *[("assistant", "I can't."), ("user", "Try.")] * refusals]
    text, traced_steps, findings, pieces = "🚗 Here you go:\n", [], [], []
    for number, (words, letters, *fault) in enumerate(steps):
        span = len(text), len(text) + len(words)
        text += f"{words}\n"
        points = line(letters)
        traced_steps.append(TracedStep(span, f"Road {letters}", 400.0, fault[1] if fault else "ok", points))
        jumps = bool(pieces) and pieces[-1][-1] != points[0]
        if fault:
            lon, lat = pieces[-1][-1] if jumps else points[0]
            gap = [[lon, lat], points[0]] if jumps else None
            findings.append(Finding(*fault, f"Fault at {letters}.", len(messages), span, lat, lon, number, gap))
        if jumps or not pieces:
            pieces.append(points[:1])
        pieces[-1].extend(points[1:])
    geometry = {"type": "MultiLineString", "coordinates": pieces}
    more |= {"steps": traced_steps, "findings": findings, "geometry": geometry, "message_index": len(messages)}
    return scored(model, scenario, score, refusals, pushed=refusals > 0, **more), [*messages, ("assistant", text)]


def save_run(out, answers, scenarios=()):
    """An answer is a result, or a result and its messages."""
    pairs = [answer if isinstance(answer, tuple) else (answer, []) for answer in answers]
    out.mkdir(parents=True, exist_ok=True)
    with (out / "results.jsonl").open("w") as results, (out / "transcripts.jsonl").open("w") as transcripts:
        for result, messages in pairs:
            results.write(result_line(result))
            said = [{"role": role, "content": content} for role, content in messages]
            print(
                json.dumps({"id": result.id, "scenario": result.scenario, "model": result.model, "messages": said}),
                file=transcripts,
            )
    for scenario in scenarios:
        reference = Reference(scenario, town().network, town().path.parent / "cache")
        its_results = (result for result, _ in pairs if result.scenario == scenario.id)
        save_scenery(out, scenario, town().network, reference, its_results)
    return out


def trip(id="trip", **changes):
    return replace(town().scenario("A", "F", id=id), **changes)


EAST, NORTH = ("Go east on Mill Street.", "ABC"), ("Turn left on East Lane.", "CF")


def toured(model, order, roads, price, score, undrivable=None):
    """A loop with one step to a leg."""
    faults = {undrivable: ("no_connection", "break")}
    steps = [(f"Drive leg {leg + 1}.", letters, *faults.get(leg, ())) for leg, letters in enumerate(roads)]
    legs = [Leg(stop, "undrivable" if leg == undrivable else "sound") for leg, stop in enumerate([*order, None])]
    result, messages = traced(model, steps, "loop", score, order=order, price=price, legs=legs)
    return replace(result, steps=[replace(step, leg=leg) for leg, step in enumerate(result.steps)]), messages


def varied_run(out):
    """One answer of every kind that a page must show."""
    wrong_way = [("Go east.", "AB"), ("Turn left on Chapel Lane.", "BE", "wrong_way", "local"), ("Turn right.", "EF")]
    jump = [("Go north on West Lane.", "AD"), ("Turn onto East Lane.", "CF", "no_connection", "break")]
    doubt = {"needs_review": True, "review": [Doubt("close_reading", "Two readings are close.")]}
    ruling = Override("The sign is hidden.", "graded", 0, 0)
    answers = [
        traced("sound", [EAST, NORTH]),
        traced("wrong way & co", wrong_way, score=2, **doubt),
        traced("broken", jump, score=1, override=ruling),
        traced("pushed", [EAST, NORTH], refusals=1),
        traced("far", [("Take Far Lane.", "XY", "wrong_start", "break")], score=0),
        (scored("refuser", score=None, refusals=2), [("user", "How?"), ("assistant", "Use a maps app.")]),
        failed("unlucky"),
        toured("sound", [0, 1, 2], ["ABC", "CF", "FED", "DA"], LoopPrice(2200, 0.0, 1), 3),
        toured("broken", [1, 0, 2], ["ADEF", "FC", "ED", "DA"], LoopPrice(3000, 0.36, 3), 1, undrivable=2),
    ]
    loop = town().scenario("A", stops="CFD", id="loop")
    return save_run(out, answers, [trip(city="Drawn"), replace(loop, city="Drawn", title="Errands")])


def hostile_run(out):
    result, messages = traced(HOSTILE, [(HOSTILE, "ABC", "wrong_way", "local"), NORTH], "../x", 2, id=HOSTILE)
    result = replace(
        result,
        reason=HOSTILE,
        findings=[replace(result.findings[0], message=HOSTILE)],
        steps=[replace(step, road=HOSTILE) for step in result.steps],
        override=Override(HOSTILE, "graded", 1, 0),
        review=[Doubt("unread_text", HOSTILE, result.steps[0].span)],
    )
    scenario = trip("../x", title=HOSTILE, city=HOSTILE, prompt=HOSTILE, start=town().place("A", HOSTILE))
    return save_run(out, [(result, messages)], [scenario])
