"""What a description of a place may mean."""

from dataclasses import dataclass, replace

from routeval.core.geo import Point
from routeval.core.scenario import Place
from routeval.network.index import Network, RoadClass
from routeval.network.spelling import plain_words

STREET_WITHIN_M = 400.0

WHOLE_NAME, PART_OF_NAME, MISSPELT = 0, 1, 2


@dataclass(frozen=True)
class Candidate:
    """`what` tells it from its namesakes. A lower `rank` is likelier; two of equal rank are truly ambiguous."""

    place: Place
    what: str
    rank: tuple[int, ...] = ()
    asked: str = ""  # the words that found it, where they are a name
    unsure: bool = False  # it may well be another place: Oak Parade for "Oak Road"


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


def is_inexact(candidate: Candidate) -> bool:
    """Whether it was found by a part of its name, or by a near spelling."""
    return candidate.rank >= (PART_OF_NAME,) and plain_words(candidate.asked) not in _spellings(candidate.place)


def needs_choice(candidates: list[Candidate]) -> bool:
    """Whether a person must choose: the best are equal or unsure, or have rivals and hold the words only apart."""
    best, *others = candidates
    words = " ".join(plain_words(best.asked))
    apart = not any(f" {words} " in f" {' '.join(name)} " for name in _spellings(best.place))
    rivals = [each for each in others if each.rank[:1] == best.rank[:1] == (PART_OF_NAME,)]
    return best.unsure or len(likeliest(candidates)) > 1 or (apart and bool(rivals))


def as_asked(candidate: Candidate) -> Place:
    """The place, known also by the name that was typed for it, unless that was misspelt."""
    place = candidate.place
    known = {name.casefold() for name in ("", place.name, *place.aliases)}
    is_bare = place.name.casefold() == f"{candidate.asked.casefold()} station"
    if candidate.rank >= (MISSPELT,) or candidate.asked.casefold() in known or is_bare:
        return place
    return replace(place, aliases=(*place.aliases, candidate.asked))


def _spellings(place: Place) -> list[tuple[str, ...]]:
    return [plain_words(name) for name in (place.name, *place.aliases)]
