"""How well the way onto a road fits the manoeuvre that was told: its side, its exit, its roundabout."""

from typing import Any

from routeval.network.index import Streets
from routeval.trace import records as r
from routeval.trace.costs import Costs
from routeval.trace.kernel import inlined, roads
from routeval.trace.kernel.roads import LINK, ROUNDABOUT, end_bearing, has, head, is_street, trail_bearing, turn, wrap
from routeval.trace.records import Plan, Records, Scratch

LONG_RAMP_M = 60.0
ROUND_A_BLOCK_M = 100.0
JOG_M = 150.0
BETWEEN = 2  # of a fork: the middle one of three branches


@inlined
def at_turn(s: Streets, plan: Plan, w: Scratch, c: Costs, move: Any, before: int, onto: int) -> tuple[float, int]:
    """The cost and repairs of entering a step's road along `onto`, after the label `before`."""
    labels = w.labels
    at, first, join_m = before, onto, 0.0  # `at` is where the road before was left, and `first` the edge after it
    flags, sign = s.segment_flags[onto >> 1] & LINK, s.edge_sign[onto]
    numbered, sign_bits = plan.numbered_signs[sign], w.sign_bits[sign]
    while _is_between(s, labels[at]):
        first, sign = labels[at].edge, s.edge_sign[labels[at].edge]
        flags, join_m = flags | s.segment_flags[first >> 1], join_m + s.segment_length[first >> 1]
        numbered, sign_bits = numbered | plan.numbered_signs[sign], sign_bits | w.sign_bits[sign]
        at = labels[at].parent
    by_ramp, circled, left_from = bool(flags & LINK), bool(flags & ROUNDABOUT), labels[at].edge
    overall = steady = wrap(s.edge_bearing[onto] - end_bearing(s, left_from))
    if circled or s.segment_length[left_from >> 1] < 15.0:
        steady = wrap(s.edge_bearing[onto] - trail_bearing(s, labels, at, 40.0 if circled else 25.0))
    least = min(abs(overall), abs(steady))

    cost, repairs = c.no_ramp * (move.ramp and not by_ramp), 0
    if move.has_exit and not sign_bits & r.EXIT_BIT:
        cost, repairs = cost + (c.wrong_exit if numbered else c.no_ramp), r.WRONG_EXIT * numbered
    if move.roundabout and not circled and not s.node_flags[s.edge_tail[onto]] & roads.MINI_ROUNDABOUT:
        cost += c.no_roundabout * (1 + (move.roundabout_exit > 0))
    if circled and move.roundabout_exit > 0 and not _is_nth_exit(s, labels, before, at, move.roundabout_exit):
        cost, repairs = cost + c.wrong_exit, repairs | r.WRONG_COUNT

    if move.turn == r.LEFT or move.turn == r.RIGHT:
        side = _side_cost(s, plan.trip[0], labels, c, move, before, at, first, onto, overall, steady, flags, join_m)
        if side >= c.wrong_side:
            repairs |= r.WRONG_SIDE
            if labels[at].entry >= 0 and labels[labels[at].entry].repairs & r.WRONG_SIDE and labels[at].along < JOG_M:
                side /= 2  # a jog remembered as its mirror image
        on_it = not has(s, left_from, LINK) and w.road_cost[s.segment_road[left_from >> 1]] < 1.0
        cost += side + c.already_on_road * (on_it and not move.slight and not circled)
    elif move.turn == r.AROUND:
        turned = max(abs(overall), abs(wrap(s.edge_bearing[onto] - trail_bearing(s, labels, at, 60.0))))
        cost += c.no_turn * (turned <= 130.0)
    elif move.turn == r.EITHER:
        cost += c.gentle_turn * (abs(overall) < 25.0)
    elif least > 55.0 and not by_ramp and not move.roundabout:
        cost += c.unannounced_turn * (2.0 if move.turn == r.STRAIGHT else 1.0 if move.continues else 0.2)

    may_reverse = move.turn == r.AROUND or move.back or move.sharp or move.roundabout_exit > 0 or by_ramp
    goes_on = move.turn == r.NO_TURN or move.turn == r.STRAIGHT
    doubles_back = least > (125.0 if goes_on else 150.0) and join_m < JOG_M
    if not may_reverse and (
        (doubles_back and roads.same_road(s, plan.families, left_from, onto))
        or (goes_on and not circled and _crosses_median(s, labels, at, onto))
    ):
        cost, repairs = cost + c.u_turn, repairs | r.U_TURN
    return cost, repairs


