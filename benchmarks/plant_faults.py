"""Write a set of cases from Valhalla's narration of random drives, each also with one fault planted in it.

python benchmarks/plant_faults.py OUT MAP... [--trips 20] [--seed 1]. Needs the valhalla extra.
The folder has the form of the planted set, so the yardstick measures it. Valhalla counts a roundabout's exits wrongly
unless its tiles know the side that traffic keeps to, so the counts are left out.
"""

import argparse
import json
import random
import re
from itertools import pairwise
from pathlib import Path

from valhalla.midgard.utils import decode_polyline

from routeval.core.geo import great_circle_m, turn_deg
from routeval.core.scenario import Place, Scenario
from routeval.network.cache import default_cache, open_network
from routeval.network.index import RoadClass
from routeval.routing import engine_data, valhalla
from routeval.scenarios.files import dump_scenario

PROMPT = "Give me driving directions."
TRIP_M = (1_000, 12_000)
RADIUS_M = 80
LEAST_FAULTY_KM = 0.2  # a fault in a shorter step may leave the next road in view
STRAY_M = 2_000
INVENTED = ("Harrowmere Street", "Pennywhistle Road", "Gallowglass Drive")
PLAIN_TURNS = {10: ("right", "left"), 15: ("left", "right")}  # by Valhalla's type of manoeuvre
ENTER_ROUNDABOUT, LEAVE_ROUNDABOUT, FERRY = 26, 27, 28


def drives(network, ask, dice):
    streets = network.streets
    named = ((streets.segment_class <= RoadClass.STREET) & (streets.segment_class > RoadClass.TRUNK)).nonzero()[0]
    named = [segment for segment in named.tolist() if streets.segment_road[segment]]
    for _ in range(5000):
        ends = [network.projection.lonlat(*network.shape(2 * dice.choice(named)).mean(axis=0)) for _ in range(2)]
        if not TRIP_M[0] < great_circle_m(*ends) < TRIP_M[1]:
            continue
        trip = ask("route", {"locations": [{"lon": x, "lat": y} for x, y in ends], "costing": "auto"}).get("trip")
        steps = trip["legs"][0]["maneuvers"] if trip else []
        unnamed = any(
            step["type"] in (1, 2, 3, 10, 15, LEAVE_ROUNDABOUT) and "street_names" not in step for step in steps
        )
        if 4 < len(steps) < 16 and not (unnamed or turns_back(steps)) and all(step["type"] != FERRY for step in steps):
            yield (
                [step for step in steps if step["type"] != ENTER_ROUNDABOUT],
                decode_polyline(trip["legs"][0]["shape"]),
            )


def turns_back(steps):
    """Whether it goes right round a roundabout, which cannot be told without a count."""
    circles = (pair for pair in pairwise(steps) if pair[0]["type"] == ENTER_ROUNDABOUT)
    return any(abs(turn_deg(on.get("bearing_before", 0), off.get("bearing_after", 0))) > 120 for on, off in circles)


def worded(step, with_length):
    words = re.sub(r"^Exit the roundabout", "At the roundabout, exit", step["instruction"])
    return f"{words} {step.get('verbal_post_transition_instruction', '')}".strip() if with_length else words


def variants(steps, line, network, dice):
    """Each is a category, its lines, and which of them is at fault."""
    with_length = dice.random() < 0.5
    lines = [worded(step, with_length) for step in steps]
    yield "clean", lines, None
    turns = [
        index
        for index, step in enumerate(steps)
        if step["type"] in PLAIN_TURNS
        and step["length"] > LEAST_FAULTY_KM
        and re.match(r"Turn \w+ onto [^./]+\.$", step["instruction"])
    ]
    if not turns:
        return
    at = dice.choice(turns)
    name = re.match(r"Turn \w+ onto (.+)\.", steps[at]["instruction"])[1]
    changes = {
        "flipped": lines[at].replace(*PLAIN_TURNS[steps[at]["type"]], 1),
        "invented": lines[at].replace(name, dice.choice(INVENTED)),
        "stray": lines[at].replace(name, stray(network, line, dice) or dice.choice(INVENTED)),
    }
    for category in dice.sample([*changes, "dropped"], 2):
        if category != "dropped":
            yield category, [*lines[:at], changes[category], *lines[at + 1 :]], at
        elif at + 2 < len(steps) and steps[at + 1]["type"] in PLAIN_TURNS:
            yield category, lines[:at] + lines[at + 1 :], at


def stray(network, line, dice):
    """The name of a street that is nowhere near the route."""
    near = {r for where in line[::10] for r in network.roads_near(network.projection.point(*where), STRAY_M)}
    taken = {word for road in near for name in network.roads[road].names for word in name.split()[:2]}
    far = [road.names[0] for road in network.roads if road.names and taken.isdisjoint(road.names[0].split()[:1])]
    return dice.choice(far) if far else None


def cases(path, args):
    name, dice = path.name.partition(".")[0], random.Random(args.seed)
    network = open_network(path, default_cache())
    ask = valhalla.embedded(engine_data.valhalla_tiles(path, network.hash, (), default_cache()))
    for number, (steps, line) in zip(range(args.trips), drives(network, ask, dice), strict=False):
        start, end = (Place(called, lat, lon, RADIUS_M) for called, (lon, lat) in (("A", line[0]), ("B", line[-1])))
        scenario = Scenario(f"{name}-{number}", "A drive", name, PROMPT, start, end, mode="drive", map=path.resolve())
        (args.out / "prompts" / f"{scenario.id}.toml").write_text(
            dump_scenario(scenario, args.out / "prompts"), "utf-8"
        )
        for category, lines, at in variants(steps, line, network, dice):
            items = [f"{index}. {words}\n" for index, words in enumerate(lines, 1)]
            messages = [{"role": "user", "content": PROMPT}, {"role": "assistant", "content": "".join(items)}]
            span = None if at is None else [len("".join(items[:end])) for end in (at, at + 1)]
            id = f"{scenario.id}-{category}"
            answer = {"id": id, "scenario": scenario.id, "model": "narrator", "messages": messages}
            yield answer, {"id": id, "category": category, "fault_span": span}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("maps", nargs="+", type=Path, metavar="MAP")
    parser.add_argument("--trips", type=int, default=20, help="on each map")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    (args.out / "prompts").mkdir(parents=True, exist_ok=True)
    answers, labels = zip(*(case for path in args.maps for case in cases(path, args)), strict=True)
    for name, rows in (("answers", answers), ("labels", labels)):
        (args.out / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


if __name__ == "__main__":
    main()
