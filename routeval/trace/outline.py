"""Words that give no road to follow may still point the right way."""

import math

from routeval.core.geo import bearing_deg, turn_deg
from routeval.core.step import Step
from routeval.trace.corridor import GOOD_DETOUR
from routeval.trace.evidence import HEADING_DEG
from routeval.trace.lookup import Lookup
from routeval.trace.mapped import MappedScenario

MAX_PLACES = 6


def points_along(steps: list[Step], mapped: MappedScenario) -> bool:
    """Whether they head for the destination, or mostly name places on the way that the question did not give them."""
    start, end = mapped.places[:2]
    trip_m, bearing = math.dist(start.point, end.point), bearing_deg(start.point, end.point)
    if headings := [step.heading_deg for step in steps if step.heading_deg is not None]:
        return 2 * sum(abs(turn_deg(heading, bearing)) < HEADING_DEG for heading in headings) > len(headings) - 1
    lookup = Lookup(mapped.network, mapped.names, start.point)
    names = [clue.name for step in steps for clue in step.clues if clue.name and clue.name.proper]
    spots = [
        lookup.spots(name)
        for name in names[:MAX_PLACES]
        if not (start.is_called(name.text) or end.is_called(name.text))
    ]
    on_the_way = [
        any(
            math.dist(start.point, spot.point) + math.dist(spot.point, end.point) < GOOD_DETOUR * trip_m
            for spot in each
        )
        for each in spots
        if each
    ]
    return 2 * sum(on_the_way) > len(on_the_way)
