"""What a description of a place may mean."""

from dataclasses import dataclass

from routeval.core.geo import Point
from routeval.core.scenario import Place
from routeval.network.index import Network, RoadClass

STREET_WITHIN_M = 400.0


@dataclass(frozen=True)
class Candidate:
    """`what` tells it from its namesakes. A lower `rank` is likelier; two of equal rank are truly ambiguous."""

    place: Place
    what: str
    rank: tuple[int, ...] = ()
    asked: str = ""  # the words that found it, where they are a name


def place_at(network: Network, name: str, point: Point, radius_m: float = Place.radius_m) -> Place:
    lon, lat = network.projection.lonlat(*point)
    return Place(name, lat, lon, radius_m)


def likeliest(candidates: list[Candidate]) -> list[Candidate]:
    return [candidate for candidate in candidates if candidate.rank == candidates[0].rank]


def street_near(network: Network, place: Place) -> str | None:
    streets = network.streets
    for snap in network.snap(place.lonlat, STREET_WITHIN_M):
        if (
            streets.segment_road[snap.segment]
            and RoadClass.TRUNK <= streets.segment_class[snap.segment] <= RoadClass.PEDESTRIAN
        ):
            return network.road_of(2 * snap.segment).label
    return None
