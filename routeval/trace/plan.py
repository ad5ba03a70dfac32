"""Moves as the flat records that the search reads."""

from typing import Literal

import numpy as np

from routeval.core.scenario import Mode
from routeval.network.index import AGAINST, BARRED
from routeval.trace import records as r
from routeval.trace.binding import Binding
from routeval.trace.costs import Costs
from routeval.trace.ground import Ground, Site
from routeval.trace.moves import Move
from routeval.trace.records import NEVER, MoveRow, Plan, Target
from routeval.trace.sights import Sight, Sights

JudgedAs = Mode | Literal["none"]

LAST_METRES = 130.0  # beyond the destination's radius, with the place in view
VAGUE_M = 500.0

_TURNS = {"left": r.LEFT, "right": r.RIGHT, "straight": r.STRAIGHT, "around": r.AROUND, "either": r.EITHER}
_UNITS = {
    "block": r.JUNCTION,
    "light": r.JUNCTION | r.LIGHT,
    "stop_sign": r.JUNCTION | r.STOP_SIGN,
    "left": r.LEFT_TURNING,
    "right": r.RIGHT_TURNING,
}


def make_plan(
    binding: Binding, ground: Ground, start: Site, end: Site, mode: JudgedAs, costs: Costs
) -> tuple[Plan, list[list[int]]]:
    """The plan, and for each move the clues that the map knows, in the order of their bits."""
    writer, moves = _Writer(ground, start, end, costs), binding.moves
    rows: list[MoveRow] = []
    for i in reversed(range(len(moves))):  # last first, since a row sums up those after it
        rows.append(writer.row(moves[i], (moves[i + 1], rows[-1]) if rows else None, first=i == 0))
    barred, against = (0, 0) if mode == "none" else (int(BARRED[mode]), int(AGAINST[mode]))
    slack = VAGUE_M if binding.vague_end else LAST_METRES
    ends = (*start.point, start.reach_m, *end.point, end.reach_m)
    plan = Plan(
        trip=np.array([r.Trip(*ends, slack, barred, against, mode == "drive", mode == "walk")], r.TRIP),
        moves=np.array(rows[::-1], r.MOVE),
        matches=np.array(writer.matches, r.MATCH),
        clues=np.array(writer.clues, r.CLUE),
        targets=np.array(writer.targets, r.TARGET),
        start_segments=start.segments,
        closed=ground.closed,
        families=ground.names.roads.families,
        numbered_signs=ground.names.signs.numbered,
    )
    return plan, writer.clue_order[::-1]


