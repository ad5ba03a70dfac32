"""What OSRM and Valhalla have in common: requests of limited size, and replies that must be checked."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from routeval.core.errors import RouterError
from routeval.core.files import MEGABYTE
from routeval.core.geo import LonLat, great_circle_m, length_words
from routeval.core.scenario import Place
from routeval.network.sources.web import Server
from routeval.routing.protocol import SNAP_SLACK_M, Matrix, NoRouteError, Route, Table, joined

PLACES_PER_ROUTE = 10
TABLE_SIDE = 50
REPLY_S = 60.0


class TooBigError(RouterError):
    """The request is over one of the engine's limits."""


class ServiceRouter(ABC):
    """A router that splits its work into requests that the engine accepts."""

    name: str
    version: str

    @abstractmethod
    def _route(self, places: Sequence[Place]) -> Route: ...

    @abstractmethod
    def _table(self, sources: Sequence[Place], targets: Sequence[Place]) -> Table:
        """Metres and seconds, stacked. NaN where there is no route."""

    def route(self, places: Sequence[Place]) -> Route:
        starts = range(0, len(places) - 1, PLACES_PER_ROUTE - 1)
        return joined([self._checked_route(places[start : start + PLACES_PER_ROUTE]) for start in starts])

    def matrix(self, places: Sequence[Place]) -> Matrix:
        tables = np.full((2, len(places), len(places)), np.nan)
        side = min(TABLE_SIDE, len(places))
        while True:
            blocks = [slice(start, start + side) for start in range(0, len(places), side)]
            try:
                for rows in blocks:
                    for columns in blocks:
                        if np.isnan(tables[:, rows, columns]).any():
                            tables[:, rows, columns] = self._checked_table(places[rows], places[columns])
                return Matrix(*tables.round(1))
            except TooBigError:
                if side == 1:
                    raise
                side = (side + 1) // 2

    def _checked_route(self, places: Sequence[Place]) -> Route:
        try:
            with self._understood():
                route = self._route(places)
                self._check_snap(places[0], route.line[0])
                self._check_snap(places[-1], route.line[-1])
                if not np.isfinite([route.distance_m, route.duration_s]).all():
                    raise ValueError("no length")
                return route
        except TooBigError:
            if len(places) == 2:
                raise
            middle = len(places) // 2
            return joined([self._checked_route(places[: middle + 1]), self._checked_route(places[middle:])])

    def _checked_table(self, sources: Sequence[Place], targets: Sequence[Place]) -> Table:
        with self._understood():
            tables = self._table(sources, targets)
            if tables.shape != (2, len(sources), len(targets)):
                raise ValueError("the table has the wrong size")
        apart = np.array(
            [[great_circle_m(a.lonlat, b.lonlat) - reach_m(a) - reach_m(b) for b in targets] for a in sources]
        )
        for row, column in np.argwhere(tables[0] < 0.9 * apart)[:1]:
            leg = f"{sources[row].name} to {targets[column].name}"
            raise RouterError(f"{self.name} gives {tables[0, row, column]:.0f} m from {leg}: less than a straight line")
        return tables

    def _check_snap(self, place: Place, snapped: Sequence[float]) -> None:
        """Both engines will move a point any distance to reach a road, and then report success."""
        point: LonLat = snapped[0], snapped[1]
        if great_circle_m(place.lonlat, point) > reach_m(place):
            raise self._no_road(place)

    def _no_road(self, place: Place) -> NoRouteError:
        return NoRouteError(
            f"{self.name} has no road within {length_words(reach_m(place))} of {place.name} ({place.lat}, {place.lon}):"
            " is it off the map, or are its latitude and longitude swapped?"
        )

    def _check_roads(self, places: Sequence[Place]) -> None:
        """Neither engine says which place made a request fail, so ask about each alone."""
        distinct = list(dict.fromkeys(places))
        for place in distinct if len(distinct) > 1 else ():
            self._table([place], [place])

    def _no_route(self, places: Sequence[Place]) -> NoRouteError:
        return NoRouteError(f"{self.name} finds no route from {' to '.join(place.name for place in places)}")

    @contextmanager
    def _understood(self) -> Iterator[None]:
        try:
            yield
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise RouterError(f"{self.name} sent a reply that cannot be read ({error!r})") from error


def reach_m(place: Place) -> float:
    return place.radius_m + SNAP_SLACK_M


def router_server(name: str, url: str) -> Server:
    return Server(name, url, RouterError, 64 * MEGABYTE, REPLY_S, retries=2, backoff_s=2, rate_limit_wait_s=2)


def json_reply(server: Server, status: int, body: bytes) -> dict[str, Any]:
    if status in (413, 414, 431):
        raise TooBigError(f"{server} refuses a request of this length (HTTP {status})")
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise RouterError(f"{server} answered HTTP {status} without JSON: is that the right address?")
    return reply
