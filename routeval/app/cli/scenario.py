"""`routeval scenario`: add, list, check and generate scenarios."""

import argparse
import json
import secrets
from collections import Counter
from functools import partial
from pathlib import Path

from routeval.app.cli import options
from routeval.app.cli.map import add_servers
from routeval.app.cli.output import caution, console, one_line, print_json, say, warn
from routeval.app.cli.trip import MAP_HELP, add_trip
from routeval.core.errors import InputError, MapError, ScenarioError
from routeval.core.files import safe_name, spare_inputs, write_text
from routeval.languages.words import codes
from routeval.walk.episode import LEVELS, WORLD_VERSION


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("scenario", help="add, list, check and generate scenarios", description=__doc__)
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    adding = actions.add_parser("add", help="make a scenario from the names of places")
    add_trip(adding, required=True)
    for name in ("id", "title", "prompt"):
        adding.add_argument(f"--{name}", help=f"in place of the default {name}")
    add_servers(adding)
    options.add_out(adding)
    options.add_prompts(adding)
    adding.set_defaults(run=run_add)

    listing = actions.add_parser("list", help="show the known scenarios")
    options.add_json(listing, "print a JSON line for each scenario")
    options.add_prompts(listing)
    listing.set_defaults(run=run_list)

    checking = actions.add_parser("check", help="see that scenarios are on their maps, reachable and fair")
    checking.add_argument("scenarios", nargs="*", metavar="SCENARIO", help="default: all in --prompts")
    checking.add_argument("--manifest", type=Path, metavar="FILE", help="check a generated set against its manifest")
    checking.add_argument("--hash", help="the manifest's hash, as it was announced")
    options.add_prompts(checking)
    checking.set_defaults(run=run_check)

    making = actions.add_parser("generate", help="make a seeded set of scenarios for a map")
    making.add_argument("--map", help=MAP_HELP)
    making.add_argument("--count", "-n", type=options.positive, default=20, metavar="N", help="default: 20")
    making.add_argument("--seed", help="any text (default: a random one that nobody can guess)")
    making.add_argument("--mode", choices=("drive", "walk", "bike"), default="drive", help="default: drive")
    making.add_argument("--level", choices=LEVELS, help="only trips of this difficulty for `routeval walk`")
    making.add_argument("--prefix", help="how their ids begin (default: the city)")
    making.add_argument("--prompts", "--out", type=Path, metavar="DIR", help="where to write (default: ./prompts)")
    making.set_defaults(run=run_generate)

    for action in (adding, making):
        action.add_argument("--city", help="its name in the prompt; without --map, also the cached map to use")
        action.add_argument("--language", choices=codes(), default="en", help="of the prompt (default: en)")
        action.add_argument("--force", action="store_true", help="replace files that exist")
    for action in (adding, listing, checking, making):
        options.add_cache(action)


def run_add(args: argparse.Namespace) -> int:
    from routeval.app.cli.scenario_add import add

    return add(args)


def run_list(args: argparse.Namespace) -> int:
    from rich.table import Table

    from routeval.network.sources.locate import covering_map
    from routeval.scenarios.files import scenario_to_dict

    catalog, cache = options.catalog_of(args), options.cache_of(args)
    table = Table("id", "city", "mode", "trip", "map", box=None)
    for scenario in catalog:
        if args.json:
            print_json(scenario_to_dict(scenario))
            continue
        try:
            record = None if scenario.map else covering_map(scenario, cache)
            where = scenario.map.name if scenario.map else record.name if record else "not downloaded"
        except (MapError, ScenarioError):
            where = "see `scenario check`"
        trip = f"{scenario.title} ({len(scenario.stops)} stops)" if scenario.is_loop else scenario.title
        table.add_row(*map(one_line, (scenario.id, scenario.city, scenario.mode, trip, where)))
    if not args.json:
        console().print(table)
    problems = catalog.problems()
    for problem in problems:
        warn(str(problem))
    return 2 if problems else 0


