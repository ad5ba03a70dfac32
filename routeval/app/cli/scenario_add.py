"""`routeval scenario add`: find the places, say what was chosen, and write the file and its preview."""

import argparse
import itertools
from dataclasses import replace
from functools import partial
from pathlib import Path

from routeval.app.cli import options
from routeval.app.cli.map import servers_of, town_area
from routeval.app.cli.output import caution, say
from routeval.app.cli.places import chosen_scenario
from routeval.app.cli.scenario_map import ChosenMap, cached, chosen_map
from routeval.core.errors import InputError, MapError, ScenarioError
from routeval.core.files import safe_name, spare_inputs, write_text
from routeval.core.geo import great_circle_m, length_words
from routeval.core.scenario import Place, Scenario
from routeval.network.closures import closed_segments
from routeval.network.sources import nominatim
from routeval.network.sources.download import fetch_area
from routeval.network.sources.library import list_maps
from routeval.network.sources.locate import area_for, covering_map
from routeval.routing.protocol import NoRouteError
from routeval.routing.reference import Reference
from routeval.scenarios import wording
from routeval.scenarios.candidates import Candidate
from routeval.scenarios.catalog import Catalog
from routeval.scenarios.checks import check_scenario
from routeval.scenarios.files import dump_scenario
from routeval.scenarios.places import PlaceFinder, UnknownPlaceError, asks_for_nearest, coordinates_in, split_label
from routeval.scenarios.preview import preview_page

SAME_SPOT_M = 25.0


def add(args: argparse.Namespace) -> int:
    cache, texts = options.cache_of(args), [args.start, *(args.stops or [args.destination])]
    if args.id and safe_name(args.id) != args.id:
        raise InputError(f"--id {args.id}: use lower-case letters, digits and dashes")
    chosen = chosen_map(args.map, args.city, cache) or _unnamed_map(args, texts, cache)
    search = partial(_search, args, chosen.city)
    scenario = chosen_scenario(args, chosen, chosen.path, say, search, args.language)
    scenario = replace(
        scenario,
        id=args.id or _free_id(scenario, Catalog(options.prompts_of(args))),
        title=args.title or scenario.title,
        prompt=args.prompt or scenario.prompt,
    )
    _save(scenario, chosen, args, cache)
    return 0


def _free_id(scenario: Scenario, catalog: Catalog) -> str:
    """The plainest id that no other trip has, so that --force replaces only this trip."""
    longer = scenario.id if scenario.is_loop else wording.slug(scenario.id, "from", scenario.start.name)
    ids = itertools.chain([scenario.id, longer], (f"{longer}-{number}" for number in itertools.count(2)))
    return next(id for id in ids if id not in catalog or _is_same_trip(scenario, catalog, id))


def _is_same_trip(new: Scenario, catalog: Catalog, id: str) -> bool:
    try:
        old = catalog.by_id(id)
    except ScenarioError:
        return False
    if (old.mode, old.closures, old.is_loop, len(old.stops)) != (new.mode, new.closures, new.is_loop, len(new.stops)):
        return False
    return all(great_circle_m(a.lonlat, b.lonlat) < SAME_SPOT_M for a, b in zip(old.places, new.places, strict=True))


def _unnamed_map(args: argparse.Namespace, texts: list[str], cache: Path) -> ChosenMap:
    """With no map of the city's name: one that covers the coordinates given, else a download."""
    if not args.city:
        raise InputError("name the map with --map FILE, or the city with --city")
    points = [point for text in texts if (point := coordinates_in(text))]
    if len(points) == len(texts):
        start, *stops = (Place(text, lat, lon) for text, (lon, lat) in zip(texts, points, strict=True))
        draft = Scenario(wording.slug(args.city), "", args.city, "", start, stops=tuple(stops))
        record = covering_map(draft, cache) or fetch_area(area_for(draft), args.city, cache, servers_of(args))
        return cached(record, args.city, cache)
    if args.nominatim:
        servers = servers_of(args)
        return cached(fetch_area(town_area(args.city, cache, servers), args.city, cache, servers), args.city, cache)
    names = ", ".join(record.name for record in list_maps(cache))
    raise MapError(
        f'the cache has no map called "{args.city}"{f" (it has {names})" if names else ""}. Name one, or an extract,'
        f" with --map; or add --nominatim to look the city up and download it ({nominatim.POLICY_URL})"
    )


def _search(
    args: argparse.Namespace, city: str, finder: PlaceFinder, text: str, start: Place | None
) -> list[Candidate]:
    """On the map, and else at Nominatim, if that was asked for."""
    try:
        return finder.find(text, start)
    except UnknownPlaceError:
        if not args.nominatim or asks_for_nearest(text) or coordinates_in(text):
            raise
        label, description = split_label(text)
        hits = nominatim.search(f"{description}, {city}", options.cache_of(args), servers_of(args))
        if not (on_map := [hit for hit in hits if finder.is_on_map(hit.lonlat)]):
            raise
        return [finder.at_point(hit.lonlat, label or description, f"from Nominatim: {hit.label}") for hit in on_map]


def _save(scenario: Scenario, chosen: ChosenMap, args: argparse.Namespace, cache: Path) -> None:
    folder = options.prompts_of(args)
    path, preview = folder / f"{scenario.id}.toml", args.out / f"{scenario.id}.preview.html"
    if path.exists() and not args.force:
        raise InputError(f"{path} exists: choose another --id, or add --force to replace it")
    spare_inputs([chosen.path], [path, preview])
    problems = check_scenario(scenario, chosen.network)
    if errors := [problem.message for problem in problems if problem.level == "error"]:
        raise ScenarioError(f"nothing was written, because {'; and '.join(errors)}")
    for problem in problems:
        caution(problem.message)
    try:
        route = Reference(scenario, chosen.network, cache).route
        line = route.line
        say(f"The built-in router's route is {length_words(route.distance_m)} long.")
    except NoRouteError:  # it can only be walked, which the check has just said
        line = []
    signs = ["A", *map(str, range(1, len(scenario.stops) + 1))] if scenario.is_loop else ["A", "B"]
    pins = [
        *zip(signs, scenario.places, strict=True),
        *(("b", b) for place in scenario.places for b in place.branches[:3]),
    ]
    closed = closed_segments(chosen.network, scenario.closures)
    write_text(path, dump_scenario(scenario, folder))
    write_text(preview, preview_page(scenario.title, scenario.prompt, pins, line, chosen.network, closed))
    say(f"Wrote {path} and a preview, {preview}. Its prompt:\n\n{scenario.prompt}\n")
    if scenario.mode == "any":
        say("Mode is any: one-ways bind only answers that state or imply driving. With --mode drive they always bind.")
    say(f"Grade an answer with: routeval check {path if args.prompts else scenario.id} ANSWER.txt")
