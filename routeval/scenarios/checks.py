"""Whether a scenario makes a fair question on its map."""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from routeval.core.errors import ScenarioError
from routeval.core.geo import great_circle_m, length_words
from routeval.core.scenario import Mode, Place, Scenario
from routeval.languages.words import fold
from routeval.network.index import Network, NodeFlag, RoadClass
from routeval.network.spelling import plain_words, spell
from routeval.routing.anchors import KERB_M, anchors_of
from routeval.routing.builtin import BuiltinRouter
from routeval.routing.protocol import NoRouteError
from routeval.scenarios.approximate import is_approximate

LEAST_RADIUS_M = 25.0
GREATEST_RADIUS_SHARE = 0.35  # of the straight distance to the nearest other place
NEAR_EDGE_M = 200.0


class Problem(NamedTuple):
    """After an error the scenario cannot be graded fairly. A warning is worth a look."""

    level: Literal["error", "warning"]
    message: str


def check_scenario(scenario: Scenario, network: Network | None) -> list[Problem]:
    """Without a network, only what the file alone can show."""
    problems = [*_radii(scenario), *_prompt(scenario)]
    if network is not None:
        try:
            problems += _on_map(scenario, network)
        except (ScenarioError, NoRouteError) as error:
            problems.append(Problem("error", str(error)))
    return sorted(problems, key=lambda problem: problem.level)


def _radii(scenario: Scenario) -> Iterator[Problem]:
    for place in scenario.places:
        if place.radius_m < LEAST_RADIUS_M and not place.outline:
            yield Problem("warning", f"the radius of {place.name}, {place.radius_m:g} m, is less than a street corner")
    for a, b in combinations(scenario.places, 2):
        apart_m, wider = great_circle_m(a.lonlat, b.lonlat), max(a, b, key=lambda place: place.radius_m)
        if apart_m <= a.radius_m + b.radius_m:
            message = f"{a.name} and {b.name} are {length_words(apart_m)} apart, so their radii overlap"
            yield Problem("warning" if scenario.is_loop and apart_m >= 1 else "error", message)
        elif not scenario.is_loop and wider.radius_m > GREATEST_RADIUS_SHARE * apart_m:
            yield Problem("warning", f"the radius of {wider.name} is {wider.radius_m / apart_m:.0%} of the whole trip")


def _prompt(scenario: Scenario) -> Iterator[Problem]:
    said = set(plain_words(scenario.prompt))
    for closure in scenario.closures:
        is_quoted = fold(closure.name) in fold(scenario.prompt)  # "Poststraße" and 杉木路 hold their kind in one word
        if not is_quoted and not said.issuperset(plain_words(" ".join(spell(closure.name).core))):
            yield Problem("error", f"the prompt does not say that {closure.name} is closed")
    for place in scenario.places:
        if not place.branches and all(said.isdisjoint(plain_words(name)) for name in (place.name, *place.aliases)):
            yield Problem("warning", f"the prompt does not name {place.name}")


def _on_map(scenario: Scenario, network: Network) -> list[Problem]:
    mode: Mode = "drive" if scenario.mode == "any" else scenario.mode
    router = BuiltinRouter(network, mode, scenario.closures)
    problems = [problem for place in scenario.places for problem in check_place(place, router)]
    if any(problem.level == "error" for problem in problems):
        return problems
    itinerary = [*scenario.places, *[scenario.start] * scenario.is_loop]
    try:
        route = router.route(itinerary)
    except NoRouteError as error:
        if scenario.mode != "any" or scenario.is_loop:
            return [*problems, Problem("error", str(error))]
        BuiltinRouter(network, "walk", scenario.closures).route(itinerary)
        return [*problems, Problem("warning", f"{error}, though it can be walked")]
    if scenario.closures and not scenario.is_loop and BuiltinRouter(network, mode).route(itinerary).line == route.line:
        problems.append(Problem("warning", "the usual route is not affected by what is closed"))
    for place in scenario.places[1:]:
        if place.branches:
            own, *others = router.distances_from(scenario.start, [place, *place.branches])
            nearer = [
                b.name
                for b, metres in zip(place.branches, others, strict=True)
                if own and metres and metres < 0.95 * own
            ]
            problems += [Problem("error", f"{name} is nearer by road than {place.name}") for name in nearer]
    return problems


def check_place(place: Place, router: BuiltinRouter) -> Iterator[Problem]:
    network = router.network
    if is_approximate(place):
        yield Problem("warning", f"the map does not name {place.name}, so its point is approximate: correct it by hand")
    try:
        anchors = anchors_of(place, router.travel)
    except NoRouteError as error:
        yield Problem("error", str(error))
        return
    nearest_m = min(anchor.snap.distance_m for anchor in anchors)
    if nearest_m > place.radius_m and not (place.outline and min(anchor.gap_m for anchor in anchors) <= KERB_M):
        yield Problem(
            "warning", f"the nearest road to {place.name} is {length_words(nearest_m)} off, outside its radius"
        )
    streets = network.streets
    nodes = streets.edge_tail[np.repeat(streets.segment_class <= RoadClass.STREET, 2)]
    edges = streets.node_xy[nodes[(streets.node_flags[nodes] & int(NodeFlag.MAP_EDGE)) > 0]]
    if (np.hypot(*(edges - network.projection.point(*place.lonlat)).T) < NEAR_EDGE_M).any():
        yield Problem("warning", f"{place.name} is at the edge of the map, so a good route may leave it")
