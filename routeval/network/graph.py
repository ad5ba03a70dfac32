"""An extract as an OSMnx graph, split at every junction and change of tags."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import shapely

from routeval.core.geo import LonLat, great_circle_m
from routeval.network import tags as osm_tags
from routeval.network.access import goes_against
from routeval.network.bans import members_in
from routeval.network.extract import Extract, Relation, Tags, Ways, has_shape
from routeval.network.place_tags import place_of
from routeval.network.sources.area import Area

_JUNCTION_KEYS = ("ref", "name", "exit_to", "barrier", "bollard", "locked", "crossing", "direction")
_MORE_KEYS = ("lanes", "width", "surface", "noexit", "maxspeed", "footway", "bridge", "tunnel", "junction", "area")


class _Way(NamedTuple):
    id: int
    tags: Tags
    nodes: list[int]
    points: dict[int, LonLat]  # of the nodes that the map has


def build_graph(extract: Extract, area: Area) -> nx.MultiDiGraph:
    """Build a graph in OSMnx's conventions, of the roads for every mode that have a node in the area.

    Edges keep their OSM tags beside `osmid`, `oneway` (a bool, for cars), `reversed`, `length` and `geometry`.
    `graph.graph` holds `restrictions`, `places` and `date`. A node where a way was cut off has `clipped=True`.
    """
    nodes = [node for batch in extract.nodes() for node in batch if area.holds(node.lonlat)]
    ways = {way.id: way for batch in extract.ways() for way in _inside(batch, area)}
    members = {way.id: way for way in _inside(extract.members(), area)}
    shapes = [(node.tags, [node.lonlat]) for node in nodes]
    shapes += [(way.tags, list(way.points.values())) for way in ways.values()]
    for relation in filter(has_shape, extract.relations):
        outer = (members[way] for way in relation.ways("inner") if way in members)
        shapes.append((relation.tags, [point for way in outer for point in way.points.values()]))
    graph = nx.MultiDiGraph(
        crs="epsg:4326",
        simplified=True,
        restrictions=[_restriction(r) for r in extract.relations if ways.keys() & members_in(r, "from")],
        places=[
            place._asdict() | {"points": points} for tags, points in shapes if points and (place := place_of(tags))
        ],
        date=extract.date,
    )
    marked = {node: _kept(tags, _JUNCTION_KEYS) for node, tags, _ in nodes if _is_marked(tags)}
    pieces = [(way, run) for way in ways.values() if osm_tags.road_class(way.tags) is not None for run in _runs(way)]
    uses = Counter(node for _, run in pieces for node in run)
    for way, run in pieces:
        cuts = [i for i, node in enumerate(run) if i in (0, len(run) - 1) or uses[node] > 1 or node in marked]
        for cut in cuts:
            lon, lat = way.points[run[cut]]
            graph.add_node(run[cut], x=lon, y=lat, **marked.get(run[cut], {}))
        for end in (0, -1):
            if run[end] != way.nodes[end]:
                graph.nodes[run[end]]["clipped"] = True
        _add_edges(graph, way, [run[start : end + 1] for start, end in pairwise(cuts)])
    return graph


def _inside(ways: Ways, area: Area) -> Iterator[_Way]:
    inside = ((ways.lonlats >= area[:2]) & (ways.lonlats <= area[2:])).all(axis=1)
    for row in np.flatnonzero(np.logical_or.reduceat(inside, ways.start[:-1])).tolist():
        rows = slice(*ways.start[row : row + 2])
        nodes, lonlats = ways.nodes[rows].tolist(), ways.lonlats[rows].tolist()
        points = {node: (lon, lat) for node, (lon, lat) in zip(nodes, lonlats, strict=True) if abs(lat) <= 90}
        yield _Way(ways.ids[row], ways.tags[row], nodes, points)


def _is_marked(tags: Tags) -> bool:
    return bool(osm_tags.node_flags(tags)) or "barrier" in tags or tags.get("highway") == "motorway_junction"


def _kept(tags: Tags, more: tuple[str, ...]) -> Tags:
    return {key: value for key, value in tags.items() if osm_tags.topic_of(key) or key.partition(":")[0] in more}


def _restriction(relation: Relation) -> dict[str, Any]:
    ways = {role: members_in(relation, role) for role in ("from", "via", "to")}
    return {"tags": relation.tags, "via_node": members_in(relation, "via", "n"), **ways}


def _runs(way: _Way) -> Iterator[list[int]]:
    """The stretches of a way whose nodes are all in the file."""
    distinct = (node for node, _ in groupby(way.nodes))
    for located, run in groupby(distinct, key=way.points.__contains__):
        if located and len(nodes := list(run)) > 1:
            yield nodes


def _add_edges(graph: nx.MultiDiGraph, way: _Way, stretches: list[list[int]]) -> None:
    steps = [step for step, word in ((1, "forward"), (-1, "backward")) if not goes_against(way.tags, "drive", word)]
    shared = _kept(way.tags, _MORE_KEYS) | {"osmid": way.id, "oneway": len(steps) == 1}
    for nodes in stretches:
        points = [way.points[node] for node in nodes]
        length = sum(great_circle_m(a, b) for a, b in pairwise(points))
        for step in steps:
            line = {"geometry": shapely.linestrings(points[::step])} if len(points) > 2 else {}
            graph.add_edge(nodes[::step][0], nodes[::step][-1], **shared, length=length, reversed=step < 0, **line)
