"""A map's places, in arrays that are searched by position or by word. A place is parsed only when it is asked for."""

from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from routeval.core.errors import MapError
from routeval.core.geo import Point
from routeval.languages.streets import street_words
from routeval.network.grid import Indices, cells_of, rows_near
from routeval.network.spelling import plain_words

# A place is filed in the finest grid whose cells are wider than its radius.
TIER_CELLS_M = (250.0, 4_000.0, 64_000.0, 40_000_000.0)
KEY_BYTES = 32
WHOLE_NAME = "="  # marks a term that is all of a name, and not one word of it
NAMED = "*"  # a term that every place with a name has
HOUSE_NUMBER = "#"  # a term of every address, both alone and before its number
_REMEMBERED = 50_000


class Landmark(NamedTuple):
    """A place or an address. `outline` is the closed convex ring of an area, and empty for a point."""

    names: list[str]  # its own, or else its brand; none for a place known only by its kind
    kind: str  # its main tag, such as "tourism=museum"
    address: str
    notable: bool  # it has a Wikipedia or Wikidata entry
    x: float
    y: float
    radius_m: float
    outline: list[list[float]]
    tags: dict[str, str]  # all that say what kind of place it is, with its brand, operator and cuisine


class LandmarkArrays(NamedTuple):
    place_text: NDArray[np.uint8]  # each place as JSON
    place_text_start: Indices
    place_circle: NDArray[np.float32]  # x, y and radius
    place_key: NDArray[np.bytes_]  # its first name, as it is compared
    tier_start: Indices
    tier_cells: Indices  # sorted within each tier
    tier_places: NDArray[np.int32]
    term_hashes: NDArray[np.uint64]  # sorted
    term_places: NDArray[np.int32]


@lru_cache(maxsize=_REMEMBERED)
def term_hash(term: str) -> int:
    return int.from_bytes(blake2b(term.encode(errors="replace"), digest_size=8).digest())


@lru_cache(maxsize=1)
def spelling_digest() -> int:
    """Terms were spelt by the languages' tables, so they hold only while those stay as they are."""
    tables = street_words()
    words = sorted({*tables.same, *tables.fillers, *tables.ordinals})
    return term_hash(" ".join(plain_words(" ".join(words))))


def name_key(words: Iterable[str]) -> bytes:
    return "".join(words).encode(errors="replace")[:KEY_BYTES]


def terms_of(landmark: Landmark) -> set[str]:
    """What it is found by: each name whole, and the words of its names, brand, operator and kind."""
    terms = {NAMED} if landmark.names else set()
    if landmark.address:
        terms.update([HOUSE_NUMBER, HOUSE_NUMBER + landmark.address.partition(" ")[0].casefold()])
    if not (landmark.names or landmark.tags):
        return terms
    for name in (*landmark.names, *landmark.tags.get("brand", "").split(";")):
        if words := plain_words(name):
            terms.update(words, [WHOLE_NAME + "".join(words)])
    for text in (landmark.kind.partition("=")[2], *landmark.tags.values()):
        terms.update(_kind_words(text))
    return terms


@lru_cache(maxsize=4096)
def _kind_words(text: str) -> tuple[str, ...]:
    return () if text == "yes" else plain_words(text)


