"""An extract as an OSMnx graph, split at every junction and change of tags."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

import networkx as nx
import shapely

from routeval.core.geo import great_circle_m
from routeval.network import tags as osm_tags
from routeval.network.extract import Extract, Way


def build_graph(extract: Extract) -> nx.MultiDiGraph:
    """Build a graph in OSMnx's conventions, with roads for every mode.

    Edges keep their OSM tags beside `osmid`, `oneway` (a bool, for cars), `reversed`, `length` and `geometry`.
    `graph.graph` holds `restrictions`, `places` and `date`. A node where a way was cut off has `clipped=True`.
    """
    graph = nx.MultiDiGraph(
        crs="epsg:4326", simplified=True, restrictions=extract.restrictions, places=extract.places, date=extract.date
    )
    ways = {way.id: way for way in extract.ways}.values()
    pieces = [(way, nodes) for way in ways for nodes in _located_runs(way, extract)]
    uses = Counter(node for _, nodes in pieces for node in nodes)
    for way, nodes in pieces:
        last = len(nodes) - 1
        cuts = [i for i, n in enumerate(nodes) if i in (0, last) or uses[n] > 1 or n in extract.node_tags]
        for cut in cuts:
            lon, lat = extract.locations[nodes[cut]]
            graph.add_node(nodes[cut], x=lon, y=lat, **extract.node_tags.get(nodes[cut], {}))
        for end in (0, -1):
            if nodes[end] != way.nodes[end]:
                graph.nodes[nodes[end]]["clipped"] = True
        for start, end in pairwise(cuts):
            _add_edges(graph, way, nodes[start : end + 1], extract)
    return graph


def _located_runs(way: Way, extract: Extract) -> Iterator[list[int]]:
    """The stretches of a way whose nodes are all in the file."""
    distinct = (node for node, _ in groupby(way.nodes))
    for located, run in groupby(distinct, key=extract.locations.__contains__):
        if located and len(nodes := list(run)) > 1:
            yield nodes


def _add_edges(graph: nx.MultiDiGraph, way: Way, nodes: list[int], extract: Extract) -> None:
    points = [extract.locations[node] for node in nodes]
    direction = osm_tags.oneway_direction(way.tags)
    length = sum(great_circle_m(a, b) for a, b in pairwise(points))
    shared: dict[str, Any] = {**way.tags, "osmid": way.id, "oneway": direction != 0, "length": length}
    for backward in (False, True):
        if direction != (1 if backward else -1):
            step = -1 if backward else 1
            line = {"geometry": shapely.linestrings(points[::step])} if len(points) > 2 else {}
            graph.add_edge(nodes[::step][0], nodes[::step][-1], **shared, reversed=backward, **line)
