"""The built-in router: quickest routes on the scenario's own network."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import numpy as np

from routeval.core.geo import Points
from routeval.core.scenario import Closure, Mode, Place
from routeval.network.closures import closed_segments
from routeval.network.index import Network, RoadClass
from routeval.routing.anchors import Anchor, anchors_of, connected_anchors
from routeval.routing.choice import BUILTIN_VERSION
from routeval.routing.protocol import Matrix, NoRouteError, Route, joined
from routeval.routing.search import Search, Spot
from routeval.routing.search import Walk as Walk
from routeval.routing.travel import Travel
from routeval.routing.turn_graph import TurnGraph, build_turn_graph

# Dearer than any travel, so that a route ends as near to its place as it can.
REMOTENESS_S_PER_M = {"drive": 1.5, "bike": 2.0, "walk": 4.0}
VERBS = {"drive": "drive", "bike": "cycle", "walk": "walk"}

WHOLE_MAP_SEGMENTS = 100_000  # a map up to this size is searched whole, on one graph that all its trips share
MINOR_ROADS_M = 15_000.0  # on a larger one, a drive keeps to main roads where it is farther than this from every place
LEEWAY = 1.5  # a circle is wide enough when a route that left it would be this many times as long as the one found

T = TypeVar("T")


class BuiltinRouter:
    version = BUILTIN_VERSION

    def __init__(self, network: Network, mode: Mode, closures: Sequence[Closure] = ()) -> None:
        self.network = network
        self.travel = _travel(network, mode, tuple(closures))

    def route(self, places: Sequence[Place]) -> Route:
        return joined([self.route_along(walk) for walk in self.walks(places)])

    def walks(self, places: Sequence[Place]) -> list[Walk]:
        """The legs through the places, in the order given."""

        def search(graph: TurnGraph) -> tuple[list[Walk], float]:
            if len(places) == 2:
                spots = [self._spots(anchors, graph) for anchors in choices]
            else:
                spots = [self._spots([anchor], graph) for anchor in connected_anchors(places, self.travel, graph)]
            walks = []
            for (start, origins), (end, targets) in pairwise(zip(places, spots, strict=True)):
                walk = Search(graph, origins).walk_to(targets)
                if walk is None:
                    verb = VERBS[self.travel.mode]
                    raise NoRouteError(f"the map has no way to {verb} from {start.name} to {end.name}")
                walks.append(walk)
            return walks, max(self.measure(walk)[0] for walk in walks)

        choices = [anchors_of(place, self.travel) for place in places]
        return self._around(places, search)

    def matrix(self, places: Sequence[Place]) -> Matrix:
        def search(graph: TurnGraph) -> tuple[Matrix, float]:
            spots = [self._spots([anchor], graph) for anchor in connected_anchors(places, self.travel, graph)]
            table = np.zeros((2, len(places), len(places)))
            for row, origins in enumerate(spots):
                onward = Search(graph, origins)
                for column, targets in enumerate(spots):
                    if column != row:
                        walk = onward.walk_to(targets)
                        table[:, row, column] = self.measure(walk) if walk else np.nan
            return Matrix(*table.round(1)), float(table[0].max())

        return self._around(places, search)

    def connected_anchors(self, places: Sequence[Place]) -> list[Anchor]:
        """One spot for each place, such that each can be reached from all the others. Raises NoRouteError."""
        return self._around(places, lambda graph: (connected_anchors(places, self.travel, graph), 0.0))

    def walks_from(self, start: Place, places: Sequence[Place]) -> list[Walk | None]:
        """The quickest way to each place; None where there is none."""

        def search(graph: TurnGraph) -> tuple[list[Walk | None], float]:
            onward = Search(graph, self._spots(origins, graph))
            walks = [walk_to(place, onward, graph) for place in places]
            return walks, max((self.measure(walk)[0] for walk in walks if walk), default=0.0)

        def walk_to(place: Place, onward: Search, graph: TurnGraph) -> Walk | None:
            try:
                return onward.walk_to(self._spots(anchors_of(place, self.travel), graph))
            except NoRouteError:
                return None

        origins = anchors_of(start, self.travel)
        return self._around([start, *places], search)

    def _around(self, places: Sequence[Place], search: Callable[[TurnGraph], tuple[T, float]]) -> T:
        """Search as little of the map as will do. `search` gives its answer and the length of its longest leg."""
        streets = self.network.streets
        if len(streets.segment_length) <= WHOLE_MAP_SEGMENTS:
            return search(_whole_graph(self.travel))[0]
        answers: list[T] = []
        for centre, radius_m in self.travel.circles_round(places):
            segments = near = self.network.segments_near(centre, radius_m)
            if self.travel.mode == "drive" and radius_m > MINOR_ROADS_M:
                points = (self.network.projection.point(*place.lonlat) for place in places)
                local = np.concatenate([self.network.segments_near(point, MINOR_ROADS_M) for point in points])
                kinds = streets.segment_class[near]
                segments = near[(kinds <= RoadClass.TERTIARY) | (kinds == RoadClass.FERRY) | np.isin(near, local)]
            for part in (segments, near)[: 1 + (len(segments) < len(near))]:
                try:
                    answer, longest_m = search(build_turn_graph(self.travel, part))
                except NoRouteError as error:
                    for place in places:
                        anchors_of(place, self.travel)  # no circle is wide enough for one that is off the map
                    failure = error
                    continue
                if LEEWAY * longest_m <= 2 * radius_m:
                    return answer
                answers.append(answer)
                break
            if len(near) == len(streets.segment_length):
                break
        if not answers:
            raise failure
        return answers[-1]

    def distances_from(self, start: Place, places: Sequence[Place]) -> list[float | None]:
        return [self.measure(walk)[0] if walk else None for walk in self.walks_from(start, places)]

    def measure(self, walk: Walk) -> tuple[float, float]:
        """Metres and seconds."""
        edges = np.array(walk.edges)
        shares = np.ones(len(edges))
        shares[0] -= walk.start
        shares[-1] -= 1 - walk.end
        seconds = shares @ self.travel.seconds(edges) + self.travel.turn_seconds(edges[:-1], edges[1:]).sum()
        return float(shares @ self.network.streets.segment_length[edges >> 1]), float(seconds)

    def route_along(self, walk: Walk) -> Route:
        pieces = [cut(self.network.shape(e), *shares) for e, shares in zip(walk.edges, walk.shares(), strict=True)]
        points = np.concatenate([pieces[0][:1], *(piece[1:] for piece in pieces)])
        return Route(self.network.projection.lonlats(points).tolist(), *self.measure(walk))

    def _spots(self, anchors: list[Anchor], graph: TurnGraph) -> list[Spot]:
        spots = []
        for snap, _, remoteness_m in anchors:
            share = min(1.0, snap.offset_m / max(float(self.network.streets.segment_length[snap.segment]), 0.01))
            cost = remoteness_m * REMOTENESS_S_PER_M[self.travel.mode]
            for edge, along in ((2 * snap.segment, share), (2 * snap.segment + 1, 1 - share)):
                if states := graph.states_of(edge):
                    spots.append(Spot(edge, along, cost, bool(self.travel.is_private(edge)), states))
        return spots


def cut(points: Points, start: float, end: float) -> Points:
    """The part of a line between two shares of its length."""
    if start == 0 and end == 1:
        return points
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
    first, last = start * along[-1], end * along[-1]
    stations = [first, *along[(along > first) & (along < last)], last]
    return np.column_stack([np.interp(stations, along, axis) for axis in points.T])


@lru_cache(maxsize=4)
def _travel(network: Network, mode: Mode, closures: tuple[Closure, ...]) -> Travel:
    return Travel(network, mode, closed_segments(network, closures))


@lru_cache(maxsize=2)
def _whole_graph(travel: Travel) -> TurnGraph:
    return build_turn_graph(travel, np.arange(len(travel.network.streets.segment_length)))
