"""A map the size of a state (--large), made of copies of a town's (--town) of which the first keeps its place."""

import json
import re
import shutil
import sys
from dataclasses import replace
from statistics import mean, median

from routeval.network.cache import content_hash, index_folder, open_network
from routeval.routing.builtin import BuiltinRouter
from routeval.routing.distances import trip_distances
from routeval.routing.narrate import directions
from routeval.scenarios.files import dump_scenario
from routeval.scenarios.generate import generate
from routeval.transcripts.store import answer_transcript
from speed_rows.bench import Figure, cpu_ms, graded_ms, warm
from speed_rows.commands import ROUTEVAL, run

TRIPS_PER_MODE = 10
CHECKED_ANSWERS = 5
REPEATS = 3
_OPEN = "import sys, pathlib, routeval.network.cache as c; c.open_network(*map(pathlib.Path, sys.argv[1:]))"


def import_against_valhalla(bench):
    from routeval.routing.engine_data import package_folder
    from routeval.routing.valhalla import configuration

    shutil.rmtree(index_folder(bench.cache, content_hash(bench.large, bench.cache)), ignore_errors=True)
    ours = run(sys.executable, "-c", _OPEN, bench.large, bench.cache)
    segments = len(open_network(bench.large, bench.cache).streets.segment_length)
    yield Figure(
        f"importing {segments:,} segments, peak memory in GB", ours.peak_mb / 1024, 3, f"{ours.peak_mb:.0f} MB"
    )
    (tiles := bench.scratch / "tiles").mkdir()
    builder = package_folder("valhalla") / "bin" / "valhalla_build_tiles"
    theirs = run(builder, "--inline-config", json.dumps(configuration(tiles)), bench.large)
    shutil.rmtree(tiles)
    for word, mine, other in (("wall", ours.wall_s, theirs.wall_s), ("CPU", ours.cpu_s, theirs.cpu_s)):
        yield Figure(
            f"importing it over Valhalla's tile build, {word} time", mine / other, 1, f"{mine:.0f} s, {other:.0f} s"
        )


def same_answers(bench):
    """Narrated trips in the town, sound and faulty: all graded in this process, and a few by a whole `check`."""
    pairs = list(_answers(bench))
    grader, both, times, routing_ms = bench.grader(), {}, [], []
    for scenario, transcript in pairs:
        if scenario.id not in both:
            both[scenario.id] = replace(scenario, id=f"{scenario.id}-large", map=bench.large.resolve()), scenario
            routing_ms.append([_routing_ms(grader.setting(each)) for each in both[scenario.id]])
            for each in both[scenario.id]:
                warm(grader, each)
        runs = [[graded_ms(grader, transcript, each) for each in both[scenario.id]] for _ in range(REPEATS)]
        times.append([min(spent for spent, _ in side) for side in zip(*runs, strict=True)])
        bench.note(f"{scenario.id}: {times[-1][0]:.1f} ms over {times[-1][1]:.1f} ms")
        if len(scores := {result.route_score for _, result in runs[0]}) > 1:
            print(f"{transcript.id} scores differently on the two maps: {scores}", file=sys.stderr)
    for word, summary in (("median", median), ("mean", mean)):
        yield _figure(
            f"the same {len(times)} answers on the large map over one copy, {word} time", summary, times, "ms"
        )
    yield _figure("a new trip's reference route and distances there, median time", median, routing_ms, "ms")

    checks, answer, trip = [], bench.scratch / "answer.txt", bench.scratch / "trip.toml"
    for scenario, transcript in pairs[:: max(1, len(pairs) // CHECKED_ANSWERS)]:
        answer.write_text(transcript.messages[-1].content, encoding="utf-8")
        checks.append([])
        for each in both[scenario.id]:
            trip.write_text(dump_scenario(each, bench.scratch), encoding="utf-8")
            command = *ROUTEVAL, "check", trip, answer, "--cache", bench.cache
            checks[-1].append(min(run(*command).cpu_s for _ in range(REPEATS)))
    yield _figure("a warm `routeval check` there, median time", median, checks, "s")


def _answers(bench):
    network = open_network(bench.town, bench.cache)
    for mode in ("drive", "walk"):
        for each in generate(network, TRIPS_PER_MODE, "1", "Town", f"town-{mode}", mode, bench.town.resolve()):
            scenario, text = each.scenario, directions(each.scenario, network)
            for variant in (
                text,
                text.replace(" left ", " right ", 1),
                re.sub(r"onto [^,.]+", "onto Zyx Road", text, count=1),
            ):
                yield scenario, answer_transcript(variant, scenario.id, scenario.prompt)


def _routing_ms(setting):
    network, mode, places = setting.reference.network, setting.reference.mode, setting.scenario.places
    route_ms = cpu_ms(BuiltinRouter(network, mode).route, places)[0]
    return route_ms + cpu_ms(trip_distances, network, mode, places[0], places[-1])[0]


def _figure(what, summary, rows, unit):
    large, town = map(summary, zip(*rows, strict=True))
    return Figure(what, large / town, 1.5, f"{large:.2f} {unit}, {town:.2f} {unit}")
