"""Faults between one road and the next: roads that do not exist or do not meet, and stretches left untold."""

import math
from collections.abc import Iterator
from itertools import groupby, takewhile

import numpy as np

from routeval.geo import Point, length_words, turn_deg
from routeval.network.index import Flag, NodeFlag, RoadClass
from routeval.network.spelling import as_ref
from routeval.results.model import Severity
from routeval.steps.model import Name
from routeval.trace import records as r
from routeval.trace.path import Stretch, Visit
from routeval.trace.plan import LAST_METRES, VAGUE_M
from routeval.trace.sights import is_town, reach_m
from routeval.trace.survey import FEW_BLOCKS_M, TOWN_M, Fault, Survey

UNTOLD_STREET_M = 70.0
UNTOLD_PATH_M = 110.0
STRAYED_M = 250.0
BECOMES_M = 100.0


def join_faults(survey: Survey, before: Stretch | None, skipped: list[int], index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    there, here = before.line[-1] if before else survey.start.point, stretch.line[0]
    gap = (there, here) if stretch.repairs & r.JUMP else None
    slips = survey.slips(skipped)
    for slip in slips:
        named = [visit for visit in before.visits if visit.phase == r.ON_ROAD] if before else []
        severity = (
            survey.severity(survey.tail(named[-1].edge ^ 1) if named else there, here) if gap or named else "local"
        )
        move = survey.stretches[slip].move
        if (move.distance_m or 0.0) > max(TOWN_M, survey.trip_m / 6) or (
            as_ref(move.name) and move.matches and survey.closest_m(move.matches, here) > TOWN_M
        ):
            severity = "break"
        yield misfit(survey, slip, before, severity, gap if slip == slips[0] else None)
    if unknown := stretch.move.unknown:
        named = [visit for visit in stretch.on_road if survey.road_id(visit.edge)]
        instead = f"; the road here is {survey.longest_road(named)}" if named else ""
        severity = survey.severity(here, stretch.line[-1])
        yield survey.fault("unknown_road", severity, f"there is no {unknown.text} on the map{instead}", index, here)
    if slips:
        return
    if before and (fault := _turn_misplaced(survey, before, index)):
        yield fault
    elif before is None:
        yield from _start_faults(survey, skipped, index) if gap or _starts_on_freeway(survey, stretch) else ()
    elif gap:
        yield _gap_fault(survey, before, skipped, index)
    else:
        yield from _untold_link(survey, before, skipped, index)


def _turn_misplaced(survey: Survey, before: Stretch, index: int) -> Fault | None:
    """ "At Springfield, turn left", where the two roads are joined nowhere near Springfield."""
    stretch, landmarks = survey.stretches[index], survey.network.landmarks
    clue = next((clue for clue in reversed(before.move.clues) if clue.at_turn and clue.role == "end"), None)
    if not clue or not clue.name or not stretch.move.is_named or stretch.repairs & r.JUMP:
        return None
    found, exact = survey.ground.names.landmarks.match(clue.name.text)
    places, here = [landmarks[i] for i in found], stretch.line[0]
    if (
        not exact
        or not any(place.kind.startswith("place=") for place in places)
        or survey.ground.names.roads.match(clue.name.text).keys() & {survey.road_id(v.edge) for v in stretch.visits}
    ):
        return None
    metres = min(math.dist(here, (place.x, place.y)) - reach_m(place) for place in places)
    if metres < 2 * TOWN_M:
        return None
    message = f"{survey.road(before, last=True)} does not meet {survey.road(stretch)} at {clue.name.text}, but over {length_words(metres)} from it"
    return survey.fault("no_connection", "break", message, index, here)


def misfit(
    survey: Survey, index: int, before: Stretch | None, severity: Severity, gap: tuple[Point, Point] | None
) -> Fault:
    """A step that fits nothing."""
    move = survey.stretches[index].move
    point = before.line[-1] if before else survey.start.point
    if move.unknown:
        return survey.fault(
            "unknown_road", severity, f"there is no {move.unknown.text} on the map", index, point, gap=gap
        )
    passed = before.line[:: -1 - len(before.line) // 40] if before else [point]
    nodes = survey.nodes_of(move.matches)
    closest = min(float(np.hypot(*(nodes - at).T).min()) for at in passed)
    if closest > TOWN_M:
        message = f"{move.name} is nowhere near: {length_words(closest)} away"
        return survey.fault("unknown_road", severity, message, index, point, gap=gap)
    origin = survey.road(before, last=True) if before else survey.start.name
    return survey.fault("no_connection", severity, f"{move.name} does not lead on from {origin}", index, point, gap=gap)


def _starts_on_freeway(survey: Survey, stretch: Stretch) -> bool:
    """However near a freeway runs, the way onto it must be told, unless the start has a ramp of its own."""
    segment, streets = stretch.visits[0].edge >> 1, survey.streets
    if streets.segment_class[segment] != RoadClass.MOTORWAY or streets.segment_flags[segment] & Flag.LINK:
        return False
    return bool(stretch.move.vague) or survey.start.beyond_m(stretch.line[0]) > 0


def _start_faults(survey: Survey, skipped: list[int], index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    here, road, name = stretch.line[0], survey.road(stretch), survey.start.name
    gap, gap_m = (survey.start.point, here), survey.start.beyond_m(here)
    vague = survey.vague_span([*skipped, index], gap_m)
    if gap_m > max(2 * VAGUE_M, survey.trip_m / 4) and not (vague and gap_m < max(3000.0, survey.trip_m / 2)):
        # A first road that lies on the way is a late start, not another part of town.
        on_the_way = gap_m + math.dist(here, survey.end.point) < 1.3 * survey.trip_m
        if not on_the_way:
            message = f"it starts on {road}, {length_words(gap_m)} from {name}"
            yield survey.fault("wrong_start", "break", message, index, here, gap=gap)
            return
    forgiven = survey.vague_m if vague else min(VAGUE_M, max(LAST_METRES, survey.trip_m / 20))
    message = f"it does not say how to reach {road}, {length_words(math.dist(*gap))} from {name}"
    severity = "note" if gap_m <= forgiven and not _starts_on_freeway(survey, stretch) else survey.severity(*gap)
    yield survey.fault("missing_steps", severity, message, index, here, gap=gap, span=vague)


def _at_map_edge(survey: Survey, edge: int) -> bool:
    return bool(survey.streets.node_flags[survey.streets.edge_tail[edge]] & NodeFlag.MAP_EDGE)


def _gap_fault(survey: Survey, before: Stretch, skipped: list[int], index: int) -> Fault:
    stretch = survey.stretches[index]
    gap = there, here = before.line[-1], stretch.line[0]
    gap_m, severity = math.dist(there, here), survey.severity(there, here)
    origin, road = survey.road(before, last=True), survey.road(stretch)
    if _at_map_edge(survey, before.visits[-1].edge ^ 1) and _at_map_edge(survey, stretch.visits[0].edge):
        message = f"the route leaves the map on {origin} and comes back on {road}"
        return survey.fault("no_connection", "note", message, index, there, gap=gap, off_map=True)
    if vague := survey.vague_span([*skipped, index], gap_m):
        message = f"the way to {road}, {length_words(gap_m)}, is left to the reader"
        return survey.fault(
            "missing_steps", "note" if gap_m <= survey.vague_m else severity, message, index, there, gap=gap, span=vague
        )
    if astray := _town_missed(survey, before):
        town, metres = astray
        message = f"{origin} does not lead to {town.text}, which is {length_words(metres)} from it, or on to {road}"
        span = next((span for span in before.move.spans if span[0] <= town.span[0] < span[1]), None)
        if span and span[1] - span[0] < 150:
            return survey.fault("no_connection", "break", message, index, there, gap=gap, span=span)
    if stretch.move.step.becomes:
        far_from_end = survey.end.beyond_m(there) > min(FEW_BLOCKS_M, survey.trip_m / 10)
        message = f"{origin} does not become {road}; closest {length_words(gap_m)}"
        return survey.fault(
            "no_connection", "break" if gap_m > BECOMES_M and far_from_end else severity, message, index, there, gap=gap
        )
    taken = [{survey.road_id(visit.edge) for visit in s.visits} & s.move.matches.keys() for s in (before, stretch)]
    if all(taken) and (meetings := survey.meetings(*taken).tolist()):
        meeting = min(math.dist(there, point) for point in meetings)
        message = (
            f"{origin} meets {road} "
            + (f"{length_words(meeting)} from here, " if meeting > 50 else "")
            + "but not as these steps say"
        )
        return survey.fault("no_connection", severity, message, index, there, gap=gap)
    how = f"closest {length_words(gap_m)}" if gap_m > 40 else "there is no way from one to the other here"
    return survey.fault("no_connection", severity, f"{origin} does not meet {road}; {how}", index, there, gap=gap)


def _town_missed(survey: Survey, stretch: Stretch) -> tuple[Name, float] | None:
    """The first town that a step says it goes through, and that its road stays far from."""
    for i, clue in enumerate(stretch.move.clues):
        if clue.name and clue.role == "pass" and not clue.side and not stretch.clues_met >> i & 1:
            found, exact = survey.ground.names.landmarks.match(clue.name.text)
            towns = [town for index in found if exact and is_town(town := survey.network.landmarks[index])]
            distances = [(min(math.dist(p, (town.x, town.y)) for p in stretch.line), reach_m(town)) for town in towns]
            if distances and all(metres > 1.5 * reach for metres, reach in distances):
                return clue.name, min(distances)[0]
    return None


def _untold_link(survey: Survey, before: Stretch, skipped: list[int], index: int) -> Iterator[Fault]:
    """The two roads are joined, but by a street that the answer leaves out."""
    stretch = survey.stretches[index]
    told = stretch.move.matches.keys() | before.move.matches.keys() | _mentioned(survey, before)
    link = [
        v
        for v in stretch.visits
        if v.phase == r.JOINING and survey.is_named_street(v.edge) and survey.road_id(v.edge) not in told
    ]
    families = survey.ground.names.roads.families
    numbers = {int(families[survey.road_id(edge), 1]) for edge in (before.visits[-1].edge, stretch.on_road[0].edge)} - {
        0
    }
    link = [visit for visit in link if families[survey.road_id(visit.edge), 1] not in numbers]
    off_ramp = stretch.move.step.ramp or before.move.step.ramp
    if sum(visit.length_m for visit in link) <= (STRAYED_M if off_ramp else UNTOLD_STREET_M):
        link = _untold_paths(survey, stretch)
    link = _untold_tail(survey, before) + link
    if not link:
        return
    metres, start = sum(visit.length_m for visit in link), survey.tail(link[0].edge)
    severity = survey.severity(start, survey.tail(link[-1].edge ^ 1))
    origin, road = survey.road(before, last=True), survey.road(stretch)
    missing = f"{length_words(metres)} of {survey.longest_road(link)}"
    if vague := survey.vague_span([*skipped, index], metres):
        if metres > survey.vague_m:
            yield survey.fault(
                "missing_steps",
                severity,
                f"the way to {road}, {missing}, is left to the reader",
                index,
                start,
                span=vague,
            )
    elif stretch.move.step.becomes:
        yield survey.fault(
            "no_connection",
            "break" if metres > BECOMES_M else "local",
            f"{origin} does not become {road}; {missing} lies between",
            index,
            start,
        )
    elif _changes_freeway(survey, before, link):
        blamed = survey.stretches.index(before)
        yield survey.fault(
            "no_connection", severity, f"{origin} does not lead to {road}; it takes {missing}", blamed, start
        )
    else:
        yield survey.fault(
            "no_connection", severity, f"{origin} does not meet {road}; {missing} is left out", index, start
        )


def _mentioned(survey: Survey, stretch: Stretch) -> set[int]:
    """The roads that a step names in passing."""
    names = (clue.name.text for clue in stretch.move.clues if clue.name and clue.name.proper and clue.role == "pass")
    return {road for name in names for road, cost in survey.ground.names.roads.match(name).items() if cost <= 1.0}


def _untold_paths(survey: Survey, stretch: Stretch) -> list[Visit]:
    """Pavements and footpaths have no names, yet a block or two of them is still a street left out."""
    paths = [
        v
        for v in stretch.visits
        if v.phase == r.JOINING and survey.streets.segment_class[v.edge >> 1] >= RoadClass.PEDESTRIAN
    ]
    on_foot = [
        v for v in paths if survey.streets.segment_class[v.edge >> 1] == RoadClass.PATH or stretch.move.step.becomes
    ]
    reach = math.dist(survey.tail(on_foot[0].edge), survey.tail(on_foot[-1].edge ^ 1)) if on_foot else 0.0
    return on_foot if reach > UNTOLD_PATH_M else []


def _untold_tail(survey: Survey, stretch: Stretch) -> list[Visit]:
    """The end of a stretch, where it runs on under other names in a way that no reader would follow untold."""
    tail = list(takewhile(lambda visit: visit.phase == r.RENAMED, reversed(stretch.visits)))[::-1]
    mentioned = _mentioned(survey, stretch) if tail else set()
    renamed = [
        visit for visit in tail if survey.is_named_street(visit.edge) and survey.road_id(visit.edge) not in mentioned
    ]
    metres, said = sum(visit.length_m for visit in renamed), stretch.move.distance_m
    measured = said is not None and abs(stretch.length_m - said) < 0.2 * said and metres > 0.3 * said
    if metres < UNTOLD_STREET_M or (
        measured and not stretch.repairs & r.U_TURN and not _changes_freeway(survey, stretch, renamed)
    ):
        return []
    if _changes_freeway(survey, stretch, renamed):
        return renamed
    if any(visit.repairs & r.STRAYED for visit in tail):
        return renamed if metres > STRAYED_M else []
    families = survey.ground.names.roads.families
    at = stretch.visits.index(renamed[0])
    came_by = stretch.visits[at - 1].edge
    kin = [families[survey.road_id(edge)].tolist() for edge in (came_by, *(visit.edge for visit in renamed))]
    if all(any(own and own == other for own, other in zip(kin[0], family, strict=True)) for family in kin):
        return []
    for i in range(at, len(stretch.visits)):
        if _turns_off(survey, stretch.visits[i - 1].edge, stretch.visits[i].edge):
            after_turn = [visit for visit in renamed if visit in stretch.visits[i:]]
            if sum(visit.length_m for visit in after_turn) > UNTOLD_STREET_M:
                return after_turn
    names = len([name for name, _ in groupby(family[0] for family in kin[1:])])
    numbers = len({family[1] for family in kin} - {0})
    if (names > 3 or numbers > 2) and metres > TOWN_M:
        return renamed
    if said is None or stretch.move.at_least:
        return []
    used_up = stretch.length_m - metres > 0.7 * said or not stretch.move.is_named
    return renamed if used_up and stretch.length_m > 1.6 * said + 150 and metres > said / 2 else []


def _changes_freeway(survey: Survey, stretch: Stretch, renamed: list[Visit]) -> bool:
    """A street may change its name unannounced; a numbered road that changes its number is another road."""
    classes, road_of = survey.streets.segment_class, survey.network.road_of
    named = [
        visit
        for visit in stretch.visits
        if visit.phase == r.ON_ROAD and survey.road_id(visit.edge) in stretch.move.matches
    ]
    if not named or not as_ref(stretch.move.name):
        return False
    other = [visit for visit in renamed if road_of(visit.edge).refs]
    freeway_m = sum(visit.length_m for visit in other if classes[visit.edge >> 1] == RoadClass.MOTORWAY)
    return freeway_m > TOWN_M or sum(v.length_m for v in other) > max(TOWN_M, 3 * sum(v.length_m for v in named))


def _turns_off(survey: Survey, edge: int, onto: int) -> bool:
    """Whether going on means turning at a junction into a street of another name."""
    streets, families = survey.streets, survey.ground.names.roads.families
    node = streets.edge_tail[onto]
    own, other = families[survey.road_id(edge)].tolist(), families[survey.road_id(onto)].tolist()
    if streets.out_start[node + 1] - streets.out_start[node] <= 2 or any(
        a and a == b for a, b in zip(own, other, strict=True)
    ):
        return False
    eased = (streets.segment_flags[edge >> 1] | streets.segment_flags[onto >> 1]) & (Flag.ROUNDABOUT | Flag.LINK)
    return (
        not eased and abs(turn_deg(float(streets.edge_bearing[edge ^ 1]) + 180, float(streets.edge_bearing[onto]))) > 55
    )


def unguided_fault(survey: Survey, index: int) -> Iterator[Fault]:
    """A long stretch for which the words give no road, length or end: the search chose it, not the answer."""
    stretch = survey.stretches[index]
    move = stretch.move
    landmarked = any(
        stretch.clues_met >> i & 1 and clue.name and not survey.end.is_called(clue.name.text)
        for i, clue in enumerate(move.clues)
    )
    measured = (move.distance_m or move.count) and any(other.move.matches for other in survey.stretches if other.visits)
    guided = (
        move.matches
        or move.unknown
        or measured
        or (landmarked and stretch.length_m < TOWN_M)
        or move.step.ramp
        or move.step.roundabout
    )
    metres = (
        sum(visit.length_m for visit in stretch.visits if survey.is_named_street(visit.edge)) if not guided else 0.0
    )
    leads_to_named = any(later.visits and later.move.is_named for later in survey.stretches[index + 1 : index + 2])
    if metres > VAGUE_M and not (leads_to_named and (move.step.is_manoeuvre or move.heading_deg is not None)):
        message = f"{length_words(metres)} along {survey.road(stretch)} is left to the reader"
        yield survey.fault(
            "missing_steps", survey.severity(stretch.line[0], stretch.line[-1]), message, index, stretch.line[0]
        )
