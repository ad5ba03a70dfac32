"""Lines across the squares, piers and platforms that are mapped only as a rim."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from routeval.core.geo import Points
from routeval.network.grid import Indices
from routeval.network.lines import Lines, among
from routeval.network.way_tables import WayRows

MOST_ENTRANCES = 48  # beyond these, the rest reach each other by the rim
MOST_CORNERS = 48
RIM_M = 1.0  # a line this near to the rim is on it
WORTH_A_LINE = 1.15  # two entrances get a line of their own where the way by other lines is this much longer
BEND_IDS = 2**52  # above those of all other nodes


class Square(NamedTuple):
    way_rows: WayRows
    rims: list[tuple[Indices, Points]]  # the nodes of each way round it, or round a hole in it


def lines_across(squares: list[Square], other_nodes: Indices) -> Lines | None:
    """`other_nodes` are those of all the ways that are no rim: where one meets a square, it is an entrance."""
    owners = Counter(node for square in squares for node in {n for nodes, _ in square.rims for n in nodes.tolist()})
    on_rims = np.array(sorted(owners), np.int64)
    entrances = set(other_nodes[among(other_nodes, on_rims)].tolist()) | {n for n, count in owners.items() if count > 1}
    found = [(square.way_rows, *line) for square in squares for line in _across(square, entrances)]
    if not found:
        return None
    way_rows, ends, shapes = zip(*found, strict=True)
    counts = np.array([len(shape) for shape in shapes], np.int32)
    nodes, lasts = BEND_IDS + np.arange(counts.sum()), counts.cumsum() - 1
    nodes[lasts - counts + 1], nodes[lasts] = np.transpose(ends)
    way_ids = np.full(len(counts), BEND_IDS)
    return Lines(way_ids, np.array(way_rows, np.int32), counts, nodes, np.concatenate(shapes, dtype=np.float32))


def _across(square: Square, entrances: set[int]) -> Iterator[tuple[tuple[int, int], Points]]:
    rims = [(nodes, xy) for nodes, xy in square.rims if len(xy) > 1 and np.isfinite(xy).all()]
    doors = {
        node: point for nodes, xy in rims for node, point in zip(nodes.tolist(), xy, strict=True) if node in entrances
    }
    if len(doors) < 2:
        return
    surface = shapely.build_area(shapely.node(shapely.MultiLineString([xy for _, xy in rims])))
    if not surface.area:
        return
    ids = _thinned(np.array(list(doors)), MOST_ENTRANCES).tolist()
    points = np.concatenate([[doors[node] for node in ids], _thinned(_corners(surface), MOST_CORNERS)])
    shortest, onward = _shortest_ways(points, surface.buffer(2 * RIM_M))
    middle = surface.buffer(-RIM_M)
    shapely.prepare(middle)
    so_far = np.where(np.eye(len(ids), dtype=bool), 0, np.inf)
    firsts, seconds = np.triu_indices(len(ids), 1)
    order = shortest[firsts, seconds].argsort(kind="stable")
    for a, b in zip(firsts[order].tolist(), seconds[order].tolist(), strict=True):
        if so_far[a, b] > WORTH_A_LINE * shortest[a, b]:
            through = so_far[:, a, None] + shortest[a, b] + so_far[b]
            so_far = np.minimum(so_far, np.minimum(through, through.T))
            path = [a]
            while path[-1] != b:
                path.append(onward[path[-1], b])
            if middle.intersects(shapely.linestrings(points[path])):
                yield (ids[a], ids[b]), points[path]


def _thinned(rows: NDArray[Any], most: int) -> NDArray[Any]:
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]


def _corners(surface: Any) -> Points:
    """Those that a way across may have to bend round."""
    corners = np.unique(shapely.get_coordinates(surface.simplify(RIM_M)), axis=0)
    inner: Points = corners[shapely.contains_xy(surface.convex_hull.buffer(-RIM_M), *corners.T)]
    return inner


def _shortest_ways(points: Points, surface: Any) -> tuple[Points, Indices]:
    """Between each pair of points, without leaving the surface: the length, and the point to make for first."""
    shapely.prepare(surface)
    a, b = np.triu_indices(len(points), 1)
    in_view = shapely.covers(surface, shapely.linestrings(np.stack([points[a], points[b]], axis=1)))
    a, b = a[in_view], b[in_view]
    lengths = np.full((len(points),) * 2, np.inf)
    lengths[a, b] = lengths[b, a] = np.hypot(*(points[a] - points[b]).T) + 0.01  # so that a needless bend costs
    onward = np.tile(np.arange(len(points)), (len(points), 1))
    for bend in range(len(points)):
        round_it = lengths[:, bend, None] + lengths[bend]
        onward = np.where(round_it < lengths, onward[:, bend, None], onward)
        lengths = np.minimum(lengths, round_it)
    return lengths, onward
