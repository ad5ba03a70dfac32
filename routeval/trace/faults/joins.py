"""Faults between one road and the next: roads that do not exist, do not meet, or are not at the start."""

import math
from collections.abc import Iterator

import numpy as np

from routeval.core.geo import Point, bearing_deg, length_words, turn_deg
from routeval.core.result import Severity
from routeval.core.step import Name
from routeval.network.index import Flag, RoadClass
from routeval.network.spelling import as_ref
from routeval.trace import records as r
from routeval.trace.faults.manoeuvres import with_travel
from routeval.trace.faults.untold import BECOMES_M, untold_link
from routeval.trace.path import Stretch
from routeval.trace.plan import LAST_METRES, VAGUE_M
from routeval.trace.sights import is_town, reach_m
from routeval.trace.survey import FEW_BLOCKS_M, TOWN_M, Fault, Survey

ONE_CLAUSE_CHARACTERS = 150
OWN_RAMP_M = 200.0
MOST_NODES = 300  # of a road, in measuring how near it comes to another


def join_faults(survey: Survey, before: Stretch | None, skipped: list[int], index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    here = stretch.line[0]
    gap = (before.line[-1] if before else survey.start.point, here) if stretch.repairs & r.JUMP else None
    slips = survey.slips(skipped)
    if slips:
        named = [visit for visit in before.visits if visit.phase == r.ON_ROAD] if before else []
        there = survey.tail(named[-1].edge ^ 1) if named else gap[0] if gap else here
        for slip in slips:
            yield misfit(survey, slip, before, survey.severity(there, here), gap if slip == slips[0] else None)
    if unknown := stretch.move.unknown:
        named = [visit for visit in stretch.on_road if survey.road_id(visit.edge)]
        instead = f"; the road here is {survey.longest_road(named)}" if named else ""
        message = f"there is no {unknown.text} on the map{instead}"
        severity = "local" if _only_misnamed(survey, index) else survey.severity(here, stretch.line[-1])
        yield survey.fault("unknown_road", severity, message, index, here, guessed=True)
    if slips:
        return
    if before is None:
        yield from _start_faults(survey, skipped, index)
    elif gap:
        yield _gap_fault(survey, before, skipped, index)
    elif fault := _turn_misplaced(survey, before, index):
        yield fault
    else:
        yield from untold_link(survey, before, skipped, index)


def _only_misnamed(survey: Survey, index: int) -> bool:
    """The turn, the length and the next named road all fit, so a reader would follow it despite its name."""
    stretch, *after = survey.stretches[index : index + 2]
    said = stretch.move.distance_m
    leads_on = any(later.visits and later.move.is_named and not later.repairs for later in after)
    return said is not None and abs(stretch.length_m - said) < said / 4 and leads_on and not stretch.repairs


def misfit(
    survey: Survey, index: int, before: Stretch | None, severity: Severity, gap: tuple[Point, Point] | None
) -> Fault:
    """A step that fits nothing."""
    move = survey.stretches[index].move
    point = before.line[-1] if before else survey.start.point
    if (move.distance_m or 0.0) > max(TOWN_M, survey.trip_m / 6):
        severity = "break"
    if move.unknown:
        message = f"there is no {move.unknown.text} on the map"
        return survey.fault("unknown_road", severity, message, index, point, gap=gap)
    if move.step.becomes and survey.end.beyond_m(point) > FEW_BLOCKS_M:
        severity = "break"
    if as_ref(move.name) and survey.closest_m(move.matches, point) > TOWN_M:
        severity = "break"
    passed = before.line[:: -1 - len(before.line) // 40] if before else [point]
    nodes = survey.nodes_of(move.matches)
    closest = min(float(np.hypot(*(nodes - at).T).min()) for at in passed)
    if closest > TOWN_M:
        message = f"{move.name} is nowhere near: {length_words(closest)} away"
        return survey.fault("unknown_road", severity, message, index, point, gap=gap)
    message = f"{move.name} does not lead on from {survey.road(before, last=True) if before else survey.start.name}"
    return survey.fault("no_connection", severity, message, index, point, gap=gap)


def _start_faults(survey: Survey, skipped: list[int], index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    on_freeway = _starts_on_freeway(survey, stretch)
    if not on_freeway and not stretch.repairs & r.JUMP:
        return
    here, road, name = stretch.line[0], survey.road(stretch), survey.start.name
    gap, gap_m = (survey.start.point, here), survey.start.beyond_m(here)
    vague = survey.vague_span([*skipped, index], gap_m)
    far = gap_m > (max(3000.0, survey.trip_m / 2) if vague else max(2 * VAGUE_M, survey.trip_m / 4))
    far |= not vague and gap_m > max(VAGUE_M, 1.5 * survey.trip_m)
    # A first road that lies on the way is a late start, not another part of town.
    led_there = any(survey.stretches[i].move.has_end and not survey.stretches[i].move.matches for i in skipped)
    if far and not led_there and gap_m + math.dist(here, survey.end.point) > 1.3 * survey.trip_m:
        message = f"it starts on {road}, {length_words(gap_m)} from {name}"
        yield survey.fault("wrong_start", "break", message, index, here, gap=gap)
        return
    forgiven = survey.vague_m if vague else min(VAGUE_M, max(LAST_METRES, survey.trip_m / 20))
    message = f"it does not say how to reach {road}, {length_words(math.dist(*gap))} from {name}"
    is_plain = _has_own_ramp(survey) if on_freeway else True
    severity = "note" if gap_m <= forgiven and is_plain else survey.severity(*gap)
    yield survey.fault("missing_steps", severity, message, index, here, gap=gap, span=vague)


def _starts_on_freeway(survey: Survey, stretch: Stretch) -> bool:
    """However near a freeway runs, the way onto it must be told, unless the start has a ramp of its own."""
    segment, streets = stretch.visits[0].edge >> 1, survey.streets
    if streets.segment_class[segment] != RoadClass.MOTORWAY or streets.segment_flags[segment] & Flag.LINK:
        return False
    return bool(stretch.move.vague) or survey.start.beyond_m(stretch.line[0]) > 0


def _has_own_ramp(survey: Survey) -> bool:
    """Whether a slip road lies beside the start."""
    streets, start = survey.streets, survey.start
    near = survey.network.segments_near(start.point, start.reach_m + OWN_RAMP_M)
    ramps = near[streets.segment_flags[near] & Flag.LINK > 0].tolist()
    return any(start.beyond_m(survey.tail(2 * ramp + end)) < OWN_RAMP_M for ramp in ramps for end in (0, 1))


def _gap_fault(survey: Survey, before: Stretch, skipped: list[int], index: int) -> Fault:
    stretch = survey.stretches[index]
    gap = there, here = before.line[-1], stretch.line[0]
    gap_m, severity, span = math.dist(there, here), survey.severity(there, here), None
    origin, road = survey.road(before, last=True), survey.road(stretch)
    if survey.at_map_edge(before.visits[-1].edge ^ 1) and survey.at_map_edge(stretch.visits[0].edge):
        message = f"the route leaves the map on {origin} and comes back on {road}"
        return survey.fault("no_connection", "note", message, index, there, gap=gap, off_map=True)
    if vague := survey.vague_span([*skipped, index], gap_m):
        message = f"the way to {road}, {length_words(gap_m)}, is left to the reader"
        severity = "note" if gap_m <= survey.vague_m else severity
        return survey.fault("missing_steps", severity, message, index, there, gap=gap, span=vague)
    if (before.move.distance_m or 0.0) - before.length_m > max(2 * TOWN_M, survey.trip_m / 4):
        severity = "break"  # as told, the reader is far beyond where the search jumped
    if astray := _town_missed(survey, before):
        town, metres = astray
        message = f"{origin} does not lead to {town.text}, which is {length_words(metres)} from it, or on to {road}"
        span, severity = before.move.span_at(town.span[0]), "break"
        span = span if span and span[1] - span[0] < ONE_CLAUSE_CHARACTERS else town.span
    elif stretch.move.step.becomes:
        message = f"{origin} does not become {road}; closest {length_words(gap_m)}"
        if gap_m > BECOMES_M and survey.end.beyond_m(there) > min(FEW_BLOCKS_M, survey.trip_m / 10):
            severity = "break"
    elif (meeting := _meeting(survey, before, stretch)) is not None:
        if cut := _interrupted(survey, before, index, meeting):
            return cut
        meeting_m = math.dist(there, meeting)
        where = f"{length_words(meeting_m)} from here, " if meeting_m > 50 else ""
        message = f"{origin} meets {road} {where}but not as these steps say"
    elif (closest := _closest_m(survey, before, stretch)) == 0:
        message = f"{origin} meets {road}, but not the way that these steps go"
    else:
        how = f"closest {length_words(closest)}" if closest > 40 else "there is no way from one to the other here"
        message = f"{origin} does not meet {road}; {how}"
    return survey.fault("no_connection", severity, message, index, there, gap=gap, span=span)


def _closest_m(survey: Survey, before: Stretch, stretch: Stretch) -> float:
    """How near two roads come in this part of the map, which may be nearer than where the search jumped."""
    there, here = before.line[-1], stretch.line[0]
    gap_m, nearby = math.dist(there, here), []
    for part in (before, stretch):
        limit = min(part.move.matches.values(), default=0.0) + 0.3
        if not (roads := [road for road, cost in part.move.matches.items() if cost <= limit and part.move.is_named]):
            return gap_m
        nodes = survey.nodes_of(roads)
        metres = np.hypot(*(nodes - there).T)
        nearest = np.argsort(metres, kind="stable")[:MOST_NODES]
        nearby.append(nodes[nearest[metres[nearest] < gap_m + 2 * TOWN_M]] @ (1, 1j))
    return float(np.abs(nearby[0][:, None] - nearby[1]).min(initial=gap_m))


def _interrupted(survey: Survey, before: Stretch, index: int, meeting: Point) -> Fault | None:
    """The roads meet, and the search jumped because one of them does not run through to the junction or on from it."""
    stretch = survey.stretches[index]
    gap = there, here = before.line[-1], stretch.line[0]
    is_next = math.dist(there, meeting) < math.dist(here, meeting)
    cut, far_end = (stretch, here) if is_next else (before, there)
    if min(math.dist(end, meeting) for end in gap) > FEW_BLOCKS_M / 2 or math.dist(*gap) < FEW_BLOCKS_M / 2:
        return None
    beyond = cut.line[-1] if is_next else cut.line[0]
    if abs(turn_deg(bearing_deg(meeting, far_end), bearing_deg(far_end, beyond))) > 45:
        return None
    along = np.linspace(meeting, far_end, 20)
    nodes = survey.nodes_of(cut.move.matches)
    off_m = [float(np.hypot(*(nodes - point).T).min()) for point in along]
    severity: Severity = "local" if max(off_m) < FEW_BLOCKS_M else "break"
    x, y = along[int(np.argmax(off_m))].tolist()
    message = f"{survey.road(cut)} cannot be followed through here"
    at = survey.stretches.index(cut)
    return survey.fault("no_connection", severity, message, at, (x, y), gap=gap, span=with_travel(cut.move))


def _meeting(survey: Survey, before: Stretch, stretch: Stretch) -> Point | None:
    taken = [{survey.road_id(visit.edge) for visit in s.visits} & s.move.matches.keys() for s in (before, stretch)]
    meetings = survey.meetings(*taken).tolist() if all(taken) else []
    return min(((x, y) for x, y in meetings), key=lambda point: math.dist(before.line[-1], point), default=None)


def _town_missed(survey: Survey, stretch: Stretch) -> tuple[Name, float] | None:
    """The first town that a step says it goes through, and that its road stays far from."""
    for i, clue in enumerate(stretch.move.clues):
        if clue.name and clue.role == "pass" and not clue.side and not stretch.clues_met >> i & 1:
            towns = [place for place in survey.places_called(clue.name) if is_town(place)]
            distances = [(min(math.dist(p, (town.x, town.y)) for p in stretch.line), reach_m(town)) for town in towns]
            if distances and all(metres > 1.5 * reach for metres, reach in distances):
                return clue.name, min(distances)[0]
    return None


def _corner_misplaced(survey: Survey, before: Stretch, index: int, corner: Name) -> Fault | None:
    """ "At Oak Street, turn left onto Elm", where the route passes Oak Street far from Elm."""
    stretch = survey.stretches[index]
    crossing = [road for road, cost in survey.ground.names.roads.match(corner.text).items() if cost < 1.0]
    if not crossing or not len(survey.meetings(crossing, {visit.road for visit in before.on_road})):
        return None
    if (metres := survey.closest_m(crossing, stretch.line[0])) < TOWN_M:
        return None
    origin, road = survey.road(before, last=True), survey.road(stretch)
    message = f"{origin} does not meet {road} at {corner.text}, but {length_words(metres)} from it"
    return survey.fault("no_connection", "break" if metres > 2 * TOWN_M else "local", message, index, stretch.line[0])


def _turn_misplaced(survey: Survey, before: Stretch, index: int) -> Fault | None:
    """ "At Springfield, turn left", where the two roads are joined nowhere near Springfield."""
    stretch = survey.stretches[index]
    name = next((clue.name for clue in reversed(before.move.clues) if clue.at_turn and clue.role == "end"), None)
    if name and name.road_like and stretch.move.is_named and before.move.is_named:
        return _corner_misplaced(survey, before, index, name)
    places = survey.places_called(name) if name and stretch.move.is_named else []
    if not name or not any(place.kind.startswith("place=") for place in places):
        return None
    if survey.ground.names.roads.match(name.text).keys() & {survey.road_id(visit.edge) for visit in stretch.visits}:
        return None
    here = stretch.line[0]
    metres = min(math.dist(here, (place.x, place.y)) - reach_m(place) for place in places)
    if metres < 2 * TOWN_M:
        return None
    origin, road = survey.road(before, last=True), survey.road(stretch)
    message = f"{origin} does not meet {road} at {name.text}, but over {length_words(metres)} from it"
    return survey.fault("no_connection", "break", message, index, here)
