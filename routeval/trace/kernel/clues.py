"""What a step meets along its road, and how well its heading, length and landmarks fit where it ends."""

import math
from typing import Any

from routeval.network.index import Streets
from routeval.trace import records as r
from routeval.trace.costs import Costs
from routeval.trace.kernel import inlined, roads
from routeval.trace.kernel.roads import ROUNDABOUT, has, head, is_street, turn, wrap
from routeval.trace.records import Plan, Records, Scratch

ONE_JUNCTION_M = 35.0  # crossings closer than this are the two halves of one road
AT_THE_TURN_M = 45.0
NEAR_THE_END_M = 400.0
LONG_M = 2500.0
FAR_PAST_M = 5000.0


@inlined
def observe(s: Streets, plan: Plan, w: Scratch, move: Any, label: Any) -> None:
    """Note the clues that a label's edge meets, and count its junction."""
    edge, node = label.edge, head(s, label.edge)
    here = w.sign_bits[s.edge_sign[edge]] | w.road_bits[s.segment_road[edge >> 1]] * has(s, edge, roads.BRIDGE)
    for i in range(s.out_start[node], s.out_start[node + 1]):
        if s.out_edges[i] != edge ^ 1:
            here |= w.road_bits[s.segment_road[s.out_edges[i] >> 1]]
    features = _features(s, plan, edge) if move.wants_features else 0
    for i in range(move.first_sight, move.end_target):
        target = plan.targets[i]
        if target.kind == r.POINT:
            distance, share, offset = roads.to_chord(s, edge, target.x, target.y)
            if distance < target.radius:
                label.met |= target.bit
                label.sided |= target.bit * (target.side * offset >= 0 or distance < 3.0)
                here |= target.bit * ((1.0 - share) * s.segment_length[edge >> 1] < target.radius)
        elif target.kind == r.FEATURE and features & target.item:
            here |= target.bit
    label.here = here
    label.met |= here
    if label.phase == r.JOINING:
        return
    if here & r.NEXT_ROAD_BIT and label.along > max(ONE_JUNCTION_M, 0.8 * move.distance):
        label.met_next_at = min(label.met_next_at, label.along)
    if (
        move.count_unit
        and features & move.count_unit == move.count_unit
        and label.along - label.counted_at > ONE_JUNCTION_M
    ):
        label.count += 1
        label.counted_at = label.along


@inlined
def _features(s: Streets, plan: Plan, edge: int) -> int:
    """What there is to see at the head of an edge, as bits."""
    node = head(s, edge)
    flags, is_junction = s.node_flags[node], s.out_start[node + 1] - s.out_start[node] > 2
    found = r.ROAD_END | r.BRIDGE * has(s, edge, roads.BRIDGE) | r.LIGHT * bool(flags & roads.SIGNAL)
    found |= r.STOP_SIGN * bool(flags & roads.STOP_SIGN) | r.ROUNDABOUT * bool(flags & roads.MINI_ROUNDABOUT)
    for i in range(s.out_start[node], s.out_start[node + 1]):
        other = s.out_edges[i]
        if other == edge ^ 1 or (is_street(s, edge) and not is_street(s, other)):
            continue
        angle = turn(s, edge, other)
        found |= r.ROUNDABOUT * has(s, other, ROUNDABOUT)
        if abs(angle) < 40.0:
            found &= ~r.ROAD_END
        if is_junction and abs(angle) > 25.0 and not roads.same_road(s, plan.families, edge, other):
            found |= r.JUNCTION
            if roads.is_lawful(s, plan.trip[0], other):
                found |= r.LEFT_TURNING if angle < 0 else r.RIGHT_TURNING
    return int(found)


@inlined
def at_end(s: Streets, plan: Plan, labels: Records, c: Costs, at: int, short_m: float, last: bool) -> tuple[float, int]:
    """The cost and repairs of ending a step at a label, `short_m` before the head of its edge."""
    label = labels[at]
    move, flipped = plan.moves[label.move], labels[label.entry].repairs & r.WRONG_SIDE
    overshoot = label.along - label.met_next_at
    cost, repairs = (
        c.missed_turn * ((overshoot > max(3 * ONE_JUNCTION_M, 0.4 * move.distance)) + (overshoot > FAR_PAST_M)),
        0,
    )
    if move.heading >= 0:
        error = _heading_error(s, labels, label, move.heading)
        if error > 118.0:
            cost, repairs = cost + (c.loose_heading if flipped else c.wrong_heading), r.WRONG_HEADING
        elif error > 50.0:
            cost += c.loose_heading if error < 80.0 else c.cross_heading
    if move.distance >= 0:
        cost += _distance_cost(c, move, max(0.0, label.along - short_m), last)
    if move.count_unit:
        cost += _count_cost(c, move, label, short_m, last)
    if move.end_clue > move.first_clue:
        # Turning the other way is believable only if what the step passes is there.
        cost += _clue_cost(s, plan, labels, c, at, last, 2.0 if repairs or flipped else 1.0)
    return cost, repairs


