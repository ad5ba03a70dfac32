"""A network as a graph of lawful turns, for one mode of travel.

A *state* is an edge that has just been travelled. The first states are the edges themselves. A ban through several
edges adds a state for each of its beginnings, so that a plain shortest-path search obeys it exactly.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from routeval.core.scenario import Mode
from routeval.network.index import AGAINST, BARRED, Flag, Network, NodeFlag, RoadClass, Rule, Streets
from routeval.routing.protocol import Table

Indices = NDArray[np.int64]
Edges = tuple[int, ...]

WALK_M_S = 1.35
BIKE_M_S = 4.5

# Seconds that pass.
RIGHT_ANGLE_S = {"drive": 7.0, "bike": 4.0, "walk": 0.0}
SIGNAL_S = 2.0
U_TURN_S = 20.0

# Reluctance: it steers the choice of route, and is not counted in its duration.
U_TURN_RELUCTANCE_S = 120.0
NEW_ROAD_RELUCTANCE_S = {"drive": 3.0, "bike": 10.0, "walk": 20.0}
PRIVATE_FACTOR = 8.0
UNNAMED_FACTOR = {"drive": 1.0, "bike": 1.5, "walk": 2.0}  # directions cannot say which unnamed path to take
DRIVE_FACTORS = {RoadClass.SERVICE: 2.0, RoadClass.TRACK: 6.0}
FERRY_FACTOR = 4.0


@dataclass(frozen=True, eq=False)
class TurnGraph:
    turns: csr_array  # from state to state: the cost of the turn and of the edge turned onto
    state_edge: Indices
    usable: NDArray[np.bool_]  # by edge, as are the next two
    edge_seconds: Table
    edge_cost: Table
    streets: Streets
    mode: Mode
    closed: frozenset[int]  # segments

    @cached_property
    def component(self) -> Indices:
        """By state. Within a component every state can be reached from every other."""
        return np.asarray(connected_components(self.turns, connection="strong")[1])

    def states_of(self, edge: int) -> list[int]:
        return [edge, *self._ban_states.get(edge, ())]

    @cached_property
    def _ban_states(self) -> dict[int, list[int]]:
        states: dict[int, list[int]] = {}
        for state in range(len(self.usable), len(self.state_edge)):
            states.setdefault(int(self.state_edge[state]), []).append(state)
        return states


def build_turn_graph(network: Network, mode: Mode, closed: frozenset[int]) -> TurnGraph:
    streets = network.streets
    usable = (streets.edge_rules & int(BARRED[mode] | AGAINST[mode])) == 0
    usable.reshape(-1, 2)[sorted(closed)] = False
    seconds, cost = _edge_costs(streets, mode)

    bans = _bans(streets, mode)
    beginnings = sorted({ban[:length] for ban in bans for length in range(2, len(ban))})
    state_edge = np.concatenate([np.arange(len(usable)), np.array([path[-1] for path in beginnings], np.int64)])
    before, onto = _successors(streets, state_edge)
    source = state_edge[before]
    lawful = usable[source] & usable[onto]
    if mode == "drive":
        blocked = (streets.node_flags[streets.edge_tail[onto]] & int(NodeFlag.BLOCKS_CARS)) > 0
        lawful &= ~blocked | (onto == source ^ 1)
    before, onto = before[lawful], onto[lawful]
    after = _next_states(before, onto, bans, beginnings, len(usable))
    before, onto, after = (array[after >= 0] for array in (before, onto, after))

    source = state_edge[before]
    roads = streets.segment_road
    weights = cost[onto] + turn_seconds(streets, mode, source, onto)
    weights += NEW_ROAD_RELUCTANCE_S[mode] * (roads[source >> 1] != roads[onto >> 1])
    weights += U_TURN_RELUCTANCE_S * (onto == source ^ 1)
    turns = csr_array((weights, (before, after)), shape=(len(state_edge),) * 2)
    return TurnGraph(turns, state_edge, usable, seconds, cost, streets, mode, closed)


def turn_seconds(streets: Streets, mode: Mode, source: Indices, onto: Indices) -> Table:
    node = streets.edge_tail[onto]
    angle = np.abs((streets.edge_bearing[onto] - streets.edge_bearing[source ^ 1]) % 360 - 180).astype(np.float64)
    at_junction = streets.out_start[node + 1] - streets.out_start[node] > 2
    seconds: Table = RIGHT_ANGLE_S[mode] * (angle / 90) ** 2 * at_junction
    if mode != "walk":
        seconds += SIGNAL_S * ((streets.node_flags[node] & int(NodeFlag.SIGNAL)) > 0) + U_TURN_S * (onto == source ^ 1)
    return seconds


def _edge_costs(streets: Streets, mode: Mode) -> tuple[Table, Table]:
    """Each edge's duration, and its duration weighed by reluctance."""
    kind = streets.segment_class
    speed = np.maximum(streets.segment_speed.astype(np.float64), 0.5)
    if mode != "drive":
        speed[kind != RoadClass.FERRY] = WALK_M_S if mode == "walk" else BIKE_M_S
    seconds = np.repeat(np.maximum(streets.segment_length, 0.01) / speed, 2)

    nameless = (streets.segment_road == 0) & (streets.segment_flags & int(Flag.LINK | Flag.ROUNDABOUT) == 0)
    factor = np.where(nameless, UNNAMED_FACTOR[mode], 1.0)
    factor[kind == RoadClass.FERRY] = FERRY_FACTOR
    if mode == "drive":
        for road_class, reluctance in DRIVE_FACTORS.items():
            factor[kind == road_class] = reluctance
    private = (streets.edge_rules & int(Rule.PRIVATE)) > 0
    return seconds, seconds * np.repeat(factor, 2) * np.where(private & (mode == "drive"), PRIVATE_FACTOR, 1.0)


def _bans(streets: Streets, mode: Mode) -> set[Edges]:
    last_edges = np.repeat(np.arange(len(streets.edge_tail)), np.diff(streets.ban_start)).tolist()
    starts, steps = streets.ban_path_start.tolist(), streets.ban_path.tolist()
    binding = np.flatnonzero(streets.ban_modes & int(BARRED[mode])).tolist()
    return {(*reversed(steps[starts[ban] : starts[ban + 1]]), last_edges[ban]) for ban in binding}


def _successors(streets: Streets, state_edge: Indices) -> tuple[Indices, Indices]:
    """Every pair of a state and an edge that leaves its head."""
    heads = streets.edge_tail[state_edge ^ 1]
    counts = streets.out_start[heads + 1] - streets.out_start[heads]
    states = np.repeat(np.arange(len(state_edge)), counts)
    rows = np.arange(len(states)) + (streets.out_start[heads] - (np.cumsum(counts) - counts))[states]
    return states, streets.out_edges[rows].astype(np.int64)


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
