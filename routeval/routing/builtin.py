"""The built-in router: quickest routes on the scenario's own network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from routeval.core.geo import Points
from routeval.core.scenario import Closure, Mode, Place
from routeval.network.closures import closed_segments
from routeval.network.index import Network
from routeval.routing.anchors import Anchor, anchors_of, connected_anchors
from routeval.routing.choice import BUILTIN_VERSION
from routeval.routing.protocol import Matrix, NoRouteError, Route, joined
from routeval.routing.turns import Indices, TurnGraph, build_turn_graph, turn_seconds

# Dearer than any travel, so that a route ends as near to its place as it can.
REMOTENESS_S_PER_M = {"drive": 1.5, "bike": 2.0, "walk": 4.0}
VERBS = {"drive": "drive", "bike": "cycle", "walk": "walk"}


@dataclass(frozen=True)
class Walk:
    """Edges travelled, from `start` of the way along the first to `end` of the way along the last."""

    edges: list[int]
    start: float
    end: float

    def shares(self) -> list[tuple[float, float]]:
        last = len(self.edges) - 1
        return [(self.start if i == 0 else 0.0, self.end if i == last else 1.0) for i in range(last + 1)]


class _Spot(NamedTuple):
    """A point on an edge, with the cost of getting between it and its place."""

    edge: int
    share: float
    cost: float


class BuiltinRouter:
    version = BUILTIN_VERSION

    def __init__(self, network: Network, mode: Mode, closures: Sequence[Closure] = ()) -> None:
        self.network = network
        self.graph = _turn_graph(network, mode, tuple(closures))

    def route(self, places: Sequence[Place]) -> Route:
        return joined([self.route_along(walk) for walk in self.walks(places)])

    def walks(self, places: Sequence[Place]) -> list[Walk]:
        """The legs through the places, in the order given."""
        if len(places) == 2:
            spots = [self._spots(anchors_of(place, self.network, self.graph)) for place in places]
        else:
            spots = [self._spots([anchor]) for anchor in connected_anchors(places, self.network, self.graph)]
        walks = []
        for (start, origins), (end, targets) in pairwise(zip(places, spots, strict=True)):
            walk = _Search(self.graph, origins).walk_to(targets)
            if walk is None:
                raise NoRouteError(f"the map has no way to {VERBS[self.graph.mode]} from {start.name} to {end.name}")
            walks.append(walk)
        return walks

    def matrix(self, places: Sequence[Place]) -> Matrix:
        spots = [self._spots([anchor]) for anchor in connected_anchors(places, self.network, self.graph)]
        table = np.zeros((2, len(places), len(places)))
        for row, origins in enumerate(spots):
            search = _Search(self.graph, origins)
            for column, targets in enumerate(spots):
                if column != row:
                    walk = search.walk_to(targets)
                    table[:, row, column] = self.measure(walk) if walk else np.nan
        return Matrix(*table.round(1))

    def walks_from(self, start: Place, places: Sequence[Place]) -> list[Walk | None]:
        """The quickest way to each place; None where there is none."""
        search = _Search(self.graph, self._spots(anchors_of(start, self.network, self.graph)))

        def walk_to(place: Place) -> Walk | None:
            try:
                return search.walk_to(self._spots(anchors_of(place, self.network, self.graph)))
            except NoRouteError:
                return None

        return [walk_to(place) for place in places]

    def distances_from(self, start: Place, places: Sequence[Place]) -> list[float | None]:
        return [self.measure(walk)[0] if walk else None for walk in self.walks_from(start, places)]

    def measure(self, walk: Walk) -> tuple[float, float]:
        """Metres and seconds."""
        edges = np.array(walk.edges)
        shares = np.ones(len(edges))
        shares[0] -= walk.start
        shares[-1] -= 1 - walk.end
        streets = self.network.streets
        turning = turn_seconds(streets, self.graph.mode, edges[:-1], edges[1:]).sum()
        seconds = shares @ self.graph.edge_seconds[edges] + turning
        return float(shares @ streets.segment_length[edges >> 1]), float(seconds)

    def route_along(self, walk: Walk) -> Route:
        pieces = [cut(self.network.shape(e), *shares) for e, shares in zip(walk.edges, walk.shares(), strict=True)]
        points = np.concatenate([pieces[0][:1], *(piece[1:] for piece in pieces)])
        return Route(self.network.projection.lonlats(points).tolist(), *self.measure(walk))

    def _spots(self, anchors: list[Anchor]) -> list[_Spot]:
        spots = []
        for snap, _, remoteness_m in anchors:
            share = min(1.0, snap.offset_m / max(float(self.network.streets.segment_length[snap.segment]), 0.01))
            cost = remoteness_m * REMOTENESS_S_PER_M[self.graph.mode]
            spots += [_Spot(2 * snap.segment, share, cost), _Spot(2 * snap.segment + 1, 1 - share, cost)]
        return [spot for spot in spots if self.graph.usable[spot.edge]]


def cut(points: Points, start: float, end: float) -> Points:
    """The part of a line between two shares of its length."""
    if start == 0 and end == 1:
        return points
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
    first, last = start * along[-1], end * along[-1]
    stations = [first, *along[(along > first) & (along < last)], last]
    return np.column_stack([np.interp(stations, along, axis) for axis in points.T])


@lru_cache(maxsize=2)
def _turn_graph(network: Network, mode: Mode, closures: tuple[Closure, ...]) -> TurnGraph:
    return build_turn_graph(network, mode, closed_segments(network, closures))


class _Search:
    """The quickest ways from a set of spots to everywhere.

    Each origin is a new state with the turns of its edge, so that the edge itself can still be reached by going round
    the block: a target may lie just behind the origin on a one-way street.
    """

    def __init__(self, graph: TurnGraph, origins: list[_Spot]) -> None:
        self._graph = graph
        self._origins = origins
        self._first_origin = len(graph.state_edge)
        root = self._first_origin + len(origins)
        turns, onward = graph.turns, graph.turns[[origin.edge for origin in origins]]
        leaving = [spot.cost + (1 - spot.share) * graph.edge_cost[spot.edge] + 1e-6 for spot in origins]
        weights = np.concatenate([turns.data, onward.data, leaving])
        columns = np.concatenate([turns.indices, onward.indices, np.arange(self._first_origin, root)])
        rows = np.concatenate([turns.indptr, turns.nnz + onward.indptr[1:], [len(weights)]])
        extended = csr_array((weights, columns.astype(np.int32), rows.astype(np.int32)), shape=(root + 1, root + 1))
        self._cost, previous = dijkstra(extended, indices=root, return_predecessors=True)
        self._previous: Indices = previous

    def walk_to(self, targets: list[_Spot]) -> Walk | None:
        cost, state, target = min(self._arrivals(targets))
        if cost == np.inf:
            return None
        states = []
        while state < self._first_origin:
            states.append(state)
            state = self._previous.item(state)
        origin = self._origins[state - self._first_origin]
        return Walk([origin.edge, *self._graph.state_edge[states[::-1]].tolist()], origin.share, target.share)

    def _arrivals(self, targets: list[_Spot]) -> Iterator[tuple[float, int, _Spot]]:
        origin_on = {spot.edge: (self._first_origin + number, spot) for number, spot in enumerate(self._origins)}
        for target in targets:
            states = self._graph.states_of(target.edge)
            if target.edge in origin_on and origin_on[target.edge][1].share <= target.share:
                states.append(origin_on[target.edge][0])
            rest = (1 - target.share) * self._graph.edge_cost[target.edge]
            for state in states:
                yield self._cost[state] - rest + target.cost, state, target
