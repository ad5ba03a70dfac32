"""Which roads, signs and landmarks of a map a name in an answer may mean."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

from rapidfuzz import process
from rapidfuzz.distance import OSA

from routeval.languages.streets import street_words
from routeval.languages.words import HAS_HAN
from routeval.network.index import Network, Road, Sign
from routeval.network.landmark_names import LandmarkNames
from routeval.network.landmarks import Landmarks
from routeval.network.spelling import NUMBERED_NETWORKS, Ref, Spelling, as_ref, romanised, spell, words_of

Matches = dict[int, float]  # road -> how far the name is from its own; 0 is exact

OTHER_DIRECTION = 0.6
OTHER_KIND = 1.5
OTHER_KIND_OF_NUMBER = 3.0  # 5th Street and 5th Avenue are usually two roads
OTHER_NETWORK = 1.0
BUSINESS_ROUTE = 2.5
PART_OF_NAME = 1.0
MISSPELT = 1.5
BESIDE_EXACT = 1.5  # added to a loose match for a short form, such as "King", that another road has in full
_CROSSING = [{meridian, parallel} for meridian in ("north", "south") for parallel in ("east", "west")]
LONG_NAME = 16  # letters: no two streets with names so long differ by only one
_OWNED = re.compile(r"\w['’]s (\w+ .+)")
_REMEMBERED = 4096


def _near_spellings(key: str, keys: list[str]) -> list[str]:
    if len(key) < 5 or any(c.isdigit() for c in key):
        return []
    slips = 1 if len(key) < 9 else 2
    found = process.extract(key, keys, scorer=OSA.distance, score_cutoff=slips, limit=3)
    return [other for other, _, _ in found if other[0] == key[0]]


def _is_address(name: str) -> bool:
    """A frontage road may have one such as "North Interstate 35"."""
    first = words_of(name)[0]
    return len(first) > 2 and first in street_words().directions


def _is_grid_street(name: str) -> bool:
    """ "900 East" is no route number."""
    *lead, number, direction = ["", "", *words_of(name)]
    directions = street_words().directions
    return number.endswith("00") and direction in directions and all(word in directions for word in lead if word)


def _containing(words: Iterable[str], index: dict[str, set[int]]) -> set[int]:
    sets = sorted((index.get(word, set()) for word in words), key=len)
    return sets[0].intersection(*sets[1:]) if sets else set()


class RoadNames:
    def __init__(self, roads: Mapping[int, Road]) -> None:
        self._entries: list[tuple[int, Spelling]] = []
        self._by_key: dict[str, list[int]] = defaultdict(list)
        self._by_word: dict[str, set[int]] = defaultdict(set)
        self._by_initials: dict[str, list[int]] = defaultdict(list)
        self._by_number: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.named_by_number = [
            i for i, road in roads.items() if road.names and road.names[0][-1].isdigit() and as_ref(road.names[0])
        ]
        for road, (names, refs) in roads.items():
            for name in (*names, *refs):
                self._add(road, name)
        self._keys = sorted(self._by_key)
        self.match = lru_cache(_REMEMBERED)(self._match)

    def _add(self, road: int, name: str) -> None:
        if any(c.isdigit() for c in name) and (ref := as_ref(name)) and not _is_grid_street(name):
            self._by_number[ref.number + ("+" if ref.business else "@" * _is_address(name))].append((road, ref.network))
            if ref.branch:
                self._by_number[ref.number + ref.branch].append((road, ref.network))
        else:
            before_bracket = name.partition("(")[0].strip() or name
            for spelling in dict.fromkeys(map(spell, (name, before_bracket))):
                self._add_spelling(road, spelling)

    def _add_spelling(self, road: int, spelling: Spelling) -> None:
        entry = len(self._entries)
        self._entries.append((road, spelling))
        self._by_key[spelling.key].append(entry)
        for word in (*spelling.core, spelling.kind):
            self._by_word[word].add(entry)
        if len(spelling.core) > 2:
            self._by_initials["".join(word[0] for word in spelling.core)].append(entry)

    def knows(self, name: str) -> bool:
        """Whether a road has just this name, however it is abbreviated."""
        asked = spell(name)
        known = (self._entries[entry][1] for entry in self._by_key.get(asked.key, ()))
        if any(asked.kind in ("", own.kind) and asked.direction in ("", own.direction) for own in known):
            return True
        return (ref := as_ref(name)) is not None and bool(ref.branch) and ref.number + ref.branch in self._by_number

    def _match(self, name: str) -> Matches:
        """The roads that the name may mean, anywhere on the map. Do not change the result: it is shared.

        A near name is forgiven only where the map has no road of the very name.
        """
        matches: Matches = {}
        if (ref := as_ref(name)) and not (_is_grid_street(name) and self.knows(name)):
            matches = self._numbered(ref, is_address=_is_address(name))
            if not name.isdigit():
                return matches
        asked = spell(name)
        entries = self._by_key.get(asked.key) or self._by_sound(asked)
        same_core = self._priced(asked, [(entry, 0.0) for entry in entries])
        costs = [(road, cost) for road, cost in same_core if cost < OTHER_KIND]
        loose = self._priced(asked, self._loose(asked, misspelt=not costs))
        if not costs:
            costs = same_core + loose
        else:
            costs += [(road, cost + BESIDE_EXACT) for road, cost in loose if not asked.kind or cost < PART_OF_NAME]
        for road, cost in costs:
            matches[road] = min(cost, matches.get(road, cost))
        if owned := not matches and _OWNED.search(name):  # "Marlow's Main Street"
            return self._match(owned[1])
        return matches

    def _numbered(self, ref: Ref, *, is_address: bool) -> Matches:
        def fitting(key: str) -> Matches:
            roads = self._by_number.get(key, ())
            same = {road: 0.0 for road, network in roads if network == ref.network or not (network and ref.network)}
            return same or {
                road: OTHER_NETWORK for road, network in roads if {network, ref.network} <= NUMBERED_NETWORKS
            }

        main, business = fitting(ref.number + ref.branch) or fitting(ref.number), fitting(ref.number + "+")
        beside = {
            road: cost + (BUSINESS_ROUTE if main and not is_address else 0)
            for road, cost in fitting(ref.number + "@").items()
        }
        asked, other = (business, main) if ref.business else (main, business)
        return beside | (asked or {road: cost + ref.business * BUSINESS_ROUTE for road, cost in other.items()})

    def _by_sound(self, asked: Spelling) -> list[int]:
        """Pinyin for a name that the map has in characters, and the reverse."""
        if HAS_HAN.search(asked.key):
            return [e for e in self._by_key.get(romanised(asked).key, ()) if self._entries[e][0] not in self._in_han]
        return self._pinyin.get(asked.key, []) if self._in_han else []

    @cached_property
    def _in_han(self) -> set[int]:
        return {road for road, spelling in self._entries if HAS_HAN.match(spelling.key)}

    @cached_property
    def _pinyin(self) -> dict[str, list[int]]:
        sounds: dict[str, list[int]] = defaultdict(list)
        for key in filter(HAS_HAN.match, self._by_key):
            sounds[romanised(Spelling((key,), "", "")).key] += self._by_key[key]
        return sounds

    def _loose(self, asked: Spelling, *, misspelt: bool) -> list[tuple[int, float]]:
        found = [(entry, 0.5) for entry in self._by_initials.get(asked.key, ())]
        if asked.kind:  # "Quarter Bridge" for Quarterbridge Road, "Park Place" for Park Place Avenue
            found += [(e, 0.0) for e in self._by_key.get(asked.key + asked.kind, ())]
        if asked.kind and asked.key in (directions := street_words().directions):  # "East Parade" for East Parade Road
            found += [
                (e, 0.0)
                for e in self._by_key.get(asked.kind, ())
                if self._entries[e][1].direction == directions[asked.key]
            ]
        if asked.direction:  # "North Shore Road" for Northshore Road
            found += [(e, 0.0) for e in self._by_key.get(asked.direction + asked.key, ())]
        if len(asked.key) > 2 and not asked.key.isdigit():
            for entry in _containing(asked.core, self._by_word):
                known = self._entries[entry][1]
                if known.key != asked.key and asked.kind in ("", known.kind):
                    found.append((entry, PART_OF_NAME))
        if not misspelt and len(asked.key) >= LONG_NAME:  # the map's own slip, on one stretch of the street
            slipped = (key for key in _near_spellings(asked.key, self._keys) if OSA.distance(key, asked.key) == 1)
            found += [(entry, 0.0) for key in slipped for entry in self._by_key[key]]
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
        priced, ways = [], street_words().ways
        for entry, cost in found:
            road, known = self._entries[entry]
            if asked.kind and known.kind and asked.kind not in (known.kind, *known.core[-1:]):
                if (ways.get(asked.kind) == "path") != (ways.get(known.kind) == "path"):
                    continue  # Bay Trail is no slip for Bay Street
                cost += OTHER_KIND_OF_NUMBER if asked.key.isdigit() else OTHER_KIND
            if asked.direction and known.direction and asked.direction != known.direction:
                across = {asked.direction, known.direction} in _CROSSING
                cost += OTHER_KIND if across else OTHER_DIRECTION  # West 5th runs on as East 5th, but not as North 5th
            if asked.section and known.section and asked.section != known.section:
                cost += OTHER_DIRECTION
            priced.append((road, cost))
        return priced

    @cached_property
    def frontage_roads(self) -> Matches:
        entries = (entry for word in street_words().frontage for entry in self._by_word.get(word, ()))
        return {self._entries[entry][0]: 0.0 for entry in entries}


class SignNames:
    def __init__(self, signs: Mapping[int, Sign]) -> None:
        self._by_exit: dict[str, set[int]] = defaultdict(set)
        self._by_word: dict[str, set[int]] = defaultdict(set)
        for index, sign in signs.items():
            for number in sign.exits:
                for key in self._exit_keys(number):
                    self._by_exit[key].add(index)
            for destination in sign.destinations:
                for word in self._words(destination):
                    self._by_word[word].add(index)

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

    def __init__(self, roads: Mapping[int, Road], signs: Mapping[int, Sign], landmarks: Landmarks) -> None:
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
        _NAMES[network] = Names(dict(enumerate(network.roads)), dict(enumerate(network.signs)), network.landmarks)
    return _NAMES[network]


def road_names(network: Network) -> RoadNames:
    return names_of(network).roads
