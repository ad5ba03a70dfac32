"""Valhalla, over HTTP or inside this process. It gives lengths in kilometres."""

import json
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from routeval.core.errors import RouterError
from routeval.core.geo import LonLat
from routeval.core.result import Line
from routeval.core.scenario import Mode, Place
from routeval.routing.external import ServiceRouter, TooBigError, json_reply, reach_m, router_server
from routeval.routing.protocol import OverLimitError, Route, Table, joined

Reply = dict[str, Any]
Transport = Callable[[str, Reply], Reply]  # from an action and its request

COSTING = {"drive": "auto", "walk": "pedestrian", "bike": "bicycle"}
TOO_MANY, TOO_FAR, TOO_MANY_CLOSED, NO_ROAD, NO_PATH = 150, 154, 157, 171, (170, 441, 442)


class ValhallaRouter(ServiceRouter):
    name = "Valhalla"

    def __init__(self, transport: Transport, mode: Mode, closed: Sequence[LonLat] = ()) -> None:
        """`closed` holds a point on each road to keep off."""
        self._transport = transport
        self._options: Reply = {"costing": COSTING[mode], "units": "kilometers"}
        if closed:
            self._options["exclude_locations"] = [
                {"lon": lon, "lat": lat, "node_snap_tolerance": 0} for lon, lat in closed
            ]
        self.version = str(transport("status", {}).get("version", "unknown"))[:40]

    def _route(self, places: Sequence[Place]) -> Route:
        request = {"locations": list(map(_location, places)), "directions_type": "none"}
        legs = []
        for place, leg in zip(places[1:], self._ask("route", request, places)["trip"]["legs"], strict=True):
            summary = leg["summary"]
            legs.append(Route(decode_polyline(leg["shape"]), 1000 * float(summary["length"]), float(summary["time"])))
            self._check_snap(place, legs[-1].line[-1])
        return joined(legs)

    def _table(self, sources: Sequence[Place], targets: Sequence[Place]) -> Table:
        request = {"sources": list(map(_location, sources)), "targets": list(map(_location, targets)), "verbose": True}
        rows = self._ask("sources_to_targets", request, [*sources, *targets])["sources_to_targets"]
        tables = np.array([[[cell[key] for cell in row] for row in rows] for key in ("distance", "time")], np.float64)
        tables[0] *= 1000
        return tables

    def _ask(self, action: str, request: Reply, places: Sequence[Place]) -> Reply:
        reply = self._transport(action, request | self._options)
        code = reply.get("error_code")
        if code is None and "error" not in reply:
            return reply
        if code in (TOO_FAR, NO_ROAD, *NO_PATH):
            self._check_roads(places)
        if code in (NO_ROAD, *NO_PATH):
            distinct = list(dict.fromkeys(places))
            raise self._no_road(places[0]) if len(distinct) == 1 else self._no_route(distinct)
        kind = (
            OverLimitError if code in (TOO_FAR, TOO_MANY_CLOSED) else TooBigError if code == TOO_MANY else RouterError
        )
        raise kind(f"Valhalla refused the request: {str(reply.get('error'))[:200]} (code {str(code)[:10]})")


def _location(place: Place) -> Reply:
    return {"lon": place.lon, "lat": place.lat, "search_cutoff": round(reach_m(place))}


def decode_polyline(text: str) -> Line:
    """Google's encoding at six decimals, as [lon, lat] pairs."""
    numbers, value, shift = [], 0, 0
    for character in text:
        bits = ord(character) - 63
        value |= (bits & 31) << shift
        shift += 5
        if not 0 <= bits < 64 or shift > 35:
            raise ValueError("not a polyline")
        if bits < 32:
            numbers.append(~(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    line: Line = (np.array(numbers).reshape(-1, 2).cumsum(axis=0)[:, ::-1] / 1e6).tolist()
    return line


def over_http(url: str) -> Transport:
    server = router_server("Valhalla", url)
    return lambda action, request: json_reply(server, *server.read(f"/{action}", json=request))


def configuration(tiles: Path) -> Reply:
    import valhalla

    config: Reply = json.loads(json.dumps(valhalla.get_config(tile_extract="", tile_dir=tiles)))  # it shares its dicts
    for key in ("admin", "timezone", "landmarks", "traffic_extract", "transit_dir", "transit_feeds_dir"):
        config["mjolnir"][key] = ""  # the defaults are paths outside the cache
    return config


def embedded(tiles: Path) -> Transport:
    import valhalla

    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "valhalla.json")
        config.write_text(json.dumps(configuration(tiles)), encoding="utf-8")
        actor = valhalla.Actor(config)
    actions = {"status": actor.status, "route": actor.route, "sources_to_targets": actor.matrix}

    def call(action: str, request: Reply) -> Reply:
        try:
            reply: Reply = actions[action](request)
        except (valhalla.ValhallaError, RuntimeError) as error:
            return {"error_code": getattr(error, "code", None), "error": str(error)}
        return reply

    return call
