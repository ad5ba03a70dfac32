"""Places that are described by streets: a corner, a stretch, or a whole street."""

import math
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import shapely

from routeval.core.errors import ScenarioError
from routeval.core.geo import Point, length_words
from routeval.network.index import Network
from routeval.network.names import road_names
from routeval.network.spelling import plain_words
from routeval.scenarios.candidates import PART_OF_NAME, WHOLE_NAME, Candidate, place_at
from routeval.scenarios.prominence import STREET

SAME_CORNER_M = 200.0
BRIDGED_M = 60.0  # one road may pass over the other, or stop just short of it
CORNER_RADIUS_M = 100.0
SAME_STREET_M = 500.0


def segments_named(network: Network, name: str, slack: float = 0.0) -> list[int]:
    """Those of the roads that fit the name best, or nearly as well."""
    matches = road_names(network).match(name)
    best = min(matches.values(), default=0.0)
    return sorted(
        s for road, cost in matches.items() if cost <= best + slack for s in network.segments_of(road).tolist()
    )


def corners(network: Network, first: str, second: str) -> list[Candidate]:
    """Empty unless both are streets. Raises ScenarioError if they never meet."""
    if not segments_named(network, first) or not segments_named(network, second):
        return []
    candidates = []
    for point, a, b in _meetings(network, first, second):
        names = [_name(network, segment) for segment in (a, b)]
        place = place_at(network, " & ".join(names), point, CORNER_RADIUS_M)
        candidates.append(Candidate(replace(place, aliases=(" and ".join(names),)), "intersection"))
    return candidates


def stretches(network: Network, street: str, start: str, end: str) -> list[Candidate]:
    """The shortest run of the street between the two cross streets. Raises ScenarioError if one does not meet it."""
    if not all(segments_named(network, name) for name in (street, start, end)):
        return []
    pairs = [(a, b) for a in _meetings(network, street, start) for b in _meetings(network, street, end)]
    (first, segment, _), (last, _, _) = min(pairs, key=lambda pair: math.dist(pair[0][0], pair[1][0]))
    if math.dist(first, last) < 10:
        raise ScenarioError(f"{start} and {end} meet {street} at the same point")
    line = _along(network, segments_named(network, street, slack=1.0), first, last)
    name = f"{_name(network, segment)} from {start} to {end}"
    return [_line_candidate(network, name, line, f"{length_words(line.length)} of street", ())]


def whole_streets(network: Network, name: str) -> list[Candidate]:
    """One for each separate street of this name, as its longest unbroken piece."""
    segments = segments_named(network, name)
    if not segments:
        return []
    fit = WHOLE_NAME if min(road_names(network).match(name).values()) == 0 else PART_OF_NAME + 1
    is_full_name = any(len(name.split()) >= len(known.split()) for known in network.road_of(2 * segments[0]).names)
    lines = _lines(network, segments)
    candidates = []
    for region in shapely.get_parts(shapely.union_all(shapely.buffer(lines, SAME_STREET_M / 2, quad_segs=2))):
        inside = np.flatnonzero(shapely.intersects(region, lines))
        pieces = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines[inside])))
        line = max(pieces, key=lambda piece: piece.length)
        rank = (fit if is_full_name else max(fit, PART_OF_NAME), STREET)
        what = f"street, {length_words(line.length)} long"
        found = _line_candidate(network, _name(network, segments[inside[0]]), line, what, rank)
        is_another = fit != WHOLE_NAME and not set(plain_words(name)) <= set(plain_words(found.place.name))
        candidates.append(replace(found, unsure=is_another))
    return candidates


def metres_from(network: Network, segments: list[int], points: list[Point]) -> list[float]:
    distances: list[float] = shapely.distance(
        shapely.multilinestrings(_lines(network, segments)), shapely.points(points)
    ).tolist()
    return distances


def _name(network: Network, segment: int) -> str:
    road = network.road_of(2 * segment)
    return (road.names + road.refs)[0]


def _lines(network: Network, segments: list[int]) -> Any:
    return np.array([shapely.linestrings(network.shape(2 * segment)) for segment in segments])


def _line_candidate(network: Network, name: str, line: Any, what: str, rank: tuple[int, ...]) -> Candidate:
    place = place_at(network, name, line.interpolate(0.5, normalized=True).coords[0], CORNER_RADIUS_M)
    outline = network.projection.lonlats(shapely.get_coordinates(line.simplify(8))).tolist()
    return Candidate(replace(place, outline=tuple(map(tuple, outline))), what, rank)


def _meetings(network: Network, first: str, second: str) -> list[tuple[Point, int, int]]:
    """Where two streets meet, each as a point on the first and a segment of both. A dual carriageway meets once."""
    for slack, reach_m in ((0.0, 0.5), (0.0, BRIDGED_M), (2.0, 0.5)):
        own = segments_named(network, first, slack)
        crossing = sorted(set(segments_named(network, second, slack)) - set(own))
        if not crossing:
            continue
        lines, others = _lines(network, own), _lines(network, crossing)
        pairs = shapely.STRtree(others).query(lines, "dwithin", reach_m).T.tolist()
        groups: list[list[tuple[Point, int, int]]] = []
        for a, b in sorted(pairs, key=lambda pair: (lines[pair[0]].distance(others[pair[1]]), pair)):
            point = shapely.shortest_line(lines[a], others[b]).coords[0]
            group = next((g for g in groups if any(math.dist(point, known[0]) < SAME_CORNER_M for known in g)), None)
            if group is None:
                groups.append(group := [])
            group.append((point, own[a], crossing[b]))
        if groups:
            return [min(g, key=lambda hit: sum(math.dist(hit[0], other[0]) for other in g)) for g in groups]
    raise ScenarioError(f"{first} and {second} do not meet on this map")


def _along(network: Network, segments: list[int], first: Point, last: Point) -> Any:
    """The line of the street between two of its points; a straight one if the street is broken between them."""
    streets = network.streets
    graph = nx.DiGraph()
    for edge in (2 * segment + back for segment in segments for back in (0, 1)):
        graph.add_edge(
            *streets.edge_tail[[edge, edge ^ 1]].tolist(), edge=edge, weight=streets.segment_length[edge >> 1]
        )
    ends = [min(graph, key=lambda node: math.dist(streets.node_xy[node], point)) for point in (first, last)]
    if ends[0] == ends[1] or not nx.has_path(graph, *ends):
        return shapely.LineString([first, last])
    path = nx.shortest_path(graph, *ends, weight="weight")
    return shapely.linestrings(
        np.concatenate([network.shape(graph.edges[pair]["edge"]) for pair in nx.utils.pairwise(path)])
    )
