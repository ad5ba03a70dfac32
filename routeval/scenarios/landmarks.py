"""Find a map's own places by name, kind or address."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz, process

from routeval.core.geo import Point
from routeval.core.scenario import Place
from routeval.network.index import Landmark, Network
from routeval.network.landmarks import HOUSE_NUMBER, NAMED
from routeval.network.place_tags import KIND_KEYS
from routeval.network.spelling import fold, plain_words, spell
from routeval.scenarios.candidates import Candidate, place_at

SURROUNDINGS_M = 30_000.0
SAME_PLACE_M = 120.0
SAME_STOP_M = 350.0
MOST_ALIASES = 6
MOST_CANDIDATES = 200
NEAR_SPELLING = 88

WHOLE_NAME, PART_OF_NAME, MISSPELT = 0, 1, 2
# Things named after a landmark stand behind it, and a street stands behind them all but the incidental.
SIGHT, ORDINARY, STATION, STREET, INCIDENTAL = range(5)

SETTLEMENT_RADIUS_M = {"city": 1000, "town": 600, "suburb": 500, "village": 400, "neighbourhood": 300, "hamlet": 250}
_SIGHTS = re.compile(
    r"tourism=(museum|attraction|zoo|aquarium|theme_park|gallery)|historic=(castle|fort|monument|manor)"
    r"|aeroway=aerodrome|amenity=(university|college|hospital|townhall|courthouse|theatre|ferry_terminal|marketplace)"
    r"|leisure=(stadium|park)|shop=mall|man_made=lighthouse|place=(city|town|village|square)"
)
_STATIONS = re.compile(r"railway=(station|halt)|public_transport=station|amenity=bus_station")
_INCIDENTAL = re.compile(
    r"(highway|railway|public_transport|waterway)=.*|tourism=information"
    r"|amenity=(parking.*|bicycle_.*|car_sharing|taxi|atm|post_box|toilets|bench|charging_station|vending_machine)"
)
_ADDRESS = re.compile(
    r"(?P<number>\d+[a-z]?)[\s,]+(?P<street>[^,]+)|(?P<street_first>[^,]+?)\s+(?P<number_last>\d+[a-z]?)"
)


def standing(landmark: Landmark) -> int:
    if _STATIONS.fullmatch(landmark.kind):
        return STATION
    return (
        SIGHT if _SIGHTS.fullmatch(landmark.kind) else INCIDENTAL if _INCIDENTAL.fullmatch(landmark.kind) else ORDINARY
    )


def kind_words(landmark: Landmark) -> str:
    key, _, value = landmark.kind.partition("=")
    words = (key if value in ("yes", "") else value).replace("_", " ") or "place"
    return (
        f"{words} shop" if key == "shop" and value not in ("yes", "supermarket", "mall", "department_store") else words
    )


class Gazetteer:
    """Of the whole map, or of the part within `SURROUNDINGS_M` of a point. It parses only the places that may fit."""

    def __init__(self, network: Network, near: Point | None = None) -> None:
        self._network, self._near = network, near

    def _holding(self, terms: Iterable[str]) -> list[Landmark]:
        landmarks = self._network.landmarks
        found = landmarks.with_terms(tuple(terms))
        if self._near:
            found = np.sort(landmarks.within(found, self._near, SURROUNDINGS_M))
        return [landmarks[index] for index in found.tolist()]

    def _by_key(self, terms: Iterable[str]) -> dict[str, list[tuple[Landmark, str]]]:
        by_key: dict[str, list[tuple[Landmark, str]]] = defaultdict(list)
        for landmark in self._holding(terms):
            for name in landmark.names:
                by_key[" ".join(plain_words(name))].append((landmark, name))
        return by_key

    def named(self, text: str, exactly: bool = False) -> list[Candidate]:
        """Ranked by how well the name fits, then by what kind of place it is. One place mapped twice comes once."""
        words = plain_words(text)
        key = " ".join(words)
        found = [(WHOLE_NAME, *entry) for entry in self._by_key(words).get(key, ())] if key else []
        if key and not exactly:
            found += self._loosely(words)
            found = found or self._misspelt(key)
        return self._candidates(found)

    def branches(self, text: str) -> list[Candidate]:
        """Every shop of a chain, or every place of a kind such as "pharmacy"."""
        words = plain_words(text)
        by_key = self._by_key(words)
        found = [(WHOLE_NAME, *entry) for entry in by_key.get(" ".join(words), ())]
        for key, entries in by_key.items():
            if key.startswith(" ".join(words) + " "):  # "Albertsons Market"
                found += [(PART_OF_NAME, *entry) for entry in entries]
        of_kind = [
            each for each in self._holding(_filed(words)) if each.names and plain_words(kind_words(each)) == words
        ]
        found = [(WHOLE_NAME, landmark, landmark.names[0]) for landmark in of_kind] or found
        if main_kinds := [landmark.kind for fit, landmark, _ in found if fit == WHOLE_NAME]:
            found = [entry for entry in found if entry[0] == WHOLE_NAME or entry[1].kind in main_kinds]
        proper = [entry for entry in found if standing(entry[1]) != INCIDENTAL]
        return self._candidates(proper or found, limit=None)

    def at_address(self, text: str) -> list[Candidate]:
        if not (match := _ADDRESS.fullmatch(fold(text).strip())):
            return []
        number, asked = match["number"] or match["number_last"], spell(match["street"] or match["street_first"])
        found = []
        for landmark in self._holding([HOUSE_NUMBER + number]):
            its_number, _, street = landmark.address.partition(" ")
            if its_number.casefold() == number:
                known = spell(street)
                if (
                    known.key == asked.key
                    and asked.kind in ("", known.kind)
                    and asked.direction in ("", known.direction)
                ):
                    found.append((WHOLE_NAME, landmark._replace(kind="", notable=False, outline=[]), landmark.address))
        return [replace(candidate, what="address") for candidate in self._candidates(found)]

    def place_of(self, landmark: Landmark, name: str) -> Place:
        radius_m = SETTLEMENT_RADIUS_M.get(landmark.kind.removeprefix("place="), Place.radius_m)
        place = place_at(self._network, name, (landmark.x, landmark.y), radius_m)
        # A famous place has a name in every language; an answer will use those in the script of the one asked for.
        others = [other for other in landmark.names if other != name and fold(other).isascii() == fold(name).isascii()]
        is_area = landmark.outline and landmark.radius_m > 30 and not landmark.kind.startswith(("waterway", "place="))
        outline = self._network.projection.lonlats(landmark.outline).tolist() if is_area else []
        return replace(place, aliases=tuple(others[:MOST_ALIASES]), outline=tuple(map(tuple, outline)))

    def names(self) -> list[str]:
        return [entries[0][1] for entries in self._by_key([NAMED]).values()]

    def _loosely(self, words: tuple[str, ...]) -> list[tuple[int, Landmark, str]]:
        """Those whose name and kind hold all the words: "Waterfront station" is the station named Waterfront."""
        asked, found = set(words), []
        for key, entries in self._by_key(_filed(words)).items():
            if not asked.isdisjoint(known := set(key.split())) and key != " ".join(words):
                for landmark, name in entries:
                    if asked <= known or asked - known <= set(plain_words(kind_words(landmark))):
                        found.append((WHOLE_NAME if known < asked else PART_OF_NAME, landmark, name))
        return found

    def _misspelt(self, key: str) -> list[tuple[int, Landmark, str]]:
        by_key = self._by_key([NAMED])
        near = process.extract(key, list(by_key), scorer=fuzz.ratio, score_cutoff=NEAR_SPELLING)
        keys = [other for other, _, _ in near if re.findall(r"\d+", other) == re.findall(r"\d+", key)]
        return [(MISSPELT, *entry) for other in keys for entry in by_key[other]]

    def _candidates(
        self, found: list[tuple[int, Landmark, str]], limit: int | None = MOST_CANDIDATES
    ) -> list[Candidate]:
        def rank(entry: tuple[int, Landmark, str]) -> tuple[int, ...]:
            fit, landmark, _ = entry
            if fit == WHOLE_NAME and standing(landmark) == INCIDENTAL:
                return PART_OF_NAME, SIGHT, 2  # a bus stop called "Zoo" comes just after "City Zoo"
            return fit, standing(landmark), not landmark.notable

        kept: list[tuple[int, Landmark, str]] = []
        for entry in sorted(found, key=lambda entry: (rank(entry), -entry[1].radius_m, entry[1].x, entry[1].y))[:limit]:
            if not any(_same_place(entry[1], other) for _, other, _ in kept):
                kept.append(entry)
        candidates = []
        for entry in kept:
            fit, landmark, name = entry
            mapped_as = f', mapped as "{landmark.names[0]}"' if landmark.names[:1] not in ([name], []) else ""
            guessed = ", the closest spelling" if fit == MISSPELT else ""
            candidates.append(
                Candidate(self.place_of(landmark, name), kind_words(landmark) + mapped_as + guessed, rank(entry))
            )
        return candidates


def _filed(words: tuple[str, ...]) -> list[str]:
    """Places are filed by the values of their tags, but `kind_words` may also say a key: "bicycle shop"."""
    return [word for word in words if word not in KIND_KEYS] or [NAMED]


def _same_place(a: Landmark, b: Landmark) -> bool:
    reach = SAME_STOP_M if min(standing(a), standing(b)) >= STATION else SAME_PLACE_M
    return math.dist((a.x, a.y), (b.x, b.y)) <= reach + max(a.radius_m, b.radius_m)
