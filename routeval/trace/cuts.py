"""Where a loop's legs may end, for text whose titles do not show it.

No one sign is enough. A leg is likely to end where its road runs by a stop, the next road does too, the stop is
spoken of, a paragraph ends, and the reader is given a fresh heading.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from routeval.core.step import Directions, Step
from routeval.network.junctions import VIEW_M
from routeval.trace.arrival import SIGNS_M
from routeval.trace.lookup import Lookup
from routeval.trace.mapped import MappedScenario

ENDS_THERE, LEAVES_THERE, NEARLY = 3.0, 2.0, 0.35
SPOKEN_OF, FRESH_START = 2.0, 1.5
BREAK_IN_TEXT = {"paragraph": 2.0, "sentence": 0.0, "clause": -1.5}
LEAST_SIGNS = 4.0
LEAST_SIGNS_UNSPOKEN = 6.5  # a stop that the answer never mentions may only be passed
TITLE_CHARACTERS = 200  # before the first step, where the first stop may be spoken of
BEAM = 60


class Cut(NamedTuple):
    end: int  # the index of the step after the leg
    place: int


def likely_cuts(directions: Directions, mapped: MappedScenario) -> list[tuple[Cut, ...]]:
    """Ways to cut the steps into legs that each reach another stop, likeliest first."""
    steps = directions.steps
    spoken = [[m.span[0] for m in directions.mentions if m.place == place] for place in range(len(mapped.places))]
    beam: list[tuple[float, tuple[Cut, ...]]] = [(0.0, ())]
    for cut, signs in _possible_cuts(steps, mapped):
        longer = []
        before = bisect_left(spoken[cut.place], steps[cut.end].span[0] if cut.end < len(steps) else math.inf)
        last_spoken = spoken[cut.place][before - 1] if before else -math.inf
        for total, cuts in beam:
            first = cuts[-1].end if cuts else 0
            if first < cut.end and all(cut.place != earlier.place for earlier in cuts):
                start = steps[first - 1].span[1] if first else steps[0].span[0] - TITLE_CHARACTERS
                value = signs + SPOKEN_OF * (start <= last_spoken)
                if value >= (LEAST_SIGNS if spoken[cut.place] else LEAST_SIGNS_UNSPOKEN):
                    longer.append((total + value, (*cuts, cut)))
        beam = _best(beam + longer) if longer else beam
    return [cuts for _, cuts in beam if cuts]


def _best(ways: list[tuple[float, tuple[Cut, ...]]]) -> list[tuple[float, tuple[Cut, ...]]]:
    """A few for each number of legs, since a short way may yet grow."""
    kept: dict[int, list[tuple[float, tuple[Cut, ...]]]] = {}
    for way in sorted(ways, key=lambda way: -way[0]):
        if len(same := kept.setdefault(len(way[1]), [])) < BEAM:
            same.append(way)
    return sorted((way for same in kept.values() for way in same), key=lambda way: -way[0])


def _possible_cuts(steps: list[Step], mapped: MappedScenario) -> Iterator[tuple[Cut, float]]:
    near = {
        number: [set(mapped.network.roads_near(stop.point, stop.reach_m + metres)) for metres in (VIEW_M, SIGNS_M)]
        for number, stop in enumerate(mapped.places[1:], 1)
    }
    taken = _roads_taken(steps, Lookup(mapped.network, mapped.names, mapped.places[0].point))
    guiding = [at for at, step in enumerate(steps) if taken[at] or step.is_manoeuvre or step.back]
    roads: set[int] = set()
    for at, following in pairwise([*guiding, len(steps)]):
        roads = taken[at] or roads
        ahead = next((later for later in taken[following : following + 2] if later), roads)
        end, signs = _boundary(steps, at, following)
        for place, (close, nearby) in near.items():
            arrives, leaves = (1.0 if way & close else NEARLY * bool(way & nearby) for way in (roads, ahead))
            if arrives or leaves:
                yield Cut(end, place), signs + ENDS_THERE * arrives + LEAVES_THERE * leaves


def _roads_taken(steps: list[Step], lookup: Lookup) -> list[set[int]]:
    taken = []
    for at, step in enumerate(steps):
        turned_at = [clue.name for clue in steps[at - 1].clues if clue.role == "end" and clue.name] if at else []
        aimed_at = [step.aim] if step.aim and step.back else []
        names = step.roads or step.signs[:1] * step.ramp or (turned_at if step.is_manoeuvre else aimed_at)
        is_place = step.tentative and any(lookup.is_place(name) for name in step.roads)
        taken.append(set() if is_place else {road for name in names if name.proper for road in lookup.own(name)})
    return taken


def _boundary(steps: list[Step], at: int, following: int) -> tuple[int, float]:
    """Where between two steps that guide the reader a leg would end, and what the text says for that."""
    if following == len(steps):
        return following, 0.0
    step = steps[following]
    widest, end = max((BREAK_IN_TEXT[steps[index].opens], index) for index in range(at + 1, following + 1))
    sets_out = step.back or (step.heading_deg is not None and not step.is_manoeuvre)
    return end, widest + FRESH_START * sets_out
