"""A city of 200 trips and 30 models beside a one-trip page: python benchmarks/report_city.py [DIR]

The city is an invented grid, 7 km wide, in which every answer takes a seeded way of its own. That is harder on the
page than real answers, which share most streets. DIR keeps the report. Needs Playwright and chromium.
"""

import json
import random
import sys
import tempfile
import time
from itertools import pairwise, product
from pathlib import Path
from statistics import median

from offline_browser import offline_page

from routeval.core.records import record_line
from routeval.core.result import Doubt, Finding, Result, TracedStep
from routeval.core.transcript import Message, Transcript
from routeval.report.desk import Desk
from routeval.report.html import REVIEW_FILE, city_file
from routeval.report.site import write_report
from routeval.report.streets import pack_line
from routeval.results.rulings import Ruling
from routeval.transcripts.store import answer_hash

TRIPS, MODELS, BLOCKS, LONGEST_TRIP, NEAR, ROUNDS = 200, 30, 70, 25, 8, 7
# The clock stops when the map has its streets and routes, and the next frame is drawn.
OPENED_MS = "() => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"

Corner = tuple[int, int]


def lonlat(x: int, y: int) -> list[float]:
    return [round(10 + x * 0.0014 + (x * y % 7) * 4e-5, 6), round(50 + y * 0.0009 + ((x + y) % 5) * 3e-5, 6)]


def stretch(one: Corner, other: Corner) -> tuple[str, list[list[float]]]:
    xs, ys = (range(a, b + (1 if b >= a else -1), 1 if b >= a else -1) for a, b in zip(one, other, strict=True))
    return f"Avenue {one[0]}" if len(xs) == 1 else f"Street {one[1]}", [lonlat(*corner) for corner in product(xs, ys)]


def scenery(trip: str, start: Corner, end: Corner) -> dict[str, object]:
    (west, east), (south, north) = (
        (max(0, min(pair) - NEAR), min(BLOCKS, max(pair) + NEAR)) for pair in zip(start, end, strict=True)
    )
    ends = [(x, (x, south), (x, north)) for x in range(west, east + 1)]
    ends += [(y, (west, y), (east, y)) for y in range(south, north + 1)]
    streets = [
        {"kind": "street" if number % 7 else "main", "name": name, "lines": [pack_line(line)]}
        for number, *corners in ends
        for name, line in [stretch(*corners)]
    ]
    places = {
        key: {"name": f"The {key}", "lon": lonlat(*at)[0], "lat": lonlat(*at)[1], "radius_m": 80}
        for key, at in (("start", start), ("destination", end))
    }
    scenario = {"id": trip, "title": trip, "city": "Gridton", "prompt": "How?", "mode": "drive", **places}
    return {"format_version": 1, "scenario": scenario, "reference": None, "orders": [], "map_date": None} | {
        "streets": streets
    }


def answer(model: str, trip: str, start: Corner, end: Corner, chance: random.Random) -> tuple[Result, Transcript]:
    xs, ys = (
        [a, *sorted((chance.randint(min(a, b), max(a, b)) for _ in range(3)), reverse=a > b), b]
        for a, b in zip(start, end, strict=True)
    )
    corners = list(dict.fromkeys((xs[(n + 1) // 2], ys[n // 2]) for n in range(2 * len(xs) - 1)))
    text, steps, findings = "", list[TracedStep](), list[Finding]()
    for number, ends in enumerate(pairwise(corners)):
        road, line = stretch(*ends)
        span = len(text), len(text := f"{text}{number + 1}. Turn onto **{road}** and follow it for a while.\n")
        if chance.random() < 0.15:
            kind = chance.choice(("wrong_side", "wrong_way", "no_connection"))
            findings.append(Finding(kind, "local", f"a slip on {road}", 0, span, line[0][1], line[0][0], number))
        steps.append(TracedStep(span, road, 100.0 * len(line), "ok", line, after_repair=len(findings) > 1))
    score, id = max(0, 3 - len(findings)), f"{model}/{trip}"
    review = [Doubt("close_reading", "it is close")] * (chance.random() < 0.2)
    geometry = {"type": "MultiLineString", "coordinates": [step.line for step in steps]}
    traced = {"findings": findings, "steps": steps, "geometry": geometry, "message_index": 0, "review": review}
    result = Result(id, trip, model, "graded", "", route_score=score, net=score, needs_review=bool(review), **traced)
    return result, Transcript(id, trip, model, (Message("assistant", text),))


def invent_run(out: Path) -> Transcript:
    chance = random.Random(0)
    (out / "scenery").mkdir(parents=True, exist_ok=True)
    with (out / "results.jsonl").open("w") as results, (out / "transcripts.jsonl").open("w") as transcripts:
        for trip in (f"trip-{number}" for number in range(TRIPS)):
            start = chance.randrange(BLOCKS), chance.randrange(BLOCKS)
            x, y = (chance.randint(max(0, at - LONGEST_TRIP), min(BLOCKS, at + LONGEST_TRIP)) for at in start)
            (out / "scenery" / f"{trip}.json").write_text(json.dumps(scenery(trip, start, (x, y))))
            for model in range(MODELS):
                result, transcript = answer(f"model-{model}", trip, start, (x, y), chance)
                results.write(record_line(result))
                transcripts.write(record_line(transcript))
    return transcript


def measure(out: Path) -> None:
    last = invent_run(out)
    began = time.perf_counter()
    write_report(out)
    drawing_s, desk = time.perf_counter() - began, Desk(out)
    began = time.perf_counter()
    desk.rule(last.id, answer_hash(last), Ruling(last.id, answer_hash(last), 2))
    saving_s = time.perf_counter() - began
    print(f"drawn in {drawing_s:.1f} s; a ruling is saved in {saving_s:.2f} s, {saving_s / drawing_s:.1%} of that")
    times: dict[str, list[float]] = {name: [] for name in ("trip-0.html", city_file("Gridton"), REVIEW_FILE)}
    with offline_page(1280, 860) as page:
        for _, name in product(range(ROUNDS), times):
            page.goto("about:blank")
            page.goto((out / name).as_uri())
            times[name].append(page.evaluate(OPENED_MS))
    for name, each in times.items():
        ratio = median(each) / median(times["trip-0.html"])
        print(f"{name}: {(out / name).stat().st_size // 1000} kB, opens in {median(each):.0f} ms, {ratio:.1f}x")


with tempfile.TemporaryDirectory() as scratch:
    measure(Path(sys.argv[1] if len(sys.argv) > 1 else scratch).resolve())
