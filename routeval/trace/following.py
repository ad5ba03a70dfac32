"""Following a manoeuvre's road: by its name, through its ramps and roundabouts, and straight on where the name ends."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice, takewhile
from typing import Literal

from routeval.core.geo import bearing_deg, turn_deg
from routeval.network.index import RoadClass
from routeval.network.junctions import FORK_DEG, HAIRPIN_DEG, JUNCTION_M, Turning, turnings
from routeval.network.view import Arm, StreetView
from routeval.trace.costs import Costs
from routeval.trace.manoeuvres import Manoeuvre
from routeval.trace.marks import Marks

STRAIGHT_DEG = 40.0
SLIGHT_BEND_DEG = 12.0  # more, onto a road that is no smaller
JOG_M = 115.0  # along another street, to where a named one goes on
U_TURN_M = 70.0  # within which two turns make one
MAX_VISITS = 2500
MAX_UNTOLD = 6.5  # corners and changes of name that a reader takes unprompted, as their cost
PLAIN_UNTOLD = 2.5  # and those that they take without a doubt
MAIN_ROAD = 0.5  # how much a main road under another name counts
AS_TOLD = 0.2  # how much road under another name counts, within the told length
ROUGHLY = 1.3  # times a told length
MAX_BREACH_M = 3000.0
LAST = 1e7  # metres that put a doubtful visit after all the others
METRES_PER_COST = 200.0  # how much longer a cheaper way to the same arm may be

_FERRY, _MOTORWAY, _PATH = int(RoadClass.FERRY), int(RoadClass.MOTORWAY), int(RoadClass.PATH)

Breach = Literal["wrong_way", "no_access", "banned_turn"]
_Way = tuple[tuple[Arm, ...], float]  # some arms in a row, and their cost


@dataclass(slots=True, eq=False)
class Visit:
    """An arm travelled. `metres` and `cost` count from the manoeuvre's beginning to the arm's end."""

    arm: Arm
    before: "Visit | None"  # in an earlier manoeuvre, for the first visit of this one
    metres: float
    cost: float = 0.0
    breach: Breach | None = None
    breach_m: float = 0.0
    untold: float = 0.0  # the part of the cost that is for corners and changes of name
    on_road: "Visit | None" = None  # the manoeuvre's first visit that is on no ramp
    marks: Marks | None = None

    def trail(self) -> Iterator["Visit"]:
        """Itself and those before it, latest first."""
        visit: Visit | None = self
        while visit:
            yield visit
            visit = visit.before

    def since(self, earlier: "Visit | None") -> list["Visit"]:
        """The visits after that one, in order, up to itself."""
        return list(takewhile(lambda visit: visit is not earlier, self.trail()))[::-1]

    def bearing_over(self, metres: float) -> float:
        """The way that the last so many metres have run."""
        for visit in self.trail():
            if (metres := metres - visit.arm.length_m) <= 0:
                break
        return self.arm.arriving_deg if visit is self else bearing_deg(visit.arm.start, self.arm.end)


def travel(view: StreetView, costs: Costs, before: Visit | None, arm: Arm, metres: float, cost: float) -> Visit:
    """Take an arm, at the price of any rule that it breaks. `metres` and `cost` are those at its beginning."""
    visit = Visit(arm, before, metres + arm.length_m, cost, arm.breach)
    if before and not arm.breach:
        if arm.gated:
            visit.breach = "no_access"
        elif arm.bans and view.is_banned(arm, (earlier.arm for earlier in before.trail())):
            visit.breach = "banned_turn"
        elif arm.private and not before.arm.private:
            visit.cost += costs.minor_way
    if visit.breach:
        visit.breach_m = arm.length_m + (before.breach_m if before and metres else 0.0)
        visit.cost += costs.breach_per_km * arm.length_m / 1000 + (0.0 if before and before.breach else costs.breach)
    return visit


class Course:
    """All the road that a reader may cover in one manoeuvre, nearest first. It is explored only as far as is asked."""

    def __init__(self, view: StreetView, manoeuvre: Manoeuvre, first: Visit, costs: Costs, *, named: bool) -> None:
        self.view, self.manoeuvre, self.first, self._costs = view, manoeuvre, first, costs
        self._own = manoeuvre.roads if named else {}
        self.limit_m, first.on_road = math.inf, None if first.arm.is_link else first
        self._visits: list[Visit] = []
        self._more = self._explore()

    def visits(self, start: int = 0) -> Iterator[Visit]:
        for index in count(start):
            if index == len(self._visits):
                if (visit := next(self._more, None)) is None:
                    return
                self._visits.append(visit)
            yield self._visits[index]

    def plain_visits(self) -> Iterator[Visit]:
        """Those that a reader makes without a doubt. They come first."""
        return takewhile(lambda visit: visit.untold <= PLAIN_UNTOLD, self.visits())

    def _explore(self) -> Iterator[Visit]:
        view, costs, own = self.view, self._costs, self._own
        order, told_m = count(), ROUGHLY * self.manoeuvre.told_m
        seen: set[int] = set()
        passed: dict[tuple[int, float, float], Visit] = {}
        queue = [(0.0, next(order), self.first)]
        while queue and len(seen) < MAX_VISITS:
            _, _, visit = heapq.heappop(queue)
            if visit.arm.edge in seen:
                continue
            seen.add(visit.arm.edge)
            if visit.arm.one_way and not (visit.arm.is_link or visit.arm.is_roundabout):
                cell = visit.arm.road, visit.arm.end[0] // U_TURN_M, visit.arm.end[1] // U_TURN_M
                earlier = passed.setdefault(cell, visit)
                is_opposed = abs(turn_deg(earlier.arm.arriving_deg, visit.arm.arriving_deg)) > 165
                if is_opposed and earlier in visit.trail():  # it has come back along the other carriageway
                    continue
            yield visit
            if visit.breach_m > MAX_BREACH_M or visit.metres > self.limit_m:
                continue
            for arms, untold in self._ways_on(visit):
                at, last = visit, arms[-1]
                if last.road_class == _FERRY and visit.arm.road_class != _FERRY and last.road not in own:
                    continue
                for arm in arms:
                    at = travel(view, costs, at, arm, at.metres, at.cost)
                if last.road not in own and not last.is_link:
                    changes = last.road != visit.arm.road and not (
                        visit.arm.is_link or view.is_same_road(last.road, visit.arm.road)
                    )
                    untold += costs.renamed * changes + costs.renamed_per_km * last.length_m / 1000 * bool(own) * (
                        AS_TOLD if at.metres < told_m else MAIN_ROAD if last.road_class <= RoadClass.SECONDARY else 1.0
                    )
                at.on_road = visit.on_road or (None if last.is_link else at)
                at.cost, at.untold = at.cost + untold, visit.untold + untold
                if last.road in own and visit.arm.road not in own:  # its name is back, so all is well
                    at.untold = min(at.untold, costs.renamed)
                if at.untold <= MAX_UNTOLD and last.edge ^ 1 not in seen:
                    heapq.heappush(
                        queue,
                        (at.metres + METRES_PER_COST * at.cost + LAST * (at.untold > PLAIN_UNTOLD), next(order), at),
                    )

    def _ways_on(self, visit: Visit) -> list[_Way]:
        here, onward, costs = visit.arm, self.view.onward(visit.arm), self._costs
        if here.is_link:
            return self._along_ramp(visit)
        if here.is_roundabout and here.road in self._own and self.first.arm.is_roundabout:  # a large, named circle
            return [((arm,), 0.0) for arm, _ in onward if self._is_own(here, arm) and not arm.breach]
        if plain := _plain_way_on(here, onward):
            return [((plain,), 0.0)]
        # Only a road that the words name is followed round a corner.
        is_told = here.road in self._own or not self._own
        own = [
            (arm, abs(angle))
            for arm, angle in onward
            if (self._is_own(here, arm) or arm.road in self._own)
            and (is_told or abs(angle) < FORK_DEG)
            and not (arm.is_roundabout or self._turns_back(visit, arm, angle))
        ]
        lawful = [(arm, angle) for arm, angle in own if not arm.breach]
        goes_on = any(not arm.is_link and angle < FORK_DEG for arm, angle in lawful)
        ways: list[_Way] = [
            ((arm,), costs.corner * (angle >= FORK_DEG) * (1.0 if goes_on else 0.5))
            for arm, angle in lawful
            if not (goes_on and (arm.is_link or (angle >= FORK_DEG and here.is_street > arm.is_street)))
        ]
        if not goes_on:
            ways += self._across_junction(visit)
            if all(cost for _, cost in ways):
                ways += [((arm,), 0.0) for arm, angle in own if arm.breach and angle < 90]
        # The road ahead may go on under another name, though this one bears off or turns a corner.
        taken = {arms[-1] for arms, _ in ways}
        for arms, cost in self._straight_on(visit):
            is_other_freeway = here.road in self._own and here.road_class == arms[0].road_class == _MOTORWAY
            is_branch = not arms[0].is_street or arms[0].breach or arms[0].road_class > here.road_class + 1
            if not taken:
                ways.append((arms, cost))
            elif arms[0] not in taken and not is_other_freeway and not (goes_on and is_branch):
                ways.append((arms, cost + costs.corner * (1.0 if goes_on else 0.5)))
        return ways

    def _is_own(self, here: Arm, arm: Arm) -> bool:
        """Whether it is the road that was named or, away from that, the one that the reader is on."""
        if here.road in self._own:
            return arm.road in self._own
        return self.view.is_same_road(here.road, arm.road)

    def _number(self, arm: Arm) -> list[str]:
        names, refs = self.view.network.roads[arm.road]
        return (refs or names)[:1]

    def _turns_back(self, visit: Visit, arm: Arm, angle: float) -> bool:
        """Whether it would take the reader onto the other half of a dual carriageway, or the other pavement."""
        has_paths = self.view.mode != "drive" and len(self.view.onward(visit.arm)) > 1  # named after the street
        if abs(angle) < STRAIGHT_DEG or not (arm.one_way or visit.arm.one_way or has_paths):
            return False
        if abs(angle) > HAIRPIN_DEG:
            return True
        metres = 0.0
        for earlier in visit.trail():
            if abs(turn_deg(earlier.arm.arriving_deg, arm.bearing_deg)) > HAIRPIN_DEG + 20:
                return earlier.metres <= visit.metres and (earlier.arm.one_way or has_paths)
            if (metres := metres + earlier.arm.length_m) > U_TURN_M or earlier is self.first:
                break
        return False

    def _along_ramp(self, visit: Visit) -> list[_Way]:
        """A ramp leads down each of its branches, and onto the road that it merges with."""
        onward = [(arm, abs(angle)) for arm, angle in self.view.onward(visit.arm) if not arm.breach]
        if visit.on_road and any(arm.road in self._own for arm, _ in onward):  # the road's own ramp, at a fork
            onward = [(arm, angle) for arm, angle in onward if arm.road in self._own]
        if (
            not self._own
            and (left := self.first.before)
            and left.arm.road_class == RoadClass.MOTORWAY
            and not left.arm.is_link
        ):
            onward = [pair for pair in onward if pair[0].is_link or self._number(pair[0]) != self._number(left.arm)]
        is_bound = (
            bool(self._own) and not visit.on_road and self.first.arm.road not in self._own
        )  # it was taken for the sake of one road
        ways: list[_Way] = [
            ((arm,), self._costs.corner * (angle > STRAIGHT_DEG and not arm.is_link and arm.road not in self._own))
            for arm, angle in onward
            if (angle < (90 if arm.is_link else FORK_DEG) or len(onward) == 1)
            and (arm.is_link or (arm.road in self._own if is_bound else arm.is_street or len(onward) == 1))
            and not arm.is_roundabout
        ]
        if ways or not (is_bound or any(arm.is_roundabout for arm, _ in onward)):
            return ways
        return self._across_junction(visit)

    def _across_junction(self, visit: Visit) -> list[_Way]:
        """The same road beyond a roundabout, a slip road or a jog; failing that, the road across a roundabout."""
        here, costs = visit.arm, self._costs
        found = [
            turning
            for turning in turnings(self.view, here, JOG_M if here.road in self._own else JUNCTION_M)
            if turning.via
            and not (turning.arm.breach or turning.arm.is_link or turning.arm.is_roundabout)
            and abs(turning.angle_deg) < (HAIRPIN_DEG + 15 if turning.ramp_m else FORK_DEG)
        ]
        own = [
            turning
            for turning in found
            if (self._is_own(here, turning.arm) or turning.arm.road in self._own)
            and not (
                turning.via[-1].road == turning.arm.road and not turning.via[-1].is_link | turning.via[-1].is_roundabout
            )
            and not _doubles_back(visit, turning)
        ]
        least_deg = min((abs(turning.angle_deg) for turning in own), default=0.0)
        ways: list[_Way] = [
            (
                (*turning.via, turning.arm),
                costs.jog_per_100m * turning.street_m / 100 * (not turning.circled)
                + costs.corner * (abs(turning.angle_deg) > least_deg + STRAIGHT_DEG),
            )
            for turning in own
        ]
        across = [t for t in found if t.circled and t.via[-1].is_roundabout and abs(t.angle_deg) < FORK_DEG]
        if across and not ways:
            straightest = min(across, key=lambda turning: (not turning.arm.is_street, abs(turning.angle_deg)))
            return [((*straightest.via, straightest.arm), 0.0)]
        return ways

    def _straight_on(self, visit: Visit) -> list[_Way]:
        """The road that a reader stays on who does not turn."""
        here, ahead_deg, costs = visit.arm, visit.bearing_over(JUNCTION_M / 2), self._costs
        onward = [(arm, angle) for arm, angle in self.view.onward(here) if not arm.is_roundabout]
        if here.road_class == _PATH and not here.road:  # paths wind, and seldom have a main branch
            paths = [(abs(angle), arm) for arm, angle in onward if abs(angle) < 90 and not arm.breach]
            return [((arm,), costs.corner * (off / 90) ** 2) for off, arm in paths]
        alike = [(arm, abs(angle)) for arm, angle in onward if arm.is_street or arm.is_link or not here.is_street]
        if len(alike) == 1 and not alike[0][0].breach and alike[0][1] < HAIRPIN_DEG:  # it bends, with no choice
            return [((alike[0][0],), 2 * costs.corner * (alike[0][1] > FORK_DEG))]
        ahead = [
            (
                bool(arm.breach),
                arm.is_pavement > here.is_pavement,
                here.is_street > (arm.is_street or arm.is_link),
                off,
                i,
            )
            for i, (arm, angle) in enumerate(onward)
            if (off := min(abs(angle), abs(turn_deg(ahead_deg, arm.bearing_deg))))
            < STRAIGHT_DEG + SLIGHT_BEND_DEG * (arm.road_class <= here.road_class)
            and (arm.breach != "no_access" or arm.is_street)
        ]
        return [
            ((onward[index][0],), costs.minor_way * is_minor + costs.corner / 2 * (rank + (off > STRAIGHT_DEG)))
            for rank, (_, _, is_minor, off, index) in enumerate(sorted(ahead)[:2])
        ]


def _plain_way_on(here: Arm, onward: list[tuple[Arm, float]]) -> Arm | None:
    """The way on at the commonest kind of junction, where the road runs through and any others cross it."""
    plain = None
    for arm, angle in onward:
        is_ahead = abs(angle) < FORK_DEG or (len(onward) == 1 and arm.road == here.road)
        if (
            is_ahead
            and not (plain or arm.breach or arm.is_link or arm.is_roundabout)
            and (arm.road == here.road or len(onward) == 1)
        ):
            plain = arm
        elif (is_ahead and (arm.is_street or len(onward) == 1)) or arm.is_roundabout or (arm.road == here.road != 0):
            return None
    return plain


def _doubles_back(visit: Visit, turning: Turning) -> bool:
    """Whether it comes out beside the road that led to it, going the other way."""
    arm = turning.arm
    for earlier in islice(visit.trail(), 12):
        opposed = abs(turn_deg(earlier.arm.arriving_deg, arm.arriving_deg)) > HAIRPIN_DEG
        if (
            opposed
            and min(
                math.dist(arm.end, earlier.arm.start),
                math.dist(arm.end, earlier.arm.end),
                math.dist(arm.start, earlier.arm.end),
            )
            < U_TURN_M
        ):
            return True
    return False
