"""Steps whose own landmarks show that they go somewhere else than the search took them."""

import math
from collections.abc import Iterator

import numpy as np

from routeval.core.geo import Point, bearing_deg, length_words, turn_deg
from routeval.core.step import Name
from routeval.trace import records as r
from routeval.trace.path import Stretch
from routeval.trace.sights import reach_m
from routeval.trace.survey import FEW_BLOCKS_M, Fault, Survey

BEHIND_DEG = 100.0


def contradiction_faults(survey: Survey, index: int) -> Iterator[Fault]:
    """A step that passes none of the several things it names, all of which lie the other way."""
    stretch = survey.stretches[index]
    move = stretch.move
    told = [
        (i, clue.name) for i, clue in enumerate(move.clues) if clue.role == "pass" and clue.name and clue.name.proper
    ]
    unmet = [name for i, name in told if not stretch.clues_met >> i & 1]
    if len(unmet) < 2 or stretch.repairs & r.JUMP or not move.matches:
        return
    entry = survey.tail(stretch.on_road[0].edge)
    travel = bearing_deg(entry, stretch.line[-1])
    route = np.array([point for other in survey.stretches for point in other.line[::3]])
    behind = []
    for name in unmet:
        point, reach = _nearest(survey, name, entry) or (entry, 0.0)
        off_route = np.hypot(*(route - point).T).min() > reach + FEW_BLOCKS_M / 2
        if (
            off_route
            and abs(turn_deg(travel, bearing_deg(entry, point))) > BEHIND_DEG
            and _is_along(survey, stretch, point, reach)
        ):
            behind.append((math.dist(entry, point), name.text))
    if len(behind) >= 2 and len(behind) >= len(told) - len(unmet):
        (_, first), *_, (metres, last) = sorted(behind)
        message = f"{survey.road(stretch)} past {first} and {last} leads {length_words(metres)} off the route"
        far = metres > max(FEW_BLOCKS_M, survey.trip_m / 6)
        yield survey.fault("reversed" if far else "wrong_side", "break" if far else "local", message, index, entry)


def crossing_faults(survey: Survey, skipped: list[int], index: int) -> Iterator[Fault]:
    """A bridge or tunnel that the words take, and that the route never comes near."""
    for at in skipped:
        move = survey.stretches[at].move
        if move.optional and move.is_crossing and not move.step.tentative and min(move.matches.values()) < 1.0:
            nodes = survey.nodes_of(move.matches)
            route = [point for stretch in survey.stretches for point in stretch.line[::3]]
            if (metres := min(float(np.hypot(*(nodes - point).T).min()) for point in route)) > 2 * FEW_BLOCKS_M:
                message = f"{move.name} is {length_words(metres)} from this route"
                yield survey.fault("unknown_road", "local", message, at, survey.stretches[index].line[0])


def _nearest(survey: Survey, name: Name, point: Point) -> tuple[Point, float] | None:
    """The road or landmark of this name that is nearest to a point, and how near a route must come to pass it."""
    names = survey.ground.names
    found: list[tuple[Point, float]] = []
    if roads := [road for road, cost in names.roads.match(name.text).items() if cost < 0.5]:
        points = survey.nodes_of(roads)
        x, y = points[np.hypot(*(points - point).T).argmin()].tolist()
        found.append(((x, y), 0.0))
    landmarks = [survey.network.landmarks[i] for i in names.landmarks.match(name.text)[0][:50]]
    found += [((landmark.x, landmark.y), reach_m(landmark)) for landmark in landmarks]
    return min(found, key=lambda place: math.dist(place[0], point), default=None)


def _is_along(survey: Survey, stretch: Stretch, point: Point, reach: float) -> bool:
    return survey.closest_m(stretch.move.matches, point) < reach + FEW_BLOCKS_M / 2