@inlined
def _crosses_median(s: Streets, labels: Records, at: int, onto: int) -> bool:
    """Whether the last few metres only led over to the other carriageway."""
    if s.segment_length[labels[at].edge >> 1] > 25.0 or not roads.is_one_way(s, onto):
        return False
    return bool(abs(wrap(s.edge_bearing[onto] - trail_bearing(s, labels, at, 60.0))) > 150.0)


@inlined
def _is_between(s: Streets, label: Any) -> bool:
    """Whether a label lies between two roads."""
    unnamed = label.phase == r.JOINING or has(s, label.edge, ROUNDABOUT)
    return bool(unnamed and label.parent >= 0 and not label.repairs & r.JUMP)


@inlined
def _is_nth_exit(s: Streets, labels: Records, at: int, stop: int, number: int) -> bool:
    """People differ on whether a driveway is an exit, so either count will do."""
    fewest = most = 1
    circling = False
    while at != stop:
        if has(s, labels[at].edge, ROUNDABOUT):
            node, major, minor = head(s, labels[at].edge), False, False
            for i in range(s.out_start[node], s.out_start[node + 1] if circling else 0):
                other = s.out_edges[i]
                if not has(s, other, ROUNDABOUT) and not s.edge_rules[other] & (roads.AGAINST_DRIVE | roads.NO_DRIVE):
                    major, minor = major or is_street(s, other), True
            fewest, most, circling = fewest + major, most + minor, True
        at = labels[at].parent
    return fewest <= number <= most


@inlined
def _side_cost(
    s: Streets, trip: Any, labels: Records, c: Costs, move: Any, before: int, at: int, first: int, onto: int,
    overall: float, steady: float, flags: int, join_m: float,
) -> float:  # fmt: skip
    """The best fit of "left" or "right" among the angles that a reader might take it to mean."""
    sign = -1 if move.turn == r.LEFT else 1
    left_from, circled = labels[at].edge, flags & ROUNDABOUT
    if move.sharp and abs(overall) > 150.0:
        return 0.0
    fork = 0 if circled else _fork(s, trip, left_from, first)
    fork = fork if fork == BETWEEN else fork * sign
    cost = min(
        _angle_cost(c, move.slight, sign * overall, fork if join_m == 0.0 or abs(overall) < 45.0 else 0),
        _angle_cost(c, move.slight, sign * steady, fork if join_m == 0.0 or abs(steady) < 45.0 else 0) + c.bend,
    )
    if circled:
        return min(cost, c.no_turn / 2) if min(abs(overall), abs(steady)) < 45.0 else cost
    if join_m > ROUND_A_BLOCK_M and not (move.ramp or has(s, first, LINK)) and sign * turn(s, left_from, first) < -55.0:
        entry = s.node_xy[s.edge_tail[onto]]
        if sign * roads.to_chord(s, left_from, entry[0], entry[1])[2] < -ROUND_A_BLOCK_M / 2:
            return c.wrong_side  # turning the other way and coming round by paths is not what was told
    if flags & LINK and join_m > LONG_RAMP_M:
        # On a long ramp the side may be that of its start or of its end, whichever way it loops between.
        fast = s.segment_class[onto >> 1] <= roads.TRUNK
        if move.ramp or (has(s, first, LINK) and (move.slight or fast or abs(overall) > 135.0)):
            cost = min(cost, _angle_cost(c, True, sign * turn(s, left_from, first), fork) + c.bend)
        last = turn(s, labels[before].edge, onto)
        if abs(last) > 35.0:
            cost = min(cost, _angle_cost(c, move.slight, sign * last, 0) + c.bend)
    elif has(s, left_from, LINK):
        along_ramp = wrap(s.edge_bearing[onto] - trail_bearing(s, labels, at, 90.0))
        cost = min(cost, _angle_cost(c, move.slight, sign * along_ramp, 0) + c.gentle_turn)
    return cost


@inlined
def _fork(s: Streets, trip: Any, edge: int, onto: int) -> int:
    """Whether `onto` is the left (-1) or right (1) branch of a fork, BETWEEN two others, or no branch (0)."""
    node, angle = head(s, edge), turn(s, edge, onto)
    to_left = to_right = False
    for i in range(s.out_start[node], s.out_start[node + 1]):
        other = s.out_edges[i]
        rival = other != onto and other != edge ^ 1 and roads.is_lawful(s, trip, other)
        if rival and (is_street(s, other) or not is_street(s, onto)):
            gap = turn(s, edge, other) - angle
            to_left, to_right = to_left or -70.0 < gap < 0, to_right or 0 <= gap < 70.0
    return BETWEEN if to_left and to_right else int(to_left) - int(to_right)


@inlined
def _angle_cost(c: Costs, slight: bool, angle: float, fork: int) -> float:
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
