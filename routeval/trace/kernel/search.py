"""The cheapest reading of a whole answer: one best-first search per step, each seeded with the ends of the last."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba

from routeval.network import index
from routeval.network.index import Streets
from routeval.trace import records as r
from routeval.trace.costs import Costs
from routeval.trace.kernel import clues, compiled, entering, following, inlined, labels, roads
from routeval.trace.records import NEVER, Plan, Scratch

Search = Callable[[Streets, Plan, Scratch, Costs, float, float], int]

LABELS_PER_STEP = 60_000  # the search is bounded by work, never by the clock
CLOSE_MARGIN = 3.0


@compiled
def _search(s: Streets, plan: Plan, w: Scratch, c: Costs, beam: float, ceiling: float) -> None:
    state = w.state[0]
    state.labels, state.offers, state.sources, state.last_slip, state.exhausted = 0, 0, 0, -1, False
    state.finish, state.total, state.faultless = -1, NEVER, NEVER
    unmoved, unmoved_jump = 0.0, c.jump  # the cost of having skipped every step so far, and of a jump after that
    for k in range(len(plan.moves)):
        move = plan.moves[k]
        floor = unmoved
        for i in range(state.sources):
            floor = min(floor, w.sources[i].cost)
        state.stamp, state.heap, state.limit = state.stamp + 1, 0, min(ceiling, floor + move.skip + beam)
        _mark(plan, w, move, True)
        entering.mark_surroundings(s, plan, w, move)
        if unmoved <= min(floor + beam, ceiling):
            entering.set_out(s, plan, w, c, k, unmoved, unmoved_jump)
        _search_step(s, plan, w, c, k, beam)
        _mark(plan, w, move, False)
        _hand_over(w, move, beam, ceiling)
        unmoved, unmoved_jump = unmoved + move.skip, min(unmoved_jump, move.jump_if_skipped)
        if move.skip_slips:
            state.last_slip = k


@compiled
def _search_step(s: Streets, plan: Plan, w: Scratch, c: Costs, k: int, beam: float) -> None:
    """Each move is called from one place here, so that all of them are compiled into this loop."""
    state, move = w.state[0], plan.moves[k]
    cheapest, first_jump = 0, NEVER
    for i in range(state.sources):
        cheapest = i if w.sources[i].cost < w.sources[cheapest].cost else cheapest
        first_jump = min(first_jump, w.sources[i].cost + min(w.sources[i].jump, move.jump))
    state.next_sources, joined, budget = 0, 0, state.labels + LABELS_PER_STEP
    while state.labels < budget:
        labels.accept_offers(s, plan, w, c, k, beam)
        if joined < state.sources:
            at, cost, joins = w.sources[joined].label, w.sources[joined].cost, True
            joined += 1
        elif first_jump <= state.limit and (state.heap == 0 or w.heap_cost[0] >= first_jump):
            entering.jump(s, plan, w, c, k, state.sources, cheapest)
            first_jump = NEVER
            continue
        elif state.heap == 0 or w.heap_cost[0] > state.limit:
            break
        else:
            at = labels.pop(w.heap_cost, w.heap_label, state.heap)
            state.heap -= 1
            label = w.labels[at]
            if w.slot_label[label.edge * r.PHASES + label.phase] != at:
                continue
            cost, joins = label.cost, label.phase == r.JOINING
        if joins:
            entering.join(s, plan, w, c, k, at, cost)
        else:
            _settle(s, plan, w, c, at)
            following.follow(s, plan, w, c, k, at)
    state.offers = 0


@compiled
def _mark(plan: Plan, w: Scratch, move: Any, on: bool) -> None:
    """Write a step's names into the tables by road and by sign, or wipe them out again."""
    for i in range(move.first_match, move.end_match):
        w.road_cost[plan.matches[i].road] = plan.matches[i].cost if on else NEVER
    for i in range(move.first_target, move.first_sight):
        target = plan.targets[i]
        table = w.road_bits if target.kind == r.ROAD else w.sign_bits
        table[target.item] = (table[target.item] | target.bit) * on


