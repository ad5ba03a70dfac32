"""Turn what a person calls a place into a Place on a map."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from routeval.core.errors import ScenarioError
from routeval.core.geo import LonLat, great_circle_m, length_words
from routeval.core.scenario import Closure, Mode, Place
from routeval.network.index import Network
from routeval.network.kinds import kinds_called
from routeval.network.spelling import fold, spell
from routeval.routing.anchors import KERB_M, anchors_of
from routeval.routing.builtin import BuiltinRouter
from routeval.routing.protocol import SNAP_SLACK_M, NoRouteError
from routeval.scenarios import streets
from routeval.scenarios.candidates import MISSPELT, WHOLE_NAME, Candidate, likeliest, street_near
from routeval.scenarios.gazetteer import SETTLEMENT_RADIUS_M, Gazetteer

MAX_DESCRIPTION = 300
MOST_BRANCHES = 12
MOST_LISTED = 15
BRANCHES_ROUTED = 40
CLOSE_CALL = 1.05
ON_STREET_M = 150.0  # across a car park
AS_NEAR_M = 40.0
NEAR_PLACE_M = 300.0  # beyond its radius

_DEGREES = r"([-+]?\d{1,3}\.\d+)°?\s*([nsew]?)"
_COORDINATES = re.compile(rf"\(?{_DEGREES}[\s,;]+{_DEGREES}\)?", re.IGNORECASE)
_NEAREST = re.compile(
    r"(?:the |my |a )?(?:nearest|closest|nearby) (.+)|(?:an? )?(.+) (?:near me|nearby)", re.IGNORECASE
)
_WHEREABOUTS = re.compile(r"(.+?)(?:,| on| in| at| near| by| next to| opposite) (.+)", re.IGNORECASE)
_STRETCH = re.compile(r"(.+?),? (?:from (.+) to (.+)|between (.+) (?:and|&) (.+))", re.IGNORECASE)
_CORNER_OF = re.compile(r"(?:(?:at|on) )?(?:the )?(?:corner|intersection|junction) of ", re.IGNORECASE)
_JOINER = re.compile(r" ?[&/@] ?| (?:and|at|x) ", re.IGNORECASE)


class UnknownPlaceError(ScenarioError):
    """The map has nothing that fits a description."""


def split_label(text: str) -> tuple[str | None, str]:
    """ "Home = 49.28,-123.11" calls a place by a name of the user's own."""
    label, equals, description = " ".join(text.replace("−", "-").split()).partition("=")
    return (label.strip() or None, description.strip()) if equals else (None, label)


def coordinates_in(text: str) -> LonLat | None:
    """Latitude comes first, as people write it, unless compass letters say otherwise. Raises ScenarioError."""
    if not (match := _COORDINATES.fullmatch(split_label(text)[1])):
        return None
    first, second = (float(match[i]) * (-1 if match[i + 1].lower() in ("s", "w") else 1) for i in (1, 3))
    lat, lon = (second, first) if match[2].lower() in ("e", "w") else (first, second)
    if abs(lat) > 90 or abs(lon) > 180:
        raise ScenarioError(f"{match[0]} is not on the globe: write latitude, then longitude; are they swapped?")
    return lon, lat


def asks_for_nearest(text: str) -> bool:
    return bool(_NEAREST.fullmatch(split_label(text)[1]))


