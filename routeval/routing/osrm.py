"""OSRM, over HTTP or inside this process. It takes longitude first."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from routeval.core.errors import RouterError
from routeval.core.scenario import Mode, Place
from routeval.routing.external import ServiceRouter, TooBigError, json_reply, router_server
from routeval.routing.protocol import NoRouteError, Route, Table, WrongProfileError

Reply = dict[str, Any]

TRAVEL = {"drive": "driving", "walk": "walking", "bike": "cycling"}


class Transport(Protocol):
    version: str

    def route(self, places: Sequence[Place]) -> Reply: ...

    def table(self, sources: Sequence[Place], targets: Sequence[Place]) -> Reply: ...


class OsrmRouter(ServiceRouter):
    name = "OSRM"

    def __init__(self, transport: Transport, mode: Mode) -> None:
        self._transport = transport
        self._mode = mode
        self._profile_known = False
        self.version = transport.version

    def _route(self, places: Sequence[Place]) -> Route:
        reply = self._accepted(self._transport.route(places), places)
        for place, waypoint in zip(places, reply["waypoints"], strict=True):
            self._check_snap(place, waypoint["location"])
        route = reply["routes"][0]
        self._check_profile({step["mode"] for leg in route["legs"] for step in leg["steps"]})
        line = [[float(lon), float(lat)] for lon, lat in route["geometry"]["coordinates"]]
        return Route(line, float(route["distance"]), float(route["duration"]))

    def _table(self, sources: Sequence[Place], targets: Sequence[Place]) -> Table:
        reply = self._accepted(self._transport.table(sources, targets), [*sources, *targets])
        for place, waypoint in zip([*sources, *targets], reply["sources"] + reply["destinations"], strict=True):
            self._check_snap(place, waypoint["location"])
        tables = np.array([reply["distances"], reply["durations"]], np.float64)
        if not self._profile_known:
            for row, column in np.argwhere(tables[0] > 0)[:1]:
                self._route([sources[row], targets[column]])
        return tables

    def _check_profile(self, travelled: set[str]) -> None:
        """A server has one profile, and ignores the one that a request names."""
        found = next((word for word in ("driving", "cycling", "walking") if word in travelled), None)
        if found and found != TRAVEL[self._mode]:
            raise WrongProfileError(f"this OSRM server gives {found} routes, but {TRAVEL[self._mode]} ones are needed")
        self._profile_known = True

    def _accepted(self, reply: Reply, places: Sequence[Place]) -> Reply:
        code = reply.get("code")
        if code == "Ok":
            return reply
        if code in ("NoRoute", "NoTable"):
            self._check_roads(places)
            raise self._no_route(list(dict.fromkeys(places)))
        kind = {"TooBig": TooBigError, "NoSegment": NoRouteError}.get(str(code), RouterError)
        raise kind(f"OSRM refused the request: {str(code)[:40]}: {str(reply.get('message'))[:200]}")


class OverHttp:
    version = "unknown"  # the HTTP service does not tell

    def __init__(self, url: str, mode: Mode) -> None:
        self._server = router_server("OSRM", url)
        self._profile = TRAVEL[mode]

    def route(self, places: Sequence[Place]) -> Reply:
        return self._get("route", places, "steps=true&overview=full&geometries=geojson&continue_straight=false")

    def table(self, sources: Sequence[Place], targets: Sequence[Place]) -> Reply:
        numbers = list(map(str, range(len(sources) + len(targets))))
        ends = f"sources={';'.join(numbers[: len(sources)])}&destinations={';'.join(numbers[len(sources) :])}"
        return self._get("table", [*sources, *targets], f"annotations=duration,distance&{ends}")

    def _get(self, service: str, places: Sequence[Place], options: str) -> Reply:
        points = ";".join(f"{place.lon:.6f},{place.lat:.6f}" for place in places)
        return json_reply(self._server, *self._server.read(f"/{service}/v1/{self._profile}/{points}", params=options))


class Embedded:
    def __init__(self, data: Path) -> None:
        import osrm

        self.version = version("osrm-bindings")
        self._osrm = osrm
        try:
            self._engine = osrm.OSRM(storage_config=str(data), algorithm="CH", use_shared_memory=False)
        except RuntimeError as error:
            raise RouterError(f"OSRM cannot open its data ({error}); delete {data.parent} to rebuild it") from error

    def route(self, places: Sequence[Place]) -> Reply:
        options = {"steps": True, "overview": "full", "geometries": "geojson", "continue_straight": False}
        return self._call(self._engine.Route, self._osrm.RouteParameters, places, options)

    def table(self, sources: Sequence[Place], targets: Sequence[Place]) -> Reply:
        numbers = list(range(len(sources) + len(targets)))
        options = {"sources": numbers[: len(sources)], "destinations": numbers[len(sources) :], "annotations": ["all"]}
        return self._call(self._engine.Table, self._osrm.TableParameters, [*sources, *targets], options)

    def _call(self, service: Any, parameters: Any, places: Sequence[Place], options: Reply) -> Reply:
        try:
            reply: Reply = self._plain(service(parameters(coordinates=[p.lonlat for p in places], **options)))
        except RuntimeError as error:
            code, _, message = str(error).partition(" - ")
            return {"code": code, "message": message}
        return reply

    def _plain(self, value: Any) -> Any:
        if isinstance(value, self._osrm.Object):
            return {key: self._plain(value[key]) for key in value}
        if isinstance(value, self._osrm.Array):
            return [self._plain(value[index]) for index in range(len(value))]
        return value
