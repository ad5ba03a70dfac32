"""The two searches behind `TripDistances`: out from the start, and back from the destination."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from routeval.core.scenario import Closure, Mode, Place
from routeval.network.closures import closed_segments
from routeval.network.grid import Indices, offsets
from routeval.network.index import BARRED, PRIVATE, Network
from routeval.routing.anchors import Anchor, anchors_of
from routeval.routing.protocol import NoRouteError, Table
from routeval.routing.travel import Travel

FAIR_RATIO = 1.6
FAIR_SLACK_M = 1_000.0
GATE_REACH_M = 500.0  # a private gate this near to an end may be the way to it
OFF_ROAD_FACTOR = 3.0  # so that a trip begins and ends as near to its places as it can

Distances = tuple[float, NDArray[np.int32], NDArray[np.float32]]
NO_ROUTE: Distances = math.inf, np.zeros(0, np.int32), np.full((2, 1), np.inf, np.float32)


def search_distances(
    network: Network, mode: Mode, origin: Place, destination: Place, closures: Sequence[Closure]
) -> Distances:
    """The shortest route's length, the nodes that a fair route can pass, and their distances from and to the ends."""
    travel, found = Travel(network, mode, closed_segments(network, closures)), NO_ROUTE
    with suppress(NoRouteError):
        ends = anchors_of(origin, travel), anchors_of(destination, travel)
        for centre, radius_m in travel.circles_round([origin, destination]):
            segments = network.segments_near(centre, radius_m)
            part = _Part(travel, travel.edges_of(segments), *ends)
            found = part.search(trespass=False)
            if FAIR_RATIO * found[0] + FAIR_SLACK_M <= 2 * radius_m:
                return found
            if len(segments) == len(network.streets.segment_length):
                break
        if math.isinf(found[0]):
            found = part.search(trespass=True)
    return found


class _Part:
    """Some edges of the network, with their nodes numbered from 0."""

    def __init__(self, travel: Travel, edges: Indices, origins: list[Anchor], targets: list[Anchor]) -> None:
        self._travel, self._streets, self._edges = travel, travel.network.streets, edges
        self._nodes, local = np.unique(self._streets.edge_tail[np.stack([edges, edges ^ 1])], return_inverse=True)
        self._tails, self._heads = local.reshape(2, -1)
        self._lengths = np.maximum(self._streets.segment_length[edges >> 1].astype(np.float64), 0.01)
        self._ends = self._spots(origins), self._spots(targets)

    def _spots(self, anchors: list[Anchor]) -> tuple[Indices, Table, Table]:
        """The rows of the anchors' edges, how far along each lies, and what it costs to stop there."""
        spots = [
            (edge, abs(edge % 2 * self._streets.segment_length.item(snap.segment) - snap.offset_m), remoteness_m)
            for snap, _, remoteness_m in anchors
            for edge in (2 * snap.segment, 2 * snap.segment + 1)
            if self._travel.may_use(edge)
        ]
        edges, along, remoteness = map(np.array, zip(*spots, strict=True))
        return self._edges.searchsorted(edges), along, OFF_ROAD_FACTOR * (remoteness - remoteness.min())

    def search(self, *, trespass: bool) -> Distances:
        (first, first_m, first_cost), (last, last_m, last_cost) = self._ends
        tails, heads, lengths = self._tails, self._heads, self._lengths
        is_open, passable = self._open(trespass)
        out_m = first_cost + lengths[first] - first_m
        onward = is_open & passable[tails]
        from_start, origin = self._search(tails[onward], heads[onward], lengths[onward], heads[first], out_m)
        back = is_open & passable[heads]
        to_end, target = self._search(heads[back], tails[back], lengths[back], tails[last], last_cost + last_m)

        # The ends are chosen by cost, but only the metres on the road are told.
        totals = np.where(passable, from_start + to_end, np.inf)
        best = int(totals.argmin())
        choices = [(totals[best], first_cost[origin[best]], last_cost[target[best]])]
        for i, j in zip(*np.intersect1d(first, last, return_indices=True)[1:], strict=True):
            if first_m[i] <= last_m[j]:
                choices.append((first_cost[i] + last_m[j] - first_m[i] + last_cost[j], first_cost[i], last_cost[j]))
        total, setting_out, stopping = min(choices)
        if math.isinf(total):
            return NO_ROUTE
        shortest_m = float(total - setting_out - stopping)
        metres = np.maximum([from_start - setting_out, to_end - stopping], 0)
        fair = metres.sum(axis=0) <= FAIR_RATIO * shortest_m + FAIR_SLACK_M
        fair[np.concatenate([heads[first], tails[last]])] = True
        return shortest_m, self._nodes[fair], np.column_stack([metres[:, fair], [np.inf] * 2]).astype(np.float32)

    def _open(self, trespass: bool) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The edges and the nodes that this trip may pass: of private ground, only that which one of its ends is on."""
        mode, rules = self._travel.mode, self._streets.node_rules[self._nodes]
        private, passable = self._travel.is_private(self._edges), rules & int(BARRED[mode]) == 0
        if trespass:
            return np.ones_like(private), passable
        rows = np.concatenate([spots[0] for spots in self._ends])
        links = csr_array((self._lengths[private], (self._tails[private], self._heads[private])), (len(rules),) * 2)
        estate = connected_components(links, directed=False)[1]
        own = np.isin(estate, estate[self._tails[rows[private[rows]]]])
        gates = np.flatnonzero((rules & int(PRIVATE[mode]) > 0) & ~own)
        doors = self._streets.node_xy[self._nodes[self._tails[[spots[0][0] for spots in self._ends]]]]
        gaps = np.linalg.norm(self._streets.node_xy[self._nodes[gates], None] - doors, axis=2)
        passable[gates[gaps.min(axis=1) > GATE_REACH_M]] = False
        return ~private | own[self._tails], passable

    def _search(
        self, tails: Indices, heads: Indices, lengths: Table, seeds: Indices, seed_costs: Table
    ) -> tuple[Table, Indices]:
        """Each node's distance from the nearest seed, and which seed that is."""
        count = len(self._nodes)
        roots = np.arange(count, count + len(seeds))
        tails, heads = np.concatenate([tails, roots]), np.concatenate([heads, seeds])
        order = tails.argsort(kind="stable")  # by hand, since SciPy would add up the lengths of parallel edges
        weights = np.concatenate([lengths, seed_costs + 1e-6])[order]
        graph = csr_array((weights, heads[order].astype(np.int32), offsets(np.bincount(tails))), (roots[-1] + 1,) * 2)
        distances, _, sources = dijkstra(graph, indices=roots, min_only=True, return_predecessors=True)
        return distances[:count], np.maximum(sources[:count] - count, 0)
