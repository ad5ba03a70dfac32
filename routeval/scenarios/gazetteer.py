"""Find a map's own places by name, kind or address."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from routeval.core.geo import Point
from routeval.core.scenario import Place
from routeval.network.index import Landmark, Network
from routeval.network.kinds import Kind, describes, is_of, kinds_called, maybe_of
from routeval.network.landmark_names import SHORTEST_MISSPELT, SHORTEST_WITH_TWO_SLIPS
from routeval.network.landmarks import HOUSE_NUMBER, NAMED
from routeval.network.spelling import fold, plain_words, spell
from routeval.scenarios.candidates import MISSPELT, PART_OF_NAME, WHOLE_NAME, Candidate, place_at
from routeval.scenarios.matches import Match, brand_of, distinct, may_be_one, trade_of, with_branches
from routeval.scenarios.prominence import INCIDENTAL, SIGHT, called, kind_words, prominence

SURROUNDINGS_M = 30_000.0
MOST_ALIASES = 6
MOST_CANDIDATES = 200
NEAR_SPELLING = 88
MOST_KIND_WORDS = 3
MOST_RESPELT_WORDS = 8
CHAIN = 3  # so many namesakes of one kind

SETTLEMENT_RADIUS_M = {"city": 1000, "town": 600, "suburb": 500, "village": 400, "neighbourhood": 300, "hamlet": 250}
_ADDRESS = re.compile(
    r"(?P<number>\d+[a-z]?)[\s,]+(?P<street>[^,]+)|(?P<street_first>[^,]+?)\s+(?P<number_last>\d+[a-z]?)"
)


class Gazetteer:
    """Of the whole map, or of the part within `SURROUNDINGS_M` of a point. It parses only the places that may fit."""

    def __init__(self, network: Network, near: Point | None = None) -> None:
        self._network, self._near = network, near

    def _parsed(self, found: NDArray[np.int32]) -> list[Landmark]:
        landmarks = self._network.landmarks
        if self._near:
            found = np.sort(landmarks.within(found, self._near, SURROUNDINGS_M))
        return [landmarks[index] for index in found.tolist()]

    def _holding(self, terms: Iterable[str]) -> list[Landmark]:
        return self._parsed(self._network.landmarks.with_terms(tuple(terms)))

    def _names_holding(self, terms: Iterable[str]) -> Iterator[tuple[tuple[str, ...], Landmark, str]]:
        return ((plain_words(name), landmark, name) for landmark in self._holding(terms) for name in landmark.names)

    @cached_property
    def _every_name(self) -> dict[str, list[tuple[Landmark, str]]]:
        by_key: dict[str, list[tuple[Landmark, str]]] = defaultdict(list)
        for words, landmark, name in self._names_holding([NAMED]):
            by_key[" ".join(words)].append((landmark, name))
        return by_key

    def named(self, text: str, exactly: bool = False) -> list[Candidate]:
        """Ranked by how well the name fits, then by what kind of place it is. One place mapped twice comes once."""
        if not (words := plain_words(text)):
            return []
        if exactly:
            return self._candidates(self._exactly(words))
        found = self._by_name(words)
        if kinds_called(text) and not (_is_capitalised(text) and self._exactly(words)):
            if of_kind := self._of_kind(text, kinds_called(text), found):
                return self._candidates(of_kind, equally=True)
            found = [match._replace(unsure=True) for match in found]  # the Airport Hotel is not "the airport"
        return self._candidates(found or self._respelt(words) or self._misspelt(words) or self._by_initials(text))

    def branches(self, text: str, near: Point, most: int) -> tuple[list[list[Candidate]], int]:
        """The nearest shops of a chain or places of a kind, and their count. Several lists mean several readings."""
        words = plain_words(re.sub(r"^an? ", "", text))
        chain = self._chain(words) if words else []
        kinds = kinds_called(text)
        others = {match.spot for match in chain if not is_of(match.landmark, kinds)}
        is_chain = not kinds or (_is_capitalised(text) and len(others) >= CHAIN)  # a chain may be called Target
        readings = [chain if is_chain else self._of_kind(text, kinds) or chain]
        if not readings[0] and not kinds:
            by_kind = defaultdict(list)
            for match in self._of_kind(text, kinds_called(text, "terms")):
                by_kind[match.landmark.kind].append(match)
            readings = list(by_kind.values())

        def nearest(matches: list[Match]) -> list[Candidate]:
            matches = sorted(matches, key=lambda m: math.dist(near, m.spot) - m.landmark.radius_m)
            return [self._candidate(match, (WHOLE_NAME,)) for match in distinct(matches[: 2 * most], may_be_one)[:most]]

        return [nearest(each) for each in readings if each], len({m.spot for each in readings for m in each})

    def _exactly(self, words: tuple[str, ...]) -> list[Match]:
        return [Match(WHOLE_NAME, each, name) for known, each, name in self._names_holding(words) if known == words]

    def _by_name(self, words: tuple[str, ...]) -> list[Match]:
        """All or part of a name, with words for its kind on either side: "Waterfront train station" is Waterfront."""
        found = self._exactly(words)
        is_settled = any(prominence(match.landmark) != INCIDENTAL for match in found)
        for start in range(min(len(words), MOST_KIND_WORDS + 1)):
            for end in range(len(words), max(start, len(words) - (MOST_KIND_WORDS - start) - 1), -1):
                part, rest = set(words[start:end]), [side for side in (words[:start], words[end:]) if side]
                for known, landmark, name in self._names_holding(part):
                    if known != words and part <= set(known) and all(describes(side, landmark) for side in rest):
                        is_whole = set(known) <= set(words) and not is_settled
                        # The Spa at Oak Park is only named after what was asked for.
                        unsure = not (known[0] in words or rest or landmark.notable or prominence(landmark) == SIGHT)
                        found.append(Match(WHOLE_NAME if is_whole else PART_OF_NAME, landmark, name, unsure))
        return with_branches(found, words)

    def _of_kind(self, text: str, kinds: Sequence[Kind], named: Sequence[Match] = ()) -> list[Match]:
        """With those of `named` that the words describe: a cathedral is often tagged only as a church."""
        places = [each for each in self._parsed(maybe_of(self._network.landmarks, kinds)) if is_of(each, kinds)]
        words = plain_words(text)
        places += [
            match.landmark
            for match in named
            if prominence(match.landmark) != INCIDENTAL and is_of(match.landmark, kinds_called(text, "terms"))
            if set(words) <= set(plain_words(match.name))
        ]
        nameless = "the " + re.sub(r"^(?:the|an?) ", "", text, flags=re.IGNORECASE)
        return [Match(WHOLE_NAME, each, each.names[0] if each.names else nameless) for each in places]

    def _chain(self, words: tuple[str, ...]) -> list[Match]:
        found = [match for match in self._by_name(words) if match.fit == WHOLE_NAME]
        found += [Match(WHOLE_NAME, e, e.names[0]) for e in self._holding(words) if e.names and brand_of(e) == words]
        kinds = {trade_of(match.landmark) for match in found}
        found += [
            Match(WHOLE_NAME, landmark, name)  # "Albertsons Market"
            for known, landmark, name in self._names_holding(words)
            if known[: len(words)] == words
            and (trade_of(landmark) in kinds or not (kinds or kinds_called(" ".join(words))))
        ]
        if any(match.landmark.kind == "shop=supermarket" for match in found):
            found = [match for match in found if match.landmark.kind != "amenity=fuel"]
        return [match for match in found if prominence(match.landmark) != INCIDENTAL] or found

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
                    door = landmark._replace(kind="", notable=False, outline=[], names=[])
                    found.append(Match(WHOLE_NAME, door, landmark.address))
        return [replace(candidate, what="address") for candidate in self._candidates(found)]

    def place_of(self, landmark: Landmark, name: str) -> Place:
        radius_m = SETTLEMENT_RADIUS_M.get(landmark.kind.removeprefix("place="), Place.radius_m)
        place = place_at(self._network, called(landmark, name), (landmark.x, landmark.y), radius_m)
        # A famous place has a name in every language; an answer will use those in the script of the one asked for.
        others = [other for other in landmark.names if other != name and fold(other).isascii() == fold(name).isascii()]
        others = [other for other in others if called(landmark, other) == other]  # or the town would be its station
        is_area = landmark.outline and landmark.radius_m > 30 and not landmark.kind.startswith(("waterway", "place="))
        outline = self._network.projection.lonlats(landmark.outline).tolist() if is_area else []
        return replace(place, aliases=tuple(others[:MOST_ALIASES]), outline=tuple(map(tuple, outline)))

    def names(self) -> list[str]:
        return [entries[0][1] for entries in self._every_name.values()]

    def _respelt(self, words: tuple[str, ...]) -> list[Match]:
        """With one word mended or lengthened. A word that the map has elsewhere may well have been meant as typed."""
        vocabulary = sorted({word for key in self._every_name for word in key.split()})
        found = []
        for index, word in enumerate(words if len(words) <= MOST_RESPELT_WORDS else ()):
            if not word.isalpha():
                continue
            slips = (len(word) >= SHORTEST_MISSPELT) + (len(word) >= SHORTEST_WITH_TWO_SLIPS)
            near = [each for each, _, _ in process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=slips)]
            longer = [each for each in vocabulary if each.startswith(word)] if len(word) > 2 and len(words) > 1 else []
            for other in dict.fromkeys(near + longer):
                unsure = other not in near or self._network.landmarks.has(word)
                matches = self._by_name((*words[:index], other, *words[index + 1 :]))
                found += [match._replace(unsure=unsure) for match in matches]
        best = min((match.fit for match in found), default=WHOLE_NAME)
        return [m._replace(fit=MISSPELT, unsure=m.unsure or best != WHOLE_NAME) for m in found if m.fit == best]

    def _misspelt(self, words: tuple[str, ...]) -> list[Match]:
        key = " ".join(words)
        near = process.extract(key, list(self._every_name), scorer=fuzz.ratio, score_cutoff=NEAR_SPELLING)
        keys = [other for other, _, _ in near if re.findall(r"\d+", other) == re.findall(r"\d+", key)]
        return [
            Match(MISSPELT, *entry, unsure=other.replace(" ", "") != "".join(words))
            for other in keys
            for entry in self._every_name[other]
        ]

    def _by_initials(self, text: str) -> list[Match]:
        initials = text.removeprefix("the ").replace(".", "").lower()
        keys = [key for key in self._every_name if len(initials) > 2 and initials == "".join(w[0] for w in key.split())]
        return [Match(MISSPELT, *entry, unsure=True) for key in keys for entry in self._every_name[key]]

    def _candidates(self, found: list[Match], equally: bool = False) -> list[Candidate]:
        """`equally` is for the places of a kind, of which none is likelier, and neighbours are not one."""
        namesakes = Counter((name, kind) for name, kind, _ in {(m.name, m.landmark.kind, m.spot) for m in found})

        def rank(match: Match) -> tuple[int, ...]:
            fit, landmark, name, _ = match
            if fit == WHOLE_NAME and prominence(landmark) == INCIDENTAL:
                return PART_OF_NAME, SIGHT, 2  # a bus stop called "Zoo" comes just after "City Zoo"
            return fit, prominence(landmark), not landmark.notable or namesakes[name, landmark.kind] >= CHAIN

        found = sorted(found, key=lambda m: (rank(m), -m.landmark.radius_m, m.spot, m.unsure))[:MOST_CANDIDATES]
        if equally:
            return [self._candidate(match, (WHOLE_NAME,)) for match in distinct(found, may_be_one)]
        return [self._candidate(match, rank(match)) for match in distinct(found, lambda a, b: True)]

    def _candidate(self, match: Match, rank: tuple[int, ...]) -> Candidate:
        fit, landmark, name, unsure = match
        mapped_as = f', mapped as "{landmark.names[0]}"' if landmark.names[:1] not in ([name], []) else ""
        what = kind_words(landmark) + mapped_as + (", the closest spelling" if fit == MISSPELT else "")
        return Candidate(self.place_of(landmark, name), what, rank, unsure=unsure)


def _is_capitalised(text: str) -> bool:
    return text.istitle() or text.removeprefix("the ").istitle()
