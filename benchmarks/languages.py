"""Read Valhalla's narration of the same routes in each language that it shares with us. Needs the valhalla extra.

Run from the checkout: python -m benchmarks.languages MAP... [--count 60] [--seed 1] [--misses]
An instruction is read right when its side, its count of exits and its street are those of Valhalla's own manoeuvre.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from routeval.languages.language import language
from routeval.network.cache import default_cache, open_network
from routeval.network.names import road_names
from routeval.parse.steps.parser import Page
from routeval.routing import engine_data, valhalla
from routeval.scenarios.well_known import well_known_places

TARGET_SHARE = 0.98
LOCALES = {"en": "en-US", "de": "de-DE", "es": "es-ES", "fr": "fr-FR", "zh": "zh-CN"}
# By Valhalla's type of manoeuvre.
SIDES = dict.fromkeys((9, 10, 11, 18, 20, 23), "right") | dict.fromkeys((14, 15, 16, 19, 21, 24), "left")
SIDES |= dict.fromkeys((12, 13), "around")
EXITS = (20, 21)  # their side is not always told
ARRIVALS = (4, 5, 6)


def is_read_right(manoeuvre, code, names):
    page = Page(manoeuvre["instruction"], language(code), names.knows)
    steps = page.steps(page.blocks)
    if manoeuvre["type"] in ARRIVALS:
        return any(step.arrives for step in steps)
    side = SIDES.get(manoeuvre["type"])
    turns = [step.turn for step in steps if step.turn not in (None, "straight")]
    streets = manoeuvre.get("begin_street_names") or manoeuvre.get("street_names", [])
    told = [street for street in streets if street in manoeuvre["instruction"] and names.match(street)]
    read = {road for step in steps for name in step.names for road in names.match(name.text)}
    exits = [step.roundabout_exit for step in steps if step.roundabout_exit]
    count = manoeuvre.get("roundabout_exit_count")
    return (
        (turns == [side] * bool(side) or (manoeuvre["type"] in EXITS and not turns))
        and exits == [count] * bool(count)
        and (not told or any(read & names.match(street).keys() for street in told))
    )


def narrations(path, args):
    network, dice = open_network(path, default_cache()), random.Random(args.seed)
    ask = valhalla.embedded(engine_data.valhalla_tiles(path, network.hash, (), default_cache()))
    places, names = well_known_places(network), road_names(network)
    for number in range(args.count):
        locations = [{"lat": place.lat, "lon": place.lon} for place in dice.sample(places, 2)]
        request = {"locations": locations, "costing": "pedestrian" if number % 4 == 0 else "auto"}
        for code, locale in LOCALES.items():
            trip = ask("route", request | {"language": locale}).get("trip")
            if trip and trip["language"] == locale:
                yield from ((code, manoeuvre, names) for manoeuvre in trip["legs"][0]["maneuvers"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("maps", nargs="+", type=Path, metavar="MAP")
    parser.add_argument("--count", type=int, default=60, help="routes on each map")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    told, right = Counter(), Counter()
    for path in args.maps:
        for code, manoeuvre, names in narrations(path, args):
            is_right = is_read_right(manoeuvre, code, names)
            told[code] += 1
            right[code] += is_right
            if args.misses and not is_right:
                print(f"  {code}: {manoeuvre['instruction']}")
    for code in told:
        print(f"{code}: {right[code]:,} of {told[code]:,} instructions, {right[code] / told[code]:.1%}")
    return int(any(right[code] < TARGET_SHARE * told[code] for code in told))


if __name__ == "__main__":
    sys.exit(main())