class PlaceFinder:
    def __init__(
        self, network: Network, mode: Mode = "drive", closures: Sequence[Closure] = (), near: LonLat | None = None
    ) -> None:
        self.network = network
        self.gazetteer = Gazetteer(network, near and network.projection.point(*near))
        self.router = BuiltinRouter(network, mode, closures)

    def find(self, text: str, start: Place | None = None) -> list[Candidate]:
        """Likeliest first, and never empty. "The nearest" is measured from `start`. Raises ScenarioError."""
        label, description = split_label(text)
        if not description or len(description) > MAX_DESCRIPTION:
            raise ScenarioError(f"a place needs a description of 1 to {MAX_DESCRIPTION} characters")
        candidates = self._candidates(description, start)
        if not candidates or candidates[0].rank >= (MISSPELT,) or candidates[0].unsure:
            candidates = self._by_whereabouts(description, start) or candidates
        if not candidates:
            raise UnknownPlaceError(self._unknown(description))
        return [replace(each, place=_called(each.place, label)) for each in candidates]

    def within_reach(self, place: Place) -> Place:
        """With a radius that takes in the road where a trip to it ends."""
        try:
            anchor = anchors_of(place, self.router.travel)[0]
        except NoRouteError:
            return place
        if place.outline and anchor.gap_m <= KERB_M:
            return place
        return replace(place, radius_m=max(place.radius_m, math.ceil((anchor.snap.distance_m + KERB_M) / 10) * 10))

    def describe(self, candidate: Candidate) -> str:
        place = candidate.place
        street = street_near(self.network, place)
        near = f", near {street}" if street and street.partition(" (")[0] not in place.name else ""
        return f"{place.name} ({candidate.what}{near}; {place.lat:.5f}, {place.lon:.5f})"

    def listing(self, candidates: list[Candidate]) -> str:
        lines = [" ".join(self.describe(candidate).split()) for candidate in candidates[:MOST_LISTED]]
        more = f"\n  and {len(candidates) - MOST_LISTED} more" if len(candidates) > MOST_LISTED else ""
        return "\n".join(f"  {number}. {line}" for number, line in enumerate(lines, 1)) + more

    def _candidates(self, text: str, start: Place | None) -> list[Candidate]:
        if point := coordinates_in(text):
            return [self.at_point(point, f"{point[1]}, {point[0]}", "coordinates")]
        if nearest := _NEAREST.fullmatch(text):
            return self._nearest(nearest[1] or nearest[2], start)
        named = self.gazetteer.named(text)
        if not named or named[0].rank[0] != WHOLE_NAME:  # "Barnes & Noble" is no corner
            for candidates in self._by_streets(text):
                if candidates:
                    return candidates
        is_address = re.match(r"\d+[a-z]?[\s,]+\S+\s+\S", text, re.IGNORECASE)  # never settle for the whole street
        is_kind = named and text.islower() and kinds_called(text)  # "the castle" is not Castle Street
        named += [] if is_address or is_kind else streets.whole_streets(self.network, text)
        return [replace(each, asked=text) for each in sorted(named, key=lambda each: each.rank)]

    def _by_whereabouts(self, text: str, start: Place | None) -> list[Candidate]:
        """ "Foodway on Elm Street", "the library in Oakdale" or "Science World, Vancouver"."""
        if not (match := _WHEREABOUTS.fullmatch(text)) or not (found := self._candidates(match[1], start)):
            return []
        where = match[2].partition(",")[0]
        anchors = [each.place for each in likeliest(self.gazetteer.named(where, exactly=True))]
        there = [
            any(great_circle_m(each.place.lonlat, a.lonlat) <= 2 * a.radius_m + NEAR_PLACE_M for a in anchors)
            for each in found
        ]
        segments = streets.segments_named(self.network, where, slack=1.0)
        if segments and (" on " in text.lower() or spell(where).kind or not anchors):
            points = [self.network.projection.point(*each.place.lonlat) for each in found]
            gaps_m = streets.metres_from(self.network, segments, points)
            there = [gap_m <= min(ON_STREET_M, min(gaps_m) + AS_NEAR_M) for gap_m in gaps_m]
        kept = [each for each, is_there in zip(found, there, strict=True) if is_there]
        if kept and kept[0].rank[:1] == found[0].rank[:1]:
            return kept
        is_town = not segments and (not anchors or anchors[0].radius_m >= SETTLEMENT_RADIUS_M["town"])
        return [replace(each, unsure=each.unsure or not is_town) for each in found]

    def _by_streets(self, text: str) -> Iterator[list[Candidate]]:
        yield self.gazetteer.at_address(text)
        if stretch := _STRETCH.fullmatch(text):
            yield streets.stretches(self.network, *filter(None, stretch.groups()))
        text = _CORNER_OF.sub("", text)
        for joiner in _JOINER.finditer(text):
            yield streets.corners(self.network, text[: joiner.start()], text[joiner.end() :])

    def is_on_map(self, point: LonLat) -> bool:
        return bool(self.network.snap(point, Place.radius_m + SNAP_SLACK_M))

    def at_point(self, point: LonLat, name: str, what: str) -> Candidate:
        if not self.is_on_map(point):
            hint = ": latitude and longitude seem to be swapped" if self.is_on_map((point[1], point[0])) else ""
            raise UnknownPlaceError(f"{name} is not near any road on this map{hint}")
        return Candidate(Place(name, point[1], point[0]), what)

    def _nearest(self, name: str, start: Place | None) -> list[Candidate]:
        if start is None:
            raise ScenarioError(f'"the nearest {name}" is measured from the start, so it cannot be the start')
        readings, count = self.gazetteer.branches(name, self.network.projection.point(*start.lonlat), BRANCHES_ROUTED)
        return [self._nearest_of(branches, count, name, start) for branches in readings]

    def _nearest_of(self, branches: list[Candidate], count: int, name: str, start: Place) -> Candidate:
        distances = [
            math.inf if d is None else d for d in self.router.distances_from(start, [b.place for b in branches])
        ]
        (metres, chosen), *rest = sorted(zip(distances, branches, strict=True), key=lambda pair: pair[0])
        if metres == math.inf:
            raise ScenarioError(f"no {name} on this map can be reached from {start.name}")
        what = f"{chosen.what}, {length_words(metres)} by road, the nearest of {count}"
        if rest and rest[0][0] < CLOSE_CALL * metres:
            what += f", though the next is only {length_words(rest[0][0])}"
        others = tuple(self._branch(candidate.place) for _, candidate in rest[:MOST_BRANCHES])
        return Candidate(replace(chosen.place, branches=others), what)

    def _branch(self, place: Place) -> Place:
        street = street_near(self.network, place)
        return replace(self.within_reach(place), name=f"{place.name} on {street}" if street else place.name, aliases=())

    def _unknown(self, text: str) -> str:
        roads = (road for index, road in enumerate(self.network.roads) if len(self.network.segments_of(index)))
        names = sorted({*self.gazetteer.names(), *(name for road in roads for name in road.names)})
        nearest = _NEAREST.fullmatch(text)
        asked = nearest[1] or nearest[2] if nearest else text
        if kinds_called(asked) and "places" not in self.network.lacks:
            return f'nothing on the map fits "{text}": it shows no place of that kind.'
        near = process.extract(asked, names, scorer=fuzz.ratio, processor=fold, score_cutoff=65, limit=3)
        hint = f" Did you mean {' or '.join(repr(name) for name, _, _ in near)}?" if near else ""
        if "places" in self.network.lacks:
            hint += " This map has streets but no named places."
        return f'nothing on the map fits "{text}".{hint} An intersection ("Elm St & 3rd Ave") or "LAT,LON" works too.'


