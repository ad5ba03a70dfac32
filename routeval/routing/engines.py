"""Open the router that the user chose."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from routeval.core.errors import RouterError
from routeval.core.geo import LonLat
from routeval.core.scenario import Mode, Place, Scenario
from routeval.network.index import Network
from routeval.network.sources.locate import map_path_for
from routeval.routing.builtin import BuiltinRouter
from routeval.routing.choice import RouterChoice
from routeval.routing.protocol import Matrix, NoRouteError, OverLimitError, Route, Router


def open_router(choice: RouterChoice, scenario: Scenario, network: Network | None, mode: Mode, cache: Path) -> Router:
    if network is None:
        if choice.url is None or scenario.closures:
            raise RouterError(f"{choice.engine} needs the map of scenario {scenario.id}")
        return _server(choice.engine, choice.url, mode, [])
    builtin = BuiltinRouter(network, mode, scenario.closures)
    if choice.engine == "builtin":
        return builtin
    closed = _closed_points(builtin.travel.closed, network)
    if choice.url:
        return _Anchored(_server(choice.engine, choice.url, mode, closed), builtin)
    return _Anchored(
        _embedded(choice.engine, map_path_for(scenario, cache), network.hash, mode, closed, cache), builtin
    )


def _server(engine: str, url: str, mode: Mode, closed: list[LonLat]) -> Router:
    from routeval.routing import osrm, valhalla  # the built-in router needs no HTTP client

    if engine == "valhalla":
        return valhalla.ValhallaRouter(valhalla.over_http(url), mode, closed)
    if closed:
        raise OverLimitError("an OSRM server cannot close a street")
    return osrm.OsrmRouter(osrm.OverHttp(url, mode), mode)


def _embedded(engine: str, source: Path, map_hash: str, mode: Mode, closed: list[LonLat], cache: Path) -> Router:
    from routeval.routing import engine_data, osrm, valhalla

    if engine == "osrm":
        return osrm.OsrmRouter(osrm.Embedded(engine_data.osrm_data(source, map_hash, mode, closed, cache)), mode)
    return valhalla.ValhallaRouter(valhalla.embedded(engine_data.valhalla_tiles(source, map_hash, closed, cache)), mode)


def _closed_points(closed: frozenset[int], network: Network) -> list[LonLat]:
    """A point on each closed segment, away from its junctions."""
    points = []
    for segment in sorted(closed):
        shape = network.shape(2 * segment)
        longest = int(np.hypot(*np.diff(shape, axis=0).T).argmax())
        points.append(network.projection.lonlat(*shape[longest : longest + 2].mean(axis=0)))
    return points


class _Anchored:
    """Sends an engine to the spots that the built-in router would use.

    Left alone, it takes the road nearest to each point: for a park or an airport, often one with no way in.
    """

    def __init__(self, engine: Router, builtin: BuiltinRouter) -> None:
        self._engine = engine
        self._builtin = builtin
        self.version = engine.version

    def route(self, places: Sequence[Place]) -> Route:
        return self._engine.route(self._moved(places, is_trip=len(places) == 2))

    def matrix(self, places: Sequence[Place]) -> Matrix:
        return self._engine.matrix(self._moved(places, is_trip=False))

    def _moved(self, places: Sequence[Place], is_trip: bool) -> Sequence[Place]:
        network = self._builtin.network
        try:
            if is_trip:
                line = self._builtin.route(places).line
                points = [(lon, lat) for lon, lat in (line[0], line[-1])]
            else:
                anchors = self._builtin.connected_anchors(places)
                points = [network.projection.lonlat(*anchor.snap.point) for anchor in anchors]
        except NoRouteError:  # the engine may know more roads, and otherwise will say so itself
            return places
        return [replace(place, lon=lon, lat=lat) for place, (lon, lat) in zip(places, points, strict=True)]
