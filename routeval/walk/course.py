"""Errands in turn: what a move does during each, and the shortest way through them all."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, count, pairwise
from typing import Literal, NamedTuple

import numpy as np

from routeval.core.geo import Point
from routeval.network.lookout import Exit, Position
from routeval.network.view import Arm
from routeval.walk.town import Spot, Town

PLANE_ERROR = 0.99  # the map's plane is a little longer than the ground


class Request(NamedTuple):
    """An errand as it is told: a place by its `name`, or an earlier `stop` or its street by the stop's number."""

    kind: Literal["place", "stop", "street"]
    name: str = ""
    stop: int = 0


class News(NamedTuple):
    """Told once. A stop was `done` at a place on a street, a stop has `moved` to a place, or a street has `closed`."""

    kind: Literal["done", "moved", "closed"]
    stop: int = 0
    place: str = ""
    street: str = ""


@dataclass(frozen=True, eq=False)
class Errand:
    request: Request
    spot: Spot
    news: tuple[News, ...] = ()  # as it begins
    closed: frozenset[int] = frozenset()  # segments, while it lasts

    def is_closed(self, exit: Exit) -> bool:
        return bool(self.closed) and any(arm.edge >> 1 in self.closed for arm in exit.arms)


class Move(NamedTuple):
    arms: tuple[Arm, ...]
    end: Position
    length_m: float


class Way(NamedTuple):
    """`choices` index each junction's exits, and are None for a claim to have arrived."""

    length_m: float
    choices: list[int | None]
    arms: list[Arm]

    @property
    def moves(self) -> int:
        return sum(choice is not None for choice in self.choices)


def exits_at(town: Town, position: Position, errand: Errand) -> list[Exit]:
    """A traveller who has no lawful way out may back out."""
    exits = town.lookout.exits(position)
    if all(each.bar or errand.is_closed(each) for each in exits):
        return [*exits, town.lookout.reverse(position)]
    return exits


def move_by(town: Town, position: Position, exit: Exit, errand: Errand) -> Move:
    """To the next junction, or only as far as the errand's spot where that lies between the two."""
    nodes, arms = errand.spot.nodes, exit.arms
    if arms[-1].head not in nodes and town.view.arm(position[0]).head not in nodes:
        for last in range(len(arms) - 1, 0, -1):
            if arms[last - 1].head in nodes:
                arms = arms[:last]
                return Move(arms, reduce(town.lookout.after, arms, position), sum(arm.length_m for arm in arms))
    return Move(arms, exit.end, exit.length_m)


def shortest_way(town: Town, start: Position, errands: Sequence[Errand]) -> Way | None:
    """A* over the errand and the position, by the world's own moves, so that no agent can do better."""
    circles = [_circle(town, errand.spot) for errand in errands]
    gaps = [max(0.0, math.dist(a, b) - a_m - b_m) for (a, a_m), (b, b_m) in pairwise(circles)]
    later_m = list(accumulate(reversed(gaps), initial=0.0))[::-1]

    def least_m(stage: int, position: Position) -> float:
        if stage == len(errands):
            return 0.0
        centre, radius_m = circles[stage]
        return PLANE_ERROR * (max(0.0, math.dist(town.view.arm(position[0]).end, centre) - radius_m) + later_m[stage])

    order, best = count(), {(0, start): 0.0}
    came: dict[tuple[int, Position], tuple[tuple[int, Position], int | None, tuple[Arm, ...]]] = {}
    queue = [(0.0, next(order), 0.0, (0, start))]
    while queue:
        _, _, metres, state = heapq.heappop(queue)
        stage, position = state
        if metres > best[state]:
            continue
        if stage == len(errands):
            choices: list[int | None] = []
            arms: list[Arm] = []
            while state in came:
                state, choice, taken = came[state]
                choices.append(choice)
                arms += taken[::-1]
            return Way(metres, choices[::-1], arms[::-1])
        errand = errands[stage]
        options: list[tuple[int | None, int, Move]] = [
            (index, stage, move_by(town, position, exit, errand))
            for index, exit in enumerate(exits_at(town, position, errand))
            if not (exit.bar or errand.is_closed(exit))
        ]
        if town.view.arm(position[0]).head in errand.spot.nodes:
            options.append((None, stage + 1, Move((), position, 0.0)))
        for choice, next_stage, move in options:
            if (further := metres + move.length_m) < best.get(reached := (next_stage, move.end), math.inf):
                best[reached], came[reached] = further, (state, choice, move.arms)
                heapq.heappush(queue, (further + least_m(*reached), next(order), further, reached))
    return None


def _circle(town: Town, spot: Spot) -> tuple[Point, float]:
    points = town.network.streets.node_xy[sorted(spot.nodes)].astype(np.float64)
    x, y = centre = points.mean(axis=0)
    return (float(x), float(y)), float(np.hypot(*(points - centre).T).max())
