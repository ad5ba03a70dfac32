"""Which roads, signs and landmarks of a map a name in an answer may mean."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from routeval.languages.words import DIRECTIONS
from routeval.network.index import Ints, Network, Road, Sign
from routeval.network.landmark_names import LandmarkNames
from routeval.network.landmarks import Landmarks
from routeval.network.spelling import NUMBERED_NETWORKS, Spelling, as_ref, spell, words_of

Matches = dict[int, float]  # road -> how far the name is from its own; 0 is exact

OTHER_DIRECTION = 0.6
OTHER_KIND = 1.5
OTHER_KIND_OF_NUMBER = 3.0  # 5th Street and 5th Avenue are usually two roads
OTHER_NETWORK = 1.0
BUSINESS_ROUTE = 2.5
PART_OF_NAME = 1.0
MISSPELT = 1.5
BESIDE_EXACT = 1.5  # added to a loose match when the map has the very name too
_MERIDIAN = ("north", "south")
_REMEMBERED = 4096
_FRONTAGE = {"frontage", "service", "feeder", "access"}


def _near_spellings(key: str, keys: list[str]) -> list[str]:
    if len(key) < 5 or any(c.isdigit() for c in key):
        return []
    slips = 1 if len(key) < 9 else 2
    found = process.extract(key, keys, scorer=OSA.distance, score_cutoff=slips, limit=3)
    return [other for other, _, _ in found if other[0] == key[0]]


def _is_address(name: str) -> bool:
    return name.startswith(("North ", "South ", "East ", "West "))


def _containing(words: Iterable[str], index: dict[str, set[int]]) -> set[int]:
    sets = sorted((index.get(word, set()) for word in words), key=len)
    return sets[0].intersection(*sets[1:]) if sets else set()


class RoadNames:
    def __init__(self, roads: list[Road]) -> None:
        self._entries: list[tuple[int, Spelling]] = []
        self._by_key: dict[str, list[int]] = defaultdict(list)
        self._by_word: dict[str, set[int]] = defaultdict(set)
        self._by_initials: dict[str, list[int]] = defaultdict(list)
        self._by_number: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.named_by_number = [
            i for i, road in enumerate(roads) if road.names and road.names[0][-1].isdigit() and as_ref(road.names[0])
        ]
        families: dict[object, int] = {"": 0}
        kin = []
        for road, (names, refs) in enumerate(roads):
            for name in (*names, *refs):
                self._add(road, name)
            own = spell(names[0]).key if names else "", (as_ref(refs[0]) or refs[0]) if refs else ""
            kin.append([families.setdefault(key, len(families)) for key in own])
        self._keys = sorted(self._by_key)
        # Roads that share either number, their name's or their ref's, are one road to a reader. 0 is none.
        self.families: Ints = np.array(kin, np.int32)
        self.match = lru_cache(_REMEMBERED)(self._match)

    def _add(self, road: int, name: str) -> None:
        if any(c.isdigit() for c in name) and (ref := as_ref(name)):
            # A business route is not the highway, nor is a frontage road with an address such as "North Interstate 35".
            business = words_of(name)[-1] in ("bus", "business", "alt") or _is_address(name)
            self._by_number[ref.number + "+" * business].append((road, ref.network))
            if ref.branch:
                self._by_number[ref.number + ref.branch].append((road, ref.network))
            return
        spelling, entry = spell(name), len(self._entries)
        self._entries.append((road, spelling))
        self._by_key[spelling.key].append(entry)
        for word in (*spelling.core, spelling.kind):
            self._by_word[word].add(entry)
        if len(spelling.core) > 2:
            self._by_initials["".join(word[0] for word in spelling.core)].append(entry)

    def _match(self, name: str) -> Matches:
        """The roads that the name may mean, anywhere on the map. Do not change the result: it is shared."""
        matches: Matches = {}
        if ref := as_ref(name):
            beside = 0.0 if _is_address(name) or ref.number not in self._by_number else BUSINESS_ROUTE
            matches = {road: beside for road, _ in self._by_number.get(ref.number + "+", ())}
            for road, network in self._by_number.get(ref.number + ref.branch) or self._by_number.get(ref.number, []):
                if network == ref.network or not ref.network or not network:
                    matches[road] = 0.0
                elif {network, ref.network} <= NUMBERED_NETWORKS:
                    matches.setdefault(road, OTHER_NETWORK)
            if not name.isdigit():
                return matches
        asked = spell(name)
        exact = [(entry, 0.0) for entry in self._by_key.get(asked.key, ())]
        costs = self._priced(asked, exact)
        certain = any(cost < OTHER_KIND for _, cost in costs)
        loose = self._priced(asked, self._loose(asked, misspelt=not certain))
        loose += [(road, cost) for road, cost in costs if cost >= OTHER_KIND]
        costs = [(road, cost) for road, cost in costs if cost < OTHER_KIND]
        for road, cost in (*costs, *((road, cost + certain * BESIDE_EXACT) for road, cost in loose)):
            matches[road] = min(cost, matches.get(road, cost))
        return matches

    def _loose(self, asked: Spelling, *, misspelt: bool) -> list[tuple[int, float]]:
        found = [(entry, 0.5) for entry in self._by_initials.get(asked.key, ())]
        if asked.kind:  # "Quarter Bridge" for Quarterbridge Road, "Park Place" for Park Place Avenue
            found += [(e, 0.0) for e in self._by_key.get(asked.key + asked.kind, ())]
        if asked.kind and asked.key in DIRECTIONS:  # "East Parade" for East Parade Road
            found += [
                (e, 0.0)
                for e in self._by_key.get(asked.kind, ())
                if self._entries[e][1].direction == DIRECTIONS[asked.key]
            ]
        if asked.direction:  # "North Shore Road" for Northshore Road
            found += [(e, 0.0) for e in self._by_key.get(asked.direction + asked.key, ())]
        if len(asked.key) > 2 and not asked.key.isdigit():
            for entry in _containing(asked.core, self._by_word):
                known = self._entries[entry][1]
                if known.key != asked.key and asked.kind in ("", known.kind):
                    found.append((entry, PART_OF_NAME))
        if misspelt:
            for shorter in (asked.core[1:], asked.core[:-1]) if len(asked.core) > 2 else ():
                found += [(entry, PART_OF_NAME) for entry in self._by_key.get("".join(shorter), ())]
            if (words := [word for word in asked.core if len(word) > 1]) and len(words) < len(asked.core):  # initials
                found += [(e, PART_OF_NAME) for e in _containing(words, self._by_word) if self._has_initials(e, asked)]
            near = _near_spellings(asked.key, self._keys)
            cost = MISSPELT if near or len(asked.core) == 1 else PART_OF_NAME
            for key in near or self._clipped(asked, found):
                found += [(entry, cost) for entry in self._by_key[key]]
        return found

    def _has_initials(self, entry: int, asked: Spelling) -> bool:
        known = self._entries[entry][1].core
        return len(known) == len(asked.core) and all(map(str.startswith, known, asked.core))

    def _clipped(self, asked: Spelling, found: list[tuple[int, float]]) -> list[str]:
        """ "Lex" for Lexington, where nothing else fits and few names begin so."""
        if found or asked.kind or len(asked.key) < 3 or len(asked.core[-1]) > 5 or not asked.key.isalpha():
            return []
        keys = self._keys[bisect_left(self._keys, asked.key) : bisect_left(self._keys, asked.key + "~")]
        return keys if len(keys) <= 3 else []

    def _priced(self, asked: Spelling, found: list[tuple[int, float]]) -> list[tuple[int, float]]:
        priced = []
        for entry, cost in found:
            road, known = self._entries[entry]
            if asked.kind and known.kind and asked.kind not in (known.kind, *known.core[-1:]):
                cost += OTHER_KIND_OF_NUMBER if asked.key.isdigit() else OTHER_KIND
            if asked.direction and known.direction and asked.direction != known.direction:
                across = (asked.direction in _MERIDIAN) != (known.direction in _MERIDIAN) and len(
                    asked.direction + known.direction
                ) < 10
                cost += OTHER_KIND if across else OTHER_DIRECTION  # West 5th runs on as East 5th, but not as North 5th
            priced.append((road, cost))
        return priced

    @cached_property
    def frontage_roads(self) -> Matches:
        entries = (entry for word in _FRONTAGE for entry in self._by_word.get(word, ()))
        return {self._entries[entry][0]: 0.0 for entry in entries}


class SignNames:
    def __init__(self, signs: list[Sign]) -> None:
        self._by_exit: dict[str, set[int]] = defaultdict(set)
        self._by_word: dict[str, set[int]] = defaultdict(set)
        for index, sign in enumerate(signs):
            for number in sign.exits:
                for key in self._exit_keys(number):
                    self._by_exit[key].add(index)
            for destination in sign.destinations:
                for word in self._words(destination):
                    self._by_word[word].add(index)
        self.numbered = np.array([bool(sign.exits) for sign in signs], np.uint8)

    @staticmethod
    def _exit_keys(number: str) -> set[str]:
        """Exit "14A-B" is also 14, 14A and 14B."""
        text = "".join(words_of(number))
        digits = re.match(r"[a-z]?(\d*)(.*)", text)
        assert digits is not None
        return {text, digits[1], *(digits[1] + letter for letter in digits[2] if letter.isalpha())}

    @staticmethod
    def _words(text: str) -> tuple[str, ...]:
        return (f"#{ref.number}",) if (ref := as_ref(text)) else spell(text).core

    def with_exit(self, number: str) -> set[int]:
        key = "".join(words_of(number))
        return self._by_exit.get(key) or self._by_exit.get(key.rstrip("abcdef"), set())

    def saying(self, name: str) -> set[int]:
        return _containing(self._words(name), self._by_word)


class Names:
    """A map's three name indexes, each built when it is first needed."""

    def __init__(self, roads: list[Road], signs: list[Sign], landmarks: Landmarks) -> None:
        self._roads, self._signs, self._landmarks = roads, signs, landmarks

    @cached_property
    def roads(self) -> RoadNames:
        return RoadNames(self._roads)

    @cached_property
    def signs(self) -> SignNames:
        return SignNames(self._signs)

    @cached_property
    def landmarks(self) -> LandmarkNames:
        return LandmarkNames(self._landmarks)


_NAMES: WeakKeyDictionary[Network, Names] = WeakKeyDictionary()


def names_of(network: Network) -> Names:
    if network not in _NAMES:
        _NAMES[network] = Names(network.roads, network.signs, network.landmarks)
    return _NAMES[network]


def road_names(network: Network) -> RoadNames:
    return names_of(network).roads
