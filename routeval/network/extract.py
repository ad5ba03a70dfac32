"""Read the roads, turn restrictions and named places of an OSM file, whole or clipped."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import osmium
import osmium.filter
import osmium.index
import osmium.io
import osmium.osm

from routeval.core.errors import MapError
from routeval.core.geo import LonLat
from routeval.network import tags as osm_tags

Tags = dict[str, str]
Member = tuple[str, int, str]  # type ("n", "w" or "r"), id, role

NO_TIMESTAMP = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Way:
    id: int
    nodes: list[int]
    tags: Tags


@dataclass
class Extract:
    """What directions can refer to. Any source of OSM elements can fill one through the `add_` methods.

    A way may name nodes that `locations` lacks: it was clipped there.
    """

    locations: dict[int, LonLat] = field(default_factory=dict)
    node_tags: dict[int, Tags] = field(default_factory=dict)
    ways: list[Way] = field(default_factory=list)
    restrictions: list[dict[str, Any]] = field(default_factory=list)
    places: list[dict[str, Any]] = field(default_factory=list)
    date: str | None = None

    def add_node(self, node_id: int, tags: Tags, location: LonLat) -> None:
        if kept := osm_tags.road_node_tags(tags):
            self.node_tags[node_id] = kept
        self.add_place(tags, [location])

    def add_way(self, way_id: int, tags: Tags, nodes: list[int], locations: Mapping[int, LonLat]) -> None:
        if osm_tags.is_road(tags):
            self.ways.append(Way(way_id, nodes, osm_tags.road_tags(tags)))
            self.locations.update((node, locations[node]) for node in nodes if node in locations)
        self.add_place(tags, [locations[node] for node in nodes if node in locations])

    def add_restriction(self, tags: Tags, members: Iterable[Member]) -> None:
        restriction: dict[str, Any] = {"tags": tags, "from": [], "via_node": [], "via": [], "to": []}
        for kind, ref, role in members:
            if role == "via" and kind == "n":
                restriction["via_node"].append(ref)
            elif role in ("from", "via", "to") and kind == "w":
                restriction[role].append(ref)
        self.restrictions.append(restriction)

    def add_place(self, tags: Tags, points: list[LonLat]) -> None:
        if points and (place := osm_tags.place_record(tags)):
            self.places.append({**place, "points": points})


def read_extract(path: Path) -> Extract:
    """Read `.osm.pbf` or `.osm` (also gzip or bzip2), told apart by content. Raises MapError."""
    try:
        return _read(osmium.io.File(str(path), _format_of(path)))
    except (OSError, RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise MapError(f"{path}: cannot be read as an OpenStreetMap extract: {error}") from error


def _format_of(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(64)
    if b"OSMHeader" in head:
        return "pbf"
    return "osm.gz" if head.startswith(b"\x1f\x8b") else "osm.bz2" if head.startswith(b"BZh") else "osm"


def _read(source: osmium.io.File) -> Extract:
    # One pass per element type, so that files need not be sorted.
    extract = Extract()
    areas = _read_relations(source, extract)
    store = osmium.index.create_map("sparse_mem_map")
    tagged = osmium.FileProcessor(source, osmium.osm.NODE).with_locations(store)  # type: ignore[arg-type]
    extract.date = tagged.header.get("osmosis_replication_timestamp", "")[:10] or None
    node: Any
    for node in tagged.with_filter(osmium.filter.EmptyTagFilter()):
        if node.location.valid():
            extract.add_node(node.id, dict(node.tags), (node.lon, node.lat))

    locator = _Locator(source, store)
    outlines: dict[int, list[LonLat]] = {way: [] for _, ways in areas for way in ways}
    last_edit = NO_TIMESTAMP
    way: Any
    for way in osmium.FileProcessor(source, osmium.osm.WAY):
        if way.id in outlines or any(key in way.tags for key in osm_tags.WANTED_WAY_KEYS):
            last_edit = max(last_edit, way.timestamp)
            nodes = [member.ref for member in way.nodes]
            locations = locator.find(nodes)
            extract.add_way(way.id, dict(way.tags), nodes, locations)
            if way.id in outlines:
                outlines[way.id] = list(locations.values())
    for tags, ways in areas:
        extract.add_place(tags, [point for way in ways for point in outlines[way]])
    if extract.date is None and last_edit > NO_TIMESTAMP:
        extract.date = last_edit.date().isoformat()
    return extract


def _read_relations(source: osmium.io.File, extract: Extract) -> list[tuple[Tags, list[int]]]:
    """Add the restrictions, and return each named multipolygon's tags and outer ways."""
    areas = []
    relation: Any
    for relation in osmium.FileProcessor(source, osmium.osm.RELATION):
        kind = relation.tags.get("type", "")
        if kind.startswith("restriction"):
            extract.add_restriction(dict(relation.tags), [(m.type, m.ref, m.role) for m in relation.members])
        elif kind == "multipolygon" and "name" in relation.tags:
            outer = [m.ref for m in relation.members if m.type == "w" and m.role != "inner"]
            areas.append((dict(relation.tags), outer))
    return areas


class _Locator:
    """Node locations. Osmium's store cannot hold the negative ids that editors give to new nodes."""

    def __init__(self, source: osmium.io.File, store: osmium.index.LocationTable) -> None:
        self._source = source
        self._store = store
        self._negative: dict[int, LonLat] | None = None

    def find(self, nodes: list[int]) -> dict[int, LonLat]:
        found = {}
        for node in nodes:
            try:
                if node < 0:
                    found[node] = self._negative_nodes()[node]
                elif (location := self._store.get(node)).valid():
                    found[node] = location.lon, location.lat
            except KeyError:
                continue
        return found

    def _negative_nodes(self) -> dict[int, LonLat]:
        if self._negative is None:
            nodes: Iterable[Any] = osmium.FileProcessor(self._source, osmium.osm.NODE)
            self._negative = {n.id: (n.lon, n.lat) for n in nodes if n.id < 0 and n.location.valid()}
        return self._negative