class Landmarks(Sequence[Landmark]):
    def __init__(self, arrays: LandmarkArrays) -> None:
        self.arrays = arrays
        self._remembered = lru_cache(_REMEMBERED)(self._parse)

    def __len__(self) -> int:
        return len(self.arrays.place_key)

    def __getitem__(self, index: Any) -> Any:
        return self._remembered(range(len(self))[index])

    def _parse(self, index: int) -> Landmark:
        start, end = self.arrays.place_text_start[index : index + 2]
        try:
            return Landmark(*msgspec.json.decode(self.arrays.place_text[start:end].data))
        except (ValueError, TypeError, msgspec.DecodeError) as error:
            raise MapError("the map's index is damaged: delete the folder `index` in the cache") from error

    def has(self, term: str) -> bool:
        return len(self._with_term(term)) > 0

    def near(self, point: Point, radius_m: float) -> NDArray[np.int32]:
        """Those that reach within the radius, nearest first."""
        return self.within(self.roughly_near(point, radius_m), point, radius_m)

    def roughly_near(self, point: Point, radius_m: float) -> NDArray[np.int32]:
        """All of those, and some that are farther, in no order."""
        arrays, starts = self.arrays, self.arrays.tier_start.tolist()
        found = [
            arrays.tier_places[start:end][rows_near(arrays.tier_cells[start:end], point, radius_m + cell_m, cell_m)]
            for cell_m, start, end in zip(TIER_CELLS_M, starts, starts[1:], strict=False)
            if end > start
        ]
        return np.concatenate([arrays.tier_places[:0], *found])

    def within(self, places: NDArray[np.int32], point: Point, radius_m: float) -> NDArray[np.int32]:
        """Those of these places that reach within the radius, nearest first."""
        x, y, radius = self.arrays.place_circle[places].T
        gaps = np.hypot(x - point[0], y - point[1]) - radius
        near = (gaps <= radius_m).nonzero()[0]
        found: NDArray[np.int32] = places[near[gaps[near].argsort(kind="stable")]]
        return found

    def with_terms(self, terms: tuple[str, ...]) -> NDArray[np.int32]:
        """Those that have them all, in order."""
        found, *others = sorted(map(self._with_term, terms), key=len) or [self.arrays.term_places[:0]]
        for other in others:
            found = found[other.take(other.searchsorted(found), mode="clip") == found]
        return found

    def _with_term(self, term: str) -> NDArray[np.int32]:
        hashes, wanted = self.arrays.term_hashes, np.uint64(term_hash(term))
        start, end = int(hashes.searchsorted(wanted)), int(hashes.searchsorted(wanted, side="right"))
        return self.arrays.term_places[start:end]


class LandmarkFiler:
    """Takes places one by one, and keeps no object for any."""

    def __init__(self) -> None:
        self._text, self._keys, self._ends, self._circles = bytearray(), bytearray(), array("q", [0]), array("f")
        self._hashes, self._owners, self._filed = array("Q"), array("i"), array("i")

    def add(self, landmark: Landmark) -> None:
        number = len(self._ends) - 1
        self._text += msgspec.json.encode(landmark)
        self._ends.append(len(self._text))
        self._circles.extend((landmark.x, landmark.y, landmark.radius_m))
        self._keys += name_key(plain_words(landmark.names[0]) if landmark.names else ()).ljust(KEY_BYTES, b"\0")
        if landmark.names or landmark.tags:
            self._filed.append(number)
        hashes = set(map(term_hash, terms_of(landmark)))
        self._hashes.extend(hashes)
        self._owners.extend([number] * len(hashes))

    def landmarks(self) -> Landmarks:
        circles, filed = np.array(self._circles).reshape(-1, 3), np.array(self._filed)
        tiers = np.searchsorted(TIER_CELLS_M[:-1], circles[filed, 2])
        cells = cells_of(circles[filed, :2] / np.array(TIER_CELLS_M)[tiers, None], 1.0)
        by_cell, by_term = np.lexsort((cells, tiers)), np.argsort(self._hashes, kind="stable")
        arrays = LandmarkArrays(
            place_text=np.frombuffer(self._text, np.uint8),
            place_text_start=np.array(self._ends),
            place_circle=circles,
            place_key=np.frombuffer(self._keys, f"S{KEY_BYTES}"),
            tier_start=tiers[by_cell].searchsorted(np.arange(len(TIER_CELLS_M) + 1)),
            tier_cells=cells[by_cell],
            tier_places=filed[by_cell],
            term_hashes=np.array(self._hashes)[by_term],
            term_places=np.array(self._owners)[by_term],
        )
        return Landmarks(arrays)