class _Writer:
    def __init__(self, ground: Ground, start: Site, end: Site, costs: Costs) -> None:
        self._ground, self._start, self._costs = ground, start, costs
        self._sights = Sights(ground, start, end, costs)
        self.matches: list[tuple[int, float]] = []
        self.clues: list[tuple[int, float]] = []
        self.targets: list[Target] = []
        self.clue_order: list[list[int]] = []

    def row(self, move: Move, after: tuple[Move, MoveRow] | None, *, first: bool) -> MoveRow:
        c, step = self._costs, move.step
        following, later = after or (None, None)
        sights = self._sights_of(move)
        targets = [target for sight in sights for target in sight.targets] + self._marks(move, following)
        marked = [target for target in targets if target.kind in (r.ROAD, r.SIGN)]
        seen = [target for target in targets if target.kind not in (r.ROAD, r.SIGN)]
        first_match, first_clue, first_target = len(self.matches), len(self.clues), len(self.targets)
        self.matches += move.matches.items()
        self.clues += [(sight.role, sight.weight) for sight in sights]
        self.targets += marked + seen

        count, unit, weight = _count(move, following)
        slips = move.unknown is not None or (move.is_named and not move.optional)
        jump = c.jump if move.vague is None else c.vague_jump if move.vague.plainly else c.aimless_jump
        return MoveRow(
            turn=_TURNS.get(step.turn or "", r.NO_TURN),
            slight=step.degree == "slight",
            sharp=step.degree == "sharp",
            ramp=step.ramp,
            roundabout=step.roundabout,
            roundabout_exit=step.roundabout_exit or 0,
            has_exit=bool(step.exit) and not step.tentative,
            ferry=move.is_ferry,
            back=move.back,
            continues=step.becomes or not move.matches,
            heading=-1.0 if move.heading_deg is None else move.heading_deg,
            distance=-1.0 if move.distance_m is None else min(move.distance_m, NEVER),
            distance_slack=30.0 + 0.12 * min(move.distance_m or 0.0, NEVER) + first * self._start.reach_m / 3,
            at_least=move.at_least,
            count_to=count,
            count_unit=unit,
            count_weight=weight,
            any_road=NEVER if move.is_named else c.other_than_hinted if move.hinted else 0.0,
            per_metre=1 / (c.optional_road_m if move.optional else c.travel_m),
            per_unvouched_metre=self._per_metre(move),
            enter=c.optional_road * move.optional,
            enter_by_link=c.enter_by_link * self._has_body(move),
            jump=jump,
            jump_if_skipped=c.jump_after_slip if slips else jump,
            skip=self._skip_cost(move, sights),
            skip_slips=slips,
            skip_rest=later.skip + later.skip_rest if later else 0.0,
            rest_slips=later is not None and (later.skip_slips or later.rest_slips),
            wants_features=bool(unit) or any(target.kind == r.FEATURE for target in seen),
            sided_clues=sum({target.bit for target in seen if target.side}),
            first_match=first_match,
            end_match=len(self.matches),
            first_clue=first_clue,
            end_clue=len(self.clues),
            first_target=first_target,
            first_sight=first_target + len(marked),
            end_target=len(self.targets),
        )

    def _sights_of(self, move: Move) -> list[Sight]:
        sights: list[Sight] = []
        self.clue_order.append([])
        for index, clue in enumerate(move.clues):
            if len(sights) < r.MAX_CLUES and (sight := self._sights.of_clue(clue, 1 << len(sights))).targets:
                sights.append(sight)
                self.clue_order[-1].append(index)
        for name in move.sign_names:
            if len(sights) < r.MAX_CLUES and (sight := self._sights.of_sign(name, 1 << len(sights))).targets:
                sights.append(sight)
        return sights

    def _marks(self, move: Move, following: Move | None) -> list[Target]:
        """The signs that bear the move's exit number, and the road that the next move turns onto."""
        exits = self._ground.names.signs.with_exit(move.step.exit) if move.step.exit else set()
        marks = [Target(r.SIGN, r.EXIT_BIT, sign) for sign in sorted(exits)]
        if following and following.is_named and following.step.turn in ("left", "right"):
            ahead = (road for road, cost in following.matches.items() if cost < 1.0 and road not in move.matches)
            marks += [Target(r.ROAD, r.NEXT_ROAD_BIT, road) for road in ahead]
        return marks

    def _per_metre(self, move: Move) -> float:
        c = self._costs
        if move.is_ferry:
            return 0.0
        if move.distance_m is not None:
            return move.is_named / c.measured_road_m
        if move.unknown or move.optional:
            return 1 / c.invented_m
        return 1 / (c.renamed_road_m if move.is_named else c.unnamed_road_m)

    def _skip_cost(self, move: Move, sights: list[Sight]) -> float:
        """Skipping a move must not be a way round its evidence, so that is added."""
        c, step = self._costs, move.step
        if move.optional:
            return 0.0
        evidence = c.distance * ((move.distance_m or 0.0) > 100) + c.wrong_exit * bool(step.exit and not step.tentative)
        if move.unknown:
            return c.skip_unknown + evidence
        if move.is_named:
            return c.skip + evidence + min(c.skipped_clues, sum(s.weight for s in sights if s.role != r.TOWARD))
        if step.ramp or step.roundabout:
            return c.needless_step + evidence
        return c.needless_step * (1.5 if step.is_manoeuvre and step.degree != "slight" else 0.4) + evidence

    def _has_body(self, move: Move) -> bool:
        """A road is not entered by its slip roads, unless it is nothing else."""
        best, has_body = min(move.matches.values(), default=0.0), self._ground.has_body
        return any(has_body[road] for road, cost in move.matches.items() if cost == best)


def _count(move: Move, following: Move | None) -> tuple[int, int, float]:
    """The number and unit of what a move counts, and the weight of that evidence."""
    if move.count:
        return move.count.number, _UNITS[move.count.unit], 1.0
    anchored = move.distance_m or any(clue.role == "end" for clue in move.clues)
    if following and not (anchored or following.matches or following.unknown) and following.step.turn in _UNITS:
        return 1, _UNITS[following.step.turn], 0.5  # a bare "turn left" means the first chance
    return 0, 0, 0.0
