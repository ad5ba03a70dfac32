"""How well a way through the map fits the words: at the turn, along the road, and where the step ends."""

import math
from typing import Any

from routeval.network.index import Streets
from routeval.trace import records as r
from routeval.trace.costs import Costs
from routeval.trace.kernel import compiled, inlined, roads
from routeval.trace.kernel.roads import LINK, ROUNDABOUT, end_bearing, has, head, is_lawful, is_street, turn, wrap
from routeval.trace.records import Plan, Records, Scratch

ONE_JUNCTION_M = 35.0  # crossings closer than this are the two halves of one road
AT_THE_TURN_M = 45.0
LONG_RAMP_M = 60.0
JOG_M = 150.0


@inlined
def trail_bearing(s: Streets, labels: Records, at: int, reach_m: float) -> float:
    """The bearing that the reader had this far back, so that a junction's short inner edges do not hide a turn."""
    covered = s.segment_length[labels[at].edge >> 1]
    while covered < reach_m and labels[at].parent >= 0 and not labels[at].repairs & r.JUMP and labels[at].entry != at:
        at = labels[at].parent
        covered += s.segment_length[labels[at].edge >> 1]
    return float(end_bearing(s, labels[at].edge))


@compiled
def _fork(s: Streets, trip: Any, edge: int, onto: int) -> int:
    """Whether `onto` is the left (-1) or right (1) branch of a fork, between two others (2), or no branch (0)."""
    node, angle = head(s, edge), turn(s, edge, onto)
    to_left = to_right = False
    for i in range(s.out_start[node], s.out_start[node + 1]):
        other = s.out_edges[i]
        if (
            other != onto
            and other != edge ^ 1
            and is_lawful(s, trip, other)
            and (is_street(s, other) or not is_street(s, onto))
        ):
            gap = turn(s, edge, other) - angle
            to_left |= -70.0 < gap < 0
            to_right |= 0 <= gap < 70.0
    return 2 if to_left and to_right else int(to_left) - int(to_right)


@inlined
def _side_cost(c: Costs, slight: bool, angle: float, fork: int) -> float:
    """`angle` and `fork` are positive toward the side that was named."""
    if abs(angle) > 160.0:
        return c.no_turn
    if angle >= 28.0 or (slight and (angle >= 8.0 or fork > 0) and angle > -45.0):
        return 0.0 if not slight or angle < 70.0 else c.bend
    if angle >= 10.0 or (fork > 0 and angle > -25.0):
        return c.gentle_turn
    if angle <= -22.0 or (fork == -1 and angle < -8.0):
        return c.wrong_side
    return c.no_turn if not slight or fork == -1 else c.no_turn / 2


