"""Going on along a step's road: by its name, through its ramps and roundabouts, or straight on under another name."""

from typing import Any

from routeval.network.index import Streets
from routeval.trace import records as r
from routeval.trace.costs import Costs
from routeval.trace.kernel import inlined, roads
from routeval.trace.kernel.labels import offer
from routeval.trace.kernel.roads import LINK, ROUNDABOUT, has, head, is_ferry, is_one_way, is_street, turn, wrap
from routeval.trace.records import NEVER, Plan, Records, Scratch

LOOP_M = 700.0
JOG_M = 130.0
MEDIAN_M = 45.0
LOOSE_NAME = 1.4


@inlined
def follow(s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, before: int) -> None:
    move, label, trip = plan.moves[k], w.labels[before], plan.trip[0]
    edge, node = label.edge, head(s, label.edge)
    first, end = s.out_start[node], s.out_start[node + 1]
    own_cost = w.road_cost[s.segment_road[edge >> 1]]
    named = label.phase == r.ON_ROAD and own_cost < NEVER
    by_ramp = move.ramp and move.any_road < NEVER and has(s, w.labels[label.entry].edge, LINK)
    signed = move.end_clue > move.first_clue
    on_ramp = by_ramp and signed and label.along < 2 * LOOP_M  # a cloverleaf doubles back to where its sign says
    goes_on, forks = _goes_on(s, plan, w, edge, named)
    straight = roads.way_on(s, trip, edge) if label.phase != r.DETOUR else -1
    for i in range(first, end):
        onto = s.out_edges[i]
        if onto == edge ^ 1 or (is_ferry(s, onto) != move.ferry and w.road_cost[s.segment_road[onto >> 1]] >= NEVER):
            continue
        road, angle = s.segment_road[onto >> 1], abs(turn(s, edge, onto))
        road_cost = w.road_cost[road]
        on_road = road_cost < NEVER and not (road_cost > LOOSE_NAME and _is_next_road(plan, k, road, LOOSE_NAME))
        detour = renaming = NEVER
        strayed = False
        if on_road:
            dearer = max(0.0, road_cost - (own_cost if own_cost < NEVER else 0.0))
            leaves_mainline = goes_on and has(s, onto, LINK) and not has(s, edge, LINK)
            extra = dearer * (0.3 if dearer < 1.0 else 1.0) + c.bend * leaves_mainline
            if road_cost > 0 and road != s.segment_road[edge >> 1] and angle > 45.0:
                extra += c.missed_turn * _is_next_road(plan, k, road, road_cost)  # that corner is the next step's
        elif move.ramp and move.any_road < NEVER and label.phase == r.ON_ROAD and has(s, onto, LINK) and angle < 70.0:
            on_road, extra = True, 0.0
        else:
            extra = 0.0
            detour = _detour_cost(s, trip, c, move, label, onto, goes_on and named)
            if label.phase != r.DETOUR:
                renaming, strayed = _renaming_cost(s, plan, w, c, k, before, onto, straight, named, goes_on, forks)
            if min(detour, renaming) >= NEVER:
                continue

        cost = label.cost + c.bend * (angle > 60.0 and end - first > 2 and not has(s, edge, ROUNDABOUT))
        repairs = 0
        if not on_ramp and _is_u_turn(s, w.labels, trip, before, onto, road_cost < NEVER or not named):
            cost, repairs = cost + c.u_turn * (not label.repairs & r.U_TURN), r.U_TURN
        elif _came_down(w, label, onto):
            continue
        if on_road:
            offer(w, before, onto, r.ON_ROAD, cost + extra, repairs, 0.0)
            continue
        offer(w, before, onto, r.DETOUR, cost + detour, repairs, label.astray + detour)
        phase = r.RENAMED if _is_renamed(s, move, label, named, onto) else r.ON_ROAD
        offer(w, before, onto, phase, cost + renaming, repairs | r.STRAYED * strayed, label.astray + renaming)


@inlined
def _goes_on(s: Streets, plan: Plan, w: Scratch, edge: int, named: bool) -> tuple[bool, bool]:
    """Whether the road goes on from the head of an edge, and whether it does so nearly straight ahead."""
    node, goes_on, ahead = head(s, edge), False, False
    for i in range(s.out_start[node], s.out_start[node + 1]):
        onto = s.out_edges[i]
        if onto == edge ^ 1 or has(s, onto, LINK) or not roads.is_lawful(s, plan.trip[0], onto):
            continue
        same = (
            w.road_cost[s.segment_road[onto >> 1]] < NEVER if named else roads.same_road(s, plan.families, edge, onto)
        )
        if same and (is_street(s, onto) or not is_street(s, edge)):
            angle = abs(turn(s, edge, onto))
            goes_on, ahead = goes_on or angle < 120.0, ahead or angle < 40.0
    return goes_on, ahead


