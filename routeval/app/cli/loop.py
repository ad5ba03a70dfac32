"""`routeval loop`: rank the orders of a loop's stops, and draw the best."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from routeval.app.cli import options
from routeval.app.cli.loop_output import METRES_IN, ORDERS_SHOWN, Solved, as_json, export, show
from routeval.app.cli.output import print_json, say
from routeval.app.cli.trip import add_trip, given_trip
from routeval.core.errors import InputError, ScenarioError
from routeval.core.files import suggestion

if TYPE_CHECKING:
    from routeval.core.scenario import Scenario

ERRAND_ORDERS_SHOWN = 3


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("loop", help="rank the orders of a loop's stops", description=__doc__)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("scenario", nargs="?", metavar="SCENARIO", help="an id or a .toml path")
    source.add_argument("--matrix", type=Path, metavar="FILE.csv", help="a square table of metres; the start is first")
    add_trip(parser, single=False)
    parser.add_argument("--directions", action="store_true", help="print each leg's turns (the default with --stop)")
    parser.add_argument("--decimal", choices=("point", "comma"), help="the table's decimal mark, if it is unclear")
    parser.add_argument("--by", choices=("shortest", "fastest"), default="shortest", help="default: shortest")
    parser.add_argument("--end", metavar="STOP", help="finish at the stop of this name, and do not return")
    parser.add_argument("--units", choices=tuple(METRES_IN), default="km", help="default: km")
    parser.add_argument("--top", type=options.positive, metavar="N", help=f"show N orders (default: {ORDERS_SHOWN})")
    parser.add_argument("--compare", metavar="ROUTER", help="price the orders on a second router too")
    parser.add_argument("--refresh", action="store_true", help="ask the routers again, in place of their saved answers")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="for the map, GeoJSON and GPX (default: ./maps; none with --json)"
    )
    options.add_router(parser)
    options.add_prompts(parser)
    options.add_cache(parser)
    options.add_json(parser, "print every order as JSON, in metres and seconds")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if bool(args.matrix or args.scenario) == bool(args.map or args.start or args.stops):
        raise InputError("give a SCENARIO, or --matrix FILE.csv, or --map MAP --from PLACE --stop PLACE --stop PLACE")
    trip = given_trip(args, "--stop")
    if trip:
        args.directions, args.top = True, args.top or (None if args.json else ERRAND_ORDERS_SHOWN)
    if args.matrix:
        solved, other = _solve_file(args), None
    else:
        scenario = trip or _saved_scenario(args)
        if not scenario.is_loop:
            raise ScenarioError(f"{scenario.id} is a single trip: a loop has [[stops]] in place of a [destination]")
        solved = _solve_scenario(scenario, args.router, args)
        other = _solve_scenario(scenario, args.compare, args) if args.compare else None
    if args.json:
        print_json(as_json(solved, other, args))
    else:
        show(solved, other, args)
    if solved.reference and (args.out or not args.json):
        paths = export(solved, solved.reference, args.out or Path("maps"), args)
        if not args.json:
            say(f"\nWrote {', '.join(map(str, paths))}")
    return 0


def _saved_scenario(args: argparse.Namespace) -> "Scenario":
    catalog, path = options.catalog_of(args), Path(args.scenario)
    is_table = path.suffix.lower() in (".csv", ".tsv") or (path.suffix.lower() != ".toml" and path.is_file())
    if is_table and args.scenario not in catalog:
        raise InputError(f"{path} is not a scenario; for a table of distances, use --matrix {path}")
    return catalog.get(args.scenario)


def _solve_file(args: argparse.Namespace) -> Solved:
    from routeval.routing.loops.matrix_file import read_matrix
    from routeval.routing.loops.orders import rank_orders

    if args.compare or args.out or args.directions or args.router != "builtin":
        raise InputError("--router, --compare, --directions and --out need a scenario: a matrix has no coordinates")
    names, matrix = read_matrix(args.matrix, {"point": ".", "comma": ",", None: None}[args.decimal])
    end = _end(args.end, [[name] for name in names])
    return Solved(names, matrix, rank_orders(matrix, args.by, end), end)


def _solve_scenario(scenario: "Scenario", router: str, args: argparse.Namespace) -> Solved:
    from routeval.network.sources.locate import local_map, network_for
    from routeval.routing.choice import RouterChoice
    from routeval.routing.reference import Reference
    from routeval.scenarios.approximate import locate_approximate

    cache, network = options.cache_of(args), None
    end = _end(args.end, [[place.name, *place.aliases] for place in scenario.places])
    if RouterChoice.parse(router).url is None or scenario.closures or local_map(scenario, cache):
        network = network_for(scenario, cache)
        scenario = locate_approximate(scenario, network)
    reference = Reference(scenario, network, cache, router, args.refresh)
    names = [place.name for place in scenario.places]
    return Solved(names, reference.matrix, reference.ranking(args.by, end), end, reference)


def _end(asked: str | None, known_as: list[list[str]]) -> int | None:
    """The index of the stop; None for a return to the start."""
    if asked is None:
        return None
    for index, names in enumerate(known_as):
        if asked.strip().casefold() in (name.casefold() for name in names):
            return index - 1 if index else None
    stops = [names[0] for names in known_as[1:]]
    raise InputError(f"--end {asked}: no such stop{suggestion(asked, stops) or '; they are ' + ', '.join(stops[:12])}")
