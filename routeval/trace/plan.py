"""Moves as the flat records that the search reads."""

import math
from typing import Literal

import numpy as np

from routeval.geo import Point
from routeval.network.index import AGAINST, BARRED, Flag, Landmark, Rule
from routeval.network.names import Matches
from routeval.scenarios.model import Mode
from routeval.steps.model import Clue, Name
from routeval.trace import records as r
from routeval.trace.binding import OWN_NAME, Binding, Move
from routeval.trace.costs import Costs
from routeval.trace.ground import Ground, Site
from routeval.trace.records import NEVER, Plan

JudgedAs = Mode | Literal["none"]

LAST_METRES = 130.0  # beyond the destination's radius, with the place in view
VAGUE_M = 500.0
IN_VIEW_M = 55.0
MAX_LANDMARKS = 6

_TURNS = {
    None: r.NO_TURN,
    "left": r.LEFT,
    "right": r.RIGHT,
    "straight": r.STRAIGHT,
    "around": r.AROUND,
    "either": r.EITHER,
}
_UNITS = {"block": r.BLOCKS, "light": r.LIGHTS, "stop_sign": r.STOP_SIGNS, "left": r.LEFTS, "right": r.RIGHTS}
_ROLES = {"pass": r.PASS, "end": r.END, "toward": r.TOWARD}
_SIDES = {None: 0, "left": -1, "right": 1}
_FEATURES = {
    "light": r.LIGHT,
    "stop_sign": r.STOP_SIGN,
    "roundabout": r.ROUNDABOUT,
    "road_end": r.ROAD_END,
    "bridge": r.BRIDGE,
    "junction": r.JUNCTION,
}
_SETTLEMENT_RADIUS_M = {"city": 4000.0, "town": 2000.0, "village": 1000.0, "suburb": 1000.0, "hamlet": 600.0}

Target = tuple[int, int, int, float, float, float]  # kind, item, side, x, y, radius


def is_town(landmark: Landmark) -> bool:
    return landmark.kind in ("place=city", "place=town", "place=village", "place=hamlet")


def reach_m(landmark: Landmark) -> float:
    """How near a route must come for a reader to say that it passes this place."""
    key, _, value = landmark.kind.partition("=")
    return max(landmark.radius_m + IN_VIEW_M, _SETTLEMENT_RADIUS_M.get(value, 400.0) if key == "place" else 0.0)


def make_plan(
    binding: Binding, ground: Ground, start: Site, end: Site, mode: JudgedAs, costs: Costs
) -> tuple[Plan, list[list[int]]]:
    """The plan, and for each move the clues that the map knows, in the order of their bits."""
    writer = _Writer(ground, start, end, costs)
    moves = binding.moves
    rows = [
        writer.row(move, moves[i + 1] if i + 1 < len(moves) else None, first=i == 0) for i, move in enumerate(moves)
    ]
    barred, against = (Rule(0), Rule(0)) if mode == "none" else (BARRED[mode], AGAINST[mode])
    slack = VAGUE_M if binding.vague_end else LAST_METRES
    trip = (
        *start.point,
        start.reach_m,
        *end.point,
        end.reach_m,
        slack,
        int(barred),
        int(against),
        mode == "drive",
        mode == "walk",
    )
    plan = Plan(
        trip=np.array([trip], r.TRIP),
        moves=np.array(rows, r.MOVE),
        matches=np.array(writer.matches, r.MATCH),
        clues=np.array(writer.clues, r.CLUE),
        targets=np.array(writer.targets, r.TARGET),
        start_segments=start.segments,
        closed=ground.closed,
        families=ground.names.roads.families,
        numbered_signs=ground.names.signs.numbered,
    )
    return plan, writer.clue_order


