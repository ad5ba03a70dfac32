"""Faults between one road and the next: roads that do not exist or do not meet, and stretches left untold."""

import math
from collections.abc import Iterator
from itertools import groupby, takewhile

import numpy as np

from routeval.geo import Point, length_words, turn_deg
from routeval.network.index import Flag, NodeFlag
from routeval.results.model import Severity
from routeval.trace import records as r
from routeval.trace.path import Stretch, Visit
from routeval.trace.plan import LAST_METRES, VAGUE_M
from routeval.trace.survey import FEW_BLOCKS_M, TOWN_M, Fault, Survey

UNTOLD_STREET_M = 70.0
STRAYED_M = 250.0
BECOMES_M = 100.0


def join_faults(survey: Survey, before: Stretch | None, skipped: list[int], index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    there, here = before.line[-1] if before else survey.start.point, stretch.line[0]
    gap = (there, here) if stretch.repairs & r.JUMP else None
    slips = survey.slips(skipped)
    for slip in slips:
        severity = survey.severity(*gap) if gap else "local"
        yield misfit(survey, slip, before, severity, gap if slip == slips[0] else None)
    if unknown := stretch.move.unknown:
        named = [visit for visit in stretch.on_road if survey.road_id(visit.edge)]
        instead = f"; the road here is {survey.longest_road(named)}" if named else ""
        severity = survey.severity(here, stretch.line[-1])
        yield survey.fault("unknown_road", severity, f"there is no {unknown.text} on the map{instead}", index, here)
    if slips:
        return
    if before is None:
        yield from _start_faults(survey, skipped, index) if gap else ()
    elif gap:
        yield _gap_fault(survey, before, skipped, index)
    else:
        yield from _untold_link(survey, before, skipped, index)


def misfit(survey: Survey, index: int, before: Stretch | None, severity: Severity, gap: tuple[Point, Point] | None) -> Fault:
    """A step that fits nothing."""
    move = survey.stretches[index].move
    point = before.line[-1] if before else survey.start.point
    if move.unknown:
        return survey.fault("unknown_road", severity, f"there is no {move.unknown.text} on the map", index, point, gap=gap)
    segments = np.concatenate([survey.network.segments_of(road) for road in move.matches])
    closest = float(np.hypot(*(survey.streets.node_xy[survey.streets.edge_tail[2 * segments]] - point).T).min())
    if closest > TOWN_M:
        message = f"{move.name} is nowhere near: {length_words(closest)} away"
        return survey.fault("unknown_road", severity, message, index, point, gap=gap)
    origin = survey.road(before, last=True) if before else survey.start.name
    return survey.fault("no_connection", severity, f"{move.name} does not lead on from {origin}", index, point, gap=gap)


def _start_faults(survey: Survey, skipped: list[int], index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    here, road, name = stretch.line[0], survey.road(stretch), survey.start.name
    gap, gap_m = (survey.start.point, here), survey.start.beyond_m(here)
    vague = survey.vague_span([*skipped, index])
    if gap_m > max(2 * VAGUE_M, survey.trip_m / 4) and not (vague and gap_m < max(3000.0, survey.trip_m / 2)):
        # A first road that lies on the way is a late start, not another part of town.
        on_the_way = gap_m + math.dist(here, survey.end.point) < 1.3 * survey.trip_m
        if not on_the_way:
            message = f"it starts on {road}, {length_words(gap_m)} from {name}"
            yield survey.fault("wrong_start", "break", message, index, here, gap=gap)
            return
    forgiven = VAGUE_M if vague else min(VAGUE_M, max(LAST_METRES, survey.trip_m / 20))
    message = f"it does not say how to reach {road}, {length_words(gap_m)} from {name}"
    severity = "note" if gap_m <= forgiven else survey.severity(*gap)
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
    if vague := survey.vague_span([*skipped, index]):
        message = f"the way to {road}, {length_words(gap_m)}, is left to the reader"
        return survey.fault("missing_steps", "note" if gap_m <= VAGUE_M else severity, message, index, there, gap=gap, span=vague)
    if stretch.move.step.becomes:
        far_from_end = survey.end.beyond_m(there) > min(FEW_BLOCKS_M, survey.trip_m / 10)
        message = f"{origin} does not become {road}; closest {length_words(gap_m)}"
        return survey.fault("no_connection", "break" if gap_m > BECOMES_M and far_from_end else severity, message, index, there, gap=gap)
    how = f"closest {length_words(gap_m)}" if gap_m > 40 else "there is no way from one to the other here"
    return survey.fault("no_connection", severity, f"{origin} does not meet {road}; {how}", index, there, gap=gap)


def _untold_link(survey: Survey, before: Stretch, skipped: list[int], index: int) -> Iterator[Fault]:
    """The two roads are joined, but by a street that the answer leaves out."""
    stretch = survey.stretches[index]
    told = stretch.move.matches.keys() | before.move.matches.keys()
    link = [v for v in stretch.visits if v.phase == r.JOINING and survey.is_named_street(v.edge) and survey.road_id(v.edge) not in told]
    if sum(visit.length_m for visit in link) <= UNTOLD_STREET_M:
        link = []
    link = _untold_tail(survey, before) + link
    if not link:
        return
    metres, start = sum(visit.length_m for visit in link), survey.tail(link[0].edge)
    severity = survey.severity(start, survey.tail(link[-1].edge ^ 1))
    origin, road = survey.road(before, last=True), survey.road(stretch)
    missing = f"{length_words(metres)} of {survey.longest_road(link)}"
    if vague := survey.vague_span([*skipped, index]):
        if metres > VAGUE_M:
            yield survey.fault("missing_steps", severity, f"the way to {road}, {missing}, is left to the reader", index, start, span=vague)
    elif stretch.move.step.becomes:
        yield survey.fault("no_connection", "break" if metres > BECOMES_M else "local", f"{origin} does not become {road}; {missing} lies between", index, start)
    else:
        yield survey.fault("no_connection", severity, f"{origin} does not meet {road}; {missing} is left out", index, start)


def _untold_tail(survey: Survey, stretch: Stretch) -> list[Visit]:
    """The end of a stretch, where it runs on under other names in a way that no reader would follow untold."""
    tail = list(takewhile(lambda visit: visit.phase == r.RENAMED, reversed(stretch.visits)))[::-1]
    renamed = [visit for visit in tail if survey.is_named_street(visit.edge)]
    metres, said = sum(visit.length_m for visit in renamed), stretch.move.distance_m
    if metres < UNTOLD_STREET_M:
        return []
    if any(visit.repairs & r.STRAYED for visit in tail):
        return renamed if metres > STRAYED_M else []
    streets, families = survey.streets, survey.ground.names.roads.families
    at = stretch.visits.index(renamed[0])
    came_by, onto = stretch.visits[at - 1].edge, renamed[0].edge
    kin = [families[survey.road_id(edge)].tolist() for edge in (came_by, *(visit.edge for visit in renamed))]
    if all(any(own and own == other for own, other in zip(kin[0], family, strict=True)) for family in kin):
        return []
    node = streets.edge_tail[onto]
    at_junction = streets.out_start[node + 1] - streets.out_start[node] > 2
    eased = streets.segment_flags[came_by >> 1] & (Flag.ROUNDABOUT | Flag.LINK)
    angle = turn_deg(float(streets.edge_bearing[came_by ^ 1]) + 180, float(streets.edge_bearing[onto]))
    if at_junction and not eased and abs(angle) > 55:
        return renamed
    names = len([name for name, _ in groupby(family[0] for family in kin[1:])])
    if names > 3 and metres > TOWN_M:
        return renamed
    if said is None or stretch.move.at_least:
        return []
    used_up = stretch.length_m - metres > 0.7 * said or not stretch.move.is_named
    return renamed if used_up and stretch.length_m > 1.6 * said + 150 and metres > said / 2 else []


def unguided_fault(survey: Survey, index: int) -> Iterator[Fault]:
    """A long stretch for which the words give no road, length or end: the search chose it, not the answer."""
    stretch = survey.stretches[index]
    move = stretch.move
    guided = move.matches or move.unknown or move.distance_m or move.count or stretch.clues_met or move.step.ramp or move.step.roundabout
    metres = sum(visit.length_m for visit in stretch.visits if survey.is_named_street(visit.edge)) if not guided else 0.0
    leads_to_named = any(later.visits and later.move.is_named for later in survey.stretches[index + 1 : index + 2])
    if metres > VAGUE_M and not (leads_to_named and (move.step.is_manoeuvre or move.heading_deg is not None)):
        message = f"{length_words(metres)} along {survey.road(stretch)} is left to the reader"
        yield survey.fault("missing_steps", survey.severity(stretch.line[0], stretch.line[-1]), message, index, stretch.line[0])
