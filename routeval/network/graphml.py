"""An OSMnx graph, ours or one that a user brings, as OSM elements."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import networkx as nx
import osmnx

from routeval.core.errors import MapError
from routeval.network import tags as osm_tags
from routeval.network.access import goes_against
from routeval.network.elements import MADE_UP_IDS, Elements
from routeval.network.extract import Tags

LONGEST_VALUE = 255  # OSM's limit, in characters
OFF_THE_MAP = MADE_UP_IDS - 1  # a node that is never written: a way that leads to it is clipped
_NOT_TAGS = ("geometry", "length", "oneway", "reversed", "osmid", "x", "y", "clipped")


def from_graphml(path: Path) -> Elements:
    """Raises MapError."""
    try:
        graph = osmnx.load_graphml(path)
        if not graph.is_directed():
            raise MapError("an undirected graph has lost its one-ways; save the directed one")
        if osmnx.projection.is_projected(graph.graph.get("crs", "epsg:4326")):
            graph = osmnx.projection.project_graph(graph, to_latlong=True)
        if not all(abs(data["x"]) <= 180 and abs(data["y"]) <= 90 for _, data in graph.nodes(data=True)):
            raise ValueError("its x and y are not longitude and latitude, and its crs does not say what they are")
        return _elements(graph)
    except MapError:
        raise
    except Exception as error:  # four libraries take part, each with errors of its own
        raise MapError(f"cannot be read as OSMnx GraphML: {type(error).__name__}: {error}") from error


def _elements(graph: nx.MultiDiGraph) -> Elements:
    date = re.match(r"\d{4}-\d\d-\d\d", str(graph.graph.get("date") or graph.graph.get("created_date")))
    found = Elements(timestamp=f"{date[0]}T00:00:00Z" if date else "")
    ids = {node: found.new_node((data["x"], data["y"]), _tags(data)) for node, data in graph.nodes(data=True)}
    ways_of: dict[Any, list[int]] = defaultdict(list)  # by the id that they had
    for tail, head, data in _undirected(graph):
        bends = list(data["geometry"].coords)[1:-1] if "geometry" in data else []
        before, after = ([OFF_THE_MAP] * bool(graph.nodes[end].get("clipped")) for end in (tail, head))
        nodes = [*before, ids[tail], *(found.new_node(bend[:2], {}) for bend in bends), ids[head], *after]
        backward = data.get("reversed") is True
        found.ways[len(found.ways) + 1] = nodes[:: -1 if backward else 1], _road_tags(data, backward)
        for way in _as_list(data.get("osmid")):
            ways_of[way].append(len(found.ways))
    # A graph of routeval's own has these two, saved as text.
    for number, ban in enumerate(ast.literal_eval(graph.graph.get("restrictions", "[]")), 1):
        members = [("w", new, role) for role in ("from", "via", "to") for way in ban[role] for new in ways_of[way]]
        members += [("n", ids[node], "via") for node in ban["via_node"] if node in ids]
        found.relations[number] = members, ban["tags"]
    for place in ast.literal_eval(graph.graph.get("places", "[]")):
        _add_place(found, place)
    return found


def _as_list(value: Any) -> list[Any]:
    """OSMnx's simplification merges the values of several ways into a list."""
    return sorted(value, key=str) if isinstance(value, list) else [value]


def _tags(data: dict[str, Any]) -> Tags:
    return {k: ";".join(map(str, _as_list(v)))[:LONGEST_VALUE] for k, v in data.items() if k not in _NOT_TAGS}


def _road_tags(data: dict[str, Any], backward: bool) -> Tags:
    tags = _tags(data)
    if osm_tags.road_class(tags) is None:
        kinds = (
            kind for kind in tags.get("highway", "").split(";") if osm_tags.road_class({"highway": kind}) is not None
        )
        tags["highway"] = next(kinds, "road")
    if not data.get("oneway"):
        tags["oneway"] = "no"
    elif not goes_against(tags, "drive", "forward" if backward else "backward"):
        tags["oneway"] = "-1" if backward else "yes"
    return tags


def _undirected(graph: nx.MultiDiGraph) -> Iterator[tuple[Any, Any, dict[str, Any]]]:
    """Each stretch of road once, though a two-way one has two edges."""
    seen: set[tuple[Any, ...]] = set()
    for tail, head, data in graph.edges(data=True):
        identity = (str(_as_list(data.get("osmid"))), round(float(data.get("length", 0)), 1))
        if data.get("oneway") or (head, tail, identity) not in seen:
            seen.add((tail, head, identity))
            yield tail, head, data


def _add_place(found: Elements, place: dict[str, Any]) -> None:
    key, _, value = place["kind"].partition("=")
    number, _, street = place["address"].partition(" ")
    tags = {key: value, "addr:housenumber": number, "addr:street": street, "wikidata": "yes" * place["notable"]}
    tags |= place.get("tags", {}) | {f"name:und-{i:04}": name for i, name in enumerate(place["names"])}
    tags = {key: value for key, value in (tags | {"name": "".join(place["names"][:1])}).items() if value}
    nodes = [found.new_node(point, {}) for point in place["points"]]
    if len(nodes) == 1:
        found.nodes[nodes[0]] = found.nodes[nodes[0]][0], tags
    else:  # as a site, since a way with the tags of a square would become a road
        found.ways[len(found.ways) + 1] = nodes, {}
        found.relations[len(found.relations) + 1] = [("w", len(found.ways), "")], tags | {"type": "site", "area": "yes"}
