"""What a road learns from what lies round it: the map's edge, lights, pavements, and named bridges and junctions."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from routeval.network.gather import NamedSite
from routeval.network.grid import Indices, spans, with_neighbours
from routeval.network.index import PAVEMENT_M, Flag, NodeFlag, RoadClass, Rule, Streets
from routeval.network.lines import Segments, among
from routeval.network.way_tables import WayTables

EDGE_MARGIN_M = 300.0
SIGNAL_REACH_M = 30.0
LEAST_BEND_DEG = 45.0
PARALLEL_DEG = 30.0
PAVED_SHARE = 0.5  # of a way's length


def mark_map_edge(streets: Streets) -> None:
    """A through road that ends at the rim of the map goes on in the world, even if its way was kept whole."""
    on_street = np.repeat(streets.segment_class <= RoadClass.STREET, 2)
    degree = np.bincount(streets.edge_tail[on_street], minlength=len(streets.node_xy))
    if np.count_nonzero(degree) < 3:
        return
    rim = shapely.convex_hull(shapely.linestrings(streets.node_xy[degree > 0])).boundary
    main = np.repeat(streets.segment_class <= RoadClass.SECONDARY, 2)
    fast = np.repeat((streets.segment_class <= RoadClass.TRUNK) & (streets.segment_flags & Flag.LINK == 0), 2)
    dead_end = degree[streets.edge_tail] == 1
    nodes = streets.edge_tail[dead_end & main]
    at_rim = nodes[shapely.distance(rim, shapely.points(streets.node_xy[nodes].reshape(-1, 2))) < EDGE_MARGIN_M]
    streets.node_flags[np.concatenate([at_rim, streets.edge_tail[dead_end & fast]])] |= int(NodeFlag.MAP_EDGE)


def turn_mini_roundabouts(streets: Streets) -> None:
    """Few say which way traffic goes round them, but the map's other roundabouts show it."""
    edges = np.flatnonzero(np.repeat(streets.segment_flags & Flag.ROUNDABOUT, 2))
    edges = edges[streets.edge_rules[edges] & Rule.AGAINST_DRIVE == 0]
    bends_deg = (streets.edge_bearing[edges ^ 1] - streets.edge_bearing[edges]) % 360 - 180
    if bends_deg.sum() > LEAST_BEND_DEG:
        streets.node_flags[streets.node_flags & NodeFlag.MINI_ROUNDABOUT > 0] |= int(NodeFlag.CLOCKWISE)


def move_signals_to_junctions(streets: Streets) -> None:
    """Lights and stop signs are often mapped at the stop line, a few metres before their junction."""
    marks = streets.node_flags[streets.edge_tail] & int(NodeFlag.SIGNAL | NodeFlag.STOP_SIGN)
    close = np.flatnonzero((marks > 0) & np.repeat(streets.segment_length < SIGNAL_REACH_M, 2))
    np.bitwise_or.at(streets.node_flags, streets.edge_tail[close ^ 1], marks[close])


def open_streets_with_pavements(streets: Streets, segments: Segments, closed: Indices) -> None:
    """`foot=no` on a street with a footway beside it only sends walkers to that footway, which has no name to give."""
    paths = np.flatnonzero((streets.segment_class == RoadClass.PATH) & (streets.edge_rules[::2] & Rule.NO_WALK == 0))
    paths = paths[among(segments.cell[paths], with_neighbours(segments.cell[closed]))]
    if not len(paths):
        return
    starts, ends = streets.shape_start[paths], streets.shape_start[paths + 1]
    shapes = shapely.linestrings(
        streets.shape_xy[spans(starts, ends)], indices=np.repeat(range(len(paths)), ends - starts)
    )
    rows, beside = shapely.STRtree(shapes).query(shapely.points(segments.middle[closed]), "dwithin", PAVEMENT_M)
    street, path = closed[rows], paths[beside]
    askew_deg = np.abs((_chord_deg(streets, street) - _chord_deg(streets, path) + 90) % 180 - 90)
    same_level = (streets.segment_flags[street] ^ streets.segment_flags[path]) & Flag.TUNNEL == 0
    paved = np.isin(closed, street[(askew_deg < PARALLEL_DEG) & same_level])
    way = np.unique(segments.line[closed], return_inverse=True)[1]
    lengths = streets.segment_length[closed]
    mostly = np.bincount(way, lengths * paved) >= PAVED_SHARE * np.bincount(way, lengths)
    streets.edge_rules.reshape(-1, 2)[closed[paved | mostly[way]]] &= ~np.uint16(Rule.NO_WALK)


def _chord_deg(streets: Streets, segments: Indices) -> Any:
    runs = streets.node_xy[streets.edge_tail[2 * segments + 1]] - streets.node_xy[streets.edge_tail[2 * segments]]
    return np.degrees(np.arctan2(*runs.T))


def name_after_sites(
    roads: NDArray[np.int32], flags: NDArray[Any], segments: Segments, sites: list[NamedSite], tables: WayTables
) -> None:
    """Give the name of each bridge, tunnel or junction to the roads on it, by changing `roads`."""
    for flag in sorted({site.flag for site in sites}):
        some, flagged = [site for site in sites if site.flag == flag], np.flatnonzero(flags & flag)
        tree = shapely.STRtree([site.zone for site in some])
        rows, owners = tree.query(shapely.points(segments.middle[flagged]), "intersects")
        wanted = [(roads.item(s), some[owner].names) for s, owner in zip(flagged[rows], owners, strict=True)]
        renamed = tables.with_names(set(wanted))
        roads[flagged[rows]] = [renamed[each] for each in wanted]