@inlined
def _is_next_road(plan: Plan, k: int, road: int, fit: float) -> bool:
    """Whether the step after this one turns onto the road, so that the reader cannot have slid onto it already."""
    if k + 2 < len(plan.moves) and plan.moves[k + 1].skip == 0.0 and plan.moves[k + 2].turn != r.NO_TURN:
        k += 1  # a road that is only mentioned
    if k + 1 < len(plan.moves) and plan.moves[k + 1].any_road >= NEVER:
        for i in range(plan.moves[k + 1].first_match, plan.moves[k + 1].end_match):
            if plan.matches[i].road == road and plan.matches[i].cost < fit:
                return True
    return False


@inlined
def _detour_cost(s: Streets, trip: Any, c: Costs, move: Any, label: Any, onto: int, needless: bool) -> float:
    """The cost of a ramp, an arc or a gap in the name, which must lead back to the step's road."""
    length, eased = s.segment_length[onto >> 1], has(s, onto, LINK | ROUNDABOUT)
    if label.phase == r.RENAMED or move.end_match == move.first_match or not roads.is_lawful(s, trip, onto):
        return NEVER
    longest = max(60.0, JOG_M - label.astray * c.unnamed_m)  # a street may jog along another, but not round a block
    if not eased and (needless or (length >= longest and s.segment_road[onto >> 1] != 0)):
        return NEVER
    cost = 0.05 + length / (c.ramp_m if eased else c.unnamed_m) + c.other_street * needless
    return float(cost) if label.astray + cost < c.rename_limit / 2 else NEVER


@inlined
def _is_renamed(s: Streets, move: Any, label: Any, named: bool, onto: int) -> bool:
    return bool(named or label.phase == r.RENAMED or (move.ramp and not has(s, onto, LINK | ROUNDABOUT)))


@inlined
def _renaming_cost(
    s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, before: int, onto: int,
    straight: int, named: bool, goes_on: bool, forks: bool,
) -> tuple[float, bool]:  # fmt: skip
    """The cost of going on where the words give no name, and whether that forks off the road that they do name."""
    move, label, trip = plan.moves[k], w.labels[before], plan.trip[0]
    edge, road, length = label.edge, s.segment_road[onto >> 1], s.segment_length[onto >> 1]
    angle, circling, is_link = abs(turn(s, edge, onto)), has(s, edge, ROUNDABOUT), has(s, onto, LINK)
    told = move.any_road >= NEVER
    same = angle < 120.0 and roads.same_road(s, plan.families, edge, onto)
    same = same and (not is_link or has(s, edge, LINK) or not goes_on)
    strayed = False
    if has(s, onto, ROUNDABOUT) and (circling or not goes_on):
        cost = 0.02
    elif circling and is_street(s, onto):
        cost = _roundabout_exit_cost(s, plan, w.labels, c, before, onto)
    elif same:
        cost, strayed = c.rename * (c.rename_past_turn if goes_on else 0.5) * named, goes_on and named and is_link
        kin, onto_kin = plan.families[s.segment_road[edge >> 1], 0], plan.families[road, 0]
        if told and angle > 55.0 and kin != onto_kin and kin and onto_kin and not is_link:
            cost += c.forced_turn  # only the number goes round this corner, and the words gave a name
    elif onto == straight:
        nameless = road == 0 or s.segment_road[edge >> 1] == 0
        cost, strayed = c.rename_past_turn if goes_on else c.rename * (1.0 if told and not nameless else 0.5), forks
        if road == 0 and not named and not goes_on:
            cost = 0.02
        elif angle > roads.STRAIGHT_ON_DEG:
            at_junction = s.out_start[head(s, edge) + 1] - s.out_start[head(s, edge)] > 2
            is_last = k == len(plan.moves) - 1  # the destination must not pull the last step round corners
            cost += c.forced_turn * (2.0 if is_last and not nameless else 1.0 if at_junction else 0.4 * (not nameless))
    elif not forks and angle < 40.0 and is_street(s, onto):
        cost = 2 * c.rename
    else:
        return NEVER, False
    if not is_street(s, onto) and not move.ferry and (trip.walks or not named):
        cost += length / c.minor_road_m * (1.0 if trip.walks else 0.3 if move.distance < 0 else 0.1)
    if _is_renamed(s, move, label, named, onto):
        if not same and not roads.is_lawful(s, trip, onto):
            return NEVER, False
        cost += length / c.rename_m * ((told or move.ramp) and label.astray < c.rename_limit / 3)
    too_soon = (told or move.ramp) and not has(s, onto, LINK | ROUNDABOUT) and _is_next_road(plan, k, road, LOOSE_NAME)
    return (NEVER if too_soon or label.astray + cost >= c.rename_limit else float(cost)), strayed and told