@compiled
def at_turn(s: Streets, plan: Plan, w: Scratch, c: Costs, move: Any, before: int, onto: int) -> tuple[float, int]:
    """The cost and repairs of entering a step's road along `onto`, after the label `before`."""
    labels, trip = w.labels, plan.trip[0]
    last = labels[before].edge
    at, first = before, onto
    join_m, by_ramp, circled = 0.0, has(s, onto, LINK), False
    fewest_exits = most_exits = 1
    numbered = bool(plan.numbered_signs[s.edge_sign[onto]])
    right_exit = bool(w.sign_bits[s.edge_sign[onto]] & r.EXIT_BIT)
    while (
        (labels[at].phase == r.JOINING or has(s, labels[at].edge, ROUNDABOUT))
        and labels[at].parent >= 0
        and not labels[at].repairs & r.JUMP
    ):
        edge = labels[at].edge
        if has(s, edge, ROUNDABOUT):
            if circled:
                node, major, minor = head(s, edge), False, False
                for i in range(s.out_start[node], s.out_start[node + 1]):
                    other = s.out_edges[i]
                    if not has(s, other, ROUNDABOUT) and s.edge_rules[other] & (roads.AGAINST_DRIVE | 1) == 0:
                        major |= is_street(s, other)
                        minor = True
                fewest_exits, most_exits = fewest_exits + major, most_exits + minor
            circled = True
        by_ramp |= has(s, edge, LINK)
        numbered |= bool(plan.numbered_signs[s.edge_sign[edge]])
        right_exit |= bool(w.sign_bits[s.edge_sign[edge]] & r.EXIT_BIT)
        join_m += s.segment_length[edge >> 1]
        first, at = edge, labels[at].parent
    left_from = labels[at].edge
    overall = wrap(s.edge_bearing[onto] - end_bearing(s, left_from))
    if circled or s.segment_length[left_from >> 1] < 15.0:
        steady = wrap(s.edge_bearing[onto] - trail_bearing(s, labels, at, 40.0 if circled else 25.0))
    else:
        steady = overall

    cost, repairs = 0.0, 0
    if move.has_exit and not right_exit:
        if numbered:
            cost, repairs = c.wrong_exit, r.WRONG_EXIT
        else:
            cost = c.no_ramp
    if move.ramp and not by_ramp:
        cost += c.no_ramp
    mini = bool(s.node_flags[head(s, last)] & roads.MINI_ROUNDABOUT)
    if move.roundabout and not circled and not mini:
        cost += c.no_roundabout * (1 + (move.roundabout_exit > 0))
    if circled and move.roundabout_exit > 0 and not fewest_exits <= move.roundabout_exit <= most_exits:
        cost, repairs = cost + c.wrong_exit, repairs | r.WRONG_COUNT

    if move.turn == r.LEFT or move.turn == r.RIGHT:
        sign = -1 if move.turn == r.LEFT else 1
        fork = 0 if circled else _fork(s, trip, left_from, first)
        fork = fork if fork == 2 else fork * sign
        direct = join_m == 0.0
        side = _side_cost(c, move.slight, sign * overall, fork if direct or abs(overall) < 45.0 else 0)
        side = min(
            side, _side_cost(c, move.slight, sign * steady, fork if direct or abs(steady) < 45.0 else 0) + c.bend
        )
        if circled and min(abs(overall), abs(steady)) < 45.0:
            side = min(side, c.no_turn / 2)
        if by_ramp and join_m > LONG_RAMP_M and not circled:
            # On a long ramp the side may be that of its start or of its end, whichever way it loops between.
            if has(s, first, LINK) and (
                move.slight or move.ramp or s.segment_class[onto >> 1] <= roads.TRUNK or abs(overall) > 135.0
            ):
                side = min(side, _side_cost(c, True, sign * turn(s, left_from, first), fork) + c.bend)
            if abs(turn(s, last, onto)) > 35.0:
                side = min(side, _side_cost(c, move.slight, sign * turn(s, last, onto), 0) + c.bend)
        elif has(s, left_from, LINK) and not circled:
            side = min(
                side,
                _side_cost(c, move.slight, sign * wrap(s.edge_bearing[onto] - trail_bearing(s, labels, at, 90.0)), 0)
                + c.gentle_turn,
            )
        if move.sharp and abs(overall) > 150.0:
            side = 0.0
        if (
            not move.slight
            and not circled
            and not has(s, left_from, LINK)
            and w.road_cost[s.segment_road[left_from >> 1]] < 1.0
        ):
            cost += c.already_on_road
        if side >= c.wrong_side:
            repairs |= r.WRONG_SIDE
            if labels[at].entry >= 0 and labels[labels[at].entry].repairs & r.WRONG_SIDE and labels[at].along < JOG_M:
                side /= 2  # a jog remembered as its mirror image
        cost += side
    elif move.turn == r.AROUND:
        turned = max(abs(overall), abs(wrap(s.edge_bearing[onto] - trail_bearing(s, labels, at, 60.0))))
        cost += 0.0 if turned > 130.0 else c.no_turn
    elif move.turn == r.EITHER:
        cost += c.gentle_turn * (abs(overall) < 25.0)
    elif min(abs(overall), abs(steady)) > 55.0 and not by_ramp and not move.roundabout:
        expected = move.turn == r.STRAIGHT or move.continues
        cost += c.unannounced_turn * (2.0 if move.turn == r.STRAIGHT else 1.0 if expected else 0.2)
    if (
        move.turn != r.AROUND
        and not move.back
        and not move.sharp
        and join_m < 150.0
        and not by_ramp
        and move.roundabout_exit == 0
    ):
        reversal = min(abs(overall), abs(steady)) > 150.0 and roads.same_road(s, plan.families, left_from, onto)
        if reversal:
            cost, repairs = cost + c.u_turn, repairs | r.U_TURN
    return cost, repairs


