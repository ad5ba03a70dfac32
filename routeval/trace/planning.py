"""Steps to manoeuvres: steps that only carry on join the one before, and roads that the words imply are added."""

import math
from dataclasses import replace

from routeval.core.geo import turn_deg
from routeval.core.scenario import Mode
from routeval.core.step import Clue, Count, Name, Span, Step
from routeval.network.names import Matches
from routeval.network.spelling import spell
from routeval.trace.lookup import AS_GOOD, OWN_NAME, Lookup
from routeval.trace.manoeuvres import Manoeuvre, Plan

NEW_HEADING_DEG = 50.0
NEARLY = 0.8
MAX_CLUES = 12  # of one step
MAX_STEPS_MEASURED = 12  # of one manoeuvre

# Maps often name the road over a bridge or across a square, and not the bridge or the square.
_OPEN_WAYS = ("square", "path")
_COUNTED = ("light", "junction")
_CROSSINGS = ("bridge", "tunnel")


def plan_of(steps: list[Step], lookup: Lookup, mode: Mode) -> Plan:
    planner = _Planner(lookup, mode)
    for step in steps:
        planner.add(step)
    return planner.finish()


class _Planner:
    def __init__(self, lookup: Lookup, mode: Mode) -> None:
        self._lookup, self._mode = lookup, mode
        self._done: list[Manoeuvre] = []
        self._vague: Span | None = None
        self._loose_end: Span | None = None
        self._back = False

    def add(self, step: Step) -> None:
        last = self._done[-1] if self._done else None
        changes_mode = last is not None and step.mode not in (None, self._mode)
        self._mode = step.mode or self._mode
        self._back |= step.back or changes_mode
        new = _looked_up(_with_count(step), self._lookup, self._mode, is_first=last is None)
        if step.vague and not new.roads and not step.is_manoeuvre:
            self._add_vague(new)
        elif last and (step.is_empty or (not self._back and _carries_on(last, new))):
            self._merge(last, new)
        elif last or _sets_out(new):
            self._append(new)
        aim = step.aim if not (new.roads or step.distance_m or step.count or step.turn) else None
        # "Drop down to the harbour" names no road, so it may leave the one before.
        if step.off_road or (aim and not (aim.proper and self._lookup.own(aim))):
            self._loose_end = self._loose_end or step.span
            if step.off_road or not (aim and aim.proper and last and last.is_named):
                self._vague = self._vague or step.span

    def finish(self) -> Plan:
        if self._done:
            self._add_implied_roads(None)
        for manoeuvre in self._done:
            steps = manoeuvre.steps[-MAX_STEPS_MEASURED:]
            manoeuvre.targets = [[self._lookup.target(clue) for clue in step.clues[-MAX_CLUES:]] for step in steps]
        return Plan(self._done, self._vague or self._loose_end)

    def _add_vague(self, new: Manoeuvre) -> None:
        """ "Make your way to Oak" is no manoeuvre of its own: it loosens the next join, and offers Oak as a road."""
        self._vague = self._vague or new.step.span
        for name in [*new.step.signs, *(clue.name for clue in new.clues if clue.name and clue.role == "end")]:
            is_road = name.proper and (name.road_like or not self._lookup.is_place(name))
            if is_road and (roads := self._lookup.own(name)):
                step = replace(new.step, roads=[name], clues=[], distance_m=None, count=None, aim=None)
                joins_it = new.heading_deg is not None and name.road_like  # "signs for the A5, and join it northbound"
                self._append(Manoeuvre([step], self._mode, roads, [name], new.heading_deg, optional=not joins_it))
                return
        if self._done and not new.step.back:
            self._done[-1].steps.append(replace(new.step, clues=[_as_passed(clue) for clue in new.clues]))

    def _merge(self, last: Manoeuvre, new: Manoeuvre) -> None:
        if new.roads and (not last.is_named or last.optional):
            last.roads, last.names, last.hinted = new.roads, new.names, new.hinted
            last.optional &= new.optional
        last.steps.append(new.step)
        if last.heading_deg is None:
            last.heading_deg = new.heading_deg

    def _append(self, new: Manoeuvre) -> None:
        last = self._done[-1] if self._done else None
        if last and last.optional and last.step.vague and new.step.turn and not new.names and not new.step.ramp:
            new.roads, new.names = last.roads, last.names  # "Go back to Oak and turn left" turns onto Oak
            self._vague, self._back = self._done.pop().vague, last.back
        elif last and last.optional and len(last.steps) == 1 and not last.is_measured and last.is_on(new.roads):
            self._vague, self._back = (
                self._vague or last.vague,
                self._back or last.back,
            )  # a title, which this step tells
            self._done.pop()
        elif last and _may_be_one_turn(last, new):
            last.optional, new.roads, new.hinted = True, last.roads, True
        elif last:
            self._add_implied_roads(new)
        new.vague, new.back = new.step.span if new.step.vague else self._vague, self._back
        self._vague, self._loose_end, self._back = None, None, False
        self._done.append(new)

    def _add_implied_roads(self, new: Manoeuvre | None) -> None:
        """ "Follow Elm to Oak. Turn left" turns onto Oak; "take the Oak exit, then right on Ash" travels it."""
        last = self._done[-1]
        ends = [clue for clue in last.steps[-1].clues if clue.role == "end" and clue.name and clue.name.proper]
        told = [*(clue.name for clue in reversed(ends) if clue.name), *(last.step.signs if last.step.ramp else ())]
        hints = [(name, roads) for name in told if (roads := self._lookup.own(name)) and not last.is_on(roads)]
        if not hints and new and new.side and not new.names and (unknown := self._unknown_corner(ends)):
            new.unknown, new.names = (
                unknown,
                [unknown],
            )  # "At Oak Street, turn left" is as wrong as "left onto Oak Street"
        if not hints:
            return self._offer_roads_in_passing(last, final=new is None)
        name, roads = hints[0]
        if new and new.step.turn == "around":
            return None
        if new and not (new.roads or new.unknown or new.step.ramp or new.goes_by("ferry")):
            is_road = name.road_like or not (new.step.roundabout_exit or self._lookup.is_place(name))
            certain = is_road and len(hints) == 1 and not new.names and not last.step.ramp
            new.roads, new.names, new.hinted = roads, [name] if certain else new.names, not certain
            return None
        is_corner = any(clue.at_turn and clue.name is name for clue in ends)
        travels_it = not (is_corner or new.step.becomes or roads.keys() & new.roads.keys()) if new else last.step.ramp
        if travels_it and name.road_like:
            self._offer(name, roads)
            if last.step.ramp and not last.is_named:  # a ramp has no heading of its own
                self._done[-1].heading_deg, last.heading_deg = last.heading_deg, None
        return None

    def _unknown_corner(self, ends: list[Clue]) -> Name | None:
        names = [clue.name for clue in ends if clue.name]
        is_known = any(self._lookup.roads([name]) or self._lookup.spots(name) for name in names)
        return (
            None if is_known else next((name for name in names if name.road_like and name.way in (None, "road")), None)
        )

    def _offer_roads_in_passing(self, last: Manoeuvre, *, final: bool) -> None:
        """A bridge that a step crosses, or a road that it goes by, may lie between its own road and the next."""
        for clue in last.steps[-1].clues:
            if (name := clue.name) is None or not name.proper or clue.role == "toward":
                continue
            is_way = clue.by_way and (name.way in _CROSSINGS or not self._lookup.is_place(name))
            is_turning = final and clue.side is not None and name.road_like  # "Oak Lane is on your left"
            if is_turning or (is_way and not clue.side and not last.is_measured):
                roads = {road: cost for road, cost in self._lookup.own(name).items() if road not in last.roads}
                if roads:
                    self._offer(name, roads, clue)

    def _offer(self, name: Name, roads: Matches, clue: Clue | None = None) -> None:
        step = Step(name.span, roads=[name], turn=clue.side if clue else None)
        self._done.append(Manoeuvre([step], self._done[-1].mode, roads, [name], optional=True))


