"""A scenario laid on its map, ready for any number of answers."""

import math
import threading
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from routeval.core.errors import ScenarioError
from routeval.core.geo import Point, Projection, great_circle_m, length_words
from routeval.core.scenario import Place, Scenario
from routeval.network.closures import closed_segments
from routeval.network.index import Flag, Ints, Network
from routeval.network.names import Names, names_of
from routeval.network.spelling import words_of
from routeval.trace.records import Scratch, new_scratch

OFF_MAP_M = 1000.0
AT_THE_EDGE_M = 45.0
NEAR_BRANCH_M = 250.0
_STAMP_LIMIT = 2_000_000_000


@dataclass(frozen=True, eq=False)
class Site:
    """A place in the map's own plane."""

    place: Place
    point: Point
    outline: list[Point]
    segments: Ints  # those that a route from here may set out on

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

            closed = len(self.outline) > 3 and self.outline[0] == self.outline[-1]
            shape = shapely.Polygon(self.outline) if closed else shapely.LineString(self.outline)
            beyond = min(beyond, shape.distance(shapely.Point(point)) - AT_THE_EDGE_M)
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


@dataclass(frozen=True, eq=False)
class Ground:
    scenario: Scenario
    network: Network
    sites: list[Site]  # the start, then the destination or the stops
    closed: Ints

    @property
    def names(self) -> Names:
        return names_of(self.network)

    @cached_property
    def has_body(self) -> list[bool]:
        """By road: whether any of it is more than a slip road."""
        streets = self.network.streets
        bodies = streets.segment_road[streets.segment_flags & Flag.LINK == 0]
        return [count > 0 for count in np.bincount(bodies, minlength=len(self.network.roads)).tolist()]

    @property
    def scratch(self) -> Scratch:
        """This thread's working memory for the map."""
        by_network = _THREAD.__dict__.setdefault("scratch", WeakKeyDictionary())
        network = self.network
        if network not in by_network or by_network[network].state["stamp"][0] > _STAMP_LIMIT:
            by_network[network] = new_scratch(len(network.streets.edge_tail), len(network.roads), len(network.signs))
        scratch: Scratch = by_network[network]
        return scratch


_THREAD = threading.local()


def prepare(scenario: Scenario, network: Network) -> Ground:
    """Raises ScenarioError if one of the scenario's places is off the map."""
    sites = [_site(scenario, place, network) for place in scenario.places]
    return Ground(scenario, network, sites, np.array(sorted(closed_segments(network, scenario.closures)), np.int32))


def _site(scenario: Scenario, place: Place, network: Network) -> Site:
    reach = min(max([place.radius_m, *(great_circle_m(place.lonlat, corner) for corner in place.outline)]), 2000.0)
    snaps = network.snap(place.lonlat, reach + 50) or network.snap(place.lonlat, reach + OFF_MAP_M)[:20]
    if not snaps:
        swapped = abs(place.lon) <= 90 and network.snap((place.lat, place.lon), reach + OFF_MAP_M)
        hint = "; its latitude and longitude look swapped" if swapped else ""
        raise ScenarioError(
            f"scenario {scenario.id}: {place.name} ({place.lat}, {place.lon}) lies off the map, "
            f"with no road within {length_words(reach + OFF_MAP_M)}{hint}"
        )
    project = network.projection.point
    segments = np.array([snap.segment for snap in snaps], np.int32)
    return Site(place, project(*place.lonlat), [project(*lonlat) for lonlat in place.outline], segments)
