"""The three ways onto a step's road: from the start, from the road before, or through the air."""

import math
from typing import Any

from routeval.network.index import Streets
from routeval.trace import records as r
from routeval.trace.costs import Costs
from routeval.trace.kernel import compiled, inlined, roads, turns
from routeval.trace.kernel.labels import offer, would_keep
from routeval.trace.kernel.roads import LINK, ROUNDABOUT, has, head, is_street, turn
from routeval.trace.records import NEVER, Plan, Scratch

DOORSTEP_M = 130.0  # beyond the start's radius, the first street may lie this far off and need no words
SHORT_HOP_M = 150.0
JUMP_SOURCES = 160
LANDING_BEAM = 3.0  # farther landings are reached by following the road from nearer ones
NEAR_CELL_M = 300.0


@inlined
def gap_cost(metres: float) -> float:
    return 1.1 * math.sqrt(math.sqrt(metres + 10.0)) - 1.95


@inlined
def _entry_cost(s: Streets, w: Scratch, c: Costs, move: Any, edge: int) -> float:
    """What it costs to take this edge as the step's road, by its name and kind alone."""
    cost = w.road_cost[s.segment_road[edge >> 1]]
    if cost < NEVER:
        cost += move.enter_by_link * has(s, edge, LINK) + c.enter_by_link * has(s, edge, ROUNDABOUT)
    if roads.is_ferry(s, edge) or move.ferry:
        cost = min(cost, 0.0 if roads.is_ferry(s, edge) and move.ferry else NEVER)
    elif move.any_road < NEVER and not has(s, edge, ROUNDABOUT):
        is_link = has(s, edge, LINK)
        unfit = 2 * c.no_ramp * (not is_link) if move.ramp else c.bend * is_link
        cost = min(cost, move.any_road + unfit + c.minor_road * (not is_street(s, edge)))
    return float(cost + move.enter)


@inlined
def _cell(s: Streets, node: int, east: int, north: int) -> int:
    column, row = math.floor(s.node_xy[node, 0] / NEAR_CELL_M), math.floor(s.node_xy[node, 1] / NEAR_CELL_M)
    return int(((column + east) & 127) << 7 | ((row + north) & 127))


