"""What a traveller sees at a junction, and where each way out of it leads.

Corners that lie close together are one junction, and so is a roundabout. A way out runs on to the next choice.
"""

import heapq
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from routeval.core.geo import bearing_deg, turn_deg
from routeval.network.index import NodeFlag
from routeval.network.junctions import HAIRPIN_DEG, JUNCTION_M, RAMP_M, VIEW_M, turnings
from routeval.network.view import Arm, StreetView
from routeval.network.ways import Ways

INNER_M = 30.0  # a stretch between two corners that is no longer is part of a junction
ACROSS_M = 60.0  # of such stretches, in one junction
SIGHT_M = 20.0  # a way's direction is judged over this much of it
TWIN_DEG = 40.0
MAX_LEADS = 4
SETTING_OUT = -1

# The edge arrived by, and as many of those before it as a turn ban may ask about. `(edge, SETTING_OUT)` only faces
# that way: no ban binds it.
Position = tuple[int, ...]
Bar = Literal["wrong_way", "no_access", "banned_turn", "no_return"]


@dataclass(frozen=True, slots=True, eq=False)
class Exit:
    arms: tuple[Arm, ...]  # across the junction, and on to the next
    way: Arm  # the one that it is known by
    end: Position
    length_m: float
    heading_deg: float
    angle_deg: float  # right is positive
    last_deg: float  # the turn at the junction's last corner
    bar: Bar | None
    sign: int
    leads_to: tuple[int, ...]  # the roads that it is seen to become, or that a ramp comes out on
    exit_count: int  # which exit of a roundabout it is, else 0


class _Stretch(NamedTuple):
    arms: tuple[Arm, ...]
    end: Position
    length_m: float
    bar: Bar | None


