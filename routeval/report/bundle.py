"""What a map page needs besides results and transcripts, saved so that the map and the cache may go."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from routeval.core.errors import InputError, RouterError, ScenarioError
from routeval.core.files import json_line, parse_own_json, read_lines, safe_name, write_text
from routeval.core.result import Line, Result
from routeval.core.scenario import Scenario
from routeval.network.index import Network
from routeval.scenarios.files import scenario_from_dict, scenario_to_dict

if TYPE_CHECKING:
    from routeval.routing.reference import Reference

FORMAT_VERSION = 1
SHORTEST_ORDERS_KEPT = 24


@dataclass(frozen=True)
class ReferenceRoute:
    engine: str
    distance_m: float
    line: Line


@dataclass(frozen=True)
class RankedOrder:
    order: list[int]
    distance_m: float
    excess: float


@dataclass(frozen=True)
class Scenery:
    scenario: Scenario
    reference: ReferenceRoute | None
    orders: list[RankedOrder]  # the shortest few; a result carries the price of its own order
    streets: list[dict[str, Any]]
    map_date: str | None
    closed: list[Line]


def scenery_path(out: Path, scenario_id: str) -> Path:
    return out / "scenery" / f"{safe_name(scenario_id)}.json"


def scenery_of(
    scenario: Scenario, network: Network, reference: "Reference | None", results: Iterable[Result]
) -> Scenery:
    """If the router fails, the page goes without a reference route."""
    from routeval.report.streets import closed_lines, streets_near

    route, orders = _ask_router(scenario, reference)
    streets = streets_near(network, _lines(scenario, route, results))
    return Scenery(scenario, route, orders, streets, network.date, closed_lines(network, scenario))


def save_scenery(
    out: Path, scenario: Scenario, network: Network, reference: "Reference | None", results: Iterable[Result]
) -> None:
    scenery = scenery_of(scenario, network, reference, results)
    data = {
        "format_version": FORMAT_VERSION,
        "scenario": scenario_to_dict(replace(scenario, map=None)),  # a published folder must not tell local paths
        "reference": scenery.reference and vars(scenery.reference),
        "orders": [vars(order) for order in scenery.orders],
        "map_date": scenery.map_date,
        "closed": scenery.closed,
        "streets": scenery.streets,
    }
    write_text(scenery_path(out, scenario.id), json_line(data))


def _ask_router(scenario: Scenario, reference: "Reference | None") -> tuple[ReferenceRoute | None, list[RankedOrder]]:
    if reference is None:
        return None, []
    try:
        route = reference.route
        ranked = reference.orders[:SHORTEST_ORDERS_KEPT] if scenario.is_loop else []
    except RouterError:
        return None, []
    line = [[float(lon), float(lat)] for lon, lat in route.line]
    orders = [RankedOrder(list(map(int, each.order)), float(each.distance_m), float(each.excess)) for each in ranked]
    return ReferenceRoute(reference.engine, float(route.distance_m), line), orders


def _lines(scenario: Scenario, route: ReferenceRoute | None, results: Iterable[Result]) -> Iterator[Line]:
    for place in scenario.places:
        yield from ([list(each.lonlat)] for each in (place, *place.branches))
    if route:
        yield route.line
    for result in results:
        yield from pieces_of(result)
        yield from (finding.astray or [[finding.lon, finding.lat]] for finding in result.findings)


def pieces_of(result: Result) -> list[Line]:
    """The unbroken lines of a result's geometry."""
    return [line for line in (result.geometry or {}).get("coordinates", ()) if len(line) > 1]


def load_scenery(out: Path, scenario_id: str) -> Scenery | None:
    """None if none was saved, as for a scenario that could not be graded. Raises InputError."""
    path = scenery_path(out, scenario_id)
    if not path.is_file():
        return None
    data = read_versioned(path, FORMAT_VERSION)
    try:
        return Scenery(
            scenario_from_dict(data["scenario"]),
            data["reference"] and ReferenceRoute(**data["reference"]),
            [RankedOrder(**order) for order in data["orders"]],
            data["streets"],
            data["map_date"],
            data.get("closed", []),  # optional within this version
        )
    except (KeyError, TypeError, ScenarioError) as error:
        raise InputError(f"{path}: damaged ({error}); grade again, or delete it") from error


def read_versioned(path: Path, version: int) -> dict[str, Any]:
    try:
        data = parse_own_json("".join(read_lines(path, limit=None)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(data, dict) or "format_version" not in data:
        raise InputError(f"{path}: not a file that routeval wrote")
    if data["format_version"] != version:
        raise InputError(
            f"{path}: this routeval reads format_version {version}, not {data['format_version']!r}; upgrade it"
        )
    return data
