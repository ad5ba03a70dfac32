"""Derive the search index from an OSMnx graph: ours, or one that a user brings."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any

import networkx as nx
import numpy as np
import shapely

from routeval.core.errors import MapError
from routeval.core.geo import Point, Projection, bearing_deg
from routeval.network import tags as osm_tags
from routeval.network.bans import Topology, banned_paths
from routeval.network.grid import CELL_M, cell_key
from routeval.network.index import (
    MAX_SEGMENT_M,
    Flag,
    Ints,
    Landmark,
    Network,
    NodeFlag,
    Road,
    RoadClass,
    Sign,
    Streets,
)
from routeval.network.landmarks import Landmarks

BEARING_BASE_M = 20.0
EDGE_MARGIN_M = 300.0
SIGNAL_REACH_M = 30.0
_NOT_TAGS = ("geometry", "length", "oneway", "reversed", "osmid")


def build_network(graph: nx.MultiDiGraph, content_hash: str) -> Network:
    """Index a graph in longitude and latitude. Raises MapError if it has no roads."""
    if not graph.number_of_edges():
        raise MapError("the map has no roads")
    lonlats = np.array([(data["x"], data["y"]) for _, data in graph.nodes(data=True)], dtype=np.float64)
    projection = Projection(*np.sort(lonlats, axis=0)[len(lonlats) // 2].round(4).tolist())
    builder = _Builder(
        node_of={node: i for i, node in enumerate(graph)},
        node_xy=[(x, y) for x, y in projection.points(lonlats).tolist()],
        node_flags=[_node_flags(data) for _, data in graph.nodes(data=True)],
    )
    for tail, head, data in _undirected(graph):
        ends = builder.node_of[tail], builder.node_of[head]
        if "geometry" in data:
            points = [projection.point(*lonlat) for lonlat in shapely.get_coordinates(data["geometry"]).tolist()]
        else:
            points = [builder.node_xy[end] for end in ends]
        builder.add(ends, points, data, (graph.nodes[tail], graph.nodes[head]))
    return Network(
        hash=content_hash,
        date=graph.graph.get("date"),
        projection=projection,
        streets=builder.streets(graph.graph.get("restrictions", [])),
        roads=[Road(list(names), list(refs)) for names, refs in builder.roads],
        signs=[Sign(list(exits), list(destinations)) for exits, destinations in builder.signs],
        landmarks=Landmarks.of(_landmark(place, projection) for place in graph.graph.get("places", [])),
    )


def _as_list(value: Any) -> list[Any]:
    """OSMnx's simplification merges the values of several ways into a list."""
    return sorted(value, key=str) if isinstance(value, list) else [value]


def _tags(data: dict[str, Any]) -> dict[str, str]:
    tags = {key: ";".join(map(str, _as_list(value))) for key, value in data.items() if key not in _NOT_TAGS}
    if "route" not in tags:
        known = [kind for kind in tags.get("highway", "").split(";") if osm_tags.is_road({**tags, "highway": kind})]
        tags["highway"] = known[0] if known else "road"
    return tags


def _node_flags(data: dict[str, Any]) -> int:
    return (osm_tags.node_flags(data) | (NodeFlag.MAP_EDGE if data.get("clipped") else 0)) if len(data) > 2 else 0


def _undirected(graph: nx.MultiDiGraph) -> Iterator[tuple[Any, Any, dict[str, Any]]]:
    """Each stretch of road once, though a two-way one has two edges."""
    seen: set[tuple[Any, ...]] = set()
    for tail, head, data in graph.edges(data=True):
        identity = (str(_as_list(data.get("osmid"))), round(float(data.get("length", 0)), 1))
        if data.get("oneway") or (head, tail, identity) not in seen:
            seen.add((tail, head, identity))
            yield tail, head, data


Names = tuple[tuple[str, ...], tuple[str, ...]]


