"""Turns that can be made, but not by the side, heading, exit, name or length that the words give."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from routeval.core.geo import Point, bearing_deg, compass_word, length_words, turn_deg
from routeval.network.index import Flag, RoadClass
from routeval.network.junctions import VIEW_M
from routeval.trace.arrival import SIGNS_M
from routeval.trace.faults.route import ONE_BLOCK_M, Fault, Route
from routeval.trace.stretches import Stretch

MAIN_ROAD_SHARE = 0.5
ASTRAY_M = 400.0  # drawn of the way that a wrong turn leads
OPPOSITE_DEG = 125.0
SIGNED_OPPOSITE_DEG = 110.0  # a numbered route has only two directions

_SIDES = {-1: "left", 1: "right"}


def wrong_turns(route: Route, index: int) -> Iterator[Fault]:
    stretch, before = route.stretches[index], route.before(index)
    manoeuvre, repairs, road, corner = stretch.manoeuvre, stretch.repairs, stretch.road, _corner(stretch)
    if "not_straight" in repairs and before:
        message = f"{before.road} does not become {road}, but crosses it and runs on"
        yield route.fault("no_connection", message, index, corner)
    if "wrong_heading" in repairs and manoeuvre.heading_deg is not None:
        yield replace(_wrong_heading(route, index, manoeuvre.heading_deg), astray=_astray(stretch))
    if "wrong_side" in repairs:
        coming = f"coming along {before.road}" if before else f"from {route.start.name}"
        message = f"{coming}, the turn onto {road} is {_SIDES[-manoeuvre.side]}, not {_SIDES[manoeuvre.side]}"
        yield replace(route.fault("wrong_side", message, index, corner), astray=_astray(stretch))
    if "wrong_count" in repairs and stretch.label and (turning := stretch.label.turning):
        message = f"{road} is exit {turning.exits[0]} of the roundabout, not exit {manoeuvre.step.roundabout_exit}"
        yield route.fault("wrong_exit", message, index, corner)
    if "wrong_exit" in repairs or "wrong_sign" in repairs:
        yield route.fault("wrong_exit", _exit_words(stretch), index, stretch.begin)
    if (choice := route.choices.get(index)) == "open":
        onto = f"which way to go on {road}" if manoeuvre.is_named else "where to turn, or which way"
        yield route.fault("open_choice", f"nothing tells a stranger {onto}", index, corner)
    elif choice == "false_cue":
        cue = next(clue.name.text for clue in manoeuvre.clues if clue.name)
        message = f"only {cue} tells which way to go on {road}, and it is not there"
        yield route.fault("unknown_road", message, index, corner)


def false_names(route: Route, index: int) -> Iterator[Fault]:
    """A second name may explain the first, but cannot stand in for it."""
    stretch = route.stretches[index]
    manoeuvre, arms = stretch.manoeuvre, [visit.arm for visit in stretch.visits]
    if len(manoeuvre.names) < 2 or not manoeuvre.names[0].road_like or manoeuvre.names[0].way:
        return
    name = manoeuvre.names[0]
    roads = route.lookup.roads([name])
    is_checkable = all(stretch.network.roads[arm.road].names for arm in arms if arm.road in manoeuvre.roads)
    is_freeway = any(arm.road_class <= RoadClass.TRUNK for arm in arms)  # they have nicknames
    is_met = any(not stretch.view.roads_around(arm.end).isdisjoint(roads) for arm in arms)
    is_on = any(arm.road in roads for arm in arms)
    if is_checkable and not is_freeway and not (is_on or (is_met and manoeuvre.names[1].aside)):
        message = f"the road here is {stretch.road}, and not {name.text}"
        yield route.fault("open_choice" if roads else "unknown_road", message, index, _corner(stretch))


def misleading(route: Route, index: int) -> Iterator[Fault]:
    """A turn that has no name is found by its distance, its count or its landmark alone."""
    stretch = route.stretches[index]
    if (step := stretch.misleading) and not stretch.repairs:
        message = f"the next turn is {length_words(stretch.length_m)} along {stretch.road}, not where this puts it"
        yield replace(route.fault("wrong_distance", message, index, stretch.end), span=step.span)


def missing_bridges(route: Route) -> Iterator[Fault]:
    """A bridge need not be named on the map, but one that is crossed must be there."""
    for index, stretch in enumerate(route.stretches):
        crossed = [
            (step, clue.name)
            for step in stretch.manoeuvre.steps
            for clue in step.clues
            if clue.by_way and clue.name and clue.name.way == "bridge" and clue.name.proper
        ]
        if not crossed or any(each.repairs for each in route.stretches[index : index + 2]):
            continue
        around = [visit.arm for each in route.stretches[max(0, index - 1) : index + 2] for visit in each.visits]
        for step, name in crossed if around else ():
            roads, spots = route.lookup.own(name), route.lookup.spots(name)
            is_met = any(arm.road in roads for arm in around) or any(
                math.dist(arm.end, spot.point) < spot.reach_m + ONE_BLOCK_M for arm in around for spot in spots
            )
            if not is_met and (roads or not any(arm.flags & Flag.BRIDGE for arm in around)):
                fault = route.fault("unknown_road", f"the route crosses no {name.text}", index, around[0].end)
                yield replace(fault, span=step.span)


def _corner(stretch: Stretch) -> Point:
    assert stretch.label and stretch.label.first
    return stretch.label.start or stretch.label.first.arm.start


def _wrong_heading(route: Route, index: int, told_deg: float) -> Fault:
    stretch = route.stretches[index]
    assert stretch.label and stretch.label.first
    corner = _corner(stretch)
    runs_deg = bearing_deg(corner, stretch.end) if stretch.length_m > VIEW_M else stretch.label.first.arm.bearing_deg
    message = f"the way on {stretch.road} is {compass_word(runs_deg)}, not {compass_word(told_deg)}"
    is_main = stretch.length_m > max(MAIN_ROAD_SHARE * route.trip_m, 2 * SIGNS_M)
    if is_main and abs(turn_deg(told_deg, runs_deg)) > (
        SIGNED_OPPOSITE_DEG if stretch.manoeuvre.is_numbered else OPPOSITE_DEG
    ):
        return route.fault("reversed", message, index, corner, is_local=False)
    return route.fault("wrong_side", message, index, corner)


def _astray(stretch: Stretch) -> tuple[Point, ...]:
    if (course := stretch.as_told) is None:
        return ()
    *_, last = course.first, *takewhile(lambda visit: visit.metres < ASTRAY_M, course.visits())
    visits = last.since(course.first.before)
    return tuple(Stretch(stretch.manoeuvre, stretch.network, visits=visits, start=stretch.start).line)


def _exit_words(stretch: Stretch) -> str:
    step = stretch.manoeuvre.step
    signs = [stretch.network.signs[visit.arm.sign] for visit in stretch.visits if visit.arm.sign]
    if "wrong_exit" in stretch.repairs and (numbers := next((sign.exits for sign in signs if sign.exits), None)):
        return f"this is exit {'/'.join(numbers)}, not exit {step.exit}"
    shown = (f"is signed {', '.join(sign.destinations[:3])}" for sign in signs if sign.destinations)
    wanted = next((name.text for name in step.names if name.proper), "it")
    return f"no exit here is for {wanted}: this one {next(shown, 'leads elsewhere')}"