def run_check(args: argparse.Namespace) -> int:
    if args.manifest:
        return _check_manifest(args.manifest, args.hash)
    if args.hash:
        raise InputError("--hash needs --manifest FILE")
    from routeval.network.sources.locate import local_map, network_for
    from routeval.scenarios.approximate import locate_approximate
    from routeval.scenarios.checks import Problem, check_scenario

    catalog, cache = options.catalog_of(args), options.cache_of(args)
    own = [id for id, path in catalog.paths.items() if path.parent == catalog.prompts_dir]
    networks, status = {}, 0
    for name in args.scenarios or own or catalog.ids:
        try:
            scenario = catalog.get(name)
            if path := local_map(scenario, cache):
                if path not in networks:
                    networks = {path: network_for(scenario, cache)}
                problems = check_scenario(locate_approximate(scenario, networks[path]), networks[path])
            else:
                advice = f"not checked on a map: run `routeval map fetch {scenario.id}` or `routeval map import FILE`"
                problems = [*check_scenario(scenario, None), Problem("warning", advice)]
        except (MapError, ScenarioError) as error:
            problems = [Problem("error", str(error))]
        for line in [f"{level}: {message}" for level, message in problems] or ["ok"]:
            say(one_line(f"{name}: {line}"))
        status = 2 if any(problem.level == "error" for problem in problems) else status
    return status


def _check_manifest(path: Path, announced: str | None) -> int:
    from routeval.scenarios.manifest import verify

    digest, count, differences = verify(path)
    if announced and announced.strip().lower() != digest:
        differences.append(f"{path} has the hash {digest}, not the one announced")
    for difference in differences:
        warn(difference)
    if not differences:
        say(f"All {count} scenarios match the manifest, whose hash is {digest}.")
    return 2 if differences else 0


def run_generate(args: argparse.Namespace) -> int:
    from routeval.app.cli.scenario_map import chosen_map
    from routeval.core.geo import length_words
    from routeval.core.records import digest
    from routeval.scenarios.files import dump_scenario
    from routeval.scenarios.generate import GENERATOR_VERSION, generate
    from routeval.scenarios.manifest import manifest_of
    from routeval.scenarios.wording import slug
    from routeval.walk.tasks import is_of_level

    chosen = chosen_map(args.map, args.city, options.cache_of(args))
    if chosen is None:
        raise InputError(f"name the map with --map: {MAP_HELP}")
    folder, prefix = options.prompts_of(args), args.prefix or slug(chosen.city)
    if safe_name(prefix) != prefix:
        raise InputError(f"--prefix {prefix}: use lower-case letters, digits and dashes")
    manifest_path = folder / f"{prefix}.manifest.json"
    earlier = [path for path in folder.glob(f"{prefix}-*.toml") if path.stem.removeprefix(f"{prefix}-").isdecimal()]
    if (earlier or manifest_path.exists()) and not args.force:
        raise InputError(f'{folder} already has a set called "{prefix}": choose another --prefix, or add --force')
    spare_inputs([chosen.path], [manifest_path, *earlier])

    seed = secrets.token_hex(16) if args.seed is None else args.seed
    suits = args.level and partial(is_of_level, args.level, chosen.network, args.mode)
    generated = generate(
        chosen.network, args.count, seed, chosen.city, prefix, args.mode, chosen.path, args.language, suits
    )
    settings = {"generator": GENERATOR_VERSION, "map_hash": chosen.network.hash, "seed": seed, "city": chosen.city}
    settings |= {"level": args.level, "world": WORLD_VERSION} if args.level else {}
    manifest = manifest_of(generated, settings | {"mode": args.mode, "language": args.language})
    for each in generated:
        write_text(folder / f"{each.scenario.id}.toml", dump_scenario(each.scenario, folder))
    write_text(manifest_path, json.dumps(manifest, indent=1) + "\n")

    lengths = sorted(each.distance_m for each in generated)
    traits = Counter[str](trait for each in generated for trait in each.traits)
    traits["plain"] = sum(not each.traits for each in generated)
    say(
        f"Wrote {len(generated)} scenarios to {folder}, from {length_words(lengths[0])} to {length_words(lengths[-1])}."
    )
    say("  " + ", ".join(f"{trait}: {count}" for trait, count in sorted(traits.items())))
    if stale := {path.stem for path in earlier} - {each.scenario.id for each in generated}:
        caution(
            f"{len(stale)} files of the earlier set, from {min(stale)}.toml on, are still there and are not in this one"
        )
    say(
        f"The seed is in {manifest_path}. To announce the set without showing it, publish its hash:\n{digest(manifest)}"
    )
    return 0
