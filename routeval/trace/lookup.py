"""What the names in directions mean on one map."""

import math
from collections import Counter
from typing import NamedTuple

from routeval.core.geo import Point
from routeval.core.step import Clue, Name
from routeval.network.index import Network, RoadClass
from routeval.network.landmarks import Landmark
from routeval.network.names import Matches, Names

OWN_NAME = 1.1  # a name that matches this well is the road's own, and not merely like it
AS_GOOD = 0.7  # matches this much worse than the best are meant too
ONE_OF_TWO_NAMES = 1.75  # "Elm Street (A5)" fits the stretch that is both better than the rest of either
ASIDE_ALONE = 4.5  # and a road that is only the one in brackets fits worst
MAX_NAMES = 4  # for one road
MAX_NAMESAKES = 40
REGION_M = 120_000.0  # round the start, in which places are looked up
DOORSTEP_M = 50.0  # how near a route comes to a place that it is said to pass
SETTLEMENT_M = {"city": 4000.0, "town": 2000.0, "village": 1000.0, "suburb": 1000.0, "hamlet": 600.0}
NEIGHBOURHOOD_M = 400.0


class Spot(NamedTuple):
    """A place as a clue: it is met within `reach_m` of its point."""

    point: Point
    radius_m: float
    reach_m: float
    is_settlement: bool
    is_known: bool  # a stranger could find it from afar


class Target(NamedTuple):
    """A clue with the roads and places that it may mean. With neither, and no feature, the map cannot check it."""

    clue: Clue
    roads: frozenset[int]
    spots: list[Spot]


class Lookup:
    """Places of one name are many, so those nearest `origin` are meant."""

    def __init__(self, network: Network, names: Names, origin: Point) -> None:
        self._network, self._names, self._origin = network, names, origin

    def roads(self, names: list[Name]) -> Matches:
        """The roads that any of these names for one road may mean."""
        if any(name.generic == "frontage" for name in names):
            return self._frontage(names)
        found = [self._matches(name) for name in names[:MAX_NAMES] if not name.generic]
        if len(found) == 1:
            return found[0]
        named = Counter(road for matches in found for road in matches)
        most = max(named.values(), default=0)
        costs = {road: min(matches.get(road, math.inf) for matches in found) for road in named}
        is_second_aside = len(found) > 1 and bool(found[0]) and names[1].aside
        return {
            road: cost
            + (ASIDE_ALONE if is_second_aside and road not in found[0] else ONE_OF_TWO_NAMES * (named[road] < most))
            for road, cost in costs.items()
        }

    def own(self, name: Name) -> Matches:
        """The roads that a name in passing means. A town's name does not mean the road named after it."""
        matches = self.roads([name])
        is_road = min(matches.values(), default=math.inf) <= OWN_NAME and (name.road_like or not self.is_town(name))
        return matches if is_road else {}

    def is_place(self, name: Name) -> bool:
        return self._names.landmarks.match(name.text, self._origin, REGION_M)[1]

    def is_town(self, name: Name) -> bool:
        return self.is_place(name) and any(spot.is_settlement for spot in self.spots(name))

    def spots(self, name: Name) -> list[Spot]:
        found = (
            [] if name.generic else self._names.landmarks.match(name.text, self._origin, REGION_M)[0][:MAX_NAMESAKES]
        )
        return [_spot(self._network.landmarks[index]) for index in found]

    def signs(self, name: Name) -> set[int]:
        return set() if name.generic else self._names.signs.saying(name.text)

    def signs_of_exit(self, number: str) -> set[int]:
        return self._names.signs.with_exit(number)

    def target(self, clue: Clue) -> Target:
        if (name := clue.name) is None or name.generic:
            return Target(clue, frozenset(), [])
        matches = self._names.roads.match(name.text) if name.road_like or not clue.side else {}
        best = min(matches.values(), default=math.inf)
        is_road = best <= (math.inf if name.road_like else OWN_NAME if name.proper else 0.0)
        roads = frozenset(road for road, cost in matches.items() if is_road and cost <= best + AS_GOOD)
        return Target(clue, roads, [] if roads and name.road_like and not name.way else self.spots(name))

    def _matches(self, name: Name) -> Matches:
        matches = self._names.roads.match(name.text)
        return matches if name.proper else {road: cost for road, cost in matches.items() if cost <= OWN_NAME}

    def _frontage(self, names: list[Name]) -> Matches:
        """A frontage road is named as such, or after its freeway."""
        matches = dict(self._names.roads.frontage_roads)
        classes = self._network.streets.segment_class
        named = [road for name in names if name.proper for road in self._names.roads.match(name.text)]
        for road in named or self._names.roads.named_by_number:
            if (classes[self._network.segments_of(road)] > RoadClass.MOTORWAY).all():
                matches[road] = 0.0
        return matches


def _spot(landmark: Landmark) -> Spot:
    key, _, value = landmark.kind.partition("=")
    extent_m = SETTLEMENT_M.get(value, NEIGHBOURHOOD_M) if key == "place" and value != "square" else 0.0
    reach_m = max(landmark.radius_m + DOORSTEP_M, extent_m)
    radius_m = max(landmark.radius_m, extent_m)
    is_known = landmark.notable or radius_m > 2 * DOORSTEP_M
    return Spot((landmark.x, landmark.y), radius_m, reach_m, extent_m > NEIGHBOURHOOD_M, is_known)
