"""Distances, counts and landmarks that would make the reader miss a turn."""

import math
from collections.abc import Iterator

from routeval.core.geo import length_words
from routeval.trace.sights import reach_m
from routeval.trace.survey import TOWN_M, Fault, Survey


def distance_faults(survey: Survey, index: int) -> Iterator[Fault]:
    """A loose distance beside a named turn is no fault; one so far out that the reader would not be looking is."""
    around = survey.stretches[max(0, index - 1) : index + 2]
    stretch = survey.stretches[index]
    move, said, actual = stretch.move, stretch.move.distance_m, stretch.length_m
    if (
        said is None
        or around[-1] is stretch
        or not all(s.visits and (s.move.is_named or s.move.step.ramp) and not s.move.optional for s in around)
        or not move.is_named
    ):
        return
    if any(s.repairs for s in around) or around[-1].move.vague or move.step.becomes or around[-1].move.step.becomes:
        return
    shared = sum(
        s.length_m for s in around if s.move.step.item == move.step.item or s.move.matches.keys() & move.matches.keys()
    )  # a list item's length may be of all of it
    if said > 4 * shared + 1000 or (actual > 2.2 * said + 1500 and not move.at_least):
        span = next((span for span in move.spans if span[0] <= move.extent_at < span[1]), move.spans[0])
        after = f"{length_words(actual)} of {survey.road(stretch)}"
        message = f"{survey.road(around[-1])} comes after {after}, not {length_words(said)}"
        yield survey.fault("wrong_distance", "local", message, index, stretch.line[-1], span=span)


def miscount_faults(survey: Survey, index: int) -> Iterator[Fault]:
    """A turn that names no road is found only by the count, the distance or the landmark given for it."""
    stretch, *after = survey.stretches[index : index + 2]
    turn = after[0].move if after and after[0].visits and not after[0].repairs else None
    if not turn or turn.matches or turn.step.roads or turn.step.turn not in ("left", "right") or turn.step.ramp:
        return
    move, here, message = stretch.move, stretch.line[-1], None
    landmark = next((clue.name for clue in move.clues if clue.at_turn and clue.name and clue.name.proper), None)
    if move.count and not move.distance_m:
        unit = {"block": "block", "light": "light", "stop_sign": "stop sign"}.get(move.count.unit, "turning")
        if stretch.count and abs(stretch.count - move.count.number) > (unit == "block"):
            message = f"the turn is at {unit} {stretch.count} of {survey.road(stretch)}, not {unit} {move.count.number}"
    elif move.distance_m and not move.at_least and not move.has_end:
        if not move.distance_m / 2 - 100 < stretch.length_m < 2 * move.distance_m + 100:
            message = f"the turn comes after {length_words(stretch.length_m)}, not {length_words(move.distance_m)}"
    elif landmark and (places := survey.places_called(landmark)):
        metres = min(math.dist(here, (place.x, place.y)) - reach_m(place) for place in places)
        if 60 < metres < TOWN_M:
            message = f"the turn is not at {landmark.text}, but over {length_words(metres)} from it"
    if message:
        counted_before = move.step.item != turn.step.item and move.count and move.count.unit == "block"
        span = move.span_at(move.extent_at) if move.distance_m or counted_before else None
        yield survey.fault("wrong_distance", "local", message, index + 1, here, span=span)
