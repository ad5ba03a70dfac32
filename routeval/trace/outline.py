"""Words that give no road to follow may still point the right way."""

import math

from routeval.core.geo import bearing_deg, turn_deg
from routeval.core.step import Step
from routeval.trace.ground import Ground, Site


def points_along(steps: list[Step], ground: Ground, start: Site, end: Site) -> bool:
    """Whether they head for the destination, or name a place on the way that the prompt did not give them."""
    trip_m, bearing = math.dist(start.point, end.point), bearing_deg(start.point, end.point)
    if headings := [step.heading_deg for step in steps if step.heading_deg is not None]:
        return any(abs(turn_deg(heading, bearing)) < 60 for heading in headings)
    for name in (clue.name for step in steps for clue in step.clues if clue.name and clue.name.proper):
        if start.is_called(name.text) or end.is_called(name.text):
            continue
        for index in ground.names.landmarks.match(name.text)[0][:50]:
            place = ground.network.landmarks[index]
            if sum(math.dist(site.point, (place.x, place.y)) for site in (start, end)) < 1.3 * trip_m:
                return True
    return False
