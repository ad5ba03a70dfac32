"""Which landmarks a name in an answer may mean."""

import math
from functools import lru_cache
from itertools import islice

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from routeval.core.geo import Point
from routeval.network.kinds import is_of, kinds_called, maybe_of
from routeval.network.landmarks import WHOLE_NAME, Landmarks, name_key
from routeval.network.spelling import plain_words

MISSPELT_REACH_M = 5_000.0  # near spellings are compared one by one, so only this far round a point
SHORTEST_MISSPELT = 5
SHORTEST_WITH_TWO_SLIPS = 9
MOST_OF_A_KIND = 200
_REMEMBERED = 4096


class LandmarkNames:
    """Landmarks by the words of their names and of their kind, so that "the pharmacy" finds one too."""

    def __init__(self, landmarks: Landmarks) -> None:
        self._landmarks = landmarks
        self.match = lru_cache(_REMEMBERED)(self._match)
        self._holding = lru_cache(_REMEMBERED)(landmarks.with_terms)

    def _match(self, name: str, point: Point | None = None, radius_m: float = math.inf) -> tuple[list[int], bool]:
        """The landmarks that the name may mean, and whether it is their whole name. The list is shared.

        Given a point, only those within the radius count, and the nearest comes first.
        """

        def holding(*terms: str) -> list[int]:
            places = self._holding(terms)
            if point and len(places):
                places = self._landmarks.within(places, point, radius_m)
            found: list[int] = places.tolist()
            return found

        words = plain_words(name)
        if not words:
            return [], False
        if exact := holding(WHOLE_NAME + "".join(words)):
            return exact, True
        found = holding(*words)
        if not found or name.islower():  # "a gas station" is any, though one has those words in its name
            found = self._with_kind(found, name, point, radius_m)
        found = found or self._misspelt(name_key(words), point, radius_m)
        for count in range(len(words) - 1, 0, -1):  # "Sbarro Pizza" for Sbarro
            found = found or holding(WHOLE_NAME + "".join(words[:count]))
            if not found and count > 1:
                found = holding(*words[:count])
        return found, False

    def _with_kind(self, found: list[int], name: str, point: Point | None, radius_m: float) -> list[int]:
        if not (kinds := kinds_called(name)):
            return found
        landmarks = self._landmarks
        places = maybe_of(landmarks, kinds)
        places = landmarks.within(places, point, radius_m) if point else places
        of_kind = islice((index for index in places.tolist() if is_of(landmarks[index], kinds)), MOST_OF_A_KIND)
        places = np.array(sorted({*found, *of_kind}), np.int32)
        together: list[int] = (landmarks.within(places, point, radius_m) if point else places).tolist()
        return together

    def _misspelt(self, key: bytes, point: Point | None, radius_m: float) -> list[int]:
        if len(key) < SHORTEST_MISSPELT or not key.isalpha():
            return []
        landmarks, keys = self._landmarks, self._landmarks.arrays.place_key
        radius_m = min(radius_m, MISSPELT_REACH_M)
        places = landmarks.roughly_near(point, radius_m) if point else landmarks.arrays.tier_places
        places = places[keys.view(np.uint8)[places.astype(np.int64) * keys.itemsize] == key[0]]
        slips = 1 if len(key) < SHORTEST_WITH_TWO_SLIPS else 2
        close = process.extract(key, keys[places].tolist(), scorer=OSA.distance, score_cutoff=slips, limit=None)
        places = np.sort(places[[row for _, _, row in close]])
        found: list[int] = (landmarks.within(places, point, radius_m) if point else places).tolist()
        return found
