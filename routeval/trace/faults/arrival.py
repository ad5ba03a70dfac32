"""Faults of the last step.

The search ends a route as soon as it is there. That would hide words that lead away from the destination or on past
it, so they are checked here.
"""

import math
from collections.abc import Iterator

from routeval.core.geo import bearing_deg, compass_word, length_words, turn_deg
from routeval.network.index import AGAINST, BARRED, NodeFlag, RoadClass
from routeval.trace import records as r
from routeval.trace.faults.joins import misfit
from routeval.trace.faults.misplacing import misplacing_fault
from routeval.trace.faults.untold import other_streets, untold_ending
from routeval.trace.path import Stretch, metres_of
from routeval.trace.plan import LAST_METRES, VAGUE_M
from routeval.trace.survey import BETWEEN_TOWNS_M, FEW_BLOCKS_M, Fault, Survey

IN_VIEW_M = 35.0
_WAYS_IN = ("entrance", "driveway", "gate", "gates")


def arrival_faults(survey: Survey, last: Stretch | None, skipped: list[int]) -> Iterator[Fault]:
    end = last.line[-1] if last else survey.start.point
    beyond = survey.end.beyond_m(end)
    severity = survey.severity(end, survey.end.point) if beyond > FEW_BLOCKS_M / 2 else "local"
    slips = survey.slips(skipped)
    yield from (misfit(survey, slip, last, severity, None) for slip in slips)
    if slips or not survey.stretches:
        return
    index = survey.stretches.index(last) if last else len(survey.stretches) - 1
    # A last turn whose own landmarks lie that way is no slip of the tongue, but a route to another place.
    if last and beyond < FEW_BLOCKS_M * (1 if last.clues_met else 4) and (fault := _leads_away(survey, last, index)):
        yield fault
        return
    if last and beyond <= LAST_METRES and (fault := misplacing_fault(survey, last, index)):
        yield fault
        return
    if beyond <= LAST_METRES:
        yield from _drawn_on(survey, last, index) if last else ()
        return
    name, span = survey.end.name, survey.stretches[index].move.spans[-1]
    measured = last is not None and last.move.is_named and last.move.distance_m is not None and beyond > survey.vague_m
    if (
        last
        and survey.streets.node_flags[survey.streets.edge_tail[last.visits[-1].edge ^ 1]] & NodeFlag.MAP_EDGE
        and beyond < survey.trip_m / 2
    ):
        yield survey.fault(
            "wrong_destination", "local", "the route leaves the map", index, end, span=span, off_map=True
        )
    elif last and last.move.is_named and survey.vague_end and _has_overshot(survey, last, beyond):
        message = f"{survey.road(last, last=True)} leads away from {name}, to {length_words(beyond)} from it"
        yield survey.fault("wrong_destination", "break", message, index, end)
    elif branch := survey.end.branch_at(end, survey.network.projection):
        message = f"it leads to a farther {branch.name}, {length_words(beyond)} from the nearest"
        yield survey.fault("wrong_destination", "break", message, index, end, span=span)
    elif (
        vague := survey.vague_span(skipped, beyond)
        or (survey.vague_end and (survey.vague_end.plainly or not measured) and survey.vague_end.span)
        or (None if last and any(stretch.move.is_named for stretch in survey.stretches) else span)
    ):
        message = f"the last {length_words(beyond)} to {name} is left to the reader"
        on_freeway = last and survey.streets.segment_class[last.visits[-1].edge >> 1] == RoadClass.MOTORWAY
        is_near = beyond <= survey.vague_m and not (on_freeway and survey.vague_end and survey.vague_end.plainly)
        yield survey.fault("missing_steps", "note" if is_near else severity, message, index, end, span=vague)
    elif last:
        message = f"it ends on {survey.road(last, last=True)}, {length_words(beyond)} from {name}"
        if beyond <= VAGUE_M and survey.trip_m > BETWEEN_TOWNS_M and _points_at_entrance(survey, last):
            severity = "note"
        yield survey.fault("wrong_destination", severity, message, index, end, span=span)


