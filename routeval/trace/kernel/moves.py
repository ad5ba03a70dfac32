"""The ways on from a label: join the step's road, follow it, or jump to it."""

import math
from typing import Any

from routeval.network.index import Streets
from routeval.trace import records as r
from routeval.trace.costs import Costs
from routeval.trace.kernel import compiled, evidence, inlined, queue, roads
from routeval.trace.kernel.roads import LINK, ROUNDABOUT, has, head, is_street, turn, wrap
from routeval.trace.records import NEVER, Plan, Scratch

DOORSTEP_M = 130.0  # beyond the start's radius, the first street may lie this far off and need no words
JUMP_SOURCES = 160
LOOP_M = 700.0
SHORT_HOP_M = 150.0
MEDIAN_M = 45.0


@inlined
def gap_cost(metres: float) -> float:
    return 1.1 * math.sqrt(math.sqrt(metres + 10.0)) - 1.95


@compiled
def _offer(
    s: Streets,
    plan: Plan,
    w: Scratch,
    c: Costs,
    k: int,
    before: int,
    edge: int,
    phase: int,
    cost: float,
    repairs: int,
    astray: float,
    cut: float,
) -> None:
    """Queue `edge` after the label `before`, adding the cost of any rule that it breaks."""
    labels = w.labels
    jumped = bool(repairs & r.JUMP)
    length = s.segment_length[edge >> 1] - cut
    broken = roads.broken_rules(s, plan, labels, -1 if jumped else before, edge)
    if broken:
        if phase == r.JOINING and broken != r.BANNED_TURN and length > 25.0:
            return
        begins = before < 0 or jumped or not labels[before].repairs & broken
        if broken == r.WRONG_WAY:
            cost += c.wrong_way * begins + length / c.wrong_way_m
        elif broken == r.NO_ACCESS:
            cost += c.no_access * begins + length / c.no_access_m
        else:
            cost += c.banned_turn
    if (
        plan.trip[0].drives
        and s.edge_rules[edge] & roads.PRIVATE
        and (before < 0 or not s.edge_rules[labels[before].edge] & roads.PRIVATE)
    ):
        cost += c.private
    cost += length * (
        1 / c.travel_m
        + plan.moves[k].per_metre * (phase != r.JOINING and w.road_cost[s.segment_road[edge >> 1]] >= NEVER)
    )
    if not queue.would_keep(w, edge, phase, cost):
        return
    at = queue.push(w, edge, phase, cost)
    if at < 0:
        return
    label = labels[at]
    label.parent, label.move, label.repairs, label.astray, label.cut = before, k, repairs | broken, astray, cut
    label.faulty = label.repairs & ~r.STRAYED != 0 or (before >= 0 and labels[before].faulty)
    same_move = before >= 0 and labels[before].move == k and not jumped
    label.met = labels[before].met if same_move else 0
    label.sided = labels[before].sided if same_move else 0
    if same_move and labels[before].phase != r.JOINING:
        parent = labels[before]
        label.entry, label.along, label.count, label.counted_at = (
            parent.entry,
            parent.along + length,
            parent.count,
            parent.counted_at,
        )
        label.met_next_at = parent.met_next_at
    else:
        label.entry = at if phase != r.JOINING else -1
        label.along, label.count, label.counted_at, label.met_next_at = length, 0, 0.0, NEVER
        if before >= 0 and not jumped:  # what stands at the corner may be told as part of either step
            node = s.edge_tail[edge]
            for i in range(s.out_start[node], s.out_start[node + 1]):
                label.met |= w.road_bits[s.segment_road[s.out_edges[i] >> 1]]
    move = plan.moves[k]
    label.here = 0
    if move.count_unit or move.end_target > move.first_target:
        evidence.observe(s, plan, w, move, label)


@inlined
def _entry_cost(s: Streets, plan: Plan, w: Scratch, c: Costs, move: Any, edge: int) -> float:
    """What it costs to take this edge as the step's road, by its name and kind alone."""
    cost = w.road_cost[s.segment_road[edge >> 1]]
    if cost < NEVER:
        cost += move.enter_by_link * has(s, edge, LINK) + c.enter_by_link * has(s, edge, ROUNDABOUT)
    if move.any_road < NEVER and not has(s, edge, ROUNDABOUT):
        unfit = c.no_ramp * 2 * (move.ramp and not has(s, edge, LINK)) + c.minor_road * (not is_street(s, edge))
        cost = min(cost, move.any_road + unfit + c.bend * (has(s, edge, LINK) and not move.ramp))
    return float(cost + move.enter)


