"""How ordinary descriptions of places resolve. Run: python benchmarks/place_descriptions.py MAPS_FOLDER SET [--misses]

The sets in places/ are model-written and model-labelled, without sight of the code. `right` lists circles (latitude,
longitude, metres; positions © OpenStreetMap contributors, ODbL) in which a right answer lies, and is empty where the
description should be refused or asked about. "The nearest" was labelled as the crow flies from `from`, with those up to
30% farther, so it is measured here on foot.
"""

import argparse
import json
from collections import Counter
from functools import cache
from pathlib import Path

from routeval.core.errors import ScenarioError
from routeval.core.geo import great_circle_m
from routeval.core.scenario import Place
from routeval.network.cache import default_cache, open_network
from routeval.scenarios.candidates import is_inexact, needs_choice
from routeval.scenarios.places import PlaceFinder


def outcome(case, finder):
    try:
        candidates = finder.find(case["text"], Place("the start", *case["from"]))
    except ScenarioError as error:
        return "refused" if case["right"] else "right", str(error)
    chosen = finder.describe(best := candidates[0])
    if needs_choice(candidates):
        return "asked needlessly" if case["right"] else "right", f"{chosen}, of {len(candidates)}"
    if any(great_circle_m(best.place.lonlat, (lon, lat)) <= reach_m for lat, lon, reach_m in case["right"]):
        return "right", chosen
    return "wrong, with a warning" if is_inexact(best) else "wrong in silence", chosen


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", type=Path)
    parser.add_argument("set", choices=("first", "second"))
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    finder = cache(lambda name: PlaceFinder(open_network(args.maps / f"{name}.osm.pbf", default_cache()), "walk"))
    counts = Counter()
    for line in (Path(__file__).parent / "places" / f"{args.set}.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        verdict, words = outcome(case, finder(case["map"]))
        counts[verdict] += 1
        if args.misses and verdict != "right":
            print(f"{case['map']}: {case['text']}: {verdict}: {words}")
    print("; ".join(f"{verdict}: {count}" for verdict, count in counts.most_common()))


if __name__ == "__main__":
    main()
