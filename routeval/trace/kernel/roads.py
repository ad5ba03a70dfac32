"""Questions about the network that the search asks at every edge."""

import math
from typing import Any

from routeval.network.index import Flag, NodeFlag, RoadClass, Rule, Streets
from routeval.trace import records as r
from routeval.trace.kernel import inlined
from routeval.trace.records import Plan, Records

LINK, ROUNDABOUT, BRIDGE, AREA = int(Flag.LINK), int(Flag.ROUNDABOUT), int(Flag.BRIDGE), int(Flag.AREA)
SIGNAL, STOP_SIGN = int(NodeFlag.SIGNAL), int(NodeFlag.STOP_SIGN)
MINI_ROUNDABOUT, BLOCKS_CARS = int(NodeFlag.MINI_ROUNDABOUT), int(NodeFlag.BLOCKS_CARS)
TRUNK, PEDESTRIAN, SERVICE, PATH = (
    int(c) for c in (RoadClass.TRUNK, RoadClass.PEDESTRIAN, RoadClass.SERVICE, RoadClass.PATH)
)
PRIVATE, NO_DRIVE, AGAINST_DRIVE = int(Rule.PRIVATE), int(Rule.NO_DRIVE), int(Rule.AGAINST_DRIVE)

FERRY = int(RoadClass.FERRY)

STRAIGHT_ON_DEG = 50.0


@inlined
def wrap(angle: float) -> float:
    return angle - 360.0 * math.floor(angle / 360.0 + 0.5)


@inlined
def head(s: Streets, edge: int) -> Any:
    return s.edge_tail[edge ^ 1]


@inlined
def end_bearing(s: Streets, edge: int) -> Any:
    return s.edge_bearing[edge ^ 1] + 180.0


@inlined
def turn(s: Streets, edge: int, onto: int) -> float:
    return wrap(s.edge_bearing[onto] - end_bearing(s, edge))


@inlined
def has(s: Streets, edge: int, flag: int) -> bool:
    return bool(s.segment_flags[edge >> 1] & flag)


@inlined
def is_street(s: Streets, edge: int) -> bool:
    """Whether a reader would count it as a street, and not as a driveway or a footpath."""
    kind = s.segment_class[edge >> 1]
    return bool(kind < PEDESTRIAN or (kind == PEDESTRIAN and s.segment_road[edge >> 1] != 0))


@inlined
def is_lawful(s: Streets, trip: Any, edge: int) -> bool:
    return bool(s.edge_rules[edge] & (trip.barred | trip.against) == 0)


@inlined
def same_road(s: Streets, families: Any, edge: int, other: int) -> bool:
    a, b = s.segment_road[edge >> 1], s.segment_road[other >> 1]
    same_name = families[a, 0] != 0 and families[a, 0] == families[b, 0]
    return bool(same_name or (families[a, 1] != 0 and families[a, 1] == families[b, 1]))


@inlined
def to_chord(s: Streets, edge: int, x: float, y: float) -> tuple[float, float, float]:
    """A point's distance from an edge, the share of the edge before its foot, and its offset to the right."""
    tail, tip = s.edge_tail[edge], head(s, edge)
    ax, ay = s.node_xy[tail, 0], s.node_xy[tail, 1]
    dx, dy = s.node_xy[tip, 0] - ax, s.node_xy[tip, 1] - ay
    squared = max(dx * dx + dy * dy, 1e-3)
    share = min(1.0, max(0.0, ((x - ax) * dx + (y - ay) * dy) / squared))
    ex, ey = ax + share * dx - x, ay + share * dy - y
    return math.sqrt(ex * ex + ey * ey), share, ((x - ax) * dy - (y - ay) * dx) / math.sqrt(squared)


@inlined
def bearing_between(s: Streets, a: int, b: int) -> float:
    return math.degrees(math.atan2(s.node_xy[b, 0] - s.node_xy[a, 0], s.node_xy[b, 1] - s.node_xy[a, 1]))


@inlined
def trail_bearing(s: Streets, labels: Records, at: int, reach_m: float) -> float:
    """The bearing that the reader had this far back, so that a junction's short inner edges do not hide a turn."""
    covered = s.segment_length[labels[at].edge >> 1]
    while covered < reach_m and labels[at].parent >= 0 and not labels[at].repairs & r.JUMP and labels[at].entry != at:
        at = labels[at].parent
        covered += s.segment_length[labels[at].edge >> 1]
    return float(end_bearing(s, labels[at].edge))


@inlined
def is_ferry(s: Streets, edge: int) -> bool:
    return bool(s.segment_class[edge >> 1] == FERRY)


@inlined
def is_one_way(s: Streets, edge: int) -> bool:
    return bool(s.edge_rules[edge ^ 1] & AGAINST_DRIVE)


@inlined
def way_on(s: Streets, trip: Any, edge: int) -> int:
    """The edge that a reader told nothing would take next: the straightest, or the only one; else -1."""
    node = head(s, edge)
    best, best_angle, choices, only = -1, 999.0, 0, -1
    for i in range(s.out_start[node], s.out_start[node + 1]):
        onto = s.out_edges[i]
        if onto == edge ^ 1 or (s.edge_rules[onto] & trip.barred and not is_street(s, onto)):
            continue
        angle = abs(turn(s, edge, onto))
        minor = is_street(s, edge) and not is_street(s, onto)
        if not minor and is_lawful(s, trip, onto):
            choices, only = choices + 1, onto
        if angle < STRAIGHT_ON_DEG:
            angle += 50.0 * minor + 25.0 * (not is_lawful(s, trip, onto)) + 15.0 * has(s, onto, LINK)
            if angle < best_angle:
                best, best_angle = onto, angle
    return only if choices == 1 and (best < 0 or best_angle >= STRAIGHT_ON_DEG) else best


@inlined
def is_closed(closed: Any, segment: int) -> bool:
    low, high = 0, len(closed)
    while low < high:
        middle = (low + high) >> 1
        if closed[middle] < segment:
            low = middle + 1
        else:
            high = middle
    return bool(low < len(closed) and closed[low] == segment)


@inlined
def broken_rules(s: Streets, plan: Plan, labels: Records, before: int, edge: int) -> int:
    """The repairs that it takes to go on from a label (or from nowhere, if negative) along an edge."""
    trip = plan.trip[0]
    repairs = 0
    if s.edge_rules[edge] & trip.barred or is_closed(plan.closed, edge >> 1):
        repairs |= r.NO_ACCESS
    elif s.edge_rules[edge] & trip.against:
        repairs |= r.WRONG_WAY
    if before < 0 or repairs:
        return repairs
    if trip.drives and s.node_flags[s.edge_tail[edge]] & BLOCKS_CARS:
        return r.NO_ACCESS
    for ban in range(s.ban_start[edge], s.ban_start[edge + 1]):
        if s.ban_modes[ban] & trip.barred:
            at, i = before, s.ban_path_start[ban]
            while i < s.ban_path_start[ban + 1] and at >= 0 and labels[at].edge == s.ban_path[i]:
                at, i = labels[at].parent, i + 1
            if i == s.ban_path_start[ban + 1]:
                return r.BANNED_TURN
    return 0
