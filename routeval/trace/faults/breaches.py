"""One-ways, closed streets and banned turns that the route goes through."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Literal, NamedTuple

from routeval.core.geo import Point, compass_word, length_words
from routeval.core.step import Span
from routeval.network.spelling import as_ref
from routeval.trace.faults.route import FEW_BLOCKS_M, Fault, Route
from routeval.trace.following import Breach, Visit
from routeval.trace.mapped import DOOR_M
from routeval.trace.stretches import Stretch

LOCAL_BREACH_M = 700.0
BRIEF_BREACH_M = 15.0  # a corner as it is drawn, or the start's own spot
OWN_BREACH_M = 60.0  # of the next road, for that to be a second fault

_TRAVELLERS = {"drive": "cars", "walk": "walkers", "bike": "bicycles"}

_Kind = Breach | Literal["private"]


class _Run(NamedTuple):
    """Some road in a row that breaks one rule."""

    kind: _Kind
    visits: list[tuple[int, Visit]]  # each with its stretch
    begin: Point
    length_m: float
    is_first: bool  # of the whole route
    is_last: bool


def breaches(route: Route) -> Iterator[Fault]:
    reported: set[tuple[int, _Kind]] = set()
    for run in _runs(route):
        index = run.visits[0][0]
        if (index, run.kind) not in reported and not _is_excused(route, run):
            reported.add((index, run.kind))
            yield from _faults(route, run)


def _runs(route: Route) -> Iterator[_Run]:
    travelled = [(index, visit) for index, stretch in enumerate(route.stretches) for visit in stretch.visits]
    for kind, pairs in groupby(travelled, lambda pair: _kind_of(pair[1])):
        if kind is not None:
            visits = list(pairs)
            (index, first), is_first, is_last = visits[0], visits[0] == travelled[0], visits[-1] == travelled[-1]
            begin = route.stretches[index].begin if is_first else first.arm.start
            length_m = sum(visit.arm.length_m for _, visit in visits) - math.dist(first.arm.start, begin)
            length_m -= route.stretches[visits[-1][0]].unused_m * is_last
            yield _Run(kind, visits, begin, length_m, is_first, is_last)


def _kind_of(visit: Visit) -> _Kind | None:
    return visit.breach or ("private" if visit.arm.private else None)


def _is_excused(route: Route, run: _Run) -> bool:
    (index, first), last = run.visits[0], run.visits[-1][1]
    stretch, is_an_end = route.stretches[index], run.is_first or run.is_last
    manoeuvre = stretch.manoeuvre
    at_the_door = not route.start.beyond_m(last.arm.end) or not route.destination.beyond_m(run.begin)
    if "misnamed" in stretch.repairs:
        return True  # the road is our guess
    if run.kind == "private":
        return is_an_end or min(route.start.beyond_m(run.begin), route.destination.beyond_m(last.arm.end)) < DOOR_M
    if run.kind == "no_access":
        return is_an_end and run.length_m < DOOR_M and at_the_door
    if run.kind == "banned_turn":
        return False
    is_the_turn = stretch.label is not None and stretch.label.left_at is not None and first is stretch.label.first
    # A numbered route is signed round a one-way system.
    is_by_signs = manoeuvre.is_numbered and all(as_ref(name.text) or not name.proper for name in manoeuvre.names)
    return (
        (index == 0 and at_the_door and not manoeuvre.is_directed)
        or (is_by_signs and first.metres > first.arm.length_m and run.length_m < FEW_BLOCKS_M)
        or (run.length_m < BRIEF_BREACH_M and not is_the_turn)
    )


def _faults(route: Route, run: _Run) -> Iterator[Fault]:
    """One for the run, and one more for each one-way that the words turn into along it."""
    parts: list[list[tuple[int, Visit]]] = []
    for index, pairs in groupby(run.visits, lambda pair: pair[0]):
        visits, stretch = list(pairs), route.stretches[index]
        own_m = sum(visit.arm.length_m for _, visit in visits if visit.arm.road in stretch.manoeuvre.roads)
        is_turn = stretch.manoeuvre.side and not stretch.repairs and own_m - stretch.unused_m > OWN_BREACH_M
        if not parts or (run.kind == "wrong_way" and is_turn and visits[0][1].arm.road != parts[-1][-1][1].arm.road):
            parts.append([])
        parts[-1] += visits
    for part in parts:
        (index, first), is_local = part[0], run.length_m <= LOCAL_BREACH_M
        stretch = route.stretches[index]
        length_m = min(run.length_m, sum(visit.arm.length_m for _, visit in part))
        if first.arm.road not in stretch.manoeuvre.roads:  # a step that was passed over may name it
            later = enumerate(route.stretches[index : index + 2], index)
            index = next((i for i, each in later if first.arm.road in each.manoeuvre.roads), index)
        kind, begin = "no_access" if run.kind == "private" else run.kind, first.arm.start
        message = _words(run.kind, stretch, first, length_m)
        fault = route.fault(kind, message, index, run.begin if part is parts[0] else begin, is_local=is_local)
        yield fault if is_local else replace(fault, span=_sending_along(route.stretches[index]))


def _sending_along(stretch: Stretch) -> Span:
    """The turn onto a road, with the next step if that sends the reader along it by name."""
    turn, *later = stretch.manoeuvre.steps
    return turn.span[0], later[0].span[1] if later and later[0].roads else turn.span[1]


def _words(kind: _Kind, stretch: Stretch, first: Visit, length_m: float) -> str:
    road = stretch.road_at(first)
    if kind == "wrong_way":
        lawful = compass_word(first.arm.bearing_deg + 180)
        return f"{road} is one-way {lawful}bound, and is taken backwards for {length_words(length_m)}"
    if kind == "banned_turn":
        onto = road if first.arm.road else stretch.road
        return f"the turn from {stretch.road_at(first.before or first)} onto {onto} is forbidden"
    if kind == "private":
        return f"{road} is open only for access, and is no through route"
    return f"{road} is closed to {_TRAVELLERS[stretch.manoeuvre.mode]} here"