@dataclass
class _Builder:
    node_of: dict[Any, int]
    node_xy: list[Point]
    node_flags: list[int]
    roads: dict[Names, int] = field(default_factory=lambda: {((), ()): 0})
    signs: dict[Names, int] = field(default_factory=lambda: {((), ()): 0})
    edges: list[tuple[int, float, int, int]] = field(default_factory=list)  # tail, bearing, rules, sign
    segments: list[tuple[float, float, int, int, int]] = field(default_factory=list)
    shapes: list[list[Point]] = field(default_factory=list)
    edges_of_way: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    _meanings: dict[Any, Any] = field(default_factory=dict)

    def add(self, ends: tuple[int, int], points: list[Point], data: dict[str, Any], nodes: tuple[Any, Any]) -> None:
        tags = _tags(data)
        directions = ("backward", "forward") if data.get("reversed") is True else ("forward", "backward")
        kind, rules, signs = self._meaning(tags, directions, oneway=bool(data.get("oneway")))
        speed, road_class, flags, road = kind
        first_signs = [self._sign(tags, words, node) for words, node in zip(signs, nodes, strict=True)]
        later_signs = [self._sign({}, words, {}) for words in signs]
        pieces, flat_length = _split(points)
        length = float(data.get("length", flat_length)) / len(pieces)
        joints = [ends[0], *(self._new_node(piece[0]) for piece in pieces[1:]), ends[1]]
        for i, piece in enumerate(pieces):
            for way in _as_list(data.get("osmid")):
                self.edges_of_way[way] += [len(self.edges), len(self.edges) + 1]
            onward = (first_signs if i == 0 else later_signs)[0]
            back = (first_signs if i == len(pieces) - 1 else later_signs)[1]
            self.edges.append((joints[i], _first_bearing(piece), rules[0], onward))
            self.edges.append((joints[i + 1], _first_bearing(piece[::-1]), rules[1], back))
            self.segments.append((length, speed, road_class, flags, road))
            self.shapes.append(piece)

    def _meaning(self, tags: dict[str, str], directions: tuple[str, str], *, oneway: bool) -> Any:
        key = (tuple(tags.items()), directions, oneway)
        if key not in self._meanings:
            names = tuple(osm_tags.names(tags)), tuple(osm_tags.refs(tags))
            road = self.roads.setdefault(names, len(self.roads))
            road_class = osm_tags.road_class(tags)
            kind = RoadClass.STREET if road_class is None else road_class
            rules = [osm_tags.rules(tags, d, against_oneway=oneway and i == 1) for i, d in enumerate(directions)]
            signs = [tuple(osm_tags.signs(tags, direction)) for direction in directions]
            self._meanings[key] = (osm_tags.speed_kmh(tags) / 3.6, kind, osm_tags.flags(tags), road), rules, signs
        return self._meanings[key]

    def _sign(self, tags: dict[str, str], words: tuple[str, ...], node: dict[str, Any]) -> int:
        exits: list[str] = []
        if tags.get("highway", "").endswith("_link"):
            junction = _tags(node) | {"highway": ""} if node.get("highway") == "motorway_junction" else {}
            exits = osm_tags.exit_numbers(tags, junction)
            words += tuple(word for key in ("exit_to", "name") for word in junction.get(key, "").split(";") if word)
        return self.signs.setdefault((tuple(exits), words), len(self.signs))

    def _new_node(self, point: Point) -> int:
        self.node_xy.append(point)
        self.node_flags.append(0)
        return len(self.node_xy) - 1

    def streets(self, restrictions: list[dict[str, Any]]) -> Streets:
        tails, bearings, rules, signs = zip(*self.edges, strict=True)
        lengths, speeds, classes, flags, roads = zip(*self.segments, strict=True)
        out_start, out_edges = _group(tails, len(self.node_xy))
        leaving = [out_edges[a:b].tolist() for a, b in pairwise(out_start.tolist())]
        bans = banned_paths(restrictions, Topology(tails, leaving, self.edges_of_way, self.node_of))
        paths = sorted(bans, key=lambda path: path[::-1])
        road_start, road_segments = _group(roads, len(self.roads))
        middles = np.array([_point_at(shape, _flat_length(shape) / 2) for shape in self.shapes])
        cells = cell_key(*(middles // CELL_M).astype(np.int64).T)
        streets = Streets(
            node_xy=np.array(self.node_xy, np.float32),
            node_flags=np.array(self.node_flags, np.uint8),
            node_rules=(np.array(self.node_flags, np.uint16) & 4) >> 2,
            out_start=out_start,
            out_edges=out_edges,
            edge_tail=np.array(tails, np.int32),
            edge_bearing=np.array(bearings, np.float32),
            edge_rules=np.array(rules, np.uint16),
            edge_signed=np.zeros(len(rules), np.uint8),
            edge_sign=np.array(signs, np.int32),
            segment_length=np.array(lengths, np.float32),
            segment_speed=np.array(speeds, np.float32),
            segment_class=np.array(classes, np.uint8),
            segment_flags=np.array(flags, np.uint16),
            segment_road=np.array(roads, np.int32),
            shape_start=np.array([0, *accumulate(map(len, self.shapes))], np.int32),
            shape_xy=np.array([point for shape in self.shapes for point in shape], np.float32),
            road_start=road_start,
            road_segments=(road_segments := np.lexsort((cells, roads)).astype(np.int32)),
            road_cells=cells[road_segments],
            ban_start=_group([path[-1] for path in paths], len(tails))[0],
            ban_modes=np.array([bans[path] for path in paths], np.uint8),
            ban_path_start=np.array([0, *accumulate(len(path) - 1 for path in paths)], np.int32),
            ban_path=np.array([edge for path in paths for edge in path[-2::-1]], np.int32),
            cell_keys=np.sort(cells),
            cell_segments=np.argsort(cells, kind="stable").astype(np.int32),
        )
        _mark_map_edge(streets)
        _move_signals_to_junctions(streets)
        for array in streets:
            array.setflags(write=False)
        return streets


def _group(keys: Any, count: int) -> tuple[Ints, Ints]:
    values = np.array(keys, np.int64)
    starts = np.concatenate([[0], np.cumsum(np.bincount(values, minlength=count))])
    return starts.astype(np.int32), np.argsort(values, kind="stable").astype(np.int32)


def _mark_map_edge(streets: Streets) -> None:
    """A through road that ends at the rim of the map goes on in the world, even if its way was kept whole."""
    on_street = np.repeat(streets.segment_class <= RoadClass.STREET, 2)
    degree = np.bincount(streets.edge_tail[on_street], minlength=len(streets.node_xy))
    if np.count_nonzero(degree) < 3:
        return
    rim = shapely.convex_hull(shapely.multipoints(streets.node_xy[degree > 0])).boundary
    main = np.repeat(streets.segment_class <= RoadClass.SECONDARY, 2)
    fast = np.repeat((streets.segment_class <= RoadClass.TRUNK) & (streets.segment_flags & Flag.LINK == 0), 2)
    dead_end = degree[streets.edge_tail] == 1
    nodes = streets.edge_tail[dead_end & main]
    at_rim = nodes[shapely.distance(rim, shapely.points(streets.node_xy[nodes].reshape(-1, 2))) < EDGE_MARGIN_M]
    streets.node_flags[np.concatenate([at_rim, streets.edge_tail[dead_end & fast]])] |= int(NodeFlag.MAP_EDGE)


def _move_signals_to_junctions(streets: Streets) -> None:
    """Lights and stop signs are often mapped at the stop line, a few metres before their junction."""
    marks = streets.node_flags[streets.edge_tail] & int(NodeFlag.SIGNAL | NodeFlag.STOP_SIGN)
    close = np.flatnonzero((marks > 0) & np.repeat(streets.segment_length < SIGNAL_REACH_M, 2))
    np.bitwise_or.at(streets.node_flags, streets.edge_tail[close ^ 1], marks[close])


def _flat_length(points: list[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(points))


def _point_at(points: list[Point], distance_m: float) -> Point:
    for a, b in pairwise(points):
        step = math.dist(a, b)
        if step > distance_m:
            share = distance_m / step
            return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share
        distance_m -= step
    return points[-1]


def _first_bearing(points: list[Point]) -> float:
    return bearing_deg(points[0], _point_at(points, BEARING_BASE_M))


def _split(points: list[Point]) -> tuple[list[list[Point]], float]:
    """Cut a line into equal pieces of at most MAX_SEGMENT_M, so that a piece is close to its chord."""
    along = [0.0, *accumulate(math.dist(a, b) for a, b in pairwise(points))]
    count = math.ceil(along[-1] / MAX_SEGMENT_M)
    if count <= 1:
        return [points], along[-1]
    cuts = np.linspace(0, along[-1], count + 1)
    joints = list(zip(*(np.interp(cuts, along, axis).tolist() for axis in zip(*points, strict=True)), strict=True))
    after, before = np.searchsorted(along, cuts, side="right"), np.searchsorted(along, cuts)
    return [[joints[i], *points[after[i] : before[i + 1]], joints[i + 1]] for i in range(count)], along[-1]


def _landmark(place: dict[str, Any], projection: Projection) -> Landmark:
    points = [projection.point(*lonlat) for lonlat in place["points"]]
    xs, ys = zip(*points, strict=True)
    centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    radius = max(math.dist(centre, point) for point in points)
    outline: list[list[float]] = []
    if place["names"] and len(points) > 3:
        hull = shapely.convex_hull(shapely.multipoints(points)).simplify(radius / 30)
        outline = shapely.get_coordinates(hull).round(1).tolist() if hull.geom_type == "Polygon" else []
    x, y, radius = (round(value, 1) for value in (*centre, radius))
    return Landmark(place["names"], place["kind"], place["address"], place["notable"], x, y, radius, outline, {})
