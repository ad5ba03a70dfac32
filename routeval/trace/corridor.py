"""How much of a traced route lies on roads that a good route uses, taken in the right direction."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile

import numpy as np

from routeval.core.geo import turn_deg
from routeval.network.junctions import VIEW_M
from routeval.network.spelling import spell, words_of
from routeval.routing.distances import TripDistances
from routeval.trace.choices import Choice
from routeval.trace.following import Course, Visit
from routeval.trace.jumps import roads_meeting
from routeval.trace.mapped import MappedPlace
from routeval.trace.stretches import Stretch

GOOD_DETOUR = 1.3
FAIR_DETOUR = 1.6  # a whole route that is no longer than this is a corridor of its own
GOOD_SLACK_M = 250.0
FIRST_ROAD = 0.5  # the road at the door shows less knowledge than any other

_MENDED = {"wrong_side", "wrong_heading"}
_BROKEN = {"jump", "vague", "skip", "misnamed", "not_straight"}


class Corridor:
    """With no lawful route to measure by, it goes by the crow's flight."""

    def __init__(self, start: MappedPlace, destination: MappedPlace, distances: TripDistances | None) -> None:
        self._start, self._destination, self._distances = start, destination, distances
        whole_m = distances.shortest_m if distances else math.dist(start.point, destination.point)
        self._limit_m = GOOD_DETOUR * whole_m + GOOD_SLACK_M
        self._best_m = whole_m + GOOD_SLACK_M
        self._needed_m = max(whole_m - start.place.radius_m - destination.place.radius_m, whole_m / 2, 1.0)

    def share(self, stretches: list[Stretch], *, arrives: bool) -> float:
        """Of the way, whether or not a repair led there. Running on past the destination is no detour."""
        followed = [stretch for stretch in stretches if stretch.visits and "misnamed" not in stretch.repairs]
        good_m = [min(stretch.length_m, sum(self._good_m(stretch.visits))) for stretch in followed]
        whole_m = [stretch.length_m for stretch in followed]
        is_whole = arrives and len(followed) == sum(bool(s.visits or s.repairs) for s in stretches)
        is_joined = not any("jump" in s.repairs or "vague" in s.repairs for s in followed)
        if is_whole and is_joined and self._needed_m / 2 < sum(whole_m) < FAIR_DETOUR * self._best_m:
            return 1.0
        way_m = sum(whole_m[:-1] + good_m[-1:] if arrives else whole_m)
        for index, (before, after) in enumerate(pairwise(followed)):
            if "vague" in after.repairs:  # the gap is part of the way, and a road with no name before it is our guess
                way_m += math.dist(before.end, after.begin)
                good_m[index] *= before.manoeuvre.is_named
        return min(1.0, sum(good_m) / max(self._needed_m, way_m))

    def progress(self, stretches: list[Stretch], choices: dict[int, Choice], question: str) -> float:
        """The share of a good route that the words themselves give. No road counts twice."""
        good_m: dict[int, float] = {}
        for stretch, visits in self._told(stretches, choices, question):
            weight = FIRST_ROAD if stretch.start else 1.0
            good_m.update((visit.arm.edge, weight * m) for visit, m in zip(visits, self._good_m(visits), strict=True))
        return min(1.0, sum(good_m.values()) / self._needed_m)

    def _told(
        self, stretches: list[Stretch], choices: dict[int, Choice], question: str
    ) -> Iterator[tuple[Stretch, list[Visit]]]:
        """The road that shows knowledge: the words name it and give its direction, with no repair's help."""
        is_placed, is_joined = True, False  # the reader knows which way they face; they came by a road that they knew
        for index, stretch in enumerate(stretches):
            manoeuvre, repairs = stretch.manoeuvre, set(stretch.repairs)
            if repairs & _BROKEN and not _is_hop(stretch):
                is_placed = is_joined = False
            if not stretch.visits or "misnamed" in repairs:
                continue
            is_borne_out = not any(_BROKEN & set(later.repairs) for later in stretches[index + 1 : index + 2])
            if index and "misnamed" in stretches[index - 1].repairs and not repairs:
                is_placed = is_joined = _really_meet(stretches[index - 1], stretch)
            is_open = choices.get(index) in ("open", "false_cue")
            is_directed = (is_placed or manoeuvre.heading_deg is not None) and not is_open
            is_given = not is_joined and _is_in(question, manoeuvre.name)
            if manoeuvre.is_named and is_directed and not is_given:
                if repairs & _MENDED:
                    yield stretch, self._best_of(stretch.as_told) if stretch.as_told else []
                elif not is_borne_out and not manoeuvre.told_m:
                    assert stretch.label and stretch.label.course  # the words do not say where to leave it
                    yield stretch, self._best_of(stretch.label.course)
                if not repairs & _MENDED:
                    yield (
                        stretch,
                        [visit for visit in stretch.visits if is_borne_out or visit.arm.road in manoeuvre.roads],
                    )
            is_placed = not is_open and not ("wrong_heading" in repairs and stretch.as_told)
            is_known = manoeuvre.is_named and not is_given and not ("vague" in repairs and stretch.length_m < VIEW_M)
            is_joined = is_known or (is_joined and not repairs)

    def _best_of(self, course: Course) -> list[Visit]:
        """The branch of a road with the most good in it."""
        visits = [
            v for v in takewhile(lambda visit: visit.metres < self._limit_m, course.plain_visits()) if not v.breach_m
        ]
        totals: dict[Visit | None, float] = {}
        for visit, good_m in zip(visits, self._good_m(visits), strict=True):
            totals[visit] = totals.get(visit.before, 0.0) + good_m * (visit.arm.road in course.manoeuvre.roads)
        best = max(visits, key=totals.__getitem__, default=course.first)
        return [
            visit for visit in takewhile(totals.__contains__, best.trail()) if visit.arm.road in course.manoeuvre.roads
        ]

    def _good_m(self, visits: Sequence[Visit]) -> list[float]:
        start, goal, distances = self._start.point, self._destination.point, self._distances
        arms = [visit.arm for visit in visits]
        nearer = [math.dist(arm.end, goal) < math.dist(arm.start, goal) for arm in arms]
        good = [
            each and math.dist(start, arm.end) + math.dist(arm.end, goal) <= self._limit_m
            for arm, each in zip(arms, nearer, strict=True)
        ]
        if distances and arms:
            edges, tails = np.array([arm.edge for arm in arms]), distances.network.streets.edge_tail
            through_m = distances.through_m(edges)
            onward = distances.to_end_m(tails[edges ^ 1]) < distances.to_end_m(tails[edges])
            lawful = ((through_m <= self._limit_m) & (nearer | (onward & (through_m <= self._best_m)))).tolist()
            # A street taken the wrong way may still lie in the right corridor.
            good = [
                by_crow if arm.breach else by_road for arm, by_crow, by_road in zip(arms, good, lawful, strict=True)
            ]
        return [arm.length_m * each for arm, each in zip(arms, good, strict=True)]


