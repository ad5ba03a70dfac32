"""The ways that a traveller chooses between: every street, and those paths and lanes that no street stands in for.

Pavements, crossings, driveways and parking aisles drop out by that rule, tagged or not. A footbridge stays.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from routeval.core.geo import Point
from routeval.core.scenario import Mode
from routeval.network.index import AGAINST, BARRED, PRIVATE, Flag, Network, RoadClass

# A path is kept where the way round is longer than this many times its length, plus the slack.
DETOUR = 2.0
DETOUR_SLACK_M = 150.0
PATHS_M = 3000.0  # on a large map, paths are weighed only this near to the trip's places

Mask = NDArray[np.bool_]


class Ways:
    """`kept` is by segment. `part` is by edge: two share it if each one's head can be reached from the other's."""

    def __init__(self, network: Network, mode: Mode, closed: frozenset[int], around: Sequence[Point] = ()) -> None:
        streets = network.streets
        self._network, self._tails = network, np.asarray(streets.edge_tail)
        lawful = streets.edge_rules & int(BARRED[mode] | AGAINST[mode]) == 0
        is_open = lawful.reshape(-1, 2).any(axis=1)
        gated = streets.node_rules[self._tails] & int(BARRED[mode]) > 0
        self.kept = _streets(network, is_open)

        hindered = gated | (streets.edge_rules & int(PRIVATE[mode]) > 0)
        minor = is_open & ~self.kept & ~hindered.reshape(-1, 2).any(axis=1)
        if mode == "drive":
            minor &= streets.segment_flags & int(Flag.DRIVEWAY) == 0
        if around:
            near = np.concatenate([network.segments_near(point, PATHS_M) for point in around])
            minor &= np.isin(np.arange(len(minor)), near)
        self._add_short_cuts(minor, self.kept & is_open)

        lawful &= np.repeat(self.kept, 2)
        lawful.reshape(-1, 2)[list(closed)] = False
        tails = self._tails.copy()
        tails[gated] = len(streets.node_xy) + np.arange(gated.sum())  # each side of a barrier is a dead end
        heads, size = tails.reshape(-1, 2)[:, ::-1].ravel(), len(streets.node_xy) + int(gated.sum())
        graph = csr_array((np.ones(lawful.sum()), (tails[lawful], heads[lawful])), shape=(size, size))
        labels = connected_components(graph, connection="strong")[1]
        self.lawful: Mask = lawful
        self.part: NDArray[Any] = labels[heads]
        self.part_sizes = np.bincount(labels)

    def _add_short_cuts(self, minor: Mask, usable: Mask) -> None:
        """Shortest first, so that of two paths side by side only one is kept."""
        streets = self._network.streets
        arrays = streets.out_start, streets.out_edges, streets.edge_tail, streets.segment_length, usable
        starts, leaving, tails, lengths, may_use = (np.asarray(array).data for array in arrays)

        def is_within(origin: int, target: int, limit_m: float) -> bool:
            queue, seen = [(0.0, origin)], set()
            while queue:
                metres, node = heapq.heappop(queue)
                if node not in seen:
                    seen.add(node)
                    for edge in leaving[starts[node] : starts[node + 1]]:
                        if may_use[edge >> 1] and (further := metres + lengths[edge >> 1]) <= limit_m:
                            if tails[edge ^ 1] == target:
                                return True
                            heapq.heappush(queue, (further, tails[edge ^ 1]))
            return False

        for metres, origin, target, path in self._links(minor, usable):
            if not is_within(origin, target, DETOUR * metres + DETOUR_SLACK_M):
                segments = list(path)
                self.kept[segments] = usable[segments] = True

    def _links(self, minor: Mask, usable: Mask) -> Iterator[tuple[float, int, int, Iterator[int]]]:
        """The shortest chain of minor ways between each two street nodes whose nearest minor ways touch."""
        streets, ends = self._network.streets, self._tails.reshape(-1, 2)
        segments = np.flatnonzero(minor)
        segments = segments[np.argsort(-streets.segment_length[segments], kind="stable")]
        between = {
            (min(a, b), max(a, b)): s for s, (a, b) in zip(segments.tolist(), ends[segments].tolist(), strict=True)
        }
        segments, sources = np.array(list(between.values()), dtype=np.int64), np.unique(ends[usable])
        if not (len(segments) and len(sources)):
            return
        one, other = ends[segments].T
        lengths = np.maximum(streets.segment_length[segments].astype(np.float64), 0.01)
        graph = csr_array((lengths, (one, other)), shape=(len(streets.node_xy),) * 2)
        metres, before, owner = dijkstra(graph, False, sources, return_predecessors=True, min_only=True)

        def chain(segment: int) -> Iterator[int]:
            yield segment
            for node in ends[segment].tolist():
                while (earlier := int(before[node])) >= 0:
                    yield between[min(node, earlier), max(node, earlier)]
                    node = earlier

        totals, seen = metres[one] + metres[other] + lengths, set()
        for total, a, b, segment in sorted(
            zip(totals.tolist(), owner[one].tolist(), owner[other].tolist(), segments.tolist(), strict=True)
        ):
            if a != b and math.isfinite(total) and (pair := (min(a, b), max(a, b))) not in seen:
                seen.add(pair)
                yield total, a, b, chain(segment)


def _streets(network: Network, is_open: Mask) -> Mask:
    """With those that are closed to this traveller, who can see them, and the paths that have a name of their own."""
    streets = network.streets
    flags, road_class, road = streets.segment_flags, streets.segment_class, streets.segment_road
    plain = flags & int(Flag.PAVEMENT | Flag.CROSSING | Flag.AREA | Flag.DRIVEWAY) == 0
    is_street = plain & np.where(
        road > 0, road_class <= RoadClass.PEDESTRIAN, is_open & (road_class <= RoadClass.STREET)
    )
    taken = {name for index in np.unique(road[is_street]).tolist() for name in network.roads[index].names}
    has_own_name = np.array([bool(names) and names[0] not in taken for names, _ in network.roads])
    kept: Mask = is_street | (is_open & ((plain & has_own_name[road]) | (road_class == RoadClass.FERRY)))
    return kept
