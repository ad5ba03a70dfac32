"""`routeval map`: bring maps into the cache, and see what it holds."""

import argparse
import datetime
import re
import tempfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from routeval.app.cli import options
from routeval.app.cli.output import console, one_line, print_json, say, warn
from routeval.core.errors import InputError, MapError

if TYPE_CHECKING:
    from routeval.network.sources.area import Area
    from routeval.network.sources.library import MapRecord
    from routeval.network.sources.settings import Servers

BOX = "WEST,SOUTH,EAST,NORTH"


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("map", help="import, download and list maps", description=__doc__)
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    importing = actions.add_parser("import", help="copy map files into the cache, and say what each lacks")
    importing.add_argument("files", nargs="+", type=Path, metavar="FILE", help="PBF, OSM XML, Overpass JSON or GraphML")
    importing.add_argument("--date", type=_date, metavar="YYYY-MM-DD", help="the data's date, if the file has none")
    importing.set_defaults(run=run_import)

    fetching = actions.add_parser("fetch", help="download the map of a scenario, a box or a town")
    fetching.add_argument("scenarios", nargs="*", metavar="SCENARIO", help="an id or a .toml path")
    fetching.add_argument("--place", metavar="TOWN", help="a town to download; needs --nominatim")
    fetching.add_argument("--via", choices=("overpass", "extract"), help="default: Overpass up to 900 km²")
    fetching.add_argument("--refresh", action="store_true", help="download even if a map in the cache covers it")
    add_servers(fetching)
    options.add_prompts(fetching)
    fetching.set_defaults(run=run_fetch)

    for action, purpose in ((importing, "crop a PBF to this box"), (fetching, "a box to download")):
        action.add_argument("--bbox", metavar=BOX, help=f"{purpose}, in degrees")
        action.add_argument("--name", help="what to call the map")
        action._negative_number_matcher = re.compile(r"-\.?\d")  # a box west of Greenwich is not an option

    listing = actions.add_parser("list", help="show the maps in the cache")
    options.add_json(listing, "print a JSON line for each map")
    listing.set_defaults(run=run_list)

    removing = actions.add_parser("remove", help="delete a map from the cache")
    removing.add_argument("name", help="its name, or the start of its hash")
    removing.set_defaults(run=run_remove)
    for action in (importing, fetching, listing, removing):
        options.add_cache(action)


def add_servers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overpass", metavar="URL", help="the Overpass server (default: $ROUTEVAL_OVERPASS_URL)")
    parser.add_argument(
        "--mirror", metavar="URL", help="a copy of Geofabrik's site (default: $ROUTEVAL_EXTRACT_MIRROR)"
    )
    parser.add_argument(
        "--nominatim",
        action="store_true",
        help="look names up on Nominatim, or on $ROUTEVAL_NOMINATIM_URL."
        " Read https://operations.osmfoundation.org/policies/nominatim/ first",
    )


def servers_of(args: argparse.Namespace) -> "Servers":
    from routeval.network.sources.settings import Servers

    chosen = {key: url for key in ("overpass", "mirror") if (url := getattr(args, key))}
    return replace(Servers(), **chosen)


def run_import(args: argparse.Namespace) -> int:
    if args.name and len(args.files) > 1:
        raise InputError("--name names one map, so import one file at a time")
    box, status = args.bbox and _box(args.bbox), 0
    for path in args.files:
        try:
            _describe(import_map(path, options.cache_of(args), args.name, box, args.date), "Imported")
        except MapError as error:
            warn(str(error))
            status = 2
    return status


def import_map(
    path: Path, cache: Path, name: str | None = None, box: "Area | None" = None, date: str | None = None
) -> "MapRecord":
    from routeval.network.formats import format_of
    from routeval.network.sources.library import add_map
    from routeval.network.sources.locate import resolve_map

    path = resolve_map(path)
    name = name or path.name.partition(".")[0] or path.name
    if box is None:
        return add_map(path, cache, name, date=date)
    if format_of(path) != "osm.pbf":
        raise MapError(f"{path}: --bbox crops only PBF files")
    from routeval.network.sources.regional import crop

    with tempfile.TemporaryDirectory() as scratch:
        cropped = Path(scratch, "cropped.osm.pbf")
        crop(path, box, cropped)
        try:
            return add_map(cropped, cache, name, date=date)
        except MapError as error:
            raise MapError(str(error).replace(str(cropped), f"{path}, cropped to {box}")) from error


