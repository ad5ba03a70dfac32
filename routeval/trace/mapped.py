"""A scenario laid on its map, ready for any number of answers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from routeval.core.errors import ScenarioError
from routeval.core.geo import Point, Projection, great_circle_m, length_words
from routeval.core.scenario import Mode, Place, Scenario
from routeval.network.closures import closed_segments
from routeval.network.index import Network, Snap
from routeval.network.names import Names
from routeval.network.nearby_names import names_near
from routeval.network.spelling import words_of
from routeval.network.view import StreetView, view_of
from routeval.routing.distances import TripDistances, trip_distances

OFF_MAP_M = 1000.0
MAX_REACH_M = 2000.0
DOOR_M = 120.0  # from a place to the first street that directions name
AT_THE_EDGE_M = 45.0
NEAR_BRANCH_M = 250.0

Distances = Callable[[Mode, Place, Place], TripDistances | None]


@dataclass(frozen=True, eq=False)
class MappedPlace:
    """A place in the map's own plane."""

    place: Place
    point: Point
    outline: list[Point]
    snaps: list[Snap]  # the roads that a route from here may set out on, nearest first
    roads: list[int]  # of each snap

    @property
    def name(self) -> str:
        return self.place.name

    @cached_property
    def reach_m(self) -> float:
        """The radius of a circle that holds all of it."""
        return max([self.place.radius_m, 1.0, *(math.dist(self.point, p) + AT_THE_EDGE_M for p in self.outline)])

    def beyond_m(self, point: Point) -> float:
        """How far a point is from being there; 0 if it is."""
        beyond = math.dist(self.point, point) - self.place.radius_m
        if beyond > 0 and len(self.outline) > 1:
            import shapely  # only areas need it, and it is slow to import

            beyond = min(beyond, self._shape.distance(shapely.Point(point)) - AT_THE_EDGE_M)
        return max(0.0, beyond)

    def is_called(self, text: str) -> bool:
        words = set(words_of(text))
        return any(words <= set(words_of(name)) for name in (self.place.name, *self.place.aliases))

    def branch_at(self, point: Point, projection: Projection) -> Place | None:
        """The farther place of the same name that a point has reached, if any."""
        reached = (
            b for b in self.place.branches if math.dist(projection.point(*b.lonlat), point) < b.radius_m + NEAR_BRANCH_M
        )
        return next(reached, None)

    @cached_property
    def _shape(self) -> Any:
        import shapely

        closed = len(self.outline) > 3 and self.outline[0] == self.outline[-1]
        return shapely.Polygon(self.outline) if closed else shapely.LineString(self.outline)


@dataclass(frozen=True, eq=False)
class MappedScenario:
    scenario: Scenario
    network: Network
    places: list[MappedPlace]  # the start, then the destination or the stops
    closed: frozenset[int]
    distances: Distances  # for the rubric alone

    @cached_property
    def names(self) -> Names:
        return names_near(self.network, [place.lonlat for place in self.scenario.places])

    def view(self, mode: Mode) -> StreetView:
        return view_of(self.network, mode, self.closed)


def lay_on_map(scenario: Scenario, network: Network, distances: Distances | None = None) -> MappedScenario:
    """Raises ScenarioError if one of the scenario's places is off the map."""
    places = [_mapped(scenario, place, network) for place in scenario.places]
    distances = distances or cache(partial(trip_distances, network, closures=scenario.closures))
    return MappedScenario(scenario, network, places, closed_segments(network, scenario.closures), distances)


def _mapped(scenario: Scenario, place: Place, network: Network) -> MappedPlace:
    reach = min(max([place.radius_m, *(great_circle_m(place.lonlat, corner) for corner in place.outline)]), MAX_REACH_M)
    snaps = network.snap(place.lonlat, reach + DOOR_M) or network.snap(place.lonlat, reach + OFF_MAP_M)[:20]
    if not snaps:
        swapped = abs(place.lon) <= 90 and network.snap((place.lat, place.lon), reach + OFF_MAP_M)
        hint = "; its latitude and longitude look swapped" if swapped else ""
        raise ScenarioError(
            f"scenario {scenario.id}: {place.name} ({place.lat}, {place.lon}) lies off the map, "
            f"with no road within {length_words(reach + OFF_MAP_M)}{hint}"
        )
    project = network.projection.point
    roads = network.streets.segment_road[[snap.segment for snap in snaps]].tolist()
    return MappedPlace(place, project(*place.lonlat), [project(*lonlat) for lonlat in place.outline], snaps, roads)
