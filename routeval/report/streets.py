"""The streets near some routes, thinned and packed small enough to travel with a page."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from routeval.core.geo import Points
from routeval.core.result import Line
from routeval.core.scenario import Scenario
from routeval.network.closures import closed_segments
from routeval.network.grid import cells_of, with_neighbours
from routeval.network.index import MAX_SEGMENT_M, Flag, Network, RoadClass

SAMPLE_M = 60.0
MAX_SEGMENTS = 14_000
# How far from a route each class of road is still drawn.
REACH_M = {
    RoadClass.MOTORWAY: 2500.0,
    RoadClass.TRUNK: 2500.0,
    RoadClass.PRIMARY: 2000.0,
    RoadClass.SECONDARY: 1500.0,
    RoadClass.TERTIARY: 1200.0,
    RoadClass.STREET: 800.0,
    RoadClass.PEDESTRIAN: 600.0,
    RoadClass.SERVICE: 100.0,
    RoadClass.TRACK: 100.0,
    RoadClass.PATH: 100.0,
    RoadClass.FERRY: 100.0,
}
# On a long trip the main roads reach farther, so that the opening view has something to go by.
MAIN_ROAD_SHARE = 0.25


def pack_line(lonlats: ArrayLike) -> list[int]:
    """Latitude and longitude in hundred-thousandths of a degree, each point as the change from the one before."""
    units = np.round(np.asarray(lonlats, dtype=np.float64).reshape(-1, 2)[:, ::-1] * 1e5).astype(np.int64)
    packed: list[int] = np.diff(units, axis=0, prepend=0).ravel().tolist()
    return packed


def streets_near(network: Network, lines: Iterable[ArrayLike]) -> list[dict[str, Any]]:
    """One entry per road and kind: `kind`, `name` and packed `lines`. A line may be a single [lon, lat] point."""
    segments = _segments_near(network, _sample(network, lines))
    shapes: dict[tuple[str, str], list[Points]] = defaultdict(list)
    for segment in segments:
        road = network.road_of(2 * segment)
        name = next(iter(road.names + road.refs), "")
        shapes[_kind(network, segment), name].append(network.shape(2 * segment))
    streets = []
    for (kind, name), pieces in sorted(shapes.items()):
        merged = shapely.simplify(shapely.line_merge(shapely.MultiLineString(pieces)), 1.5, preserve_topology=False)
        parts = [shapely.get_coordinates(part) for part in shapely.get_parts(merged)]
        packed = [pack_line(network.projection.lonlats(part)) for part in parts if len(part) > 1]
        streets.append({"kind": kind, "name": name, "lines": packed})
    return streets


def closed_lines(network: Network, scenario: Scenario) -> list[Line]:
    """The stretches that the scenario closes."""
    pieces = [network.shape(2 * segment) for segment in sorted(closed_segments(network, scenario.closures))]
    parts = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(pieces)))
    return [network.projection.lonlats(shapely.get_coordinates(part)).round(6).tolist() for part in parts]


def _kind(network: Network, segment: int) -> str:
    road_class, flags = network.streets.segment_class[segment], network.streets.segment_flags[segment]
    if road_class <= RoadClass.TERTIARY and not flags & Flag.LINK:
        return "highway" if road_class <= RoadClass.TRUNK else "main"
    return "street" if road_class <= RoadClass.PEDESTRIAN and not flags & Flag.AREA else "lane"


def _sample(network: Network, lines: Iterable[ArrayLike]) -> Points:
    """Points along the lines, one to a grid cell however many routes pass through it."""
    cells: set[tuple[int, int]] = set()
    for line in lines:
        points = network.projection.points(line)
        if not len(points):
            continue
        along = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
        stations = np.append(np.arange(0, along[-1], SAMPLE_M), along[-1])
        columns, rows = (np.round(np.interp(stations, along, axis) / SAMPLE_M).astype(int) for axis in points.T)
        cells.update(zip(columns.tolist(), rows.tolist(), strict=True))
    return np.array(sorted(cells), dtype=np.float64).reshape(-1, 2) * SAMPLE_M


def _segments_near(network: Network, samples: Points) -> list[int]:
    streets = network.streets
    low, high = samples.min(axis=0), samples.max(axis=0)
    reach_by_class = np.array([REACH_M[road_class] for road_class in RoadClass])
    main = slice(RoadClass.SECONDARY + 1)
    reach_by_class[main] = np.maximum(reach_by_class[main], MAIN_ROAD_SHARE * (high - low).max())
    candidates = np.sort(network.segments_near(tuple((low + high) / 2), (high - low).max() / 2 + reach_by_class.max()))
    ends = streets.node_xy[streets.edge_tail.reshape(-1, 2)[candidates]].astype(np.float64)
    # The box round a long trip holds whole towns that it never enters, and only their main roads can be drawn.
    cell_m = float(reach_by_class[main.stop :].max()) + MAX_SEGMENT_M
    passed = with_neighbours(cells_of(samples, cell_m))
    likely = (streets.segment_class[candidates] < main.stop) | np.isin(cells_of(ends.mean(axis=1), cell_m), passed)
    candidates, ends = candidates[likely], ends[likely]
    tree = shapely.STRtree(shapely.points(samples))
    (found, _), distances = tree.query_nearest(
        shapely.points(ends.mean(axis=1)), reach_by_class.max(), return_distance=True, all_matches=False
    )
    near = candidates[found]
    distances = np.maximum(distances - streets.segment_length[near] / 2, 0)
    remoteness = distances / reach_by_class[streets.segment_class[near]]
    kept = np.argsort(remoteness, kind="stable")[:MAX_SEGMENTS]
    segments: list[int] = np.sort(near[kept[remoteness[kept] <= 1]]).tolist()
    return segments
