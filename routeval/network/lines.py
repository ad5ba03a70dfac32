"""Ways as arrays of points, and how they are cut into segments."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from routeval.core.geo import Points, Projection
from routeval.network.grid import Indices, cells_of, offsets, spans
from routeval.network.index import MAX_SEGMENT_M, Floats, Ints

BEARING_BASE_M = 20.0


class Lines(NamedTuple):
    """A point that the map lacks is at NaN."""

    way_ids: Indices
    way_rows: Ints  # a row for each way, with the columns of WayRows
    counts: Ints  # of each way's points
    nodes: Indices  # the OSM id of each point
    xy: Floats

    @classmethod
    def joined(cls, parts: Sequence["Lines"]) -> "Lines":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def only(self, ways: NDArray[np.bool_]) -> "Lines":
        if ways.all():
            return self
        points = np.repeat(ways, self.counts)
        return Lines(self.way_ids[ways], self.way_rows[ways], self.counts[ways], self.nodes[points], self.xy[points])


class Segments(NamedTuple):
    """In the order of their ways, and along each."""

    line: Ints
    length: Floats
    cell: Indices
    middle: Floats
    edge_tail: Ints
    edge_bearing: Floats
    shape_start: Ints
    shape_xy: Floats
    node_xy: Floats
    node_ids: Indices  # sorted: those of the first nodes. The rest only divide long stretches.
    clipped: Ints  # the nodes where a way leaves the map


def among(values: NDArray[Any], sorted_values: NDArray[Any]) -> NDArray[np.bool_]:
    """As `np.isin`, with no copies of `values` to sort."""
    if not len(sorted_values):
        return np.zeros(len(values), bool)
    found: NDArray[np.bool_] = sorted_values.take(sorted_values.searchsorted(values), mode="clip") == values
    return found


def repeated(nodes: Indices) -> Indices:
    """Those that come more than once, sorted, and perhaps repeated still."""
    ordered = np.sort(nodes)
    twice: Indices = ordered[1:][ordered[1:] == ordered[:-1]]
    return twice


def cut(lines: Lines, marked: Indices, projection: Projection) -> Segments:
    """At each junction and each of the `marked` nodes, and into equal pieces that are short enough."""
    line, nodes, xy, leads_on, clipped = _located(lines)
    is_cut = ~leads_on | ~np.roll(leads_on, 1) | among(nodes, np.union1d(repeated(nodes), marked))
    cuts = np.flatnonzero(is_cut)
    node_ids, rows, cut_node = np.unique(nodes[cuts], return_index=True, return_inverse=True)
    along = np.zeros(len(xy))  # one measure along all the ways, with a step from each to the next
    np.cumsum(np.where(leads_on[:-1], np.hypot(*np.diff(xy, axis=0).T), 1), dtype=np.float64, out=along[1:])

    stretches = np.flatnonzero(leads_on[cuts])
    stretch_m = along[cuts[stretches + 1]] - along[cuts[stretches]]
    pieces = np.maximum(np.ceil(stretch_m / MAX_SEGMENT_M), 1).astype(np.int64)
    stretch, rank = np.repeat(stretches, pieces), spans(np.zeros_like(pieces), pieces)
    length = np.repeat(stretch_m / pieces, pieces)
    start = along[cuts[stretch]] + rank * length
    joints = np.flatnonzero(rank)  # the segments that begin in the middle of a stretch

    def at(stations: Any) -> Points:
        return np.column_stack([np.interp(stations, along, axis) for axis in xy.T])

    node_xy = np.concatenate([xy[cuts[rows]], at(start[joints])], dtype=np.float32)
    tails, heads = cut_node[stretch], cut_node[stretch + 1]
    tails[joints] = heads[joints - 1] = len(node_ids) + np.arange(len(joints))
    first_bend, after_bends = cuts[stretch] + 1, cuts[stretch + 1]
    first_bend[joints] = along.searchsorted(start[joints], side="right")
    after_bends[joints - 1] = along.searchsorted(start[joints])
    shape_start = offsets(after_bends - first_bend + 2)
    shape_xy = xy[spans(first_bend - 1, after_bends + 1)]
    shape_xy[shape_start[:-1]], shape_xy[shape_start[1:] - 1] = node_xy[tails], node_xy[heads]

    base, middle = np.minimum(length, BEARING_BASE_M), at(start + length / 2)
    north = projection.north_deg(middle)
    runs = at(start + base) - node_xy[tails], at(start + length - base) - node_xy[heads]
    bearings = np.column_stack([(np.degrees(np.arctan2(*run.T)) - north) % 360 for run in runs])
    return Segments(
        line=line[cuts[stretch]],
        length=(length / projection.scale(middle)).astype(np.float32),
        cell=cells_of(middle),
        middle=middle.astype(np.float32),
        edge_tail=np.column_stack([tails, heads]).ravel().astype(np.int32),
        edge_bearing=bearings.ravel().astype(np.float32),
        shape_start=shape_start,
        shape_xy=shape_xy,
        node_xy=node_xy,
        node_ids=node_ids,
        clipped=cut_node[clipped[cuts]].astype(np.int32),
    )


def _located(lines: Lines) -> tuple[Ints, Indices, Floats, NDArray[np.bool_], NDArray[np.bool_]]:
    """The points on some stretch of road: their line, id and place, whether it goes on, and whether it was clipped."""
    line, nodes, xy = np.repeat(np.arange(len(lines.counts), dtype=np.int32), lines.counts), lines.nodes, lines.xy
    doubled = np.append(False, (line[1:] == line[:-1]) & (nodes[1:] == nodes[:-1]))
    if doubled.any():
        line, nodes, xy = line[~doubled], nodes[~doubled], xy[~doubled]
    located, has_next = np.isfinite(xy[:, 0]), np.append(line[1:] == line[:-1], False)
    leads_on = has_next & located & np.roll(located, -1)
    broken = has_next & ~leads_on
    kept = leads_on | np.roll(leads_on, 1)
    found = line, nodes, xy, leads_on, broken | np.roll(broken, 1)
    return found if kept.all() else tuple(array[kept] for array in found)
