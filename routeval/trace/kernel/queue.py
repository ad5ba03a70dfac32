"""Labels waiting to be expanded, cheapest first, with one kept for each edge and phase of a step."""

from routeval.trace import records as r
from routeval.trace.kernel import compiled, inlined
from routeval.trace.records import Scratch


@inlined
def would_keep(w: Scratch, edge: int, phase: int, cost: float) -> bool:
    state, slot = w.state[0], edge * r.PHASES + phase
    if cost > state.limit:
        return False
    return bool(w.slot_stamp[slot] != state.stamp or cost < w.labels[w.slot_label[slot]].cost - 1e-4)


@inlined
def push(w: Scratch, edge: int, phase: int, cost: float) -> int:
    """Queue a new label and return it for the caller to fill in; -1 if there is no room."""
    state, slot = w.state[0], edge * r.PHASES + phase
    at = state.labels
    if at == len(w.labels):
        state.exhausted = True
        return -1
    state.labels += 1
    w.slot_stamp[slot], w.slot_label[slot] = state.stamp, at
    label = w.labels[at]
    label.edge, label.phase, label.cost = edge, phase, cost
    i = state.heap
    state.heap += 1
    while i > 0 and w.heap_cost[(i - 1) >> 1] > label.cost:
        above = (i - 1) >> 1
        w.heap_cost[i], w.heap_label[i] = w.heap_cost[above], w.heap_label[above]
        i = above
    w.heap_cost[i], w.heap_label[i] = label.cost, at
    return int(at)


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