@compiled
def observe(s: Streets, plan: Plan, w: Scratch, move: Any, label: Any) -> None:
    """Note the clues that a label's edge meets, and count its junction."""
    edge = label.edge
    node = head(s, edge)
    here = w.sign_bits[s.edge_sign[edge]] | w.road_bits[s.segment_road[edge >> 1]] * has(s, edge, roads.BRIDGE)
    crossing = on_left = on_right = roundabout = ahead = False
    for i in range(s.out_start[node], s.out_start[node + 1]):
        other = s.out_edges[i]
        if other == edge ^ 1:
            continue
        here |= w.road_bits[s.segment_road[other >> 1]]
        roundabout |= has(s, other, ROUNDABOUT)
        if is_street(s, other) or not is_street(s, edge):
            angle = turn(s, edge, other)
            ahead |= abs(angle) < 40.0
            if (
                s.out_start[node + 1] - s.out_start[node] > 2
                and abs(angle) > 25.0
                and not roads.same_road(s, plan.families, edge, other)
            ):
                crossing = True
                if is_lawful(s, plan.trip[0], other):
                    on_left |= angle < 0
                    on_right |= angle > 0
    flags = s.node_flags[node]
    for i in range(move.first_target, move.end_target):
        target = plan.targets[i]
        kind = target.kind
        if kind == r.POINT:
            distance, share, offset = roads.to_chord(s, edge, target.x, target.y)
            if distance < target.radius:
                label.met |= target.bit
                if target.side * offset >= 0 or distance < 3.0:
                    label.sided |= target.bit
                if (1.0 - share) * s.segment_length[edge >> 1] < target.radius:
                    here |= target.bit
        elif (
            (kind == r.LIGHT and flags & roads.SIGNAL)
            or (kind == r.STOP_SIGN and flags & roads.STOP_SIGN)
            or (kind == r.ROUNDABOUT and (roundabout or flags & roads.MINI_ROUNDABOUT))
            or (kind == r.ROAD_END and not ahead)
            or (kind == r.BRIDGE and has(s, edge, roads.BRIDGE))
            or (kind == r.JUNCTION and crossing)
        ):
            here |= target.bit
            label.sided |= target.bit
    label.here = here
    label.met |= here
    if here & r.NEXT_ROAD_BIT and label.phase != r.JOINING and label.along > ONE_JUNCTION_M:
        label.met_next_at = min(label.met_next_at, label.along)

    unit = move.count_unit
    if unit and label.phase != r.JOINING and label.along - label.counted_at > ONE_JUNCTION_M:
        lit = (unit == r.LIGHTS and flags & roads.SIGNAL) or (unit == r.STOP_SIGNS and flags & roads.STOP_SIGN)
        if (crossing and (unit == r.BLOCKS or lit)) or (unit == r.LEFTS and on_left) or (unit == r.RIGHTS and on_right):
            label.count += 1
            label.counted_at = label.along


@compiled
def heading_error(s: Streets, labels: Records, at: int, heading: float) -> float:
    """Degrees off the stated heading: at the start of the step or over all of it, whichever fits better."""
    label = labels[at]
    entry = labels[label.entry].edge
    overall = abs(wrap(roads.bearing_between(s, s.edge_tail[entry], head(s, label.edge)) - heading))
    initial = abs(wrap(s.edge_bearing[entry] - heading))
    return float(min(overall, initial + 40.0 * (overall > 135.0 and label.along > 1000.0)))