@inlined
def _at_the_door(s: Streets, trip: Any, node: int) -> bool:
    x, y = s.node_xy[node, 0], s.node_xy[node, 1]
    near_start = math.hypot(x - trip.start_x, y - trip.start_y) < trip.start_radius + DOORSTEP_M
    return near_start or math.hypot(x - trip.end_x, y - trip.end_y) < trip.end_radius + DOORSTEP_M


@compiled
def join(s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, before: int, cost: float) -> None:
    """From the end of the step before, or from a connector: enter step k's road, or take another connector."""
    move, label = plan.moves[k], w.labels[before]
    edge, node = label.edge, head(s, label.edge)
    joining = label.phase == r.JOINING
    spent = label.astray if joining else 0.0
    may_reverse = not joining and (move.turn == r.AROUND or move.back)
    for i in range(s.out_start[node], s.out_start[node + 1]):
        onto = s.out_edges[i]
        if onto == edge ^ 1 and not may_reverse:
            continue
        entry = _entry_cost(s, plan, w, c, move, onto)
        if entry < NEVER and queue.would_keep(w, onto, r.ON_ROAD, cost + entry):
            fit, repairs = evidence.at_turn(s, plan, w, c, move, before, onto)
            _offer(s, plan, w, c, k, before, onto, r.ON_ROAD, cost + entry + fit, repairs, 0.0, 0.0)
        length, road = s.segment_length[onto >> 1], s.segment_road[onto >> 1]
        if has(s, onto, LINK | ROUNDABOUT):
            if move.ramp and move.any_road < NEVER and has(s, onto, LINK):
                continue
            extra = 0.02 + length / c.ramp_m
        elif move.any_road < NEVER and not (joining and length < 25.0):
            continue  # with no name to look for, the first turning is the road itself
        elif w.road_cost[road] == 0.0 and length > 40.0:
            continue
        elif road == 0 or s.segment_class[onto >> 1] > roads.PEDESTRIAN or has(s, onto, roads.AREA):
            kind = s.segment_class[onto >> 1]
            short_cut = kind == roads.SERVICE and plan.trip[0].drives and not _at_the_door(s, plan.trip[0], node)
            extra = c.unnamed * (spent < c.unnamed) + length / (
                c.path_m if kind == roads.PATH else c.short_cut_m if short_cut else c.unnamed_m
            )
        elif not joining and road == s.segment_road[edge >> 1] and abs(turn(s, edge, onto)) < 30.0 and length > 40.0:
            continue
        else:
            extra = c.other_street * (spent < c.other_street) + length / (
                c.unnamed_m if move.ramp else c.other_street_m
            )
        if joining and abs(turn(s, edge, onto)) > 125.0:
            extra += c.no_turn
        if spent + extra < c.join_limit and queue.would_keep(w, onto, r.JOINING, cost + extra):
            _offer(s, plan, w, c, k, before, onto, r.JOINING, cost + extra, 0, spent + extra, 0.0)


@compiled
def _doubles_back(s: Streets, w: Scratch, before: int, onto: int, walks: bool) -> bool:
    """Whether the reader would end up on the other carriageway of the road that they came by."""
    labels, at = w.labels, before
    divided = bool(s.edge_rules[onto ^ 1] & roads.AGAINST_DRIVE)
    if abs(turn(s, labels[at].edge, onto)) > (
        125.0 if divided and s.edge_rules[labels[at].edge ^ 1] & roads.AGAINST_DRIVE else 150.0
    ):
        return True
    x, y = s.node_xy[s.edge_tail[onto], 0], s.node_xy[s.edge_tail[onto], 1]
    crossed_over = divided and (labels[at].phase == r.DETOUR or has(s, labels[at].edge, LINK))
    while labels[before].along - labels[at].along < LOOP_M:
        edge = labels[at].edge
        if edge == onto ^ 1:
            return True
        bearing = roads.bearing_between(s, s.edge_tail[edge], head(s, edge))
        opposed = abs(wrap(s.edge_bearing[onto] - bearing)) > 145.0 and not has(s, edge, ROUNDABOUT)
        either_divided = divided or s.edge_rules[edge ^ 1] & roads.AGAINST_DRIVE
        median_m = MEDIAN_M * (
            3.0 if crossed_over and not has(s, edge, LINK) else 1.0 if either_divided else 0.5 * walks
        )
        if (
            opposed
            and abs(roads.to_chord(s, edge, x, y)[2]) < median_m
            and roads.to_chord(s, edge, x, y)[0] < 2 * median_m
        ):
            return True
        if labels[at].entry == at:
            break
        at = labels[at].parent
    return False


