"""A last step that reaches the destination, though its distance, count or cross street puts it elsewhere."""

import math
from functools import partial

from routeval.core.geo import length_words
from routeval.core.result import Severity
from routeval.core.step import Name
from routeval.network.spelling import spell
from routeval.trace import records as r
from routeval.trace.faults.joins import ONE_CLAUSE_CHARACTERS
from routeval.trace.path import Stretch
from routeval.trace.plan import LAST_METRES, VAGUE_M
from routeval.trace.survey import FEW_BLOCKS_M, Fault, Survey

BLOCK_M = 80.0


def misplacing_fault(survey: Survey, last: Stretch, index: int) -> Fault | None:
    checks = _too_far, _too_near, _by_unknown_street, _beyond_streets_passed, _by_distant_street
    return next((fault for check in checks if (fault := check(survey, last, index))), None)


def _needed_m(survey: Survey, last: Stretch) -> float:
    return last.length_m + math.dist(last.line[-1], survey.end.point)


def _wrong_length(survey: Survey, last: Stretch, index: int, message: str = "", severity: Severity = "local") -> Fault:
    move, needed = last.move, length_words(_needed_m(survey, last))
    message = (
        message or f"{survey.end.name} is {needed} along {survey.road(last)}, not {length_words(move.distance_m or 0)}"
    )
    span = move.span_at(move.extent_at) or move.spans[-1]
    return survey.fault("wrong_distance", severity, message, index, last.line[-1], span=span)


def _is_total(survey: Survey, last: Stretch) -> bool:
    """Whether the length that ends the directions is that of the whole trip."""
    move = last.move
    share = (move.distance_m or 0.0) / max(1.0, sum(stretch.length_m for stretch in survey.stretches))
    in_chain = sum(stretch.move.step.item == move.step.item for stretch in survey.stretches) > 3
    comes_last = in_chain or (len(move.spans) > 1 and move.extent_at == move.spans[-1][0])
    return (comes_last and 0.75 < share < 1.5) or (survey.ground.scenario.is_loop and share > 3)


def _too_far(survey: Survey, last: Stretch, index: int) -> Fault | None:
    move, needed = last.move, _needed_m(survey, last)
    earlier = (s for s in survey.stretches[index - 1 : index] if move.step.becomes or s.move.is_on(move.matches))
    along_m = needed + sum(stretch.length_m for stretch in earlier)
    most_m = max(2 * along_m, along_m + VAGUE_M + survey.end.reach_m)
    if (move.distance_m or 0.0) > most_m and not _is_total(survey, last):
        return _wrong_length(survey, last, index)
    blocks = move.count.number if move.count and move.count.unit == "block" else 0
    too_many = max(3, min(2 * last.count + 3, max(2 * last.count, last.count + 4)))
    if blocks >= too_many and blocks * BLOCK_M > needed + BLOCK_M:
        return _wrong_length(
            survey, last, index, f"{blocks} blocks along {survey.road(last)} is well past {survey.end.name}"
        )
    return None


def _too_near(survey: Survey, last: Stretch, index: int) -> Fault | None:
    move, short_m = last.move, last.length_m - survey.end.reach_m
    anchored = any(
        clue.role == "end"
        and (clue.name is None or not survey.end.is_called(clue.name.text))
        and (last.clues_met >> i & 1 or not clue.at_turn)
        for i, clue in enumerate(move.clues)
    )
    if move.at_least or survey.vague_end or anchored:
        return None
    if move.distance_m:
        severity: Severity = "break" if short_m - move.distance_m > survey.trip_m / 2 else "local"
        return _wrong_length(survey, last, index, "", severity) if short_m > 2 * move.distance_m + VAGUE_M else None
    if move.count and move.count.unit == "block" and last.count >= 1.5 * move.count.number + 4:
        message = f"{survey.end.name} is {last.count} blocks along {survey.road(last)}, not {move.count.number}"
        return _wrong_length(survey, last, index, message)
    return None


def _end_streets(survey: Survey, last: Stretch) -> list[tuple[int, Name]]:
    """The cross streets at which the step is said to end, each with the index of its clue."""
    ends = ((i, clue.name) for i, clue in enumerate(last.move.clues) if clue.role == "end")
    return [(i, name) for i, name in ends if name and _may_be_street(survey, name)]