@inlined
def _heading_error(s: Streets, labels: Records, label: Any, heading: float) -> float:
    """Degrees off the stated heading: at the start of the step or over all of it, whichever fits better."""
    entry = labels[label.entry]
    initial = abs(wrap(s.edge_bearing[entry.edge] - heading))
    if entry.cut > 0:  # the route starts somewhere along this edge, which may bend
        initial = min(initial, abs(wrap(roads.end_bearing(s, entry.edge) - heading)))
    if initial < 30.0 and label.along <= 1000.0:
        return float(initial)
    overall = abs(wrap(roads.bearing_between(s, s.edge_tail[entry.edge], head(s, label.edge)) - heading))
    if label.along > LONG_M and initial > 60.0 and overall > 112.0:
        return 180.0  # a highway's "north" may run north-west, but not mostly south
    return float(min(overall, initial + 40.0 * (overall > 135.0 and label.along > 1000.0)))


@inlined
def _distance_cost(c: Costs, move: Any, along: float, last: bool) -> float:
    error = (move.distance - along if move.at_least else abs(move.distance - along)) - move.distance_slack
    if error <= 0:
        return 0.0
    cost = c.distance * min(1.0, 1.5 * error / (max(along, move.distance) + 50.0))
    if along > 2 * move.distance + 300.0 and not move.at_least:
        weight = 1.0 if move.any_road < r.NEVER or last else 0.6
        cost += c.far_off * weight * math.log2(along / (2 * move.distance + 300.0))
    return float(cost)


@inlined
def _count_cost(c: Costs, move: Any, label: Any, short_m: float, last: bool) -> float:
    error, since_m = abs(label.count - move.count_to), label.along - label.counted_at
    if last and since_m < 1.0 and short_m > ONE_JUNCTION_M:  # it stops short of the junction just counted
        error = min(error, abs(label.count - 1 - move.count_to))
    mid_block = not last and since_m > ONE_JUNCTION_M + 15.0
    return float(
        move.count_weight
        * min(c.count_limit, c.miscount * (error + 0.5 * mid_block) / math.sqrt(max(1.0, move.count_to / 3)))
    )


@inlined
def _clue_cost(s: Streets, plan: Plan, labels: Records, c: Costs, at: int, last: bool, doubt: float) -> float:
    label = labels[at]
    move = plan.moves[label.move]
    near, back, covered = label.here, at, s.segment_length[label.edge >> 1]
    while covered < (NEAR_THE_END_M if last else AT_THE_TURN_M) and back != label.entry:
        back = labels[back].parent
        near, covered = near | labels[back].here, covered + s.segment_length[labels[back].edge >> 1]
    cost = c.landmark_side * bool(label.met & ~label.sided & move.sided_clues)
    for i in range(move.first_clue, move.end_clue):
        clue, bit = plan.clues[i], 1 << (i - move.first_clue)
        if label.met & bit:
            cost += 0.7 * clue.weight * (clue.role == r.END and not near & bit)
        elif clue.role == r.TOWARD:
            cost += clue.weight * (not _faces(s, plan, move, labels[label.entry].edge, bit))
        else:
            cost += clue.weight * (0.5 if last and clue.role == r.END else doubt)
    return float(cost)


@inlined
def _faces(s: Streets, plan: Plan, move: Any, edge: int, bit: int) -> bool:
    """Whether one of a clue's places lies ahead of the start of an edge."""
    tail = s.edge_tail[edge]
    for i in range(move.first_sight, move.end_target):
        target = plan.targets[i]
        if target.bit == bit and target.kind == r.LEADS_TO:
            bearing = math.degrees(math.atan2(target.x - s.node_xy[tail, 0], target.y - s.node_xy[tail, 1]))
            if abs(wrap(bearing - s.edge_bearing[edge])) < 85.0:
                return True
    return False