@inlined
def _roundabout_exit_cost(s: Streets, plan: Plan, labels: Records, c: Costs, at: int, onto: int) -> float:
    """Told nothing, a reader leaves a roundabout by the road that they came on, or straight ahead."""
    while has(s, labels[at].edge, ROUNDABOUT) and labels[at].entry != at:
        at = labels[at].parent
    if roads.same_road(s, plan.families, labels[at].edge, onto):
        return 0.0
    angle = abs(wrap(s.edge_bearing[onto] - roads.trail_bearing(s, labels, at, 40.0)))
    return c.rename + (0.0 if angle < 60.0 else c.no_turn if angle < 90.0 else NEVER)


@inlined
def _came_down(w: Scratch, label: Any, onto: int) -> bool:
    """Whether this step has already travelled the edge the other way."""
    slot = (onto ^ 1) * r.PHASES + r.ON_ROAD
    if w.slot_stamp[slot] != w.state[0].stamp or label.repairs & r.U_TURN:
        return False
    other = w.labels[w.slot_label[slot]]
    return bool(other.entry == label.entry and other.along < label.along - 1.0 and other.cost <= label.cost)


@inlined
def _is_u_turn(s: Streets, labels: Records, trip: Any, before: int, onto: int, same_road: bool) -> bool:
    """Whether an edge turns the step back on itself, which would excuse any turn told the wrong way."""
    label = labels[before]
    edge, node = label.edge, s.edge_tail[onto]
    if has(s, onto, ROUNDABOUT) or (_is_mainline(s, edge) and _is_mainline(s, onto) and is_one_way(s, onto)):
        return False  # a motorway doubles back only where the map has a node out of place
    unsettled = label.phase != r.ON_ROAD or has(s, edge, LINK | ROUNDABOUT) or s.segment_length[edge >> 1] < 30.0
    at_junction = s.out_start[node + 1] - s.out_start[node] > 2
    turning = same_road and at_junction and (unsettled or abs(turn(s, edge, onto)) > 30.0)
    bends = label.phase == r.ON_ROAD and not has(s, edge, LINK | ROUNDABOUT) and s.segment_length[edge >> 1] >= 30.0
    if (
        turning
        and not (bends and abs(turn(s, edge, onto)) < 45.0)
        and _doubles_back(s, labels, before, onto, trip.walks)
    ):
        return True
    entry = labels[label.entry]
    if label.along <= 15.0 or entry.cut > 0 or has(s, entry.edge, LINK | ROUNDABOUT) or has(s, onto, LINK):
        return False
    if abs(wrap(s.edge_bearing[onto] - s.edge_bearing[entry.edge])) <= 110.0:
        return False
    corner = s.edge_tail[entry.edge]
    return bool(roads.to_chord(s, onto, s.node_xy[corner, 0], s.node_xy[corner, 1])[0] < min(MEDIAN_M, label.along / 2))


@inlined
def _is_mainline(s: Streets, edge: int) -> bool:
    return bool(s.segment_class[edge >> 1] < roads.TRUNK and not has(s, edge, LINK))


@inlined
def _doubles_back(s: Streets, labels: Records, before: int, onto: int, walks: bool) -> bool:
    """Whether the reader would end up on the other carriageway, or pavement, of the road that they came by."""
    at, divided = before, is_one_way(s, onto)
    if abs(turn(s, labels[at].edge, onto)) > (125.0 if divided and is_one_way(s, labels[at].edge) else 150.0):
        return True
    x, y = s.node_xy[s.edge_tail[onto], 0], s.node_xy[s.edge_tail[onto], 1]
    crossed_over = divided and (labels[at].phase == r.DETOUR or has(s, labels[at].edge, LINK))
    while labels[before].along - labels[at].along < LOOP_M:
        edge = labels[at].edge
        if edge == onto ^ 1:
            return True
        if abs(wrap(s.edge_bearing[onto] - s.edge_bearing[edge])) > 100.0 and not has(s, edge, ROUNDABOUT):
            width = (
                3.0
                if crossed_over and not has(s, edge, LINK)
                else 1.0
                if divided or is_one_way(s, edge)
                else 0.5 * walks
            )
            distance, _, offset = roads.to_chord(s, edge, x, y)
            if abs(offset) < width * MEDIAN_M and distance < 2 * width * MEDIAN_M:
                chord = roads.bearing_between(s, s.edge_tail[edge], head(s, edge))
                if abs(wrap(s.edge_bearing[onto] - chord)) > 145.0:
                    return True
        if labels[at].entry == at:
            break
        at = labels[at].parent
    return False