def _by_unknown_street(survey: Survey, last: Stretch, index: int) -> Fault | None:
    for _, cross in _end_streets(survey, last):
        if _is_nowhere(survey, cross):
            message = f"{survey.end.name} is not at {cross.text}, which is nowhere near"
            return survey.fault("wrong_destination", "local", message, index, last.line[-1], span=cross.span)
    return None


def _beyond_streets_passed(survey: Survey, last: Stretch, index: int) -> Fault | None:
    """Cross streets that the reader is to pass lie beyond the destination."""
    move, found = last.move, []
    for i, clue in enumerate(move.clues):
        cross = clue.name if clue.role == "pass" and not clue.side and not last.clues_met >> i & 1 else None
        if not cross or not cross.proper or survey.end.is_called(cross.text):
            continue
        crossing = [road for road, cost in survey.ground.names.roads.match(cross.text).items() if cost < 1.0]
        meetings = survey.meetings(crossing, move.matches).tolist() if crossing and move.matches else []
        route = [point for stretch in survey.stretches for point in stretch.line] if meetings else []
        if meetings and all(min(route, key=partial(math.dist, at)) == route[-1] for at in meetings):
            found.append((min(survey.end.beyond_m(at) for at in meetings), cross))
    if not found:
        return None
    beyond, cross = max(found, key=lambda crossing: crossing[0])
    is_sure = beyond > 2 * LAST_METRES if len(found) > 1 else cross.road_like and beyond > 2 * VAGUE_M
    message = f"{cross.text} is {length_words(beyond)} past {survey.end.name}"
    return survey.fault("wrong_distance", "local", message, index, last.line[-1], span=cross.span) if is_sure else None


def _by_distant_street(survey: Survey, last: Stretch, index: int) -> Fault | None:
    move = last.move
    measured = ((i, cross, _crossing_beyond(survey, last, cross.text)) for i, cross in _end_streets(survey, last))
    crossings = [(i, cross, beyond) for i, cross, beyond in measured if beyond is not None]
    if not crossings or min(beyond for _, _, beyond in crossings) <= 2 * LAST_METRES or survey.vague_end:
        return None
    at, cross, beyond = crossings[-1]
    is_short = last.clues_met >> at & 1
    if is_short and (move.distance_m or not move.clues[at].at_turn):
        return None
    clause = move.span_at(cross.span[0])
    span = clause if clause and clause[1] - clause[0] < ONE_CLAUSE_CHARACTERS else cross.span
    # With its last turn flipped too, or most of the trip astray, it is a route to another place.
    elsewhere = beyond > (FEW_BLOCKS_M if last.repairs & r.WRONG_SIDE else max(2 * VAGUE_M, survey.trip_m))
    message = f"{cross.text} is {length_words(beyond)} {'short of' if is_short else 'past'} {survey.end.name}"
    return survey.fault(
        "wrong_destination", "break" if elsewhere else "local", message, index, last.line[-1], span=span
    )


def _may_be_street(survey: Survey, name: Name) -> bool:
    if name.road_like or name.text[0].isdigit():
        return True
    return name.proper and not survey.end.is_called(name.text) and not survey.ground.names.landmarks.match(name.text)[1]


def _is_nowhere(survey: Survey, cross: Name) -> bool:
    names = survey.ground.names
    numbered = spell(cross.text).key.isdigit()
    return (
        (numbered or (cross.road_like and spell(cross.text).kind in ("street", "avenue", "road")))
        and not names.roads.match(cross.text)
        and not survey.end.is_called(cross.text)
    )


def _crossing_beyond(survey: Survey, last: Stretch, cross: str) -> float | None:
    """How far from the destination the last road meets a cross street; None if it does not."""
    crossing = [road for road, cost in survey.ground.names.roads.match(cross).items() if cost < 1.0]
    own = set(last.move.matches) | {survey.road_id(last.visits[-1].edge)} - {0}
    if not crossing or not own or own.intersection(crossing):
        return None
    points = survey.meetings(crossing, own).tolist()
    if points or not spell(cross).key.isdigit():
        return min((survey.end.beyond_m(point) for point in points), default=None)
    return survey.closest_m(crossing, survey.end.point) - survey.end.reach_m  # they cross beyond the edge of the map
