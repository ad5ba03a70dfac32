"""How well each way on from a junction fits the manoeuvre that was told: its road, its side, its exit."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from routeval.core.geo import bearing_deg, turn_deg
from routeval.network.index import RoadClass
from routeval.network.junctions import FORK_DEG, HAIRPIN_DEG, JUNCTION_M, Turning, fork_side, turnings
from routeval.network.view import Arm, StreetView
from routeval.trace.costs import Costs
from routeval.trace.following import JOG_M, STRAIGHT_DEG, Visit
from routeval.trace.lookup import Lookup
from routeval.trace.manoeuvres import Manoeuvre

SLIGHT_DEG = 12.0
OTHER_SIDE_DEG = 28.0  # a turn this far the other way contradicts the words
ABOUT_TURN_DEG = 150.0
SLIP_ROAD_M = 150.0

Repair = Literal[
    "wrong_side",  # the other way is taken
    "wrong_heading",
    "wrong_exit",
    "wrong_sign",
    "wrong_count",  # of a roundabout's exits
    "not_straight",  # a road is said to become one that it only crosses
    "misnamed",  # another road is taken in place of the one named
    "skip",
    "jump",
    "vague",  # a jump that the words ask for
]


WRONG_SIDE: tuple[Repair, ...] = ("wrong_side",)


class Option(NamedTuple):
    cost: float
    turning: Turning
    repairs: tuple[Repair, ...] = ()


class Turner:
    """Finds the ways into one manoeuvre."""

    def __init__(self, view: StreetView, manoeuvre: Manoeuvre, lookup: Lookup, costs: Costs) -> None:
        self.view, self._manoeuvre, self._costs = view, manoeuvre, costs
        step = self._step = manoeuvre.step
        toward = [clue.name for clue in step.clues if clue.role == "toward" and clue.name and clue.name.proper]
        signed = [*step.signs, *toward] if step.ramp or step.degree == "slight" or not manoeuvre.is_named else []
        self._signs = [(lookup.signs(name), lookup.own(name).keys(), name in step.signs) for name in signed[:4]]
        self._exits = lookup.signs_of_exit(step.exit) if step.exit else set()
        self._own_signs = {sign for name in manoeuvre.names[:2] for sign in lookup.signs(name)} if step.ramp else set()
        self._side, self._by_path = manoeuvre.side, manoeuvre.goes_by("path", "square") or step.off_road
        self._turns_round = step.turn == "around" or manoeuvre.back
        self._must_turn = bool(manoeuvre.side) and step.degree != "slight"
        self._by_ferry = manoeuvre.goes_by("ferry")

    def options(self, visit: Visit, *, named: bool) -> list[Option]:
        """With `named`, only those onto the manoeuvre's own road."""
        view, here, roads = self.view, visit.arm, self._manoeuvre.roads
        onward = view.onward(here)
        if named:
            if not (self._turns_round or self._may_reach(here, onward)):
                return []
            ways = [way for way in turnings(view, here) if way.arm.road in roads and self._enters(here, way)]
            if self._side and len(onward) > 2:
                ways += self._across_from_its_name(here)
            if self._step.ramp or self._step.degree == "slight":  # the next step may be told from the ramp itself
                ramps = {way.first for way in ways if way.first.is_link and way.via}
                ramps |= {arm for arm, _ in onward if arm.is_link and arm.sign in self._own_signs and not arm.breach}
                ways += [turning for turning in turnings(view, here) if turning.arm in ramps and not turning.via]
        elif len(onward) < 2 and not (self._step.turn == "around" or self._by_ferry or self._is_corner(here)):
            return []
        else:
            ways = [turning for turning in turnings(view, here) if self._needs_no_name(turning)]
        if self._turns_round:
            ways += self._about_turn(here, named=named)
        if not ways:
            return []
        if self._step.becomes:  # there is no turn to take, on this road or any that it has run on to
            is_astray = visit.untold > 0
            ways = [way for way in ways if abs(way.angle_deg) < FORK_DEG or not (is_astray or way.first.is_link)]
        came_deg = visit.bearing_over(JUNCTION_M * 0.7)
        return [option for turning in ways if (option := self._option(here, came_deg, turning, named=named))]

    def jogs(self, visit: Visit) -> list[Option]:
        """Ways onto the road by a short piece of another, where it is in view and does not meet the road before."""
        roads, came_deg = self._manoeuvre.roads, visit.bearing_over(JUNCTION_M * 0.7)
        ways = [
            way for way in turnings(self.view, visit.arm, JOG_M) if way.arm.road in roads and way.street_m > JUNCTION_M
        ]
        options = (self._option(visit.arm, came_deg, way, named=True) for way in ways if way.via[-1].road not in roads)
        return [option for option in options if option and not option.repairs and not option.turning.arm.breach]

    def _may_reach(self, here: Arm, onward: list[tuple[Arm, float]]) -> bool:
        """A quick test of whether the manoeuvre's road can be entered from here."""
        roads, has_short_arm = self._manoeuvre.roads, False
        for arm, angle in onward:
            goes_on = arm.road == here.road and -STRAIGHT_DEG < angle < STRAIGHT_DEG and not arm.is_link
            if arm.is_link or arm.is_roundabout or (arm.road in roads and not (goes_on and self._must_turn)):
                return True
            if not (goes_on or arm.breach):
                has_short_arm |= arm.length_m <= JUNCTION_M or (arm.is_street and not arm.road)
        if here.road in roads:
            return len(onward) > 1
        return has_short_arm and not self.view.roads_around(here.end).isdisjoint(roads)

    def _across_from_its_name(self, here: Arm) -> list[Turning]:
        """A through route may change its name at the very corner, so that the name is only on the other side."""
        roads, arms = self._manoeuvre.roads, [way for way in turnings(self.view, here) if not way.via]
        named = [way for way in arms if way.arm.road in roads and self._side * way.angle_deg < -FORK_DEG]
        return [
            way
            for way in arms
            if way.arm.road not in roads
            and self._side * way.angle_deg > FORK_DEG
            and any(self.view.is_same_road(way.arm.road, other.arm.road) for other in named)
        ]

    def _is_corner(self, here: Arm) -> bool:
        return any(arm.road != here.road or abs(angle) > STRAIGHT_DEG for arm, angle in self.view.onward(here))

    def _enters(self, here: Arm, turning: Turning) -> bool:
        """Whether the turning gets onto the road with its last arm, and not before."""
        roads = self._manoeuvre.roads
        if not turning.via:
            return True
        before, first = turning.via[-1], turning.via[0]
        if (
            first.road == here.road
            and first.is_street
            and abs(turning.first_deg) < STRAIGHT_DEG
            and not (first.is_roundabout or self._turns_round)
        ):
            return False  # it is met again a little farther on
        if before.is_roundabout:
            return not turning.arm.is_roundabout
        if before.is_link:
            return not turning.arm.is_link or before.road not in roads
        return before.road not in roads or (abs(turning.last_deg) > FORK_DEG and self._step.turn == "around")

    def _needs_no_name(self, turning: Turning) -> bool:
        step, arm = self._step, turning.arm
        if self._by_ferry:
            return arm.road_class == RoadClass.FERRY
        if arm.is_roundabout or (arm.is_pavement and not self._by_path) or (arm.breach and not arm.is_street):
            return False
        if (
            step.ramp
            and not arm.is_link
            and not turning.via
            and abs(turning.angle_deg) < SLIGHT_DEG
            and not step.roundabout
        ):
            return False
        if not turning.via or step.turn == "around":
            return True
        before = turning.via[-1]
        return before.is_roundabout or (
            before.is_link and not arm.is_link and not step.ramp and turning.ramp_m < SLIP_ROAD_M
        )

    def _about_turn(self, here: Arm, *, named: bool) -> Iterator[Turning]:
        back = self.view.arm(here.edge ^ 1)
        if back.breach != "wrong_way" and (not named or back.road in self._manoeuvre.roads):
            yield Turning(back, (), 180.0, 180.0, 180.0, 0.0, 0.0, False, (0, 0))

    def _option(self, here: Arm, came_deg: float, turning: Turning, *, named: bool) -> Option | None:
        costs, step, arm = self._costs, self._step, turning.arm
        if step.roundabout_exit and arm.is_roundabout:
            return None  # the ring may bear the name of the road that leaves it
        stays = arm.road == here.road or (here.road in self._manoeuvre.roads and not turning.circled)
        if (turned := self._turn_cost(here, came_deg, turning, named=named, stays=stays)) is None:
            return None
        cost, repairs = turned
        cost += costs.jog_per_100m * turning.street_m / 100 + costs.odd_turn / 5 * (turning.street_m > 0)
        if named:
            cost += (
                self._manoeuvre.roads.get(arm.road, 0.0 if arm.is_link else costs.odd_turn)
                + costs.odd_turn / 5 * arm.is_link
            )
        else:
            cost += costs.minor_way * (not (arm.is_street or arm.is_link or self._by_path or self._by_ferry))
            cost += costs.unseen_end * (self._manoeuvre.hinted and arm.road not in self._manoeuvre.roads)
        if step.roundabout_exit and turning.exits[0]:
            if not turning.exits[0] <= step.roundabout_exit <= turning.exits[1]:
                cost, repairs = cost + costs.wrong_exit, (*repairs, "wrong_count")
            elif step.roundabout_exit != turning.exits[0]:
                cost += costs.unseen
        elif (step.roundabout and not (turning.circled or arm.is_roundabout)) or step.roundabout_exit:
            cost += costs.odd_turn * (1 if named else 2)
        if step.ramp or self._signs:
            signed_cost, signed_repairs = self._sign_cost(here, turning, named=named)
            cost, repairs = cost + signed_cost, (*repairs, *signed_repairs)
        return Option(cost, turning, repairs)

    def _turn_cost(
        self, here: Arm, came_deg: float, turning: Turning, *, named: bool, stays: bool
    ) -> tuple[float, tuple[Repair, ...]] | None:
        costs, step, manoeuvre = self._costs, self._step, self._manoeuvre
        angles = [turning.angle_deg, turn_deg(came_deg, _ahead_deg(self.view, turning.arm))]
        least, most = min(map(abs, angles)), max(map(abs, angles))
        if step.turn == "around":
            return (0.0, ()) if most > HAIRPIN_DEG else None
        is_long_ramp = turning.ramp_m > SLIP_ROAD_M and not turning.circled
        may_reverse = manoeuvre.back or is_long_ramp or step.roundabout_exit or step.degree == "sharp"
        turns_back = least > ABOUT_TURN_DEG and (stays or bool(turning.via))
        if turns_back and not may_reverse and not (manoeuvre.heading_deg is not None and not self._side):
            return None
        if self._side:
            return self._side_cost(here, turning, angles, named=named, stays=stays)
        if step.turn == "either":
            return (
                (costs.odd_turn * (most < OTHER_SIDE_DEG and not turning.ramp_m), ())
                if named or most > STRAIGHT_DEG
                else None
            )
        if step.becomes and least > FORK_DEG and not turning.circled and self._goes_on(here):
            return costs.wrong_side, ("not_straight",)
        if least < FORK_DEG or step.ramp or step.roundabout_exit or manoeuvre.heading_deg is not None or is_long_ramp:
            return 0.0, ()
        return costs.odd_turn * (1.0 if step.turn == "straight" or not (named or step.roundabout) else 0.45), ()

    def _goes_on(self, here: Arm) -> bool:
        onward = self.view.onward(here)
        return any(arm.is_street and not arm.breach and abs(angle) < STRAIGHT_DEG for arm, angle in onward)

    def _side_cost(
        self, here: Arm, turning: Turning, angles: list[float], *, named: bool, stays: bool
    ) -> tuple[float, tuple[Repair, ...]] | None:
        costs, side, step = self._costs, self._side, self._step
        merges = abs(turning.last_deg) < STRAIGHT_DEG + 5
        if turning.ramp_m and not turning.circled and (turning.ramp_m > SLIP_ROAD_M or abs(angles[0]) < FORK_DEG):
            # A ramp bends at will, so what counts is the way onto it or, if it ends at a corner, the way off it.
            angles = [
                *(angles if turning.ramp_m < SLIP_ROAD_M or merges else ()),
                turning.first_deg if merges else turning.last_deg,
            ]
        elif turning.circled and step.degree == "slight":
            angles = [*angles, turning.first_deg, turning.last_deg]
        toward = max(side * angle if abs(angle) < 170 else 0.0 for angle in angles)
        is_slight = step.degree == "slight" or turning.first.is_link or here.is_link
        fork = fork_side(self.view, here, turning.first) * side if merges or not turning.via else 0
        if step.degree == "slight" and toward > FORK_DEG * 1.3 and not turning.ramp_m:
            return costs.odd_turn * (0.3 if named else 0.6), ()
        if (
            stays
            and not is_slight
            and toward < STRAIGHT_DEG
            and toward > -OTHER_SIDE_DEG
            and not (fork > 0 and toward > 0)
        ):
            return None  # the road only bends
        if toward >= STRAIGHT_DEG or (is_slight and fork > 0 and toward > -FORK_DEG):
            return costs.odd_turn / 3 * (step.degree == "sharp" and toward < 90), ()
        if (toward >= SLIGHT_DEG and not (fork < 0 and toward < OTHER_SIDE_DEG and step.degree != "slight")) or (
            fork > 0 and toward > -OTHER_SIDE_DEG
        ):
            return costs.odd_turn * (0.15 if is_slight else 0.3) * (1 if named and not stays else 2), ()
        is_other_branch = fork < 0 or side * turning.angle_deg < -FORK_DEG + SLIGHT_DEG
        is_other_branch &= step.degree != "slight" and not (turning.via or stays or here.is_link)
        if is_other_branch or toward < -(FORK_DEG if step.degree == "slight" else OTHER_SIDE_DEG):
            return costs.wrong_side + costs.odd_turn * (not named), ("wrong_side",)
        if named and (not stays or step.degree == "slight" or turning.first.is_link or here.is_link):
            return costs.odd_turn * (0.6 if step.degree == "slight" else 1.0), ()
        return (costs.odd_turn, ()) if step.ramp and turning.first.is_link else None

    def _sign_cost(self, here: Arm, turning: Turning, *, named: bool) -> tuple[float, tuple[Repair, ...]]:
        costs, step, network = self._costs, self._step, self.view.network
        way = [*turning.via, turning.arm]
        is_ramp = here.is_link or any(arm.is_link for arm in way)
        cost = 0.0 if is_ramp or not step.ramp else costs.odd_turn * (0.5 if named else 1.5)
        cost += (costs.odd_turn if step.exit else costs.unseen) * (
            step.ramp and here.is_link and not named and not turning.arm.sign
        )  # the ramp was taken already
        shown = {arm.sign for arm in way if arm.sign and (arm.is_link or not is_ramp)}
        beyond = [each.arm for each in turnings(self.view, turning.arm) if not each.street_m]
        signs, roads = shown | {arm.sign for arm in beyond}, {arm.road for arm in (*way, *beyond)}
        met = [not (signs.isdisjoint(on) and roads.isdisjoint(to)) for on, to, _ in self._signs if on or to]
        cost += costs.unseen_end * (bool(met) and not any(met)) + costs.unseen / 2 * met.count(False)
        numbered = {sign for sign in shown if network.signs[sign].exits}
        if step.exit and numbered and numbered.isdisjoint(self._exits):
            return cost + costs.wrong_exit, ("wrong_exit",)
        if step.exit and self._exits and not numbered:
            cost += costs.unseen_end
        is_signed = any(network.signs[sign].destinations for sign in shown)
        names_another = any((on and is_signed) or (to and is_sign) for on, to, is_sign in self._signs) and not any(met)
        leaves_freeway = (
            here.road_class <= (RoadClass.TRUNK if is_signed else RoadClass.MOTORWAY) and turning.first.is_link
        )
        if leaves_freeway and not here.is_link and names_another and not named and not (step.exit and numbered):
            return cost + costs.wrong_exit / 2, ("wrong_sign",)
        return cost, ()


def _ahead_deg(view: StreetView, arm: Arm) -> float:
    """The way that a road runs once it is clear of the junction."""
    last, metres = arm, arm.length_m
    while metres < JUNCTION_M:
        same = [(abs(angle), other.edge) for other, angle in view.onward(last) if other.road == arm.road]
        if not same or min(same)[0] > FORK_DEG:
            break
        last = view.arm(min(same)[1])
        metres += last.length_m
    return arm.bearing_deg if last is arm and metres > 3 * JUNCTION_M else bearing_deg(arm.start, last.end)
