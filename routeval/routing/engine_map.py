"""A map as OSRM and Valhalla want it: a sorted PBF with no missing nodes, and a barrier on each closed road."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import count, groupby, pairwise
from pathlib import Path
from typing import Any

import osmium
import shapely

from routeval.core.geo import LonLat
from routeval.network.elements import Elements
from routeval.network.formats import as_osm_file

ON_ROAD_DEG = 5e-6  # about half a metre
BARRIER = {"barrier": "gate", "access": "no", "motorcar": "no", "motor_vehicle": "no", "bicycle": "no", "foot": "no"}


def write_engine_map(source: Path, target: Path, closed: Sequence[LonLat]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        elements = _roads(as_osm_file(source, Path(scratch)))
    if closed:
        _block(elements, closed)
    _renumbered(elements).write_pbf(target)


def _roads(source: osmium.io.File) -> Elements:
    found = Elements()
    item: Any
    for item in osmium.FileProcessor(source, osmium.osm.WAY | osmium.osm.RELATION):
        if item.is_way() and ("highway" in item.tags or "route" in item.tags):
            found.ways[item.id] = [node.ref for node in item.nodes], dict(item.tags)
        elif item.is_relation() and item.tags.get("type", "").startswith("restriction"):
            found.relations[item.id] = [(m.type, m.ref, m.role) for m in item.members], dict(item.tags)
    used = {node for nodes, _ in found.ways.values() for node in nodes}
    for item in osmium.FileProcessor(source, osmium.osm.NODE):
        if item.id in used and item.location.valid():
            found.nodes[item.id] = (item.lon, item.lat), dict(item.tags)
    return found


def _block(elements: Elements, closed: Sequence[LonLat]) -> None:
    points = shapely.STRtree(shapely.points(closed))
    new_ids = count(max(elements.nodes, default=0) + 2**40)
    for nodes, _ in elements.ways.values():
        for index, pair in reversed(list(enumerate(pairwise(nodes), 1))):
            if all(node in elements.nodes for node in pair):
                line = shapely.linestrings([elements.nodes[node][0] for node in pair])
                hits = points.query(line, "dwithin", ON_ROAD_DEG).tolist()
                for hit in sorted(hits, key=lambda hit: -line.project(points.geometries[hit])):
                    nodes.insert(index, next(new_ids))
                    elements.nodes[nodes[index]] = closed[hit], BARRIER


def _renumbered(old: Elements) -> Elements:
    """With positive ids, and each way cut where the map has lost its nodes."""
    new = Elements()
    ids = {("n", node): number for number, node in enumerate(sorted(old.nodes), 1)}
    new.nodes = {ids["n", node]: value for node, value in old.nodes.items()}
    for way, (nodes, tags) in sorted(old.ways.items()):
        for run in _located_runs(nodes, old):
            new.ways[len(new.ways) + 1] = [ids["n", node] for node in run], tags
            ids.setdefault(("w", way), len(new.ways))
    for _, (members, tags) in sorted(old.relations.items()):
        if all(member[:2] in ids for member in members):
            new.relations[len(new.relations) + 1] = [(kind, ids[kind, ref], role) for kind, ref, role in members], tags
    return new


def _located_runs(nodes: list[int], elements: Elements) -> Iterator[list[int]]:
    runs = (list(run) for located, run in groupby(nodes, key=elements.nodes.__contains__) if located)
    return (run for run in runs if len(run) > 1)
