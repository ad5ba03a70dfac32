"""Landmarks that fit a description, and which of them are one place or one chain."""

import math
from collections.abc import Callable
from typing import NamedTuple

from routeval.core.geo import Point
from routeval.network.index import Landmark
from routeval.network.spelling import plain_words
from routeval.scenarios.candidates import WHOLE_NAME
from routeval.scenarios.prominence import STATION, prominence

SAME_PLACE_M = 120.0
SAME_STOP_M = 350.0


class Match(NamedTuple):
    fit: int
    landmark: Landmark
    name: str
    unsure: bool = False

    @property
    def spot(self) -> Point:
        return self.landmark.x, self.landmark.y


def distinct(found: list[Match], are_alike: Callable[[Match, Match], bool]) -> list[Match]:
    kept: list[Match] = []
    for match in found:
        if not any(are_alike(match, other) and _same_place(match.landmark, other.landmark) for other in kept):
            kept.append(match)
    return kept


def trade_of(landmark: Landmark) -> str:
    """A supermarket chain also has small shops and pumps."""
    return "shop=supermarket" if landmark.kind in ("shop=convenience", "amenity=fuel") else landmark.kind


def brand_of(landmark: Landmark) -> tuple[str, ...]:
    return plain_words(landmark.tags.get("brand", ""))


def with_branches(found: list[Match], words: tuple[str, ...]) -> list[Match]:
    """ "Foodway" is as much Foodway Express as the one shop that is mapped under the bare name."""
    shops = {trade_of(m.landmark) for m in found if m.fit == WHOLE_NAME and not m.landmark.notable}

    def is_branch(match: Match) -> bool:
        is_alike = trade_of(match.landmark) in shops and plain_words(match.name)[: len(words)] == words
        return bool(shops) and (is_alike or brand_of(match.landmark) == words)

    return [match._replace(fit=WHOLE_NAME) if is_branch(match) else match for match in found]


def may_be_one(a: Match, b: Match) -> bool:
    """A named place is often mapped again as its building or its entrance."""
    return a.name == b.name if a.landmark.kind == b.landmark.kind else bool(a.landmark.names) != bool(b.landmark.names)


def _same_place(a: Landmark, b: Landmark) -> bool:
    reach = SAME_STOP_M if min(prominence(a), prominence(b)) >= STATION else SAME_PLACE_M
    return math.dist((a.x, a.y), (b.x, b.y)) <= reach + max(a.radius_m, b.radius_m)