@inlined
def _returns(s: Streets, w: Scratch, label: Any, onto: int) -> bool:
    """Whether an edge leads back past the point where the step began, against the way that it set out."""
    entry = w.labels[label.entry]
    if entry.cut > 0 or has(s, entry.edge, LINK | ROUNDABOUT):
        return False
    corner = s.edge_tail[entry.edge]
    distance = roads.to_chord(s, onto, s.node_xy[corner, 0], s.node_xy[corner, 1])[0]
    return (
        distance < min(MEDIAN_M, label.along / 2)
        and abs(wrap(s.edge_bearing[onto] - s.edge_bearing[entry.edge])) > 110.0
    )


@inlined
def _names_next(plan: Plan, k: int, road: int) -> bool:
    """Whether the step after this one turns onto the road, so that the reader cannot have slid onto it already."""
    if k + 1 < len(plan.moves) and plan.moves[k + 1].any_road >= NEVER:
        for i in range(plan.moves[k + 1].first_match, plan.moves[k + 1].end_match):
            if plan.matches[i].road == road and plan.matches[i].cost < 1.4:
                return True
    return False


@compiled
def follow(s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, before: int) -> None:
    """Go on along step k's road: by its name, through its ramps and roundabouts, or straight on under another name."""
    move, label, trip = plan.moves[k], w.labels[before], plan.trip[0]
    edge, node = label.edge, head(s, label.edge)
    first, end = s.out_start[node], s.out_start[node + 1]
    own_cost = w.road_cost[s.segment_road[edge >> 1]]
    named = label.phase == r.ON_ROAD and own_cost < NEVER
    goes_on = forks = False
    for i in range(first, end):
        onto = s.out_edges[i]
        if (
            onto != edge ^ 1
            and abs(turn(s, edge, onto)) < 120.0
            and roads.is_lawful(s, trip, onto)
            and not has(s, onto, LINK)
        ):
            same = (
                w.road_cost[s.segment_road[onto >> 1]] < NEVER
                if named
                else roads.same_road(s, plan.families, edge, onto)
            )
            same &= is_street(s, onto) or not is_street(s, edge)
            goes_on |= same
            forks |= same and abs(turn(s, edge, onto)) < 40.0
    straight = roads.way_on(s, trip, edge) if label.phase != r.DETOUR else -1
    circling = has(s, edge, ROUNDABOUT)
    for i in range(first, end):
        onto = s.out_edges[i]
        if onto == edge ^ 1:
            continue
        length, angle = s.segment_length[onto >> 1], abs(turn(s, edge, onto))
        road_cost = w.road_cost[s.segment_road[onto >> 1]]
        cost, repairs = label.cost + c.bend * (angle > 60.0 and end - first > 2 and not circling), 0
        changes = (
            angle > 30.0
            or label.phase != r.ON_ROAD
            or has(s, edge, LINK | ROUNDABOUT)
            or s.segment_length[edge >> 1] < 30.0
        )
        if (
            changes
            and end - first > 2
            and (road_cost < NEVER or not named)
            and not has(s, onto, ROUNDABOUT)
            and _doubles_back(s, w, before, onto, trip.walks)
        ):
            cost, repairs = cost + c.u_turn * (not label.repairs & r.U_TURN), r.U_TURN
        elif (
            label.along > 15.0
            and not label.repairs & r.U_TURN
            and not has(s, onto, LINK | ROUNDABOUT)
            and _returns(s, w, label, onto)
        ):
            cost, repairs = cost + c.u_turn, r.U_TURN
        elif label.repairs & r.U_TURN and _returns(s, w, label, onto):
            repairs = r.U_TURN
        back = (onto ^ 1) * r.PHASES + r.ON_ROAD
        if (
            w.slot_stamp[back] == w.state[0].stamp
            and w.labels[w.slot_label[back]].entry == label.entry
            and w.labels[w.slot_label[back]].along < label.along - 1.0
            and w.labels[w.slot_label[back]].cost <= label.cost
            and not label.repairs & r.U_TURN
            and not repairs
        ):
            continue  # this step has come down that road already
        if road_cost < NEVER and not (road_cost > 1.4 and _names_next(plan, k, s.segment_road[onto >> 1])):
            dearer = max(0.0, road_cost - (own_cost if own_cost < NEVER else 0.0))
            leaves_mainline = has(s, onto, LINK) and not has(s, edge, LINK) and goes_on
            _offer(
                s,
                plan,
                w,
                c,
                k,
                before,
                onto,
                r.ON_ROAD,
                cost + dearer * (0.3 if dearer < 1.0 else 1.0) + c.bend * leaves_mainline,
                repairs,
                0.0,
                0.0,
            )
            continue
        if move.ramp and move.any_road < NEVER and label.phase == r.ON_ROAD and has(s, onto, LINK) and angle < 70.0:
            _offer(s, plan, w, c, k, before, onto, r.ON_ROAD, cost, repairs, 0.0, 0.0)
            continue
        if (
            label.phase != r.RENAMED
            and move.end_match > move.first_match
            and (has(s, onto, LINK | ROUNDABOUT) or length < 60.0 or s.segment_road[onto >> 1] == 0)
        ):
            extra = (
                0.05
                + length / (c.ramp_m if has(s, onto, LINK | ROUNDABOUT) else c.unnamed_m)
                + c.other_street * (goes_on and named)
            )
            if label.astray + extra < c.rename_limit / 2 and roads.is_lawful(s, trip, onto):
                _offer(s, plan, w, c, k, before, onto, r.DETOUR, cost + extra, repairs, label.astray + extra, 0.0)
        if label.phase == r.DETOUR or (
            not has(s, onto, LINK | ROUNDABOUT)
            and (move.any_road >= NEVER or move.ramp)
            and _names_next(plan, k, s.segment_road[onto >> 1])
        ):
            continue

        same = (
            roads.same_road(s, plan.families, edge, onto)
            and angle < 120.0
            and (not has(s, onto, LINK) or has(s, edge, LINK) or not goes_on)
        )
        if has(s, onto, ROUNDABOUT) and (circling or not goes_on):
            extra = 0.02
        elif circling and is_street(s, onto):
            extra = c.rename + _roundabout_turn(s, plan, w, c, before, onto)
        elif same:
            extra = c.rename * (c.rename_past_turn if goes_on else 0.5) * named
            repairs |= r.STRAYED * (goes_on and named and move.any_road >= NEVER and has(s, onto, LINK))
        elif onto == straight:
            unnamed = s.segment_road[onto >> 1] == 0 or s.segment_road[edge >> 1] == 0
            repairs |= r.STRAYED * (forks and move.any_road >= NEVER)
            extra = c.rename_past_turn if goes_on else c.rename * (0.5 if unnamed or move.any_road < NEVER else 1.0)
            if unnamed and not named and s.segment_road[onto >> 1] == 0 and not goes_on:
                extra = 0.02
            elif angle > roads.STRAIGHT_ON_DEG and end - first > 2:
                extra += c.forced_turn
        elif not forks and angle < 40.0 and is_street(s, onto):
            extra = 2 * c.rename
        else:
            continue
        extra += (
            length / c.minor_road_m * (not is_street(s, onto) and (trip.walks or not named)) * (0.3 + 0.7 * trip.walks)
        )
        renamed = named or label.phase == r.RENAMED or (move.ramp and not has(s, onto, LINK | ROUNDABOUT))
        if renamed and (move.any_road >= NEVER or move.ramp) and label.astray < c.rename_limit / 3:
            extra += length / c.rename_m
        if label.astray + extra < c.rename_limit and roads.is_lawful(s, trip, onto) | (not renamed or same):
            _offer(
                s,
                plan,
                w,
                c,
                k,
                before,
                onto,
                r.RENAMED if renamed else r.ON_ROAD,
                cost + extra,
                repairs,
                label.astray + extra,
                0.0,
            )


