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
from routeval.trace.kernel import compiled, evidence, inlined, moves, queue, roads
from routeval.trace.records import NEVER, Plan, Scratch

LABELS_PER_STEP = 60_000  # the search is bounded by work, never by the clock


@compiled
def _mark(plan: Plan, w: Scratch, move: Any, on: bool) -> None:
    """Write a step's names into the tables by road and by sign, or wipe them out again."""
    for i in range(move.first_match, move.end_match):
        w.road_cost[plan.matches[i].road] = plan.matches[i].cost if on else NEVER
    for i in range(move.first_target, move.end_target):
        target = plan.targets[i]
        if target.kind == r.ROAD:
            w.road_bits[target.item] = (w.road_bits[target.item] | target.bit) * on
        elif target.kind == r.SIGN:
            w.sign_bits[target.item] = (w.sign_bits[target.item] | target.bit) * on


@inlined
def _arrival_cost(c: Costs, trip: Any, distance: float) -> float:
    beyond = distance - trip.end_radius
    cost = c.end_offset * min(distance, trip.end_radius) / trip.end_radius
    if beyond > 0:
        cost += min(beyond, trip.end_slack) / trip.end_slack * 2.5
    if beyond > trip.end_slack:
        cost += 1.5 + moves.gap_cost(beyond)
    return float(cost)


@compiled
def _settle(s: Streets, plan: Plan, w: Scratch, c: Costs, at: int, count: int, rest: float, rest_slips: bool) -> int:
    """Offer a label as the end of the route, and as the end of its step. Returns the new number of next sources."""
    state, label, trip = w.state[0], w.labels[at], plan.trip[0]
    if label.cost + rest < min(state.total + 3.0, state.faultless):
        distance, share, _ = roads.to_chord(s, label.edge, trip.end_x, trip.end_y)
        length = s.segment_length[label.edge >> 1]
        fit, repairs = evidence.at_end(s, plan, w.labels, c, at, (1.0 - share) * length, True)
        unmoved = label.along - (1.0 - share) * length < 5.0
        total = label.cost + fit + rest + _arrival_cost(c, trip, distance) + c.bend * unmoved
        if total < state.total:
            state.total, state.finish = total, at
        if not (label.faulty or repairs or rest_slips) and distance < trip.end_radius + trip.end_slack:
            state.faultless = min(state.faultless, total)
    if count == len(w.next_sources) or label.move == len(plan.moves) - 1:
        return count
    fit, repairs = evidence.at_end(s, plan, w.labels, c, at, 0.0, False)
    source, node = w.next_sources[count], roads.head(s, label.edge)
    source.label, source.cost, source.jump, source.faulty = at, label.cost + fit, c.jump, False
    source.x, source.y = s.node_xy[node, 0], s.node_xy[node, 1]
    return count + 1


