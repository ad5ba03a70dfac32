"""Faults of the last step.

The search ends a route as soon as it is there. That would hide words that lead away from the destination or on past
it, so they are checked here.
"""

import math
from collections.abc import Iterator

from routeval.geo import bearing_deg, compass_word, length_words, turn_deg
from routeval.network.index import AGAINST, BARRED, NodeFlag, RoadClass
from routeval.network.spelling import spell
from routeval.results.model import Severity
from routeval.steps.model import Name
from routeval.trace import records as r
from routeval.trace.faults.joins import misfit
from routeval.trace.faults.untold import other_streets, untold_ending
from routeval.trace.path import Stretch, metres_of
from routeval.trace.plan import LAST_METRES, VAGUE_M
from routeval.trace.survey import BETWEEN_TOWNS_M, FEW_BLOCKS_M, Fault, Survey

IN_VIEW_M = 35.0
BLOCK_M = 80.0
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
    if last and beyond <= LAST_METRES and (fault := _runs_past(survey, last, index)):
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


def _runs_past(survey: Survey, last: Stretch, index: int) -> Fault | None:
    """The words put the destination well beyond where it is, by a distance, a block count or a cross street."""
    move, end, name = last.move, last.line[-1], survey.end.name
    needed = last.length_m + math.dist(end, survey.end.point)
    spans = [span for span in move.spans if span[0] <= move.extent_at < span[1]] or move.spans[-1:]
    said_m, whole_m = move.distance_m or 0.0, sum(stretch.length_m for stretch in survey.stretches)
    in_chain = sum(stretch.move.step.item == move.step.item for stretch in survey.stretches) > 3
    comes_last = in_chain or (len(move.spans) > 1 and move.extent_at == move.spans[-1][0])
    is_total = comes_last and 0.75 < said_m / max(whole_m, 1.0) < 1.5
    is_total |= survey.ground.scenario.is_loop and said_m > 3 * whole_m
    earlier = (s for s in survey.stretches[index - 1 : index] if move.step.becomes or s.move.is_on(move.matches))
    along_m = needed + sum(stretch.length_m for stretch in earlier)
    if move.distance_m and not is_total and said_m > max(2 * along_m, along_m + VAGUE_M + survey.end.reach_m):
        message = f"{name} is {length_words(needed)} along {survey.road(last)}, not {length_words(move.distance_m)}"
        return survey.fault("wrong_distance", "local", message, index, end, span=spans[0])
    if (
        move.count
        and move.count.unit == "block"
        and move.count.number >= max(3, min(2 * last.count + 3, max(2 * last.count, last.count + 4)))
        and move.count.number * BLOCK_M > needed + BLOCK_M
    ):
        message = f"{move.count.number} blocks along {survey.road(last)} is well past {name}"
        return survey.fault("wrong_distance", "local", message, index, end, span=spans[0])
    short_m = last.length_m - survey.end.reach_m
    anchored = any(
        clue.role == "end"
        and (clue.name is None or not survey.end.is_called(clue.name.text))
        and (last.clues_met >> i & 1 or not clue.at_turn)
        for i, clue in enumerate(move.clues)
    )
    if not move.at_least and not survey.vague_end and not anchored:
        if move.distance_m and short_m > 2 * move.distance_m + VAGUE_M:
            message = f"{name} is {length_words(needed)} along {survey.road(last)}, not {length_words(move.distance_m)}"
            severity: Severity = "break" if short_m - move.distance_m > survey.trip_m / 2 else "local"
            return survey.fault("wrong_distance", severity, message, index, end, span=spans[0])
        if (
            move.count
            and move.count.unit == "block"
            and last.count >= 1.5 * move.count.number + 4
            and not move.distance_m
        ):
            message = f"{name} is {last.count} blocks along {survey.road(last)}, not {move.count.number}"
            return survey.fault("wrong_distance", "local", message, index, end, span=spans[0])
    ends = [clue.name for clue in move.clues if clue.role == "end" and clue.name and _may_be_street(survey, clue.name)]
    if lost := next((cross for cross in ends if _is_nowhere(survey, cross)), None):
        return survey.fault(
            "wrong_destination",
            "local",
            f"{name} is not at {lost.text}, which is nowhere near",
            index,
            end,
            span=lost.span,
        )
    if passed := _passed_beyond(survey, last):
        cross, past_m = passed
        message = f"{cross.text} is {length_words(past_m)} past {name}"
        return survey.fault("wrong_distance", "local", message, index, end, span=cross.span)
    crossings = [
        (cross, beyond) for cross in ends if (beyond := _crossing_beyond(survey, last, cross.text)) is not None
    ]
    if crossings and min(beyond for _, beyond in crossings) > 2 * LAST_METRES and not survey.vague_end:
        cross, beyond = crossings[-1]
        at = next(i for i, clue in enumerate(move.clues) if clue.name is cross)
        is_short = last.clues_met >> at & 1
        if not is_short or (move.clues[at].at_turn and not move.distance_m):
            span = next(
                (span for span in move.spans if span[0] <= cross.span[0] < span[1] and span[1] - span[0] < 150),
                cross.span,
            )
            # With its last turn flipped too, or most of the trip astray, it is a route to another place.
            elsewhere = beyond > (FEW_BLOCKS_M if last.repairs & r.WRONG_SIDE else max(2 * VAGUE_M, survey.trip_m))
            return survey.fault(
                "wrong_destination",
                "break" if elsewhere else "local",
                f"{cross.text} is {length_words(beyond)} {'short of' if is_short else 'past'} {name}",
                index,
                end,
                span=span,
            )
    return None


def _passed_beyond(survey: Survey, last: Stretch) -> tuple[Name, float] | None:
    """The farthest of the cross streets that the reader is to pass, and that lie beyond the destination."""
    unmet = (
        c for i, c in enumerate(last.move.clues) if c.role == "pass" and not c.side and not last.clues_met >> i & 1
    )
    route, found = [point for stretch in survey.stretches for point in stretch.line], []
    for cross in (
        clue.name for clue in unmet if clue.name and clue.name.proper and not survey.end.is_called(clue.name.text)
    ):
        crossing = [road for road, cost in survey.ground.names.roads.match(cross.text).items() if cost < 1.0]
        meetings = survey.meetings(crossing, last.move.matches).tolist() if crossing and last.move.matches else []
        if meetings and all(min(route, key=lambda point: math.dist(point, at)) == route[-1] for at in meetings):
            found.append((cross, min(survey.end.beyond_m(at) for at in meetings)))
    farthest = max(found, key=lambda crossing: crossing[1], default=None)
    if farthest is None or (len(found) == 1 and not farthest[0].road_like):
        return None
    return farthest if farthest[1] > (2 * LAST_METRES if len(found) > 1 else 2 * VAGUE_M) else None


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
