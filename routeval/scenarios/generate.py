"""Seeded sets of scenarios for any map, spread over length and difficulty."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice, zip_longest
from pathlib import Path

from routeval.core.errors import ScenarioError
from routeval.core.geo import great_circle_m
from routeval.core.scenario import Mode, Place, Scenario
from routeval.languages.language import DEFAULT
from routeval.network.index import Flag, Network, RoadClass
from routeval.routing.builtin import Walk
from routeval.routing.loops.orders import rank_orders
from routeval.routing.protocol import NoRouteError
from routeval.scenarios import wording
from routeval.scenarios.checks import check_place
from routeval.scenarios.places import PlaceFinder
from routeval.scenarios.traits import Trait, lawless_router, traits_of
from routeval.scenarios.trips import is_the_town
from routeval.scenarios.well_known import well_known_places

GENERATOR_VERSION = 2  # raise it when a seed no longer gives the same set
MOST_SCENARIOS = 10_000
LOOP_SHARE = 0.1
DRAWN_PER_CHOSEN = 3
TRIPS_PER_START = 3
WALKING_RADIUS_SHARE = 0.5
MOST_NAMELESS_M = 500.0
LONGEST_M = {"drive": 150_000.0, "bike": 15_000.0, "walk": 3_500.0}


@dataclass(frozen=True)
class Generated:
    scenario: Scenario
    distance_m: float
    traits: list[Trait]


@dataclass(frozen=True)
class _Trip:
    places: list[Place]
    distance_m: float
    traits: list[Trait]


def generate(
    network: Network,
    count: int,
    seed: str,
    city: str,
    prefix: str,
    mode: Mode = "drive",
    map_path: Path | None = None,
    language: str = DEFAULT,
    suits: Callable[[Place, Place], bool] | None = None,
) -> list[Generated]:
    """With `suits`, only trips whose ends it accepts. Raises ScenarioError if the map has too few places."""
    if count > MOST_SCENARIOS:
        raise ScenarioError(f"{count:,} scenarios are more than the limit of {MOST_SCENARIOS:,}")
    drawer = _Drawer(network, city, mode, random.Random(seed))
    loops = list(islice(drawer.loops(count), 0 if suits else round(LOOP_SHARE * count)))
    pool = list(islice(drawer.trips(suits), max(30, DRAWN_PER_CHOSEN * count)))
    chosen = [*islice(_spread(pool), count - len(loops)), *loops]
    if len(chosen) < count:
        raise ScenarioError(
            f"this map's {len(drawer.places)} usable places give only {len(chosen)} scenarios, not {count}"
        )
    drawer.dice.shuffle(chosen)
    generated = []
    for number, trip in enumerate(chosen, 1):
        scenario = _scenario(f"{prefix}-{number:0{max(3, len(str(count)))}}", city, trip, mode, map_path, language)
        generated.append(Generated(scenario, round(trip.distance_m), trip.traits))
    return generated


def _scenario(id: str, city: str, trip: _Trip, mode: Mode, map_path: Path | None, language: str) -> Scenario:
    start, *ends = trip.places
    is_loop = "loop" in trip.traits
    title = wording.title_of(start, ends, is_loop)
    prompt = wording.prompt_of(city, start.name, [end.name for end in ends], is_loop, mode, code=language)
    destination, stops = (None, tuple(ends)) if is_loop else (ends[0], ())
    return Scenario(id, title, city, prompt, start, destination, stops, mode, map_path)


def _spread(pool: list[_Trip]) -> Iterator[_Trip]:
    """Deal from each pairing of a third by length with a trait in turn, so that rare traits are not crowded out."""
    by_length = sorted(trip.distance_m for trip in pool)
    piles: dict[tuple[str, int], list[_Trip]] = defaultdict(list)
    for trip in pool:
        rarest = min(trip.traits, key=lambda trait: sum(trait in other.traits for other in pool[:300]), default="")
        third = sum(trip.distance_m > by_length[len(pool) * cut // 3] for cut in (1, 2))
        piles[rarest, third].append(trip)
    order = sorted(piles, key=lambda key: ((key[1] + len(key[0])) % 3, key))  # a small set gets mixed lengths too
    for round_of_trips in zip_longest(*(piles[key] for key in order)):
        yield from filter(None, round_of_trips)


class _Drawer:
    def __init__(self, network: Network, city: str, mode: Mode, dice: random.Random) -> None:
        self.dice = dice
        self._network, self._mode = network, mode
        self._finder = PlaceFinder(network, mode)
        self._router = self._finder.router
        self._lawless = None if mode == "walk" else lawless_router(network, mode)
        self.places = [place for place in well_known_places(network) if not is_the_town(place, city)]
        if mode == "walk":
            self.places = [
                replace(place, radius_m=round(WALKING_RADIUS_SHARE * place.radius_m)) for place in self.places
            ]
        self._fitted: dict[Place, Place | None] = {}

    def trips(self, suits: Callable[[Place, Place], bool] | None) -> Iterator[_Trip]:
        seen: set[frozenset[Place]] = set()
        barren = 0
        while self.places and barren < 200:
            barren += 1
            if (start := self._fit(self.dice.choice(self.places))) is None:
                continue
            ends = [end for end in self._partners(start, TRIPS_PER_START) if frozenset((start, end)) not in seen]
            seen.update(frozenset((start, end)) for end in ends)
            walks = self._router.walks_from(start, ends) if ends else []
            tempting = self._lawless.walks_from(start, ends) if self._lawless and ends else [None] * len(ends)
            for end, walk, other in zip(ends, walks, tempting, strict=True):
                if walk and self._is_fair(walk, start, end) and (not suits or suits(start, end)):
                    barren = 0
                    yield _Trip([start, end], self._router.measure(walk)[0], traits_of(walk, other, self._router))

    def loops(self, attempts: int) -> Iterator[_Trip]:
        seen: set[frozenset[Place]] = set()
        for _ in range(20 + 2 * attempts if self.places else 0):
            start = self._fit(self.dice.choice(self.places))
            places = [start, *self._partners(start, self.dice.choice((3, 4)))] if start else []
            if (
                len(places) > 3
                and frozenset(places) not in seen
                and all(_apart(*pair) for pair in combinations(places, 2))
            ):
                seen.add(frozenset(places))
                try:
                    best = rank_orders(self._router.matrix(places)).orders[0]
                except NoRouteError:
                    continue
                visits = [places[0], *(places[stop + 1] for stop in best.order), places[0]]
                if all(map(self._is_fair, self._router.walks(visits), visits, visits[1:])):
                    yield _Trip(places, best.distance_m, ["loop"])

    def _partners(self, start: Place, count: int) -> list[Place]:
        """Drawn evenly over the logarithm of distance: drawn evenly over places, most trips would be of one length."""
        distances = [(great_circle_m(start.lonlat, place.lonlat), place) for place in self.places]
        near = [(math.log(m), place) for m, place in distances if m <= LONGEST_M[self._mode] and _apart(start, place)]
        partners = []
        for _ in range(count if near else 0):
            wanted = self.dice.uniform(min(size for size, _ in near), max(size for size, _ in near))
            _, place = self.dice.choice(
                sorted(near, key=lambda entry: abs(entry[0] - wanted))[: max(4, len(near) // 8)]
            )
            if (fitted := self._fit(place)) and _apart(start, fitted):
                partners.append(fitted)
        return list(dict.fromkeys(partners))

    def _fit(self, place: Place) -> Place | None:
        """With a radius that reaches its road; None if it is far from one, or at the edge of the map."""
        if place not in self._fitted:
            fitted = self._finder.within_reach(place)
            is_sound = fitted.radius_m <= place.radius_m + 200 and not any(check_place(fitted, self._router))
            self._fitted[place] = fitted if is_sound else None
        return self._fitted[place]

    def _is_fair(self, walk: Walk, start: Place, end: Place) -> bool:
        """A route that swings very wide has probably lost a road to the map's edge.

        One that needs a ferry, or a long way on nameless roads, cannot be asked for street by street.
        """
        streets, segments = self._network.streets, [edge >> 1 for edge in walk.edges]
        is_plain = streets.segment_flags[segments] & int(Flag.LINK | Flag.ROUNDABOUT) == 0
        nameless_m = streets.segment_length[segments][is_plain & (streets.segment_road[segments] == 0)].sum()
        if nameless_m > MOST_NAMELESS_M or RoadClass.FERRY in streets.segment_class[segments]:
            return False
        return 0.5 < self._router.measure(walk)[0] / great_circle_m(start.lonlat, end.lonlat) < 3


def _apart(a: Place, b: Place) -> bool:
    def reach_m(place: Place) -> float:
        return max([place.radius_m, *(great_circle_m(place.lonlat, corner) for corner in place.outline)])

    return great_circle_m(a.lonlat, b.lonlat) > 3 * max(a.radius_m, b.radius_m) + (reach_m(a) + reach_m(b))