def _is_in(question: str, name: str) -> bool:
    asked = _words_asked(question)
    # A script with no spaces has whole phrases for words.
    return all(w in asked or (not w.isascii() and any(w in each for each in asked)) for w in spell(name).core)


@lru_cache(maxsize=256)
def _words_asked(question: str) -> frozenset[str]:
    return frozenset(form for word in words_of(question) for form in (word, *spell(word).core))


def _is_hop(stretch: Stretch) -> bool:
    """Whether the road that it jumps to is in view, and runs the way that the words turn."""
    label = stretch.label
    if stretch.repairs != ("jump",) or not (label and label.left_at and label.first):
        return False
    turn = turn_deg(label.left_at.arm.arriving_deg, label.first.arm.bearing_deg)
    return math.dist(label.left_at.arm.end, label.first.arm.start) <= VIEW_M and stretch.manoeuvre.side * turn > 0


def _really_meet(misnamed: Stretch, stretch: Stretch) -> bool:
    """Whether the road that the words named, though it was not the one taken, does lead onto the next."""
    segments = stretch.network.segments_of_near(
        misnamed.manoeuvre.roads, stretch.begin, 4 * GOOD_SLACK_M + stretch.length_m
    )
    return not roads_meeting(stretch.network, segments).isdisjoint(stretch.manoeuvre.roads)
