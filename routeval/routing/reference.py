"""A scenario's reference route and the prices of its loop. Each is computed once, and then read from the cache."""

import time
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import asdict, astuple
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from routeval.core.errors import RouterError
from routeval.core.geo import great_circle_m
from routeval.core.result import Comparison, LoopPrice, Result
from routeval.core.scenario import Mode, Place, Scenario
from routeval.network.index import Network
from routeval.network.storage import INDEX_VERSION
from routeval.routing import saved
from routeval.routing.choice import BUILTIN_VERSION, RouterChoice
from routeval.routing.corridor import Corridor
from routeval.routing.distances import TripDistances, trip_distances
from routeval.routing.loops.orders import MOST_RANKED, Objective, Order, Ranking, excess_over, loop_length, rank_orders
from routeval.routing.protocol import Matrix, NoRouteError, OverLimitError, Route, Router, WrongProfileError

REST_AFTER_FAILURE_S = 60.0
STAND_IN = f"builtin {BUILTIN_VERSION}"  # the version saved where the chosen engine refused a trip as beyond it
DOOR_TO_DOOR_M_S = 1.35

T = TypeVar("T")


class Reference:
    """`router` is the value of `--router`. A router at a URL needs no `network`, unless a street is closed.

    Nothing is computed until it is asked for. A router that fails raises RouterError, and is then left alone for a
    minute, so that a batch does not wait for a dead server once per answer.
    """

    def __init__(
        self, scenario: Scenario, network: Network | None, cache: Path, router: str = "builtin", refresh: bool = False
    ) -> None:
        self.scenario = scenario
        self.network = network
        self.mode: Mode = "drive" if scenario.mode == "any" else scenario.mode
        self.engine_version: str | None = None  # known once something has been asked for
        self._cache = cache
        self._choice = RouterChoice.parse(router)
        self._stood_in: set[Mode] = set()
        self._routers: dict[Mode, Router] = {}
        self._corridors: dict[Mode, Corridor | None] = {}
        self._distances: dict[tuple[Mode, Place, Place], TripDistances | None] = {}
        self._failure: tuple[float, RouterError] | None = None
        version = (BUILTIN_VERSION, INDEX_VERSION) if self.engine == "builtin" else None
        setting = self._choice.url, version, [astuple(closure) for closure in scenario.closures]
        self._saved = saved.SavedAnswers(
            cache / "routes", self.engine, network.hash if network else None, setting, refresh
        )

    @property
    def engine(self) -> str:
        return self._engine_for(self.mode)

    def _engine_for(self, mode: Mode) -> str:
        return "builtin" if mode in self._stood_in else self._choice.engine

    @cached_property
    def route(self) -> Route:
        """In the scenario's mode, by car if it has none; a loop in its best order. Raises NoRouteError."""
        return self.route_through(self._itinerary)

    def route_through(self, places: Sequence[Place], mode: Mode | None = None) -> Route:
        def compute(router: Router) -> Any:
            return saved.route_to_json(router.route(places))

        return self._ask("route", places, mode or self.mode, compute, saved.route_from_json)

    def distances(
        self, mode: Mode, origin: Place | None = None, destination: Place | None = None
    ) -> TripDistances | None:
        """Round one leg, by default the whole trip, on the map itself whatever the router. None without a route."""
        scenario, network = self.scenario, self.network
        leg = mode, origin or scenario.start, destination or scenario.places[-1]
        if network and leg not in self._distances:
            setting = BUILTIN_VERSION, INDEX_VERSION, [astuple(closure) for closure in scenario.closures]
            path = saved.SavedAnswers(self._saved.folder, "distances", network.hash, setting).path(
                [mode, _spots(leg[1:])], "npz"
            )
            self._distances[leg] = trip_distances(network, *leg, scenario.closures, path)
        return self._distances.get(leg)

    def compare(self, result: Result) -> Comparison | None:
        """None if the answer has no route, or the map has none to set beside it. A broken route has no detour ratio."""
        mode = self.mode if result.mode == "none" or self.scenario.mode != "any" else result.mode
        if not result.geometry or (corridor := self._corridor(mode)) is None:
            return None
        ratio, share = corridor.follow(result.geometry["coordinates"])
        broken = any(finding.severity == "break" for finding in result.findings)
        return Comparison(self._engine_for(mode), None if broken or ratio is None else round(ratio, 3), round(share, 3))

    @cached_property
    def matrix(self) -> Matrix:
        """Between the scenario's places, the start first. Raises NoRouteError unless every leg has a route."""
        places = self.scenario.places

        def compute(router: Router) -> Any:
            return saved.matrix_to_json(_complete(router.matrix(places), places, self.engine))

        return self._ask("matrix", places, self.mode, compute, lambda data: saved.matrix_from_json(data, len(places)))

    def ranking(self, objective: Objective = "shortest", end: int | None = None) -> Ranking:
        matrix = self.matrix
        if len(self.scenario.stops) <= MOST_RANKED:
            return rank_orders(matrix, objective, end)

        def read(data: Any) -> Ranking:
            return Ranking([Order(**order) for order in data["orders"]], data["method"])

        def solve() -> tuple[Any, str]:
            return asdict(rank_orders(matrix, objective, end)), self.engine_version or ""

        return self._saved.get([objective, end, saved.matrix_to_json(matrix)], read, solve)[0]

    @cached_property
    def orders(self) -> list[Order]:
        """Shortest first. Beyond `MOST_RANKED` stops it holds only the best."""
        return self.ranking().orders

    def price(self, order: Sequence[int]) -> LoopPrice:
        """Of a loop through these stops. Equal lengths share a rank; an order that is not complete has none."""
        distance_m = loop_length(self.matrix.distance_m, order)
        count = len(self.scenario.stops)
        listed = count <= MOST_RANKED and sorted(order) == list(range(count))
        rank = bisect_left(self.orders, distance_m - 0.01, key=lambda other: other.distance_m) + 1 if listed else None
        return LoopPrice(distance_m, excess_over(distance_m, self.orders[0].distance_m), rank)

    @property
    def _itinerary(self) -> Sequence[Place]:
        scenario = self.scenario
        if not scenario.is_loop:
            return scenario.places
        return [scenario.start, *(scenario.stops[stop] for stop in self.orders[0].order), scenario.start]

    def _corridor(self, mode: Mode) -> Corridor | None:
        if mode not in self._corridors:
            try:
                self._corridors[mode] = Corridor(self.route_through(self._itinerary, mode))
            except (NoRouteError, WrongProfileError) as error:
                if isinstance(error, WrongProfileError) and mode == self.mode:
                    raise
                self._corridors[mode] = None
        return self._corridors[mode]

    def _ask(
        self, what: str, places: Sequence[Place], mode: Mode, compute: Callable[[Router], Any], read: Callable[[Any], T]
    ) -> T:
        def answer() -> tuple[Any, str]:
            if self._failure and time.monotonic() < self._failure[0]:
                raise self._failure[1].with_traceback(None)
            try:
                router = self._router(mode)
                return compute(router), router.version
            except OverLimitError:
                from routeval.routing.builtin import BuiltinRouter

                if self.network is None:
                    raise
                return compute(BuiltinRouter(self.network, mode, self.scenario.closures)), STAND_IN
            except (NoRouteError, WrongProfileError):
                raise
            except RouterError as error:
                self._failure = time.monotonic() + REST_AFTER_FAILURE_S, error
                raise

        value, self.engine_version = self._saved.get([what, mode, _spots(places)], read, answer)
        if self.engine_version.startswith("builtin "):
            self._stood_in.add(mode)
        return value

    def _router(self, mode: Mode) -> Router:
        if mode not in self._routers:
            from routeval.routing.engines import open_router  # a warm run needs none of their libraries

            self._routers[mode] = open_router(self._choice, self.scenario, self.network, mode, self._cache)
        return self._routers[mode]


