"""Put the bundled scenarios' approximate places where their map has them.

`data/scenarios/approximate.json` lists each such place with the descriptions to look for. A place is recognised by its
name and exact coordinates, so one that a user has corrected stays as written.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from routeval.core.errors import ScenarioError
from routeval.core.geo import great_circle_m
from routeval.core.scenario import Place, Scenario
from routeval.network.index import Network
from routeval.routing.protocol import NoRouteError

SEARCH_RADIUS_M = 4_000.0

_LIST = Path(__file__).resolve().parents[1] / "data" / "scenarios" / "approximate.json"


@cache
def _descriptions() -> dict[tuple[str, float, float], list[str]]:
    return {(each["name"], each["lat"], each["lon"]): each["find"] for each in json.loads(_LIST.read_bytes())["places"]}


def is_approximate(place: Place) -> bool:
    return (place.name, place.lat, place.lon) in _descriptions()


def locate_approximate(scenario: Scenario, network: Network) -> Scenario:
    """A place that the map does not name keeps its approximate point, and its wide radius."""
    if not any(map(is_approximate, scenario.places)):
        return scenario
    from routeval.scenarios.places import PlaceFinder, asks_for_nearest  # most scenarios need none of its libraries

    def settled(place: Place, start: Place | None) -> Place:
        finder = PlaceFinder(network, "drive" if scenario.mode == "any" else scenario.mode, near=place.lonlat)
        for text in _descriptions().get((place.name, place.lat, place.lon), ()):
            try:
                candidates = finder.find(text, start)
            except (ScenarioError, NoRouteError):
                continue
            ranked = [(each.rank, great_circle_m(each.place.lonlat, place.lonlat), each.place) for each in candidates]
            if near := [entry for entry in ranked if entry[1] <= SEARCH_RADIUS_M or asks_for_nearest(text)]:
                found = finder.within_reach(min(near, key=lambda entry: entry[:2])[2])
                aliases = dict.fromkeys(
                    name for name in (*place.aliases, found.name, *found.aliases) if name != place.name
                )
                return replace(found, name=place.name, aliases=tuple(aliases))
        return place

    start = settled(scenario.start, None)
    destination = scenario.destination and settled(scenario.destination, start)
    return replace(
        scenario, start=start, destination=destination, stops=tuple(settled(s, start) for s in scenario.stops)
    )
