"""The time to grade one answer, beside the time that Valhalla takes to route its trip."""

import json
import random
import sys
from importlib.util import find_spec
from itertools import groupby

import numpy as np

from routeval.parse.replies.reading import MAX_STEPS
from routeval.routing.builtin import BuiltinRouter
from routeval.routing.engine_data import valhalla_tiles
from routeval.routing.valhalla import COSTING, configuration
from routeval.transcripts.store import answer_transcript
from speed_rows.bench import Figure, cpu_ms, graded_ms, warm

REPEATS = 5
ENDLESS_FORMS = (
    "Turn {side} onto {street}.",
    "Turn {side}.",
    "Turn {side} and go two blocks, past {street}.",
    "Make your way to {street}.",
)


def against_valhalla(bench):
    if not find_spec("valhalla"):
        sys.exit("the row `valhalla` needs `pip install 'routeval[valhalla]'`, on Python 3.12 or later")
    grader, actors = bench.grader(), {}
    for scenario in {scenario.id: scenario for scenario, _ in bench.pairs}.values():
        warm(grader, scenario)
        if scenario.map not in actors:
            actors[scenario.map] = _actor(scenario.map, grader.setting(scenario).mapped.network.hash, bench)
    times = {name: list(_timed(pairs, grader, actors)) for name, pairs in bench.sets.items()}
    times["both"] = [row for rows in times.values() for row in rows]
    for id, ours, theirs in sorted(times["both"], key=lambda row: -row[1] / row[2])[:15]:
        bench.note(f"{id}: {ours:.2f} ms over {theirs:.2f} ms = {ours / theirs:.1f}")
    for name, rows in times.items():
        _, ours, theirs = map(np.array, zip(*rows, strict=True))
        for word, rank, goal in (("median", 50, 1), ("99th percentile", 99, 8)):
            sides = f"{np.percentile(ours, rank):.2f} ms, {np.percentile(theirs, rank):.2f} ms"
            what = f"grading over Valhalla's routing, {word}: {name} ({len(rows)} answers)"
            yield Figure(what, np.percentile(ours / theirs, rank), goal, sides)


def _timed(pairs, grader, actors):
    """Each answer is graded once. Its trip is routed straight afterwards, so that both sides meet the same load."""
    for scenario, group in groupby(pairs, key=lambda pair: pair[0]):
        setting, routed = grader.setting(scenario), {}
        for spent, result in [graded_ms(grader, transcript, scenario) for _, transcript in group]:
            mode = result.mode if scenario.mode == "any" and result.mode in COSTING else setting.reference.mode
            if mode not in routed:
                routed[mode] = _routed_ms(actors[scenario.map], _request(setting, mode))
            yield result.id, spent, routed[mode]


def _actor(path, map_hash, bench):
    import valhalla

    config = bench.scratch / f"valhalla-{map_hash}.json"
    config.write_text(json.dumps(configuration(valhalla_tiles(path, map_hash, [], bench.cache))), encoding="utf-8")
    return valhalla.Actor(config)


def _request(setting, mode):
    """From and to the spots on the road that `--router valhalla` uses. As text, so that Python converts nothing."""
    scenario, network = setting.scenario, setting.mapped.network
    if scenario.is_loop:
        anchors = BuiltinRouter(network, mode).connected_anchors(scenario.places)
        visits = [0, *(stop + 1 for stop in setting.reference.orders[0].order), 0]
        points = [network.projection.lonlat(*anchors[place].snap.point) for place in visits]
    else:
        line = setting.reference.route_through(scenario.places, mode).line
        points = line[0], line[-1]
    return json.dumps({"locations": [{"lon": lon, "lat": lat} for lon, lat in points], "costing": COSTING[mode]})


def _routed_ms(actor, request):
    legs = json.loads(actor.route(request))["trip"]["legs"]  # this also loads the tiles
    assert all(leg["maneuvers"][0]["instruction"] for leg in legs)
    return np.median([cpu_ms(actor.route, request)[0] for _ in range(REPEATS)])


def slowest_reply(bench):
    """Replies at the limit of steps, on the first judged trip of each map, beside the median judged answer."""
    grader, dice, pairs = bench.grader(), random.Random(1), bench.sets["judged"]
    for scenario in {scenario.id: scenario for scenario, _ in pairs}.values():
        warm(grader, scenario)
    usual = [(graded_ms(grader, transcript, scenario)[0], transcript.id) for scenario, transcript in pairs]
    endless = [
        (graded_ms(grader, answer_transcript(text, scenario.id, scenario.prompt), scenario)[0], f"{text[:40]!r}")
        for scenario in {scenario.map: scenario for scenario, _ in pairs}.values()
        for text in _endless(grader.setting(scenario).mapped.network, scenario, dice)
    ]
    (worst, which), median = max(usual + endless), np.median([spent for spent, _ in usual])
    bench.note(f"slowest: {which}")
    yield Figure(
        "the slowest reply within the limits, over the median", worst / median, 100, f"{worst:.0f} ms, {median:.0f} ms"
    )


def _endless(network, scenario, dice):
    near = (network.road_of(2 * snap.segment) for snap in network.snap(scenario.start.lonlat, 2000))
    streets = sorted({road.names[0] for road in near if road.names}) or ["Main Street"]
    for form in ENDLESS_FORMS:
        lines = (
            form.format(side=dice.choice(("left", "right")), street=dice.choice(streets)) for _ in range(MAX_STEPS)
        )
        yield "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))
