"""The repairs on the winning path, as faults that a person can check."""

import math
from dataclasses import replace

from routeval.core.geo import bearing_deg, length_words, turn_deg
from routeval.trace import records as r
from routeval.trace.faults.arrival import arrival_faults
from routeval.trace.faults.contradictions import BEHIND_DEG, contradiction_faults, crossing_faults
from routeval.trace.faults.distances import distance_faults, miscount_faults
from routeval.trace.faults.exits import exit_faults
from routeval.trace.faults.joins import join_faults
from routeval.trace.faults.manoeuvres import side_faults
from routeval.trace.faults.rules import rule_faults, twin_faults
from routeval.trace.faults.untold import unguided_fault
from routeval.trace.path import Stretch
from routeval.trace.sights import is_town
from routeval.trace.survey import Fault, Survey

MAIN_ROAD_SHARE = 0.3  # of the straight line from start to destination
STRAYED_SHARE = 0.25
STRAIGHT_SHARE = 0.7  # of a length of road
SAME_TOWN_M = 10_000.0
AWAY_DEG = 135.0


def find_faults(survey: Survey) -> list[Fault]:
    """In the order of the route."""
    found: list[Fault] = []
    before: Stretch | None = None
    skipped: list[int] = []
    for index, stretch in enumerate(survey.stretches):
        if not stretch.visits:
            skipped.append(index)
            continue
        found += list(join_faults(survey, before, skipped, index)) or crossing_faults(survey, skipped, index)
        found += list(contradiction_faults(survey, index)) or side_faults(survey, before, index)
        found += exit_faults(survey, skipped, index)
        found += rule_faults(survey, before, index)
        found += twin_faults(survey, index)
        found += unguided_fault(survey, index)
        found += distance_faults(survey, index)
        found += miscount_faults(survey, index)
        before, skipped = stretch, []
    found += arrival_faults(survey, before, skipped)
    return _with_reversal(survey, found)


def _with_reversal(survey: Survey, faults: list[Fault]) -> list[Fault]:
    """A route that sets off the wrong way and never recovers is reversed, whichever way the search chose to mend it."""
    lost = [f for f in faults if f.severity == "break" or (f.kind == "unknown_road" and f.severity != "note")]
    if not lost or any(fault.kind in ("reversed", "wrong_start") for fault in lost):
        return faults
    name, end, trip_m = survey.end.name, survey.end.point, survey.trip_m
    for i, fault in enumerate(faults):
        stretch = survey.stretches[fault.move]
        said_m = stretch.move.distance_m or stretch.length_m
        early = math.dist(fault.point, end) > trip_m / 2
        invented = any(other.move > fault.move and survey.stretches[other.move].move.unknown for other in lost)
        if fault.kind == "wrong_side" and early and invented and said_m > MAIN_ROAD_SHARE * trip_m:
            message = f"{fault.message}: as told, it leads away from {name}"
            return [*faults[:i], replace(fault, kind="reversed", severity="break", message=message), *faults[i + 1 :]]

    gap = next((f for f in lost if f.severity == "break" and f.kind not in ("wrong_way", "no_access")), lost[0])
    followed = [
        (i, s) for i, s in enumerate(survey.stretches[: gap.move + (gap.kind == "wrong_destination")]) if s.visits
    ]
    if not followed:
        return faults
    for index, stretch in followed:
        if (metres := _told_away_m(survey, stretch)) > (1 + STRAYED_SHARE) * trip_m and not _leads_to_a_branch(survey):
            message = f"{survey.road(stretch)}, as told, leads away from {name}, to {length_words(metres)} from it"
            reversal = survey.fault("reversed", "break", message, index, stretch.line[0])
            return sorted([reversal, *faults], key=_by_move)
    if gap.gap and math.dist(*gap.gap) > trip_m / 2 and _points_away(survey, *followed[-1]):
        index, stretch = followed[-1]
        message = f"{survey.road(stretch)}, as told, leads away from {name}"
        return sorted([survey.fault("reversed", "break", message, index, stretch.line[0]), *faults], key=_by_move)
    distances = [math.dist(stretch.line[-1], end) for _, stretch in followed]
    if max(distances) < (1 + STRAYED_SHARE) * trip_m or min(distances) < 0.6 * trip_m or _leads_to_a_branch(survey):
        return faults
    if distances[-1] < 0.8 * max(distances):
        return faults  # it was on its way back, as round a bay
    losses = [(math.dist(s.line[-1], end) - math.dist(s.line[0], end), i, s) for i, s in followed]
    if (worst := max(loss[0] for loss in losses)) < 0:
        return faults  # it began far off, and no step leads farther
    _, index, stretch = next(loss for loss in losses if loss[0] >= worst / 2)
    if gap.kind == "wrong_destination" and len(lost) == 1 and len(followed) > 2 and distances[-1] < SAME_TOWN_M:
        return faults  # a real route to another place
    message = f"{survey.road(stretch)} leads away from {name}, to {length_words(max(distances))} from it"
    reversal = survey.fault("reversed", "break", message, index, stretch.line[0])
    same_slip = gap if gap.kind == "wrong_destination" and gap.move == index else None
    return sorted([reversal, *(fault for fault in faults if fault is not same_slip)], key=_by_move)


def _by_move(fault: Fault) -> int:
    return fault.move


def _points_away(survey: Survey, index: int, stretch: Stretch) -> bool:
    """Whether a main road's stated heading has the destination behind it."""
    if (stretch.move.distance_m or survey.trip_m * (index > 0)) < MAIN_ROAD_SHARE * survey.trip_m:
        return False
    heading, bearing = stretch.move.heading_deg, bearing_deg(stretch.line[0], survey.end.point)
    told = stretch.move.is_named and heading is not None and not stretch.repairs & r.WRONG_HEADING
    return told and abs(turn_deg(heading or 0.0, bearing)) > AWAY_DEG and not _leads_to_a_branch(survey)


def _told_away_m(survey: Survey, stretch: Stretch) -> float:
    """How far from the destination a step's own words end, where the search cut it short or bent it."""
    move, (x, y), end = stretch.move, stretch.line[0], survey.end.point
    if math.dist((x, y), end) < 0.6 * survey.trip_m:
        return 0.0
    if move.heading_deg is not None and move.distance_m:
        bent = abs(turn_deg(move.heading_deg, bearing_deg((x, y), stretch.line[-1]))) > BEHIND_DEG
        if bent or stretch.length_m < move.distance_m / 2:
            metres, heading = STRAIGHT_SHARE * move.distance_m, math.radians(move.heading_deg)
            return math.dist((x + metres * math.sin(heading), y + metres * math.cos(heading)), end)
    unmet = (clue.name for i, clue in enumerate(move.clues) if clue.role != "toward" and not stretch.clues_met >> i & 1)
    towns = ([place for place in survey.places_called(name) if is_town(place)] for name in unmet if name)
    away = sorted(min(math.dist((town.x, town.y), end) for town in called) for called in towns if called)
    return away[-2] if len(away) > 1 else 0.0  # one town alone may be a namesake


def _leads_to_a_branch(survey: Survey) -> bool:
    ends = [stretch.line[-1] for stretch in survey.stretches if stretch.visits]
    return survey.end.branch_at(ends[-1], survey.network.projection) is not None