def _looked_up(step: Step, lookup: Lookup, mode: Mode, *, is_first: bool) -> Manoeuvre:
    """Decide whether the step's name is a road to take, a road that may be taken, a place on the way, or nothing."""
    new = Manoeuvre([step], mode, lookup.roads(step.roads), list(step.roads), step.heading_deg)
    for other in step.alternatives[:1]:
        new.roads = {road: cost + AS_GOOD for road, cost in lookup.roads([other]).items()} | new.roads
    if step.roundabout and not step.roads:  # "take the exit for Oak Street"
        new.roads = lookup.roads([name for name in step.signs if name.road_like])
    if not step.roads or (step.roads[0].generic and not any(name.proper for name in step.roads)):
        new.hinted = bool(new.roads)
        return new
    name, best = step.roads[0], min(new.roads.values(), default=math.inf)
    turns = step.turn in ("left", "right", "either") and step.degree != "slight"
    insisted = step.is_manoeuvre or step.becomes
    if new.goes_by("ferry"):
        new.roads = {}
    elif any(other.road_like for other in step.roads):
        may_be_unmapped = name.way in _OPEN_WAYS or (name.way in _CROSSINGS and not turns)
        if new.roads:
            sets_out_on_it = step.heading_deg is not None and mode == "drive" and not step.tentative
            new.optional = (may_be_unmapped or step.tentative) and not (insisted or sets_out_on_it)
        elif may_be_unmapped or lookup.is_place(name):
            _demote(new)
        elif insisted or not step.tentative:
            new.unknown = name
    elif not name.proper:  # "the promenade", or "elm" in an answer without capitals
        new.hinted = bool(new.roads) and (name.described or best > 0)
        new.optional = not insisted and not new.hinted and bool(new.roads)
        if new.hinted and not (insisted or is_first):
            new.roads, new.hinted = {}, False
    elif not new.roads or (best >= OWN_NAME - AS_GOOD / 2 and (step.tentative or lookup.is_place(name))):
        _demote(new)
        if turns and not step.tentative and not lookup.is_place(name):
            new.unknown, new.names = name, [name]
    elif not insisted and (step.tentative or (step.heading_deg is None and lookup.is_place(name))):
        new.optional = True
    return new