def run_fetch(args: argparse.Namespace) -> int:
    from routeval.network.sources.download import fetch_area
    from routeval.network.sources.locate import area_for, covering_map
    from routeval.network.sources.nominatim import POLICY_URL

    if sum(map(bool, (args.scenarios, args.bbox, args.place))) != 1:
        raise InputError(f"say what to download: scenarios, or --bbox {BOX}, or --place TOWN --nominatim")
    cache, servers = options.cache_of(args), servers_of(args)
    if not args.scenarios:
        if args.place and not args.nominatim:
            raise InputError(f"--place is looked up on Nominatim: read {POLICY_URL}, then add --nominatim")
        area = _box(args.bbox) if args.bbox else town_area(args.place, cache, servers)
        _describe(fetch_area(area, args.name or args.place or str(area), cache, servers, args.via), "Downloaded")
    catalog, status = options.catalog_of(args), 0
    for scenario in [catalog.get(name) for name in args.scenarios]:
        if scenario.map is not None:
            say(f"{scenario.id} has its own map, {scenario.map}. Remove its `map` key to use a download.")
        elif not args.refresh and (record := covering_map(scenario, cache)):
            say(f'{scenario.id} is covered by the map "{record.name}". --refresh downloads it anew.')
        else:
            try:
                _describe(
                    fetch_area(area_for(scenario), args.name or scenario.id, cache, servers, args.via), "Downloaded"
                )
            except MapError as error:
                warn(f"{scenario.id}: {error}. `routeval map import FILE` takes an extract that you have.")
                status = 2
    return status


def town_area(town: str, cache: Path, servers: "Servers") -> "Area":
    from routeval.network.sources.area import LEAST_MARGIN_M
    from routeval.network.sources.nominatim import search

    hits = search(town, cache, servers)
    if not hits:
        raise InputError(f'Nominatim knows no "{town}"')
    say(one_line(f"{town}: {hits[0].label}"))
    return hits[0].area.grown(LEAST_MARGIN_M)


def run_list(args: argparse.Namespace) -> int:
    from rich.table import Table

    from routeval.network.sources.library import list_maps

    cache = options.cache_of(args)
    records = list_maps(cache)
    table = Table("map", "hash", "date", "from", "roads", "file", "west,south,east,north", "lacks", box=None)
    for record in records:
        path = record.path(cache)
        if args.json:
            print_json({**asdict(record), "path": str(path)})
        sizes = f"{record.road_km:,.0f} km", f"{path.stat().st_size / 1e6:.1f} MB"
        box = ",".join(f"{value:.3f}" for value in record.area)
        cells = (
            record.name,
            record.hash[:12],
            record.date or "unknown",
            record.source,
            *sizes,
            box,
            ", ".join(record.lacks),
        )
        table.add_row(*map(one_line, cells))
    if not args.json:
        say(f"Maps in {cache}:" if records else f"{cache} has no maps yet: run `routeval map import` or `map fetch`.")
        if records:
            console().print(table)
    return 0


def run_remove(args: argparse.Namespace) -> int:
    from routeval.network.sources.library import named_map, remove_map

    cache = options.cache_of(args)
    record = named_map(args.name, cache)
    remove_map(record, cache)
    say(f'Removed "{record.name}" ({record.hash[:12]}).')
    return 0


def _describe(record: "MapRecord", verb: str) -> None:
    date = f"dated {record.date}" if record.date else "undated (--date sets one)"
    say(f'{verb} "{record.name}" ({record.hash[:12]}): {record.road_km:,.0f} km of road and path, {date}.')
    if record.lacks:
        say(f"  Answers cannot be checked against what it lacks: {', '.join(record.lacks)}.")


def _box(text: str) -> "Area":
    from routeval.network.sources.area import Area

    try:
        area = Area(*map(float, re.split(r"[,;\s]+", text.replace("−", "-").strip("[]() "))))
    except (TypeError, ValueError):
        raise InputError(f"--bbox {text}: expected four numbers, {BOX}") from None
    if not (-180 <= area.west < area.east <= 180 and -90 <= area.south < area.north <= 90):
        raise InputError(f"--bbox {text}: expected {BOX}, longitude first; are they swapped?")
    return area


def _date(text: str) -> str:
    try:
        return datetime.date.fromisoformat(text).isoformat()
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a date such as 2024-03-31, not {text!r}") from None