@compiled
def _roundabout_turn(s: Streets, plan: Plan, w: Scratch, c: Costs, at: int, onto: int) -> float:
    """Told nothing, a reader leaves a roundabout by the road that they came on, or straight ahead."""
    while has(s, w.labels[at].edge, ROUNDABOUT) and w.labels[at].entry != at:
        at = w.labels[at].parent
    if roads.same_road(s, plan.families, w.labels[at].edge, onto):
        return -c.rename
    angle = abs(wrap(s.edge_bearing[onto] - evidence.trail_bearing(s, w.labels, at, 40.0)))
    return 0.0 if angle < 60.0 else 3.0 if angle < 90.0 else NEVER


@compiled
def set_out(s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, cost: float, jump_base: float, faulty: bool) -> None:
    """Enter step k's road from the start, on which no step has yet been taken."""
    move = plan.moves[k]
    nearest = NEVER
    for scan in range(2):  # the first finds how near the road comes
        for m in range(move.first_match, move.end_match + (move.any_road < NEVER)):
            named = m < move.end_match
            segments = (
                s.road_segments[s.road_start[plan.matches[m].road] : s.road_start[plan.matches[m].road + 1]]
                if named
                else plan.start_segments
            )
            for segment in segments:
                if scan == 0:
                    if is_street(s, 2 * segment) or (named and s.segment_class[segment] != roads.PATH):
                        nearest = min(
                            nearest, roads.to_chord(s, 2 * segment, plan.trip[0].start_x, plan.trip[0].start_y)[0]
                        )
                else:
                    for edge in (2 * segment, 2 * segment + 1):
                        _set_out_along(s, plan, w, c, k, edge, nearest, cost, jump_base, faulty)