class _Writer:
    def __init__(self, ground: Ground, start: Site, end: Site, costs: Costs) -> None:
        self._network, self._names, self._start, self._end, self._costs = (
            ground.network,
            ground.names,
            start,
            end,
            costs,
        )
        self.clue_order: list[list[int]] = []
        self.matches: list[tuple[int, float]] = []
        self.clues: list[tuple[int, float]] = []
        self.targets: list[tuple[int, int, int, int, float, float, float]] = []

    def row(self, move: Move, following: Move | None, *, first: bool) -> tuple[object, ...]:
        c, step = self._costs, move.step
        firsts = len(self.matches), len(self.clues), len(self.targets)
        self.matches += move.matches.items()
        self.clue_order.append([])
        for index, clue in enumerate(move.clues):
            self._add_clue(clue, firsts[1])
            if len(self.clues) - firsts[1] > len(self.clue_order[-1]):
                self.clue_order[-1].append(index)
        for name in move.signs if step.ramp else ():
            self._add_sign(name, move, firsts[1])
        exits = self._names.signs.with_exit(step.exit) if step.exit else set()
        self.targets += [(r.SIGN, r.EXIT_BIT, sign, 0, 0, 0, 0) for sign in sorted(exits)]

        if following and following.is_named and following.step.turn in ("left", "right") and move.distance_m is None:
            ahead = (road for road, cost in following.matches.items() if cost < 1.0 and road not in move.matches)
            self.targets += [(r.ROAD, r.NEXT_ROAD_BIT, road, 0, 0, 0, 0) for road in ahead]

        count, unit, weight = (move.count.number, _UNITS[move.count.unit], 1.0) if move.count else (0, 0, 0.0)
        anchored = move.count or move.distance_m or any(clue.role == "end" for clue in move.clues)
        if (
            following
            and not following.matches
            and not following.unknown
            and not anchored
            and following.step.turn in ("left", "right")
        ):
            count, unit, weight = 1, _UNITS[following.step.turn], 0.5  # a bare "turn left" means the first chance
        skip, slips = self._skip(move)
        jump = c.jump if move.vague is None else c.vague_jump if move.vague.plainly else c.aimless_jump
        if not move.optional:  # skipping must not be a way round the evidence
            skip += (
                min(c.skipped_clues, sum(weight for role, weight in self.clues[firsts[1] :] if role != r.TOWARD))
                * move.is_named
            )
            skip += c.distance * (move.distance_m is not None and move.distance_m > 100) + c.wrong_exit * bool(
                step.exit and not step.tentative
            )
        unvouched_m = (
            c.invented_m if move.unknown or move.optional else c.renamed_road_m if move.is_named else c.unnamed_road_m
        )
        per_metre = 1 / unvouched_m if move.distance_m is None else 0.0
        any_road = NEVER if move.is_named else c.other_than_hinted if move.hinted else 0.0
        return (
            _TURNS[step.turn], step.degree == "slight", step.degree == "sharp", step.ramp, step.roundabout, bool(step.exit) and not step.tentative,
            step.roundabout_exit or 0, -1.0 if move.heading_deg is None else move.heading_deg,
            -1.0 if move.distance_m is None else move.distance_m,
            30.0 + 0.12 * (move.distance_m or 0.0) + first * self._start.reach_m / 3, move.at_least, count, unit, weight,
            any_road, per_metre, c.optional_road * move.optional, self._link_cost(move.matches), skip, slips,
            jump, c.jump_after_slip if slips else jump,
            move.back, step.becomes or not move.matches,
            firsts[0], len(self.matches), firsts[1], len(self.clues), firsts[2], len(self.targets),
        )  # fmt: skip

    def _skip(self, move: Move) -> tuple[float, bool]:
        """The cost of passing over a move, and whether that is a slip of the answer's."""
        c = self._costs
        if move.unknown:
            return c.skip_unknown, True
        if move.optional:
            return 0.0, False
        if move.is_named:
            return c.skip, True
        step = move.step
        if step.ramp or step.roundabout:
            return c.needless_step, False
        return c.needless_step * (1.5 if step.is_manoeuvre and step.degree != "slight" else 0.4), False

    def _link_cost(self, matches: Matches) -> float:
        """A road is not entered by its slip roads, unless it is nothing else."""
        flags, segments_of = self._network.streets.segment_flags, self._network.segments_of
        best = min(matches.values(), default=0.0)
        has_body = any(
            not (flags[segments_of(road)] & Flag.LINK).all() for road, cost in matches.items() if cost == best
        )
        return self._costs.enter_by_link * has_body

    def _add(self, role: int, weight: float, targets: list[Target], first_clue: int) -> None:
        if targets and len(self.clues) - first_clue < r.MAX_CLUES:
            bit = 1 << (len(self.clues) - first_clue)
            self.clues.append((role, weight))
            self.targets += [(kind, bit, item, side, x, y, radius) for kind, item, side, x, y, radius in targets]

    def _add_clue(self, clue: Clue, first_clue: int) -> None:
        c, role = self._costs, _ROLES[clue.role]
        if clue.feature:
            self._add(role, c.end_feature, [(_FEATURES[clue.feature], 0, 0, 0, 0, 0)], first_clue)
            return
        assert clue.name is not None
        roads = self._roads(clue.name) if not clue.side or clue.name.road_like else []
        landmarks = self._landmarks(clue.name) if not (roads and clue.name.road_like) else []
        if clue.role == "toward":
            points = [(landmark.x, landmark.y) for landmark in landmarks]
            self._add(role, c.toward, roads + [(r.LEADS_TO, 0, 0, *point, 0) for point in points], first_clue)
            return
        points_met: list[Target] = [(r.POINT, 0, _SIDES[clue.side], at.x, at.y, reach_m(at)) for at in landmarks]
        if clue.role == "end":
            weight = c.end_road if roads else c.end_landmark
        else:
            weight = c.passed_road if roads else c.passed_landmark
        in_town = not clue.side and any(is_town(landmark) for landmark in landmarks)
        self._add(role, max(weight, c.town * in_town), roads + points_met, first_clue)

    def _add_sign(self, name: Name, move: Move, first_clue: int) -> None:
        signs: list[Target] = [(r.SIGN, sign, 0, 0, 0, 0) for sign in sorted(self._names.signs.saying(name.text))]
        roads = self._roads(name) if name.road_like else []
        self._add(r.PASS, self._costs.exit_road if roads else self._costs.sign, signs + roads, first_clue)

    def _roads(self, name: Name) -> list[Target]:
        if name.generic:
            return []
        matches = self._names.roads.match(name.text)
        limit = min(matches.values(), default=0.0) + 0.7
        if limit - 0.7 > (3.0 if name.road_like else OWN_NAME if name.proper else 0.5):
            return []
        return [(r.ROAD, road, 0, 0, 0, 0) for road, cost in matches.items() if cost <= limit]

    def _landmarks(self, name: Name) -> list[Landmark]:
        """Those of the name that lie nearest to the trip."""
        if name.generic:
            return []
        found, _ = self._names.landmarks.match(name.text)
        landmarks = [self._network.landmarks[i] for i in found[:400]]
        return sorted(landmarks, key=lambda at: self._detour((at.x, at.y)))[:MAX_LANDMARKS]

    def _detour(self, point: Point) -> float:
        return math.dist(self._start.point, point) + math.dist(point, self._end.point)