def _spots(places: Sequence[Place]) -> list[list[Any]]:
    return [[place.name, place.lat, place.lon, place.radius_m, place.outline] for place in places]


def _complete(matrix: Matrix, places: Sequence[Place], engine: str) -> Matrix:
    """Refuse a table with a hole in it, and give a length to a leg between neighbours that share a spot on the road."""
    assert matrix.duration_s is not None
    distances, durations = matrix.distance_m.copy(), matrix.duration_s.copy()
    for table in (distances, durations):
        np.fill_diagonal(table, 0)
    holes = ~(np.isfinite(distances + durations) & (distances >= 0))
    if holes.any():
        row, column = max(np.argwhere(holes), key=lambda leg: holes[leg[0]].sum() + holes[:, leg[1]].sum())
        raise NoRouteError(f"{engine} finds no route from {places[row].name} to {places[column].name}")
    for row, column in np.argwhere((distances < 1) & ~np.eye(len(places), dtype=bool)):
        apart_m = round(great_circle_m(places[row].lonlat, places[column].lonlat), 1)
        if apart_m < 1:
            raise NoRouteError(f"{places[row].name} and {places[column].name} are at the same point")
        distances[row, column], durations[row, column] = apart_m, round(apart_m / DOOR_TO_DOOR_M_S, 1)
    return Matrix(distances, durations)