@compiled
def at_end(s: Streets, plan: Plan, labels: Records, c: Costs, at: int, short_m: float, last: bool) -> tuple[float, int]:
    """The cost and repairs of ending a step at a label, `short_m` before the head of its edge."""
    label = labels[at]
    move = plan.moves[label.move]
    cost, repairs = 0.0, 0
    along = max(0.0, label.along - short_m)
    if move.heading >= 0:
        error = heading_error(s, labels, at, move.heading)
        if error > 118.0:
            repairs = r.WRONG_HEADING
            cost += c.loose_heading if labels[label.entry].repairs & r.WRONG_SIDE else c.wrong_heading
        elif error > 50.0:
            cost += c.loose_heading if error < 80.0 else c.cross_heading
    if move.distance >= 0:
        error = move.distance - along if move.at_least else abs(move.distance - along)
        error -= move.distance_slack
        if error > 0:
            cost += c.distance * min(1.0, 1.5 * error / (max(along, move.distance) + 50.0))
            if along > 2 * move.distance + 300.0 and not move.at_least:
                cost += (
                    c.far_off
                    * (1.0 if move.any_road < r.NEVER else 0.6)
                    * math.log2(along / (2 * move.distance + 300.0))
                )
    if move.count_unit:
        unfinished = last and label.along - label.counted_at < 1.0 and short_m > ONE_JUNCTION_M
        error = (
            abs(label.count - move.count)
            if not unfinished
            else min(abs(label.count - move.count), abs(label.count - 1 - move.count))
        )
        between = not last and label.along - label.counted_at > ONE_JUNCTION_M + 15.0
        cost += move.count_weight * min(
            c.count_limit, c.count * (error + 0.5 * between) / math.sqrt(max(1.0, move.count / 3))
        )
    if label.along - label.met_next_at > 3 * ONE_JUNCTION_M:
        cost += c.missed_turn
    if move.end_clue == move.first_clue:
        return cost, repairs

    near, back, covered = label.here, at, s.segment_length[label.edge >> 1]
    while (covered < AT_THE_TURN_M or last) and back != label.entry and covered < 400.0:
        back = labels[back].parent
        near |= labels[back].here
        covered += s.segment_length[labels[back].edge >> 1]
    # Turning the other way is believable only if what the step passes is there.
    doubt = 2.0 if repairs or labels[label.entry].repairs & r.WRONG_SIDE else 1.0
    for i in range(move.first_clue, move.end_clue):
        clue, bit = plan.clues[i], 1 << (i - move.first_clue)
        if clue.role == r.TOWARD:
            cost += clue.weight * (not label.met & bit and not _faces(s, plan, move, labels[label.entry].edge, bit))
        elif not label.met & bit:
            cost += clue.weight * (0.5 if last and clue.role == r.END else doubt)
        elif clue.role == r.END and not near & bit:
            cost += clue.weight * 0.7
    for i in range(move.first_target, move.end_target):
        target = plan.targets[i]
        if target.side != 0 and label.met & ~label.sided & target.bit:
            cost += c.landmark_side
            break
    return cost, repairs


@compiled
def _faces(s: Streets, plan: Plan, move: Any, edge: int, bit: int) -> bool:
    """Whether one of a clue's places lies ahead of the start of an edge."""
    tail = s.edge_tail[edge]
    for i in range(move.first_target, move.end_target):
        target = plan.targets[i]
        if target.bit == bit and target.kind == r.LEADS_TO:
            bearing = math.degrees(math.atan2(target.x - s.node_xy[tail, 0], target.y - s.node_xy[tail, 1]))
            if abs(wrap(bearing - s.edge_bearing[edge])) < 85.0:
                return True
    return False