@inlined
def _settle(s: Streets, plan: Plan, w: Scratch, c: Costs, at: int) -> None:
    """Offer a label as the end of its step, and as the end of the route."""
    state, label, trip = w.state[0], w.labels[at], plan.trip[0]
    if label.phase == r.DETOUR:
        return
    move, length = plan.moves[label.move], s.segment_length[label.edge >> 1]
    for last in (False, True):
        distance, share = 0.0, 1.0
        if last:
            if label.cost + move.skip_rest >= min(state.total + CLOSE_MARGIN, state.faultless):
                break
            distance, share, _ = roads.to_chord(s, label.edge, trip.end_x, trip.end_y)
        elif label.move == len(plan.moves) - 1 or state.next_sources == len(w.next_sources):
            continue
        fit, repairs = clues.at_end(s, plan, w.labels, c, at, (1.0 - share) * length, last)
        if last:
            unmoved = label.along - (1.0 - share) * length < 5.0
            total = label.cost + fit + move.skip_rest + _arrival_cost(c, trip, distance) + c.bend * unmoved
            if total < state.total:
                state.total, state.finish, state.finish_repairs = total, at, repairs
            if not (label.faulty or repairs or move.rest_slips) and distance < trip.end_radius + trip.end_slack:
                state.faultless = min(state.faultless, total)
        else:
            source, node = w.next_sources[state.next_sources], roads.head(s, label.edge)
            source.label, source.cost, source.jump = at, label.cost + fit, c.jump
            source.x, source.y, label.end_repairs = s.node_xy[node, 0], s.node_xy[node, 1], repairs
            state.next_sources += 1


@inlined
def _arrival_cost(c: Costs, trip: Any, distance: float) -> float:
    beyond = max(0.0, distance - trip.end_radius)
    cost = c.end_offset * min(distance / trip.end_radius, 1.0) + c.last_metres * min(beyond / trip.end_slack, 1.0)
    return float(cost + (c.wrong_destination + entering.gap_cost(beyond) if beyond > trip.end_slack else 0.0))


@compiled
def _hand_over(w: Scratch, move: Any, beam: float, ceiling: float) -> None:
    """The next step's sources: this one's ends, and its own sources at the price of skipping it, within the beam."""
    state = w.state[0]
    for i in range(min(state.sources, len(w.next_sources) - state.next_sources)):
        w.next_sources[state.next_sources] = w.sources[i]
        source = w.next_sources[state.next_sources]
        source.cost, source.jump = source.cost + move.skip, min(source.jump, move.jump_if_skipped)
        state.next_sources += 1
    limit = ceiling
    for i in range(state.next_sources):
        limit = min(limit, w.next_sources[i].cost + beam)
    state.sources = 0
    for i in range(state.next_sources):
        if w.next_sources[i].cost <= limit:
            w.sources[state.sources] = w.next_sources[i]
            state.sources += 1


@compiled
def _write_path(w: Scratch) -> int:
    """Copy the winning labels to `path`, last first, with the repairs made where each step ends."""
    at, length, later_move = w.state[0].finish, 0, -1
    while at >= 0 and length < len(w.path):
        label = w.labels[at]
        w.path[length] = label
        if label.move != later_move:
            w.path[length].repairs |= label.end_repairs if length else w.state[0].finish_repairs
        at, length, later_move = label.parent, length + 1, label.move
    return length


def _entry_point() -> Search:
    # Numba's cache notices a change only in the entry point's own file and closure, so the closure holds a digest of
    # every file that is compiled into it.
    records = Path(r.__file__)
    files = [*sorted(Path(__file__).parent.glob("*.py")), records, records.with_name("costs.py"), Path(index.__file__)]
    digest = int(hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12], 16) + 1

    def search(s: Streets, plan: Plan, w: Scratch, c: Costs, beam: float, ceiling: float) -> int:
        """Search within a beam and under a ceiling on cost. Returns the length of `w.path`."""
        _search(s, plan, w, c, beam, ceiling)
        return _write_path(w) if digest else 0

    return cast(Search, numba.njit(cache=True, nogil=True, error_model="numpy")(search))


search = _entry_point()
