"""OSM elements in memory, made from sources that osmium cannot read, and written as a file that it can."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import osmium
import osmium.io
from osmium.osm import mutable

from routeval.core.errors import MapError
from routeval.core.geo import LonLat
from routeval.network.extract import Member, Tags

MADE_UP_IDS = 2**50  # far above any real id


@dataclass
class Elements:
    nodes: dict[int, tuple[LonLat, Tags]] = field(default_factory=dict)
    ways: dict[int, tuple[list[int], Tags]] = field(default_factory=dict)
    relations: dict[int, tuple[list[Member], Tags]] = field(default_factory=dict)
    timestamp: str = ""
    _ids: Iterator[int] = field(default_factory=lambda: count(MADE_UP_IDS))

    def new_node(self, location: LonLat, tags: Tags) -> int:
        node = next(self._ids)
        self.nodes[node] = location, tags
        return node

    def write_pbf(self, path: Path) -> None:
        header = osmium.io.Header()
        if self.timestamp:
            header.set("osmosis_replication_timestamp", self.timestamp)
        with osmium.SimpleWriter(osmium.io.File(str(path), "pbf"), header=header) as writer:
            for number, (location, tags) in sorted(self.nodes.items()):
                writer.add_node(mutable.Node(id=number, location=location, tags=tags))
            for number, (nodes, tags) in sorted(self.ways.items()):
                writer.add_way(mutable.Way(id=number, nodes=nodes, tags=tags))
            for number, (members, tags) in sorted(self.relations.items()):
                writer.add_relation(mutable.Relation(id=number, members=members, tags=tags))


def from_overpass(text: str) -> Elements:
    """An Overpass reply in JSON, made with `out body`, `out geom` or `out center`. Raises MapError."""
    try:
        reply = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MapError(f"not whole JSON, perhaps cut off: {error}") from error
    if not isinstance(reply, dict) or not isinstance(reply.get("elements"), list):
        raise MapError(
            'JSON without "elements" is no Overpass reply (GeoJSON and Nominatim replies have no road network)'
        )
    refuse_partial(str(reply.get("remark", "")))
    found = Elements()
    try:
        found.timestamp = _timestamp(reply.get("osm3s", {}).get("timestamp_osm_base", ""))
        for element in reply["elements"]:
            _add(found, element)
        for element in reply["elements"]:
            _add_centre(found, element)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise MapError(f"an element of the Overpass reply is malformed ({error!r})") from error
    return found


def refuse_partial(remark: str) -> None:
    """Overpass reports a timeout or a lack of memory as a success with a remark."""
    if "error" in remark.lower():
        raise MapError(f"the Overpass reply is incomplete: {remark.strip()[:200]}")


def _timestamp(text: str) -> str:
    return text if len(text) == len("2000-01-01T00:00:00Z") and text.endswith("Z") else ""


def _add(found: Elements, element: dict[str, Any]) -> None:
    """An element may come twice, once without its tags."""
    kind, tags = element["type"], _tags(element)
    if kind == "node" and "lat" in element:
        _add_node(found, int(element["id"]), element, tags)
    elif kind == "way" and "nodes" in element:
        number, nodes = int(element["id"]), list(map(int, element["nodes"]))
        found.ways[number] = nodes, tags or found.ways.get(number, (nodes, {}))[1]
        for node, point in zip(nodes, element.get("geometry", ()), strict=False):
            if point:
                _add_node(found, node, point, {})
    elif kind == "relation" and "members" in element and tags:
        members = [(member["type"][0], int(member["ref"]), str(member["role"])) for member in element["members"]]
        found.relations[int(element["id"])] = members, tags


def _add_node(found: Elements, number: int, point: dict[str, Any], tags: Tags) -> None:
    if tags or number not in found.nodes:
        found.nodes[number] = _location(point), tags


def _add_centre(found: Elements, element: dict[str, Any]) -> None:
    """A place whose outline was not sent becomes a point."""
    if element["type"] == "way":
        nodes = found.ways.get(int(element["id"]), ([], {}))[0]
        drawn = bool(nodes) and all(node in found.nodes for node in nodes)
    else:
        drawn = any(member["type"] == "way" and member["ref"] in found.ways for member in element.get("members", ()))
    centre, box = element.get("center"), element.get("bounds")
    if box and not centre:
        centre = {axis: (box[f"min{axis}"] + box[f"max{axis}"]) / 2 for axis in ("lon", "lat")}
    if centre and not drawn and "highway" not in (tags := _tags(element)):
        found.new_node(_location(centre), tags)
        if element["type"] == "way":
            found.ways.pop(int(element["id"]), None)


def _tags(element: dict[str, Any]) -> Tags:
    return {key: str(value) for key, value in element.get("tags", {}).items()}


def _location(point: dict[str, Any]) -> LonLat:
    lon, lat = float(point["lon"]), float(point["lat"])
    if not (abs(lon) <= 180 and abs(lat) <= 90):
        raise ValueError(f"latitude {lat} or longitude {lon} is out of range")
    return lon, lat
