"""Words that give no road or heading to follow may still point the right way."""

import math

from routeval.steps.model import Step
from routeval.trace.ground import Ground, Site


def points_along(steps: list[Step], ground: Ground, start: Site, end: Site) -> bool:
    """Whether they name a place on the way, besides the two ends that the prompt gave them."""
    trip_m = math.dist(start.point, end.point)
    for name in (clue.name for step in steps for clue in step.clues if clue.name and clue.name.proper):
        if start.is_called(name.text) or end.is_called(name.text):
            continue
        for index in ground.names.landmarks.match(name.text)[0][:50]:
            place = ground.network.landmarks[index]
            if sum(math.dist(site.point, (place.x, place.y)) for site in (start, end)) < 1.3 * trip_m:
                return True
    return False
