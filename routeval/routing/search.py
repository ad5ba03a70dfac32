"""The quickest ways through a graph of turns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from routeval.network.grid import Indices
from routeval.routing.turn_graph import TRESPASS_S, TurnGraph


@dataclass(frozen=True)
class Walk:
    """Edges travelled, from `start` of the way along the first to `end` of the way along the last."""

    edges: list[int]
    start: float
    end: float

    def shares(self) -> list[tuple[float, float]]:
        last = len(self.edges) - 1
        return [(self.start if i == 0 else 0.0, self.end if i == last else 1.0) for i in range(last + 1)]


class Spot(NamedTuple):
    """A point on an edge, with the cost of getting between it and its place."""

    edge: int
    share: float
    cost: float
    private: bool
    states: list[int]


class Search:
    """The quickest ways from a set of spots to everywhere.

    Each origin is a new state with the turns of its edge, so that the edge itself can still be reached by going round
    the block: a target may lie just behind the origin on a one-way street.
    """

    def __init__(self, graph: TurnGraph, origins: list[Spot]) -> None:
        self._graph = graph
        self._origins = origins
        self._first_origin = len(graph.state_edge)
        root = self._first_origin + len(origins)
        turns, onward = graph.turns, graph.turns[[origin.states[0] for origin in origins]]
        leaving = [spot.cost + (1 - spot.share) * graph.edge_cost[spot.states[0]] + 1e-6 for spot in origins]
        weights = np.concatenate([turns.data, onward.data, leaving])
        columns = np.concatenate([turns.indices, onward.indices, np.arange(self._first_origin, root)])
        rows = np.concatenate([turns.indptr, turns.nnz + onward.indptr[1:], [len(weights)]])
        extended = csr_array((weights, columns.astype(np.int32), rows.astype(np.int32)), shape=(root + 1, root + 1))
        self._cost, previous = dijkstra(extended, indices=root, return_predecessors=True)
        self._previous: Indices = previous

    def walk_to(self, targets: list[Spot]) -> Walk | None:
        cost, state, target = min(self._arrivals(targets))
        if cost == np.inf:
            return None
        states = []
        while state < self._first_origin:
            states.append(state)
            state = self._previous.item(state)
        origin = self._origins[state - self._first_origin]
        return Walk([origin.edge, *self._graph.state_edge[states[::-1]].tolist()], origin.share, target.share)

    def _arrivals(self, targets: list[Spot]) -> Iterator[tuple[float, int, Spot]]:
        origin_on = {spot.edge: (self._first_origin + number, spot) for number, spot in enumerate(self._origins)}
        for target in targets:
            states = target.states.copy()
            if target.edge in origin_on and origin_on[target.edge][1].share <= target.share:
                states.append(origin_on[target.edge][0])
            rest = (1 - target.share) * self._graph.edge_cost[target.states[0]]
            for state in states:
                cost = self._cost[state]
                if target.private and cost >= TRESPASS_S:  # to stop there is no trespass
                    cost -= TRESPASS_S
                yield cost - rest + target.cost, state, target