def _points_at_entrance(survey: Survey, last: Stretch) -> bool:
    """ "The entrance is on your right", said of the side on which the grounds lie."""
    told = [c.side for c in last.move.clues if c.side and c.name and c.name.text.lower().endswith(_WAYS_IN)]
    travel = float(survey.streets.edge_bearing[last.visits[-1].edge])
    angle = turn_deg(travel, bearing_deg(last.line[-1], survey.end.point))
    return told[-1:] == ["right" if angle > 0 else "left"]


def _has_overshot(survey: Survey, last: Stretch, beyond: float) -> bool:
    """Whether the roads before the last came much nearer to the destination than it does."""
    passed = [point for stretch in survey.stretches if stretch is not last for point in stretch.line[::4]]
    nearest = min((math.dist(point, survey.end.point) for point in passed), default=math.inf)
    return beyond > 2 * survey.vague_m and nearest - survey.end.reach_m < beyond / 2


def _drawn_on(survey: Survey, last: Stretch, index: int) -> Iterator[Fault]:
    vague = survey.vague_end if survey.vague_end and survey.vague_end.plainly else None
    if vague and metres_of(others := other_streets(survey, last)) > 2 * survey.vague_m:
        start = survey.tail(others[0].edge)
        message = f"the last {length_words(survey.end.beyond_m(start))} to {survey.end.name} is left to the reader"
        severity = survey.severity(start, last.line[-1])
        yield survey.fault("missing_steps", severity, message, index, start, span=vague.span, guessed=True)
    elif untold := untold_ending(survey, last):
        corner = survey.tail(untold[0].edge)
        if (beyond := survey.end.beyond_m(corner)) > (survey.vague_m if survey.vague_end else 2 * LAST_METRES):
            short = f"{length_words(beyond)} from {survey.end.name}"
            message = f"it stops {short}; the turn onto {survey.longest_road(untold)} is left out"
            yield survey.fault(
                "missing_steps" if survey.vague_end else "wrong_destination",
                survey.severity(corner, last.line[-1]),
                message,
                index,
                corner,
                guessed=True,
            )


def _leads_away(survey: Survey, last: Stretch, index: int) -> Fault | None:
    """A last turn away from the destination, where the other way along that road is open and leads nearer."""
    turn, entry, streets = last.move.step.turn, last.on_road[0].edge, survey.streets
    is_first = not any(stretch.visits for stretch in survey.stretches[:index])
    if turn not in ("left", "right") or last.repairs & (r.WRONG_SIDE | r.WRONG_WAY | r.JUMP) or is_first:
        return None
    corner = survey.tail(entry)
    from_corner = math.dist(corner, survey.end.point)
    if from_corner < IN_VIEW_M or math.dist(last.line[-1], survey.end.point) < from_corner - 10:
        return None
    roads = last.move.matches or {survey.road_id(entry): 0.0}
    lawless = 0 if survey.mode == "none" else BARRED[survey.mode] | AGAINST[survey.mode]
    for snap in survey.network.snap(survey.end.place.lonlat, min(0.85 * from_corner, 1000.0)):
        arrives = survey.end.beyond_m(snap.point) < FEW_BLOCKS_M
        if arrives and streets.segment_road[snap.segment] in roads and math.dist(corner, snap.point) > IN_VIEW_M:
            bearing = bearing_deg(corner, snap.point)
            edge = 2 * snap.segment + (abs(turn_deg(bearing, float(streets.edge_bearing[2 * snap.segment]))) > 90)
            if (
                abs(turn_deg(float(streets.edge_bearing[entry]), bearing)) > 115
                and not streets.edge_rules[edge] & lawless
            ):
                lies = f"{survey.end.name}, which lies {compass_word(bearing)}"
                message = f"{turn} onto {survey.road(last)} leads away from {lies}"
                return survey.fault("wrong_side", "local", message, index, corner)
    return None
