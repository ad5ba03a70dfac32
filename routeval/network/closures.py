"""The segments that a scenario closes."""

from collections.abc import Iterable

from routeval.core.errors import ScenarioError
from routeval.core.scenario import Closure
from routeval.network.index import PAVEMENT_M, Flag, Network, RoadClass
from routeval.network.names import road_names


def _pavements(network: Network, segments: set[int]) -> set[int]:
    """The footways of a closed bridge, where they are mapped apart from it."""
    streets = network.streets
    found: set[int] = set()
    for segment in segments:
        if streets.segment_flags[segment] & Flag.BRIDGE:
            middle = network.projection.lonlat(*network.shape(2 * segment).mean(axis=0))
            near = (snap.segment for snap in network.snap(middle, PAVEMENT_M))
            found |= {
                s for s in near if streets.segment_class[s] == RoadClass.PATH and streets.segment_flags[s] & Flag.BRIDGE
            }
    return found


def closed_segments(network: Network, closures: Iterable[Closure]) -> frozenset[int]:
    """Raises ScenarioError for a closure that closes nothing."""
    closed: set[int] = set()
    for closure in closures:
        matches = road_names(network).match(closure.name)
        best = min(matches.values(), default=0.0)
        segments = {s for road, cost in matches.items() if cost == best for s in network.segments_of(road).tolist()}
        if closure.lat is not None and closure.lon is not None:
            segments &= {snap.segment for snap in network.snap((closure.lon, closure.lat), closure.radius_m)}
        if not segments:
            raise ScenarioError(f"the closed road {closure.name!r} is not on the map, or not at the point given")
        closed |= segments | _pavements(network, segments)
    return frozenset(closed)