class Lookout:
    """Junctions are made when they are first met. `part` is the town: there is a way back from all of it."""

    def __init__(self, view: StreetView, ways: Ways, part: int) -> None:
        self.view, self.ways, self.part = view, ways, part
        self._kept, self._parts = ways.kept.data, ways.part.data
        self._exits: dict[Position, list[Exit]] = {}
        streets = view.network.streets
        starts = streets.ban_path_start
        long_bans = (
            streets.ban_path[starts[ban] : starts[ban + 1]].tolist() for ban in np.flatnonzero(np.diff(starts) > 1)
        )
        self._ban_openings = {tuple(ban[first:]) for ban in long_bans for first in range(len(ban) - 1)}

    def after(self, position: Position, arm: Arm) -> Position:
        trail = (arm.edge, *position)
        while len(trail) > 1 and trail not in self._ban_openings:
            trail = trail[:-1]
        return trail

    def exits(self, position: Position) -> list[Exit]:
        """Lawful or not, from left to right, or in a roundabout's order. The way back is last, where it is lawful."""
        if (found := self._exits.get(position)) is None:
            found = self._exits[position] = self._look(position)
        return found

    def reverse(self, position: Position) -> Exit:
        """Backing out, whatever the rules say."""
        here = self.view.arm(position[0])
        return self._exit(here, (), self._run_on(position, self.view.arm(here.edge ^ 1)), 0)

    def _onward(self, arm: Arm) -> list[Arm]:
        return [other for other, _ in self.view.onward(arm) if self._kept[other.edge >> 1]]

    def _bar(self, position: Position, arm: Arm) -> Bar | None:
        """As `trace.following.travel` has it."""
        if arm.breach:
            return arm.breach
        if arm.gated and arm.edge != position[0] ^ 1:
            return "no_access"
        if arm.bans and position[-1] != SETTING_OUT and self.view.is_banned(arm, map(self.view.arm, position)):
            return "banned_turn"
        return None if self._parts[arm.edge] == self.part else "no_return"

    def _stretch(self, position: Position, first: Arm) -> _Stretch:
        if bar := self._bar(position, first):
            return _Stretch((first,), position, first.length_m, bar)
        return self._run_on(position, first)

    def _run_on(self, position: Position, first: Arm) -> _Stretch:
        arms, position, metres = [first], self.after(position, first), first.length_m
        while len(onward := self._onward(arms[-1])) == 1 and onward[0] is not first:
            if self._bar(position, arm := onward[0]):
                break
            arms.append(arm)
            position, metres = self.after(position, arm), metres + arm.length_m
        return _Stretch(tuple(arms), position, metres, None)

    def _look(self, position: Position) -> list[Exit]:
        here = self.view.arm(position[0])
        found, reached = self._cross(position)
        exits, passed = [], 0
        for via, stretch in found:
            first, circled = stretch.arms[0], any(arm.is_roundabout for arm in via)
            is_inner = stretch.arms[-1].head in reached and (first.is_roundabout or stretch.length_m <= INNER_M)
            is_inner |= circled and stretch.end == position  # a part of the ring that is mapped as a street
            if is_inner or (stretch.bar == "wrong_way" and (circled or first.is_roundabout or first.is_link)):
                continue
            counts = circled and self.view.mode != "walk" and stretch.bar in (None, "no_return")
            counts = counts and (first.is_street or first.is_link)
            passed += counts
            exits.append(self._exit(here, via, stretch, passed * counts))
        lawful = [each for each in exits if not each.bar]
        exits = [each for each in exits if not (each.bar and self._has_twin(each, lawful))]
        if not passed:
            exits.sort(key=lambda each: each.angle_deg)
        if here.head_flags & int(NodeFlag.MINI_ROUNDABOUT) and self.view.mode != "walk":
            exits = self._round_mini(here, exits)
        back = self._stretch(position, self.view.arm(here.edge ^ 1))
        return exits if back.bar else [*exits, self._exit(here, (), back, 0)]

    def _cross(self, position: Position) -> tuple[list[tuple[tuple[Arm, ...], _Stretch]], set[int]]:
        """Each stretch that leaves the junction, with the shortest lawful way to it, and the junction's nodes."""
        here, order = self.view.arm(position[0]), count()
        found: dict[int, tuple[tuple[Arm, ...], _Stretch]] = {}
        queue: list[tuple[float, int, float, tuple[Arm, ...], Position]] = [(0.0, next(order), 0.0, (), position)]
        reached, seen = {here.head}, set()
        while queue:
            metres, _, street_m, via, at = heapq.heappop(queue)
            if at in seen:
                continue
            seen.add(at)
            last, crossed = via[-1] if via else here, {here.head, *(arm.head for arm in via)}
            for arm in self._onward(last):
                is_hairpin = abs(turn_deg(last.arriving_deg, arm.bearing_deg)) > HAIRPIN_DEG + 20
                stretch = self._stretch(at, arm)
                end, further_m = stretch.arms[-1], street_m + stretch.length_m * (not arm.is_roundabout)
                is_short = arm.is_roundabout or (stretch.length_m <= INNER_M and further_m <= ACROSS_M)
                leaves_ring = last.is_roundabout and not arm.is_roundabout
                is_inner = is_short and metres < RAMP_M and not (stretch.bar or leaves_ring or (via and is_hairpin))
                if not (is_inner and len(self._onward(end)) > 1):
                    if arm.edge not in found or (found[arm.edge][1].bar and not stretch.bar):
                        found[arm.edge] = via, stretch
                elif end.head not in crossed:
                    reached.add(end.head)
                    heapq.heappush(
                        queue, (metres + stretch.length_m, next(order), further_m, via + stretch.arms, stretch.end)
                    )
        return list(found.values()), reached

    def _exit(self, here: Arm, via: tuple[Arm, ...], stretch: _Stretch, exit_count: int) -> Exit:
        first = way = stretch.arms[0]
        heading_deg, metres, leads_to = first.bearing_deg, 0.0, []
        for arm in stretch.arms:
            if metres < SIGHT_M and arm is not first and metres + arm.length_m < 3 * SIGHT_M:
                heading_deg = bearing_deg(first.start, arm.end)
            if metres < JUNCTION_M and not (way.road or way.is_link) and (arm.road or way.is_pavement):
                way = arm
            if (metres < VIEW_M or way.is_link) and not arm.is_link and (arm.road != way.road or way.is_link):
                leads_to.append(arm.road)
            metres += arm.length_m
        if way.is_link and not stretch.bar and stretch.arms[-1].is_link:
            beyond = (each for each in turnings(self.view, stretch.arms[-1]) if not each.street_m)
            leads_to += [t.arm.road for t in beyond if not (t.arm.breach or t.arm.is_link or t.arm.is_roundabout)]
        arms = via + stretch.arms
        return Exit(
            arms,
            way,
            stretch.end,
            sum(arm.length_m for arm in arms),
            heading_deg,
            180.0 if arms[0].edge == here.edge ^ 1 else turn_deg(here.arriving_deg, heading_deg),
            turn_deg((via or (here,))[-1].arriving_deg, heading_deg),
            stretch.bar,
            next((arm.sign for arm in (first, *via) if arm.sign), 0),
            tuple(dict.fromkeys(filter(None, leads_to)))[:MAX_LEADS],
            exit_count,
        )

    def _has_twin(self, barred: Exit, lawful: list[Exit]) -> bool:
        """Whether it is only the other half of a dual carriageway."""
        return any(
            (each.way.road == barred.way.road or self.view.is_same_road(each.way.road, barred.way.road))
            and abs(turn_deg(each.heading_deg, barred.heading_deg)) < TWIN_DEG
            for each in lawful
        )

    def _round_mini(self, here: Arm, exits: list[Exit]) -> list[Exit]:
        numbers = count(1)
        in_order = exits if here.head_flags & int(NodeFlag.CLOCKWISE) else exits[::-1]
        return [each if each.bar else replace(each, exit_count=next(numbers)) for each in in_order]
