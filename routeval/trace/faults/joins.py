"""Roads that do not join as the words say."""

import math
from dataclasses import replace
from itertools import takewhile

from routeval.core.geo import bearing_deg, compass_word, length_words, turn_deg
from routeval.core.result import FaultKind
from routeval.network.index import NodeFlag, RoadClass
from routeval.network.junctions import JUNCTION_M, VIEW_M
from routeval.trace.arrival import SIGNS_M
from routeval.trace.faults.route import TOWN_M, Fault, Route
from routeval.trace.mapped import DOOR_M
from routeval.trace.stretches import Stretch

CORNER_M = 75.0
NEARBY_M = 3000.0  # a road farther off than this is nowhere near
CONVERGING_DEG = 125.0


def missing_road(route: Route, index: int) -> Fault:
    """A step that fits nothing where it is told. The gap that it leaves is part of the same slip."""
    stretch, before = route.stretches[index], route.before(index)
    manoeuvre, network = stretch.manoeuvre, stretch.network
    point, place = (before.end, before.road) if before else (route.start.point, route.start.name)
    after = next((later for later in route.stretches[index + 1 :] if later.visits), None)
    if after:
        gap_m = math.dist(point, after.begin)
    else:
        gap_m = max(0.0, math.dist(point, route.destination.point) - route.destination.place.radius_m)
    kind: FaultKind = "no_connection"
    if not (manoeuvre.is_named or manoeuvre.unknown):
        kind = "wrong_exit" if manoeuvre.step.ramp else kind
        message = f"{place} has no such turning here" if before else f"no such way leaves {place}"
    elif not len(network.segments_of_near(manoeuvre.roads, point, max(NEARBY_M, route.trip_m))):
        kind, message = "unknown_road", f"there is no {manoeuvre.name} near {place}"
    elif before and before.manoeuvre.is_on(manoeuvre.roads):
        kind, message = "wrong_side", f"{place} has no such turn onto itself here"
    elif before:
        message = _unmet(before, stretch)
    else:
        is_close = len(network.segments_of_near(manoeuvre.roads, point, route.start.reach_m + DOOR_M)) > 0
        is_local = is_close or route.is_recoverable(gap_m, point)
        return route.fault("wrong_start", f"{manoeuvre.name} does not come by {place}", index, point, is_local=is_local)
    is_lost = manoeuvre.step.becomes or (after is not None and "jump" in after.repairs and gap_m > VIEW_M)
    is_lost |= manoeuvre.is_named and sum("skip" in each.repairs for each in route.stretches[index : index + 2]) == 2
    is_local = route.is_recoverable(max(gap_m, manoeuvre.told_m / 2), point) and not is_lost
    return route.fault(kind, message, index, point, is_local=is_local)


def gap(route: Route, index: int) -> Fault | None:
    """The fault of a road that is reached by a jump, unless the gap is small change or is blamed already."""
    stretch, before = route.stretches[index], route.before(index)
    manoeuvre, leaves = stretch.manoeuvre, before.end if before else route.start.point
    gap_m = math.dist(leaves, stretch.begin) if before else route.start.beyond_m(stretch.begin)
    passed_over = takewhile(lambda earlier: not earlier.visits, reversed(route.stretches[:index]))
    if any("skip" in earlier.repairs for earlier in passed_over) or (manoeuvre.optional and gap_m < DOOR_M):
        return None
    is_local = route.is_recoverable(gap_m, leaves)
    is_motorway = stretch.visits[0].arm.road_class == RoadClass.MOTORWAY
    is_highway = is_motorway or manoeuvre.step.ramp or manoeuvre.is_numbered
    if manoeuvre.vague or (before is None and is_highway and gap_m < max(TOWN_M, route.trip_m / 4)):
        route.vague_m += gap_m
        if route.vague_m <= route.signs_m:
            return None
        route.vague_m, message = 0.0, f"the {length_words(gap_m)} to {stretch.road} is left to the reader"
        fault = route.fault("missing_steps", message, index, leaves, is_local=is_local or gap_m < 2 * SIGNS_M)
        fault = replace(fault, span=manoeuvre.vague or fault.span)
    elif before is None:
        apart = length_words(math.dist(leaves, stretch.begin))
        message = f"it sets out on {stretch.road}, {apart} from {route.start.name}"
        fault = route.fault("wrong_start", message, index, stretch.begin, is_local=is_local or gap_m <= 2 * DOOR_M)
    elif _meet_off_the_map(before, stretch):
        message = f"{before.road} leaves the map, and may meet {stretch.road} beyond it"
        fault = replace(route.fault("no_connection", message, index, leaves), severity="note", off_map=True)
    elif _is_met_again(before, stretch):
        gap_m = _gap_in(before, gap_m)
        message = f"{before.road} does not run through to {stretch.road}: there is a gap of {length_words(gap_m)}"
        fault = route.fault("no_connection", message, index, leaves, is_local=route.is_recoverable(gap_m, leaves))
    else:
        drives_on = manoeuvre.step.becomes and (gap_m > CORNER_M or is_motorway)  # waiting for the name to change
        message = f"{_unmet(before, stretch)}, which is {length_words(gap_m)} away"
        fault = route.fault("no_connection", message, index, leaves, is_local=is_local and not drives_on)
    return replace(fault, gap=(leaves, stretch.begin))


def _unmet(before: Stretch, stretch: Stretch) -> str:
    name = stretch.road if stretch.visits and "misnamed" not in stretch.repairs else stretch.manoeuvre.name
    verb = "become" if stretch.manoeuvre.step.becomes else "lead to"
    way = compass_word(bearing_deg(before.begin, before.end)) if before.length_m > 0 else "on"
    return f"going {way}, {before.road} does not {verb} {name}"


def _meet_off_the_map(before: Stretch, stretch: Stretch) -> bool:
    """Whether one road runs off the map's edge, and the next comes on from where the first was heading."""
    leaving, entering = before.visits[-1].arm, stretch.view.arm(stretch.visits[0].arm.edge ^ 1)
    across_deg = bearing_deg(leaving.end, entering.end)
    one, other = turn_deg(leaving.arriving_deg, across_deg), turn_deg(entering.arriving_deg, across_deg + 180)
    converge = one * other <= 0 and abs(one) + abs(other) < CONVERGING_DEG
    return bool(leaving.head_flags & entering.head_flags & NodeFlag.MAP_EDGE) and converge


def _gap_in(before: Stretch, reach_m: float) -> float:
    """How far it is from the end of a road to where its name goes on."""
    assert before.label and before.label.course
    network, reached = before.network, {visit.arm.edge >> 1 for visit in before.label.course.visits()}
    segments = set(network.segments_of_near(before.manoeuvre.roads, before.end, reach_m).tolist()) - reached
    ends = (before.view.arm(2 * segment + way).end for segment in segments for way in (0, 1))
    ahead = (
        end for end in ends if abs(turn_deg(before.visits[-1].arm.arriving_deg, bearing_deg(before.end, end))) < 90
    )
    return min([reach_m, *(gap_m for end in ahead if (gap_m := math.dist(before.end, end)) > JUNCTION_M)])


def _is_met_again(before: Stretch, stretch: Stretch) -> bool:
    """Whether the road before is there again beyond the gap."""
    arms = stretch.view.leaving(stretch.view.arm(stretch.visits[0].arm.edge ^ 1).head)
    return before.manoeuvre.is_named and any(
        arm.road in before.manoeuvre.roads and arm.road not in stretch.manoeuvre.roads for arm in arms
    )