@compiled
def _set_out_along(
    s: Streets,
    plan: Plan,
    w: Scratch,
    c: Costs,
    k: int,
    edge: int,
    nearest: float,
    cost: float,
    jump_base: float,
    faulty: bool,
) -> None:
    move, trip = plan.moves[k], plan.trip[0]
    distance, share, offset = roads.to_chord(s, edge, trip.start_x, trip.start_y)
    beyond = distance - trip.start_radius
    offset_cost = c.start_offset * max(0.0, distance - nearest) / max(trip.start_radius, 80.0, nearest)
    cost += _entry_cost(s, plan, w, c, move, edge) + min(c.jump, offset_cost)
    repairs = 0
    if beyond > DOORSTEP_M:
        cost += 0.75 * (min(jump_base, move.jump) + gap_cost(beyond))
        repairs = r.JUMP
    elif beyond > 0:
        cost += beyond / c.unnamed_m
    if (move.turn == r.LEFT or move.turn == r.RIGHT) and abs(offset) > 6.0:
        # Coming out of a place and turning right puts the place on the right.
        cost += c.gentle_turn * ((offset > 0) != (move.turn == r.RIGHT))
    made = w.state[0].labels
    _offer(s, plan, w, c, k, -1, edge, r.ON_ROAD, cost, repairs, 0.0, share * s.segment_length[edge >> 1])
    if w.state[0].labels > made:
        w.labels[made].faulty |= faulty


@compiled
def jump(s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, count: int, cheapest: int) -> None:
    """Reach each edge of step k's road through the air, from wherever the step before is best left for it."""
    move, limit = plan.moves[k], w.state[0].limit
    stride = 1 + count // JUMP_SOURCES
    for m in range(move.first_match, move.end_match):
        road = plan.matches[m].road
        for segment in s.road_segments[s.road_start[road] : s.road_start[road + 1]]:
            for edge in (2 * segment, 2 * segment + 1):
                x, y = s.node_xy[s.edge_tail[edge], 0], s.node_xy[s.edge_tail[edge], 1]
                best, best_cost, best_base, best_squared = -1, NEVER, NEVER, NEVER * NEVER
                for i in range(cheapest % stride, count, stride):
                    source = w.sources[i]
                    base = source.cost + min(source.jump, move.jump)
                    squared = (source.x - x) ** 2 + (source.y - y) ** 2
                    if base > limit or (squared >= best_squared and base >= best_base):
                        continue
                    cost = base + gap_cost(math.sqrt(squared))
                    if cost < best_cost:
                        best, best_cost, best_base, best_squared = i, cost, base, squared
                best_cost += _entry_cost(s, plan, w, c, move, edge)
                if best >= 0 and (move.turn == r.LEFT or move.turn == r.RIGHT) and best_squared < SHORT_HOP_M**2:
                    # A short hop must not be a way round the evidence of the turn.
                    angle = turn(s, w.labels[w.sources[best].label].edge, edge)
                    best_cost += c.wrong_side * (30.0 < (angle if move.turn == r.LEFT else -angle) < 150.0)
                if best >= 0 and queue.would_keep(w, edge, r.ON_ROAD, best_cost):
                    _offer(s, plan, w, c, k, w.sources[best].label, edge, r.ON_ROAD, best_cost, r.JUMP, 0.0, 0.0)
