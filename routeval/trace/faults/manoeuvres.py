"""Left for right, and headings that point the other way."""

import math
from collections.abc import Iterator

from routeval.core.geo import bearing_deg, compass_word, turn_deg
from routeval.core.step import Span
from routeval.network.index import Flag, RoadClass
from routeval.trace import records as r
from routeval.trace.moves import Move
from routeval.trace.path import Stretch, Visit
from routeval.trace.survey import UNSEEN_M, Fault, Survey

CLEARLY_BESIDE_M = 60.0
ONE_STEP_CHARACTERS = 170


def side_faults(survey: Survey, before: Stretch | None, index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    move, said = stretch.move, stretch.move.step.turn
    other = "left" if said == "right" else "right"
    if before is None and _leaves_by_the_other_side(survey, stretch):
        message = f"from {survey.start.name} the turn onto {survey.road(stretch)} is {other}, not {said}"
        yield survey.fault("wrong_side", "local", message, index, stretch.line[0])
    if before and _circles_to_the_other_side(survey, before, stretch):
        message = f"the turn onto {survey.road(stretch)} is {other}, not {said}"
        yield survey.fault("wrong_side", "local", message, index, stretch.line[0])
    if not stretch.repairs & (r.WRONG_HEADING | r.WRONG_SIDE | r.U_TURN):
        return
    road = survey.road(stretch)
    entry = survey.tail(stretch.on_road[0].edge) if before else stretch.line[0]
    if stretch.repairs & r.WRONG_HEADING and move.heading_deg is not None:
        onward = stretch.line[-1] if stretch.length_m > UNSEEN_M else survey.tail(stretch.on_road[-1].edge ^ 1)
        told, actual = (
            compass_word(move.heading_deg),
            compass_word(bearing_deg(survey.tail(stretch.on_road[0].edge), onward)),
        )
        gained = math.dist(entry, survey.end.point) - math.dist(stretch.line[-1], survey.end.point)
        on_freeway = survey.streets.segment_class[stretch.visits[-1].edge >> 1] == RoadClass.MOTORWAY
        if max(gained, (move.distance_m or 0.0) * on_freeway) > max(1000.0, 0.35 * survey.trip_m):
            message = f"{told} on {road} leads away from {survey.end.name}; the way is {actual}"
            yield survey.fault("reversed", "break", message, index, entry, span=with_travel(move))
        else:
            yield survey.fault("wrong_side", "local", f"the way along {road} is {actual}, not {told}", index, entry)
    elif stretch.repairs & r.WRONG_SIDE:
        # Someone who has the road before the wrong way round has this turn mirrored too: that is one slip.
        mirrored = before is not None and before.repairs & r.WRONG_HEADING
        yield survey.fault(
            "wrong_side", "note" if mirrored else "local", f"the turn onto {road} is {other}, not {said}", index, entry
        )
    elif stretch.repairs & r.U_TURN:
        point = survey.tail(next(visit.edge for visit in stretch.visits if visit.repairs & r.U_TURN))
        yield survey.fault(
            "wrong_side", "local", f"this leads the wrong way along {road}, and needs a U-turn", index, point
        )


def _leaves_by_the_other_side(survey: Survey, stretch: Stretch) -> bool:
    """Coming out of a place and turning right puts the place on the right."""
    step, line = stretch.move.step, stretch.line
    if (
        survey.start is not survey.ground.sites[0]  # at a stop, the reader may still be facing the way they came
        or step.turn not in ("left", "right")
        or step.degree == "slight"
        or stretch.move.heading_deg is not None
        or stretch.repairs
    ):
        return False
    onward = next((point for point in line if math.dist(point, line[0]) > 2 * CLEARLY_BESIDE_M), None)
    if onward is None or math.dist(survey.start.point, line[0]) < CLEARLY_BESIDE_M:
        return False
    angle = turn_deg(bearing_deg(survey.start.point, line[0]), bearing_deg(line[0], onward))
    return 60 < (angle if step.turn == "left" else -angle) < 120


def _circles_to_the_other_side(survey: Survey, before: Stretch, stretch: Stretch) -> bool:
    """A roundabout that bears the next road's name is entered as that road, so the search never saw the way out."""
    step, streets = stretch.move.step, survey.streets
    if step.turn not in ("left", "right") or step.degree == "slight" or stretch.repairs:
        return False

    def is_arc(visit: Visit) -> bool:
        return bool(streets.segment_flags[visit.edge >> 1] & Flag.ROUNDABOUT)

    approach = next((visit for visit in reversed(before.visits) if not is_arc(visit)), None)
    way_out = next((visit for visit in stretch.on_road if not is_arc(visit)), None)
    if not is_arc(stretch.on_road[0]) or approach is None or way_out is None:
        return False
    chords = (bearing_deg(survey.tail(visit.edge), survey.tail(visit.edge ^ 1)) for visit in (approach, way_out))
    angle = turn_deg(*chords)
    return 50 < (angle if step.turn == "left" else -angle) < 140


def with_travel(move: Move) -> Span:
    """The manoeuvre's words, with those that send the reader along it."""
    start, (later, end) = move.spans[0][0], move.spans[:2][-1]
    return (
        (start, min(end, start + ONE_STEP_CHARACTERS)) if later - start < 0.8 * ONE_STEP_CHARACTERS else move.spans[0]
    )
