"""A trip given on the command line by its places, as `scenario add`, `loop` and `check` take it."""

import argparse
import re
from typing import TYPE_CHECKING

from routeval.app.cli import options
from routeval.app.cli.output import warn
from routeval.core.errors import InputError

if TYPE_CHECKING:
    from routeval.core.scenario import Scenario

PLACES = """A PLACE is a name, "Oakdale train station", "Foodway on Elm St", "the nearest pharmacy", "Elm St & 3rd Ave",
"40 Elm St", "LAT,LON" or "Elm St from 1st to 3rd". "Home = 40 Elm St" calls it by a name of your own."""
MAP_HELP = "a map file, or the name of one in the cache"


def add_trip(parser: argparse.ArgumentParser, single: bool = True, loop: bool = True, required: bool = False) -> None:
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # a southern latitude is not an option
    parser.epilog = PLACES
    parser.set_defaults(destination=None, stops=None)
    parser.add_argument("--map", help=MAP_HELP)
    parser.add_argument("--from", "--start", dest="start", required=required, metavar="PLACE")
    ends = parser.add_mutually_exclusive_group(required=required)
    if single:
        ends.add_argument("--to", "--destination", dest="destination", metavar="PLACE")
    if loop:
        ends.add_argument(
            "--stop", "--stops", dest="stops", nargs="+", action="extend", metavar="PLACE", help="for a loop"
        )
    parser.add_argument("--mode", choices=("drive", "walk", "bike", "any"), help="default: any; drive for a loop")
    parser.add_argument(
        "--close", action="append", default=[], metavar="STREET", help="a closed street, bridge or stretch"
    )
    parser.add_argument(
        "--pick", action="append", default=[], metavar="[PLACE=]N", help="the candidate to take for an ambiguous place"
    )


def given_trip(args: argparse.Namespace, ends_option: str) -> "Scenario | None":
    """None where the command was given no part of one. What was chosen is told on standard error."""
    needed = {"--map": args.map, "--from": args.start, ends_option: args.destination or args.stops}
    if not any([*needed.values(), args.mode, args.close, args.pick]):
        return None
    if missing := [option for option, value in needed.items() if not value]:
        raise InputError(f"a trip without a scenario file also needs {' and '.join(missing)}")
    from routeval.app.cli.places import chosen_scenario
    from routeval.app.cli.scenario_map import chosen_map

    chosen = chosen_map(args.map, None, options.cache_of(args))
    assert chosen
    return chosen_scenario(args, chosen, chosen.file, warn)
