"""Labels: offered by the moves, checked against the rules of the road, and queued cheapest first.

One label is kept for each edge and phase of a step.
"""

from typing import Any

from routeval.network.index import Streets
from routeval.trace import records as r
from routeval.trace.costs import Costs
from routeval.trace.kernel import clues, compiled, inlined, roads
from routeval.trace.records import NEVER, Plan, Scratch

UNSEEN_M = 25.0


@inlined
def would_keep(w: Scratch, edge: int, phase: int, cost: float) -> bool:
    state, slot = w.state[0], edge * r.PHASES + phase
    if cost > state.limit:
        return False
    return bool(w.slot_stamp[slot] != state.stamp or cost < w.labels[w.slot_label[slot]].cost - 1e-4)


@inlined
def offer(w: Scratch, before: int, edge: int, phase: int, cost: float, repairs: int, astray: float) -> None:
    """Propose going on from the label `before` (negative at the start) along an edge."""
    state = w.state[0]
    if state.offers < len(w.offers) and would_keep(w, edge, phase, cost):
        new = w.offers[state.offers]
        new.before, new.edge, new.phase, new.cost, new.repairs, new.astray = before, edge, phase, cost, repairs, astray
        state.offers += 1


@inlined
def accept_offers(s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, beam: float) -> None:
    state, move = w.state[0], plan.moves[k]
    for i in range(state.offers):
        new = w.offers[i]
        length = s.segment_length[new.edge >> 1]
        cut = 0.0
        if new.before < 0:
            cut = length * roads.to_chord(s, new.edge, plan.trip[0].start_x, plan.trip[0].start_y)[1]
        _charge(s, plan, w, c, move, new, length - cut)
        if would_keep(w, new.edge, new.phase, new.cost):
            if state.labels == len(w.labels):
                state.exhausted = True
                break
            label = w.labels[state.labels]
            _fill(s, w, label, new, k, length - cut)
            label.cut = cut
            if move.count_unit or move.end_target > move.first_target:
                clues.observe(s, plan, w, move, label)
            _push(w, label)
            if new.phase != r.JOINING:
                state.limit = min(state.limit, new.cost + beam)
    state.offers = 0


@inlined
def _charge(s: Streets, plan: Plan, w: Scratch, c: Costs, move: Any, new: Any, length: float) -> None:
    """Add to an offer the cost of its length, and of any rule that it breaks."""
    before = -1 if new.repairs & r.JUMP else new.before
    broken = roads.broken_rules(s, plan, w.labels, before, new.edge)
    begins = before < 0 or not w.labels[before].repairs & broken
    if broken == r.BANNED_TURN:
        new.cost += c.banned_turn
    elif broken and new.phase == r.JOINING and length > UNSEEN_M:
        new.cost = NEVER
    elif broken == r.WRONG_WAY:
        new.cost += c.wrong_way * begins + length / c.wrong_way_m
    elif broken == r.NO_ACCESS:
        new.cost += c.no_access * begins + length / c.no_access_m
    new.repairs |= broken
    if plan.trip[0].drives and s.edge_rules[new.edge] & roads.PRIVATE:
        new.cost += c.private * (before < 0 or not s.edge_rules[w.labels[before].edge] & roads.PRIVATE)
    unvouched = new.phase != r.JOINING and w.road_cost[s.segment_road[new.edge >> 1]] >= NEVER
    new.cost += length * (move.per_metre + move.per_unvouched_metre * unvouched)


@inlined
def _fill(s: Streets, w: Scratch, label: Any, new: Any, k: int, length: float) -> None:
    label.edge, label.parent, label.move, label.phase = new.edge, new.before, k, new.phase
    label.cost, label.repairs, label.astray = new.cost, new.repairs, new.astray
    parent = w.labels[max(new.before, 0)]
    joined = new.before >= 0 and not new.repairs & r.JUMP
    same_move = joined and parent.move == k
    skipped_slip = (parent.move if new.before >= 0 else -1) < w.state[0].last_slip
    label.faulty = new.repairs & ~r.STRAYED != 0 or (new.before >= 0 and parent.faulty) or skipped_slip
    label.here, label.met, label.sided = 0, parent.met * same_move, parent.sided * same_move
    if same_move and parent.phase != r.JOINING:
        label.entry, label.along, label.met_next_at = parent.entry, parent.along + length, parent.met_next_at
        label.count, label.counted_at = parent.count, parent.counted_at
        return
    label.entry = w.state[0].labels if new.phase != r.JOINING else -1
    label.along, label.met_next_at, label.count, label.counted_at = length, NEVER, 0, 0.0
    if joined:  # what stands at the corner may be told as part of either step
        node = s.edge_tail[new.edge]
        for i in range(s.out_start[node], s.out_start[node + 1]):
            label.met |= w.road_bits[s.segment_road[s.out_edges[i] >> 1]]


@inlined
def _push(w: Scratch, label: Any) -> None:
    state, slot = w.state[0], label.edge * r.PHASES + label.phase
    w.slot_stamp[slot], w.slot_label[slot] = state.stamp, state.labels
    i = state.heap
    while i > 0 and w.heap_cost[(i - 1) >> 1] > label.cost:
        above = (i - 1) >> 1
        w.heap_cost[i], w.heap_label[i] = w.heap_cost[above], w.heap_label[above]
        i = above
    w.heap_cost[i], w.heap_label[i] = label.cost, state.labels
    state.heap += 1
    state.labels += 1


@compiled
def pop(heap_cost: r.Records, heap_label: r.Records, size: int) -> int:
    """Remove the cheapest label from a heap of this size."""
    cheapest = heap_label[0]
    size -= 1
    cost, label, i = heap_cost[size], heap_label[size], 0
    while 2 * i + 1 < size:
        below = 2 * i + 1
        if below + 1 < size and heap_cost[below + 1] < heap_cost[below]:
            below += 1
        if heap_cost[below] >= cost:
            break
        heap_cost[i], heap_label[i] = heap_cost[below], heap_label[below]
        i = below
    heap_cost[i], heap_label[i] = cost, label
    return int(cheapest)