def _called(place: Place, label: str | None) -> Place:
    if label is None or label == place.name:
        return place
    aliases = () if coordinates_in(place.name) else (place.name, *place.aliases)
    return replace(place, name=label, aliases=tuple(alias for alias in aliases if alias != label))


def closure_of(text: str, network: Network) -> Closure:
    """All of a street or bridge, "Elm Street from 1st to 3rd", or "Elm Street at 2nd". Raises ScenarioError."""
    text = " ".join(text.split())
    if (stretch := _STRETCH.fullmatch(text)) and (found := streets.stretches(network, *filter(None, stretch.groups()))):
        place = found[0].place
        reach = min(great_circle_m(place.lonlat, end) for end in (place.outline[0], place.outline[-1]))
        return Closure(stretch[1], place.lat, place.lon, max(5, math.floor(reach) - 10))  # short of the next blocks
    for joiner in _JOINER.finditer(text):
        if found := streets.corners(network, text[: joiner.start()], text[joiner.end() :]):
            if len(found) > 1:
                raise ScenarioError(f'"{text}" is {len(found)} places on this map: close a stretch "from A to B"')
            return Closure(text[: joiner.start()], found[0].place.lat, found[0].place.lon, 20)
    if not streets.segments_named(network, text):
        raise ScenarioError(f'there is no street or bridge "{text}" on this map to close')
    return Closure(text)
