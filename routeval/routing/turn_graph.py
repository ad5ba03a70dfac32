"""Part of a network as a graph of lawful turns, for one mode of travel.

A *state* is an edge that has just been travelled. The first states are the part's usable edges, in order. A ban through
several edges adds a state for each of its beginnings, so that a plain shortest-path search obeys it exactly.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from routeval.network.grid import Indices, spans
from routeval.network.index import BARRED, PRIVATE
from routeval.routing.protocol import Table
from routeval.routing.travel import Travel

Edges = tuple[int, ...]

# Reluctance: it steers the choice of route, and is not counted in its duration.
U_TURN_RELUCTANCE_S = 120.0
NEW_ROAD_RELUCTANCE_S = {"drive": 3.0, "bike": 10.0, "walk": 20.0}
TRESPASS_S = 36_000.0  # for entering private ground: more than any short cut saves


@dataclass(frozen=True, eq=False)
class TurnGraph:
    turns: csr_array  # from state to state: the cost of the turn and of the edge turned onto
    state_edge: Indices
    edge_cost: Table  # by state, for those that are plain edges

    @cached_property
    def component(self) -> Indices:
        """By state. Within a component every state can be reached from every other."""
        return np.asarray(connected_components(self.turns, connection="strong")[1])

    def states_of(self, edge: int) -> list[int]:
        """The plain one first. None if the edge is closed, or outside this part of the network."""
        edges = self.state_edge[: len(self.edge_cost)]
        state = int(edges.searchsorted(edge))
        return [state, *self._ban_states.get(edge, ())] if state < len(edges) and edges[state] == edge else []

    @cached_property
    def _ban_states(self) -> dict[int, list[int]]:
        states: dict[int, list[int]] = {}
        for state in range(len(self.edge_cost), len(self.state_edge)):
            states.setdefault(int(self.state_edge[state]), []).append(state)
        return states


def build_turn_graph(travel: Travel, segments: NDArray[Any]) -> TurnGraph:
    streets, mode = travel.network.streets, travel.mode
    edges = travel.edges_of(segments)
    bans = _bans(travel, edges)
    beginnings = sorted({ban[:length] for ban in bans for length in range(2, len(ban))})
    state_edge = np.concatenate([edges, edges[[path[-1] for path in beginnings]]])

    heads = streets.edge_tail[state_edge ^ 1]
    starts, ends = streets.out_start[heads], streets.out_start[heads + 1]
    before, leaving = np.repeat(np.arange(len(state_edge)), ends - starts), streets.out_edges[spans(starts, ends)]
    plain = _states(edges, leaving)
    blocked = (streets.node_rules[heads[before]] & int(BARRED[mode]) > 0) & (leaving != state_edge[before] ^ 1)
    before, plain = (array[(plain >= 0) & ~blocked] for array in (before, plain))
    after = _next_states(before, plain, bans, beginnings, len(edges))
    before, plain, after = (array[after >= 0] for array in (before, plain, after))

    cost, source, onto = travel.cost(edges), state_edge[before], edges[plain]
    weights = cost[plain] + travel.turn_seconds(source, onto)
    weights += NEW_ROAD_RELUCTANCE_S[mode] * (streets.segment_road[source >> 1] != streets.segment_road[onto >> 1])
    weights += U_TURN_RELUCTANCE_S * (onto == source ^ 1)
    gated = streets.node_rules[heads[before]] & int(PRIVATE[mode]) > 0
    weights += TRESPASS_S * (~travel.is_private(source) & (gated | travel.is_private(onto)))
    return TurnGraph(csr_array((weights, (before, after)), shape=(len(state_edge),) * 2), state_edge, cost)


def _states(edges: Indices, wanted: NDArray[Any]) -> Indices:
    """The row of each wanted edge, or -1."""
    rows = edges.searchsorted(wanted)
    return np.where(edges.take(rows, mode="clip") == wanted, rows, -1) if len(edges) else rows


def _bans(travel: Travel, edges: Indices) -> set[Edges]:
    """As sequences of states."""
    streets = travel.network.streets
    starts, ends = streets.ban_start[edges], streets.ban_start[edges + 1]
    last_states, bans = np.repeat(np.arange(len(edges)), ends - starts), spans(starts, ends)
    binding = streets.ban_modes[bans] & int(BARRED[travel.mode]) > 0
    firsts, lasts = streets.ban_path_start[bans[binding]], streets.ban_path_start[bans[binding] + 1]
    steps = iter(_states(edges, streets.ban_path[spans(firsts, lasts)]).tolist())
    lengths = zip(last_states[binding].tolist(), (lasts - firsts).tolist(), strict=True)
    paths = ((last, *[next(steps) for _ in range(length)])[::-1] for last, length in lengths)
    return {path for path in paths if -1 not in path}


def _next_states(before: Indices, onto: Indices, bans: set[Edges], beginnings: list[Edges], edges: int) -> Indices:
    """The state that each turn leads to: the longest beginning of a ban just travelled. A banned turn gives -1."""
    state_of = {path: edges + number for number, path in enumerate(beginnings)}
    after = onto.copy()
    for row in np.flatnonzero((before >= edges) | np.isin(before, [ban[0] for ban in bans])).tolist():
        state, edge = int(before[row]), int(onto[row])
        path = (*(beginnings[state - edges] if state >= edges else (state,)), edge)
        endings = [path[start:] for start in range(len(path) - 1)]
        if any(ending in bans for ending in endings):
            after[row] = -1
        else:
            after[row] = next((state_of[ending] for ending in endings if ending in state_of), edge)
    return after