@compiled
def _search(s: Streets, plan: Plan, w: Scratch, c: Costs, beam: float, ceiling: float) -> None:
    state, steps = w.state[0], len(plan.moves)
    state.labels, state.finish, state.total, state.faultless, state.exhausted = 0, -1, NEVER, NEVER, False
    rest, slips_left = 0.0, 0  # of skipping every step after this one
    for k in range(steps):
        rest, slips_left = rest + plan.moves[k].skip, slips_left + plan.moves[k].skip_slips
    count, unmoved, unmoved_jump, slipped = 0, 0.0, c.jump, False  # `unmoved` is the cost of skipping every step so far
    for k in range(steps):
        move = plan.moves[k]
        rest, slips_left = rest - move.skip, slips_left - move.skip_slips
        floor, cheapest, first_jump = unmoved, 0, NEVER
        for i in range(count):
            source = w.sources[i]
            floor = min(floor, source.cost)
            cheapest = i if source.cost < w.sources[cheapest].cost else cheapest
            first_jump = min(first_jump, source.cost + min(source.jump, move.jump))
        state.stamp, state.heap, state.limit = state.stamp + 1, 0, min(ceiling, floor + move.skip + beam)
        _mark(plan, w, move, True)
        if unmoved <= floor + beam:
            moves.set_out(s, plan, w, c, k, unmoved, unmoved_jump, slipped)
        # Sources come roughly cheapest first; a ceiling is set as soon as the road is entered, to spare the rest.
        for i in range(count):
            made = state.labels
            moves.join(s, plan, w, c, k, w.sources[i].label, w.sources[i].cost)
            for at in range(made, state.labels):
                w.labels[at].faulty |= w.sources[i].faulty
                if w.labels[at].phase != r.JOINING:
                    state.limit = min(state.limit, w.labels[at].cost + beam)

        next_count, budget = 0, state.labels + LABELS_PER_STEP
        while state.labels < budget:
            if first_jump <= state.limit and (state.heap == 0 or w.heap_cost[0] >= first_jump):
                moves.jump(s, plan, w, c, k, count, cheapest)
                first_jump = NEVER
            if state.heap == 0 or w.heap_cost[0] > state.limit:
                break
            at = queue.pop(w.heap_cost, w.heap_label, state.heap)
            state.heap -= 1
            label = w.labels[at]
            if w.slot_label[label.edge * r.PHASES + label.phase] != at:
                continue
            if label.phase == r.JOINING:
                moves.join(s, plan, w, c, k, at, label.cost)
                continue
            state.limit = min(state.limit, label.cost + beam)
            if label.phase != r.DETOUR:
                next_count = _settle(s, plan, w, c, at, next_count, rest, slips_left > 0)
            moves.follow(s, plan, w, c, k, at)
        _mark(plan, w, move, False)

        count = _next_sources(w, count, next_count, move, beam, ceiling)
        unmoved, unmoved_jump, slipped = (
            unmoved + move.skip,
            min(unmoved_jump, move.jump_if_skipped),
            slipped or move.skip_slips,
        )
    state.work += state.labels


@compiled
def _next_sources(w: Scratch, count: int, next_count: int, move: Any, beam: float, ceiling: float) -> int:
    """The ends of this step, and the ends of earlier ones at the price of skipping it, within the beam."""
    for i in range(count):
        if next_count < len(w.next_sources):
            source = w.next_sources[next_count]
            w.next_sources[next_count] = w.sources[i]
            source.cost, source.jump = source.cost + move.skip, min(source.jump, move.jump_if_skipped)
            source.faulty |= move.skip_slips
            next_count += 1
    limit = ceiling
    for i in range(next_count):
        limit = min(limit, w.next_sources[i].cost + beam)
    count = 0
    for i in range(next_count):
        if w.next_sources[i].cost <= limit:
            w.sources[count] = w.next_sources[i]
            count += 1
    return count


@compiled
def _write_path(s: Streets, plan: Plan, w: Scratch, c: Costs) -> int:
    """Copy the winning labels to `path`, last first, with the repairs made where each step ends."""
    at, length, later_move = w.state[0].finish, 0, -1
    while at >= 0 and length < len(w.path):
        w.path[length] = w.labels[at]
        if w.labels[at].move != later_move:
            later_move = w.labels[at].move
            w.path[length].repairs |= evidence.at_end(s, plan, w.labels, c, at, 0.0, length == 0)[1]
        at, length = w.labels[at].parent, length + 1
    return length


def _entry_point() -> Callable[[Streets, Plan, Scratch, Costs, float, float], int]:
    # Numba's cache notices a change only in the entry point's own file and closure, so the closure holds a digest of
    # every file that is compiled into it.
    files = [
        *sorted(Path(__file__).parent.glob("*.py")),
        Path(r.__file__),
        Path(r.__file__).with_name("costs.py"),
        Path(index.__file__),
    ]
    digest = int(hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12], 16) + 1

    def search(s: Streets, plan: Plan, w: Scratch, c: Costs, beam: float, ceiling: float) -> int:
        """Search within a beam and under a ceiling on cost. Returns the length of `w.path`."""
        _search(s, plan, w, c, beam, ceiling)
        return _write_path(s, plan, w, c) if digest else 0

    return cast(Any, numba.njit(cache=True, nogil=True, error_model="numpy")(search))  # type: ignore[no-any-return]


search = _entry_point()
