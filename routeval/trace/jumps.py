"""Where a reader would pick the route up again, when the next road does not meet this one."""

import math
from typing import NamedTuple

import numpy as np

from routeval.core.geo import Point, Points, turn_deg
from routeval.network.index import Ints, Network
from routeval.network.names import Matches
from routeval.network.view import Arm, StreetView

REACH_M = (1_500.0, 25_000.0)  # tried in turn
MAX_POINTS = 150
NEAREST_SEGMENTS = 10
MAX_CORNERS = 2
MAX_ARMS = 6  # of one junction


class Landing(NamedTuple):
    origin: int  # which of the points the jump leaves from
    arm: Arm
    gap_m: float


def landings(view: StreetView, points: list[Point], roads: Matches, next_roads: Matches) -> list[Landing]:
    """Each way along these roads: from where they come closest to the points, and into their corners with the next."""
    network = view.network
    every = math.ceil(len(points) / MAX_POINTS)
    origins = np.array(points[::every])
    middle = (origins.min(axis=0) + origins.max(axis=0)) / 2
    spread_m = float(np.hypot(*(origins - middle).T).max())
    for reach_m in REACH_M:
        segments = network.segments_of_near(roads, tuple(middle), spread_m + reach_m)
        edges = np.concatenate([2 * segments, 2 * segments + 1])
        nearest, gaps = _nearest(origins, network.streets.node_xy[network.streets.edge_tail[edges]])
        if len(edges) and gaps.min() <= reach_m:
            break
    else:
        return []
    order = gaps.argsort(kind="stable")
    chosen = _one_each_way(view, edges, order[: 2 * NEAREST_SEGMENTS].tolist())
    corners = _nodes(network, network.segments_of_near(next_roads, tuple(middle), spread_m + reach_m))
    into_corner = order[np.isin(network.streets.edge_tail[edges ^ 1], corners)[order]]
    chosen += _one_each_way(view, edges, into_corner[: 4 * MAX_CORNERS].tolist())
    return [Landing(int(nearest[i]) * every, view.arm(int(edges[i])), float(gaps[i])) for i in dict.fromkeys(chosen)]


def roads_meeting(network: Network, segments: Ints) -> set[int]:
    """The named roads that touch these segments."""
    streets, nodes = network.streets, np.unique(_nodes(network, segments))
    firsts, ends = streets.out_start[nodes], streets.out_start[nodes + 1]
    rows = np.concatenate([nodes[:0], *((firsts + arm)[firsts + arm < ends] for arm in range(MAX_ARMS))])
    return set(streets.segment_road[streets.out_edges[rows] >> 1].tolist()) - {0}


def _nearest(origins: Points, targets: Points) -> tuple[Ints, Points]:
    squares = (targets[:, None, 0] - origins[:, 0]) ** 2 + (targets[:, None, 1] - origins[:, 1]) ** 2
    return squares.argmin(axis=1).astype(np.int32), np.sqrt(squares.min(axis=1))


def _nodes(network: Network, segments: Ints) -> Ints:
    return network.streets.edge_tail.take(np.concatenate([2 * segments, 2 * segments + 1]))


def _one_each_way(view: StreetView, edges: Ints, candidates: list[int]) -> list[int]:
    """The first that is lawful in each direction, or failing those the first."""
    arms = [(index, view.arm(int(edges[index]))) for index in candidates]
    chosen: list[tuple[int, Arm]] = []
    for index, arm in sorted(arms, key=lambda pair: (bool(pair[1].breach), pair[1].is_link)):
        if all(abs(turn_deg(other.bearing_deg, arm.bearing_deg)) > 90 for _, other in chosen):
            chosen.append((index, arm))
    return [index for index, _ in chosen]