@compiled
def mark_surroundings(s: Streets, plan: Plan, w: Scratch, move: Any) -> None:
    """Stamp the cells round a step's road. Elsewhere, no short way round can lead to it."""
    stamp, last = w.state[0].stamp, -1
    for m in range(move.first_match, move.end_match):
        road = plan.matches[m].road
        for segment in s.road_segments[s.road_start[road] : s.road_start[road + 1]]:
            for edge in (2 * segment, 2 * segment + 1):
                node = s.edge_tail[edge]
                if _cell(s, node, 0, 0) != last:
                    last = _cell(s, node, 0, 0)
                    for i in range(9):
                        w.near_stamp[_cell(s, node, i // 3 - 1, i % 3 - 1)] = stamp


@inlined
def join(s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, before: int, cost: float) -> None:
    """From the end of the step before, or from a connector: enter step k's road, or take another connector."""
    move, label = plan.moves[k], w.labels[before]
    edge, node = label.edge, head(s, label.edge)
    joining = label.phase == r.JOINING
    spent = label.astray if joining else 0.0
    may_reverse = not joining and (move.turn == r.AROUND or move.back)
    near = move.any_road < NEVER or w.near_stamp[_cell(s, node, 0, 0)] == w.state[0].stamp
    for i in range(s.out_start[node], s.out_start[node + 1]):
        onto = s.out_edges[i]
        if (onto == edge ^ 1 and not may_reverse) or not (near or joining or has(s, onto, LINK | ROUNDABOUT)):
            continue
        entry = _entry_cost(s, w, c, move, onto)
        if entry < NEVER and would_keep(w, onto, r.ON_ROAD, cost + entry):
            fit, repairs = turns.at_turn(s, plan, w, c, move, before, onto)
            offer(w, before, onto, r.ON_ROAD, cost + entry + fit, repairs, 0.0)
        extra = _connector_cost(s, plan.trip[0], w, c, move, label, onto)
        if spent + extra < (c.join_limit if near or has(s, onto, LINK | ROUNDABOUT) else c.join_limit / 2):
            offer(w, before, onto, r.JOINING, cost + extra, 0, spent + extra)


@inlined
def _connector_cost(s: Streets, trip: Any, w: Scratch, c: Costs, move: Any, label: Any, onto: int) -> float:
    """The cost of an edge that the words do not name, on the way to the road that they do."""
    edge, joining = label.edge, label.phase == r.JOINING
    spent = label.astray if joining else 0.0
    length, road, kind = s.segment_length[onto >> 1], s.segment_road[onto >> 1], s.segment_class[onto >> 1]
    angle = abs(turn(s, edge, onto))
    if roads.is_ferry(s, onto):
        return NEVER
    if has(s, onto, LINK | ROUNDABOUT):
        if move.ramp and move.any_road < NEVER and has(s, onto, LINK):
            return NEVER  # the ramp is the step's own road
        cost = 0.02 + length / c.ramp_m
    elif move.any_road < NEVER and not move.ferry and not (joining and length < 25.0):
        return NEVER  # with no name to look for, the first turning is the road itself
    elif length > 40.0 and w.road_cost[road] == 0.0:
        return NEVER
    elif road == 0 or kind > roads.PEDESTRIAN or has(s, onto, roads.AREA):
        short_cut = kind == roads.SERVICE and trip.drives and not _at_the_door(s, trip, head(s, edge))
        metres = c.path_m if kind == roads.PATH else c.short_cut_m if short_cut else c.unnamed_m
        cost = c.unnamed * (spent < c.unnamed) + length / metres
    elif length > 40.0 and not joining and road == s.segment_road[edge >> 1]:
        return NEVER  # that is still the step before
    else:
        cost = c.other_street * (spent < c.other_street) + length / (c.unnamed_m if move.ramp else c.other_street_m)
    return float(cost + c.no_turn * (joining and angle > 125.0))


@inlined
def _at_the_door(s: Streets, trip: Any, node: int) -> bool:
    x, y = s.node_xy[node, 0], s.node_xy[node, 1]
    near_start = (x - trip.start_x) ** 2 + (y - trip.start_y) ** 2 < (trip.start_radius + DOORSTEP_M) ** 2
    return bool(near_start or (x - trip.end_x) ** 2 + (y - trip.end_y) ** 2 < (trip.end_radius + DOORSTEP_M) ** 2)


@compiled
def set_out(s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, cost: float, jump_base: float) -> None:
    """Enter step k's road from the start, on which no step has yet been taken."""
    move, trip = plan.moves[k], plan.trip[0]
    nearest = NEVER
    for offering in (False, True):  # the first pass finds how near the road comes
        for m in range(move.first_match, move.end_match + (move.any_road < NEVER)):
            named = m < move.end_match
            road = plan.matches[m].road if named else 0
            for segment in (
                s.road_segments[s.road_start[road] : s.road_start[road + 1]] if named else plan.start_segments
            ):
                distance, _, offset = roads.to_chord(s, 2 * segment, trip.start_x, trip.start_y)
                if not offering:
                    if is_street(s, 2 * segment) or (named and s.segment_class[segment] != roads.PATH):
                        nearest = min(nearest, distance)
                    continue
                far = c.start_offset * max(0.0, distance - nearest) / max(trip.start_radius, 80.0, nearest)
                if far > c.jump and w.road_cost[s.segment_road[segment]] >= 1.0:
                    continue
                beyond = max(0.0, distance - trip.start_radius)
                jumps = beyond > DOORSTEP_M
                way_there = 0.75 * (min(jump_base, move.jump) + gap_cost(beyond)) if jumps else beyond / c.unnamed_m
                for edge in (2 * segment, 2 * segment + 1):
                    # Coming out of a place and turning right puts the place on the right.
                    on_right = (offset > 0) != (edge & 1)
                    other_side = abs(offset) > 6.0 and move.turn == (r.LEFT if on_right else r.RIGHT)
                    entry = _entry_cost(s, w, c, move, edge) + c.gentle_turn * other_side
                    offer(w, -1, edge, r.ON_ROAD, cost + min(c.jump, far) + way_there + entry, r.JUMP * jumps, 0.0)
    _keep_best_offers(w, c.jump + LANDING_BEAM)


@compiled
def jump(s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, count: int, cheapest: int) -> None:
    """Reach step k's road through the air, from wherever the step before is best left for it."""
    move = plan.moves[k]
    takeoffs, stride = 0, 1 + count // JUMP_SOURCES
    for i in range(cheapest % stride, count, stride):
        source = w.sources[i]
        if source.cost + min(source.jump, move.jump) <= w.state[0].limit:
            w.takeoffs[takeoffs] = source
            w.takeoffs[takeoffs].cost += min(source.jump, move.jump)
            takeoffs += 1
    for m in range(move.first_match, move.end_match if takeoffs else 0):
        road = plan.matches[m].road
        for segment in s.road_segments[s.road_start[road] : s.road_start[road + 1]]:
            for edge in (2 * segment, 2 * segment + 1):
                node = s.edge_tail[edge]
                best, metres = _best_takeoff(w.takeoffs, takeoffs, s.node_xy[node, 0], s.node_xy[node, 1])
                source = w.takeoffs[best]
                cost = source.cost + gap_cost(metres) + _entry_cost(s, w, c, move, edge)
                if metres < SHORT_HOP_M and (move.turn == r.LEFT or move.turn == r.RIGHT):
                    # A short hop must not be a way round the evidence of the turn.
                    angle = turn(s, w.labels[source.label].edge, edge)
                    cost += c.wrong_side * (30.0 < (angle if move.turn == r.LEFT else -angle) < 150.0)
                offer(w, source.label, edge, r.ON_ROAD, cost, r.JUMP, 0.0)
    _keep_best_offers(w, LANDING_BEAM + c.wrong_way)


@inlined
def _best_takeoff(takeoffs: r.Records, count: int, x: float, y: float) -> tuple[int, float]:
    best, best_cost, best_base, best_squared = 0, NEVER, NEVER, NEVER * NEVER
    for i in range(count):
        source = takeoffs[i]
        dx, dy = source.x - x, source.y - y
        squared = dx * dx + dy * dy
        if source.cost < best_cost and (squared < best_squared or source.cost < best_base):
            cost = source.cost + gap_cost(math.sqrt(squared))
            if cost < best_cost:
                best, best_cost, best_base, best_squared = i, cost, source.cost, squared
    return best, math.sqrt(best_squared)


@inlined
def _keep_best_offers(w: Scratch, beam: float) -> None:
    state, limit, kept = w.state[0], NEVER, 0
    for i in range(state.offers):
        limit = min(limit, w.offers[i].cost + beam)
    for i in range(state.offers):
        if w.offers[i].cost <= limit:
            w.offers[kept] = w.offers[i]
            kept += 1
    state.offers = kept