def _with_count(step: Step) -> Step:
    """ "Go through the light" counts one, and "stop before the light" most of a block."""
    passed = [clue for clue in step.clues if clue.role == "pass" and clue.feature in _COUNTED]
    if (
        step.arrives
        and not step.count
        and (ahead := [c for c in step.clues if c.role == "toward" and c.feature in _COUNTED])
    ):
        return replace(step, count=Count(0, "block", fraction=NEARLY), clues=[c for c in step.clues if c not in ahead])
    if (
        step.count
        or not passed
        or any(clue.role == "end" and clue.name is None and not clue.at_turn for clue in step.clues)
    ):
        return step
    count = Count(len(passed), "light" if passed[0].feature == "light" else "block", passing=True)
    return replace(
        step,
        count=count,
        clues=[clue for clue in step.clues if clue not in passed and not (clue.feature and clue.at_turn)],
    )


def _demote(new: Manoeuvre) -> None:
    """Its name is of something on the way, and not of the road."""
    name = new.names[0]
    passed = Clue("pass", name, "bridge" if name.way == "bridge" else None, by_way=name.way == "bridge")
    new.steps[0], new.roads = replace(new.step, clues=[passed, *new.step.clues]), {}
    if name.way == "square":
        new.steps[0].off_road = True


def _sets_out(new: Manoeuvre) -> bool:
    """Whether a first step says anything about which way to go."""
    if new.roads or new.unknown or new.goes_by("ferry") or new.step.is_manoeuvre or new.heading_deg is not None:
        return True
    return new.is_measured or any(clue.side or (clue.name and clue.name.road_like) for clue in new.clues)


def _carries_on(last: Manoeuvre, new: Manoeuvre) -> bool:
    step = new.step
    same_road = new.is_named and (last.is_on(new.roads) or _is_short_for(new, last))
    turns = step.turn not in (None, "straight") and not (
        step.turn == "either" and same_road and new.heading_deg is None
    )
    if turns or step.ramp or step.roundabout_exit or new.unknown or new.goes_by("ferry"):
        return False
    if (last.goes_by("ferry") and step.roads) or (step.roundabout and (new.roads or step.signs) and not same_road):
        return False
    if new.heading_deg is not None and last.heading_deg is not None:
        if abs(turn_deg(last.heading_deg, new.heading_deg)) > NEW_HEADING_DEG:
            return False
    elif new.heading_deg is not None and not new.roads and last.is_measured:
        return False
    if not new.roads or same_road:
        return True
    # "Turn left. Follow Oak" is one manoeuvre, but a fork or a ramp may lead some way before the road begins.
    leads_on = (last.step.ramp and not last.step.roundabout) or last.step.degree == "slight"
    return not (last.is_named or last.unknown or last.is_measured or leads_on or step.becomes or new.optional)


def _may_be_one_turn(last: Manoeuvre, new: Manoeuvre) -> bool:
    """ "Come out on Oak and turn left" may be the turn onto Oak."""
    is_bare = (
        last.is_named and len(last.steps) == 1 and not (last.is_directed or last.step.has_travel or last.step.ramp)
    )
    return (
        is_bare
        and bool(new.side)
        and not (new.names or new.step.ramp or last.step.becomes)
        and new.step.opens == "clause"
    )


def _is_short_for(new: Manoeuvre, last: Manoeuvre) -> bool:
    """ "Oak", just after "West Oak Street", means no other Oak."""
    short, full = spell(new.name), spell(last.name)
    return last.is_named and not (short.kind or short.direction or new.step.becomes) and short.key == full.key


def _as_passed(clue: Clue) -> Clue:
    return replace(clue, role="pass") if clue.role == "end" else clue
