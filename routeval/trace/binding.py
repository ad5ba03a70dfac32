"""Steps to moves: those that only carry on are folded into the one before, and roads that are implied are added."""

from dataclasses import dataclass, replace

from routeval.core.geo import turn_deg
from routeval.core.step import Clue, Count, Step
from routeval.network.index import Network
from routeval.network.names import Names
from routeval.network.spelling import as_ref, spell
from routeval.trace.moves import CROSSINGS, Gazetteer, Move, Vague


@dataclass
class Binding:
    moves: list[Move]
    vague_end: Vague | None  # the words that leave the last stretch to the reader


def bind(steps: list[Step], network: Network, names: Names) -> Binding:
    binder = _Binder(Gazetteer(network, names))
    # "It is lovely at Easter" places nothing, unless a turn follows.
    idle = len(steps) > 1 and not steps[1].is_manoeuvre and _only_places(steps[0])
    for step in steps[idle:]:
        binder.add(step)
    return binder.finish()


def _only_places(step: Step) -> bool:
    guided = step.roads or step.is_manoeuvre or step.heading_deg is not None or step.distance_m or step.count
    return not (guided or step.vague) and all(clue.at_turn for clue in step.clues)


class _Binder:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._moves: list[Move] = []
        self._vague: Vague | None = None
        self._back = False

    def add(self, step: Step) -> None:
        last = self._moves[-1] if self._moves else None
        move = self._gazetteer.move(step, last)
        self._back |= step.back
        if move.elsewhere:
            self._loosen(move, plainly=False)
        if step.vague and not move.matches and not step.is_manoeuvre:
            self._add_vague(move)
        elif last and not self._back and _carries_on(last, move):
            _merge(last, move)
            if self._vague and not self._vague.plainly and self._ends_at_road(move):
                self._vague = None
            self._note_aimless(move)
        elif last or _sets_out(move):
            self._append(move)
        else:
            self._note_aimless(move)

    def finish(self) -> Binding:
        if self._moves:
            self._add_implied_roads(None)
            self._offer_last_turning(self._moves[-1])
        return Binding(self._moves, self._vague)

    def _loosen(self, move: Move, *, plainly: bool) -> None:
        if self._vague is None or plainly > self._vague.plainly:
            self._vague = Vague(move.step.span, plainly)

    def _ends_at_road(self, move: Move) -> bool:
        return any(c.role == "end" and c.name and c.name.road_like and self._gazetteer.own(c.name) for c in move.clues)

    def _note_aimless(self, move: Move) -> None:
        """ "Drop down to the harbour" names no road, so it may leave the one before."""
        aim = move.step.aim if not (move.matches or move.distance_m or move.is_ferry) else None
        if move.step.off_road or (aim and not (aim.proper and self._gazetteer.own(aim))):
            self._loosen(move, plainly=False)

    def _add_vague(self, move: Move) -> None:
        """ "Make your way to Oak" is no move of its own: it loosens the next join, and offers Oak as a road."""
        self._loosen(move, plainly=True)
        for name in [*move.signs, *(clue.name for clue in move.clues if clue.name and clue.role == "end")]:
            is_road = name.proper and (name.road_like or not self._gazetteer.is_place(name))
            if is_road and (matches := self._gazetteer.own(name)):
                step = replace(move.step, roads=[name], clues=[], distance_m=None, count=None, aim=None)
                told = move.heading_deg is not None and name.road_like  # "signs for the A5, and join it northbound"
                self._append(Move(step, move.spans, matches, heading_deg=move.heading_deg, optional=not told))
                return
        if self._moves and not move.step.back:
            last = self._moves[-1]
            last.at_least = True
            last.spans += move.spans
            last.clues = [_as_passed(clue) for clue in (*last.clues, *move.clues)]

    def _append(self, move: Move) -> None:
        last = self._moves[-1] if self._moves else None
        if last and last.optional and last.step.vague and move.step.turn and not move.step.roads and not move.step.ramp:
            # "Go back to Oak and turn left" turns onto Oak.
            move.matches, move.step = last.matches, replace(move.step, roads=last.step.roads)
            self._vague, self._back = self._moves.pop().vague, last.back
        elif last:
            if _only_leads_to(last, move):
                last.signs, last.matches = [*last.step.roads, *last.signs], {}
            self._add_implied_roads(move)
            if last.step.ramp and move.step.degree == "slight" and as_ref(move.name):
                # A fork in the ramp is told by its sign, and the road so signed need never be reached.
                move.optional |= any(self._gazetteer.roads([sign]).keys() & move.matches.keys() for sign in last.signs)
            self._moves[-1].at_least |= move.optional and bool(move.distance_m)
        if move.step.vague:
            self._loosen(move, plainly=True)
        move.vague, move.back = self._vague, self._back
        self._vague, self._back = None, False
        self._moves.append(move)
        if not move.step.is_manoeuvre or move.step.off_road:
            self._note_aimless(move)

    def _add_implied_roads(self, move: Move | None) -> None:
        """ "Follow Elm to Oak. Turn left" turns onto Oak; "take the Oak exit, then right on Ash" travels it."""
        self._follow_signed_road()
        last = self._moves[-1]
        self._offer_crossings(last)
        ends = [clue.name for clue in last.clues if clue.role == "end" and clue.name]
        if not ends and move and move.step.turn in ("left", "right") and not move.step.roads and not last.step.turn:
            ahead = [clue.name for clue in last.clues if clue.role == "toward" and clue.name and clue.name.road_like]
            ends = ahead if last.count is None and last.distance_m is None else []
        named = (name for name in (*ends, *(last.signs if last.step.ramp else ())) if name.proper)
        hints = [
            (name, matches) for name in named if (matches := self._gazetteer.own(name)) and not last.is_on(matches)
        ]
        if not hints:
            return
        name, matches = hints[0] if last.step.ramp else hints[-1]
        if move is None:
            travels_it = last.step.ramp
        elif not (move.matches or move.unknown or move.step.ramp or move.is_ferry):
            is_road = name.road_like or not (move.step.roundabout_exit or self._gazetteer.is_place(name))
            certain = is_road and len(hints) == 1 and not move.step.roads and not last.step.ramp
            move.matches, move.hinted = matches, not certain
            move.step = replace(move.step, roads=[name]) if certain else move.step
            return
        else:
            is_corner = any(clue.at_turn and clue.name is name for clue in last.clues)
            travels_it = not (is_corner or move.step.becomes or matches.keys() & move.matches.keys())
        if travels_it and name.road_like:
            self._moves.append(Move(Step(name.span, last.step.item, [name]), [last.spans[-1]], matches, optional=True))

    def _follow_signed_road(self) -> None:
        """ "Get off at Oak Street and go on to Elm Street" travels Oak Street."""
        ramp = self._moves[-1]
        sign = next((name for name in ramp.signs[:1] if name.road_like and ramp.step.ramp and not ramp.matches), None)
        ends = [c.name for c in ramp.clues if c.role == "end" and not c.at_turn and c.name and c.name.road_like]
        matches = self._gazetteer.own(sign) if sign and ends else {}
        if sign and matches and not matches.keys() & self._gazetteer.own(ends[-1]).keys():
            road = Move(
                Step(sign.span, ramp.step.item, [sign]), ramp.spans[-1:], matches, ramp.distance_m, optional=True
            )
            road.heading_deg, road.clues = ramp.heading_deg, ramp.clues
            ramp.heading_deg, ramp.distance_m, ramp.clues = None, None, []
            self._moves.append(road)

    def _offer_last_turning(self, last: Move) -> None:
        """ "Oak Lane is on your left", with no step after it, sends the reader into Oak Lane."""
        for clue in last.clues:
            name = clue.name if clue.side and clue.name and clue.name.road_like else None
            if name and (matches := self._gazetteer.own(name)) and not last.is_on(matches):
                step = Step(name.span, last.step.item, [name], turn=clue.side)
                self._moves.append(Move(step, [name.span], matches, optional=True))
                return

    def _offer_crossings(self, last: Move) -> None:
        """A bridge that a step crosses, or a road that it goes by, may lie between its own road and the next."""
        if last.has_end or last.distance_m is not None:
            return
        for clue in last.clues:
            if (name := clue.name) is None or clue.role != "pass" or clue.side:
                continue
            is_crossing = name.road_like and name.text.endswith(CROSSINGS)
            if is_crossing or (clue.by_way and name.proper and not self._gazetteer.is_place(name)):
                matches = {road: cost for road, cost in self._gazetteer.own(name).items() if road not in last.matches}
                if matches:
                    step = Step(name.span, last.step.item, [name], tentative=not clue.by_way)
                    self._moves.append(Move(step, [name.span], matches, optional=True))


def _only_leads_to(last: Move, move: Move) -> bool:
    """ "Take the Oak Street ramp, then turn left onto Oak Street": the ramp is named after the road at its end."""
    turns = move.step.turn in ("left", "right") and move.step.degree != "slight" and move.is_named
    return turns and last.step.ramp and last.is_named and not as_ref(last.name) and last.is_on(move.matches)


def _sets_out(move: Move) -> bool:
    """Whether a first step says anything about which way to go."""
    if move.matches or move.unknown or move.is_ferry or move.step.is_manoeuvre or move.heading_deg is not None:
        return True
    placed = any(clue.side or (clue.name and clue.name.road_like) for clue in move.clues)
    return placed or move.has_end or bool(move.count or move.distance_m)


def _carries_on(last: Move, move: Move) -> bool:
    step = move.step
    restated = step.turn == "either" and move.heading_deg is None and move.is_named and last.is_on(move.matches)
    if (
        move.unknown
        or move.is_ferry
        or (last.is_ferry and step.roads)
        or (step.turn not in (None, "straight") and not restated)
        or step.ramp
        or step.roundabout_exit
    ):
        return False
    if step.roundabout and not last.step.roundabout and move.matches and not last.is_on(move.matches):
        return False
    if (
        move.heading_deg is not None
        and last.heading_deg is not None
        and abs(turn_deg(last.heading_deg, move.heading_deg)) > 50
    ):
        return False
    ended = last.has_end or last.count is not None
    if not move.matches:
        return not (move.heading_deg is not None and last.heading_deg is None and ended)
    if last.matches or last.unknown:
        return last.is_on(move.matches) or _is_short_for(move, last)
    # "Turn left. Follow Oak" is one move, but a fork or a ramp may lead some way before the road begins.
    leads_on = (last.step.ramp and not last.step.roundabout) or (
        last.step.degree == "slight" and last.step.item != step.item
    )
    return last.distance_m is None and not (ended or leads_on or step.becomes or move.optional)


def _is_short_for(move: Move, last: Move) -> bool:
    """ "Oak", just after "West Oak Street", means no other Oak."""
    short, full = spell(move.name), spell(last.name)
    return last.is_named and not (short.kind or short.direction or move.step.becomes) and short.key == full.key


def _merge(last: Move, move: Move) -> None:
    if move.matches and (not last.matches or last.hinted or last.optional):
        last.matches, last.hinted, last.optional = move.matches, move.hinted, last.optional and move.optional
        last.step = replace(last.step, roads=move.step.roads)
    measured, ended = move.distance_m is not None or move.count is not None, last.has_end
    travels = measured or move.has_end
    later_item = move.step.item != last.step.item
    if move.distance_m is not None:
        passed = later_item and any(clue.role == "pass" and not clue.side for clue in last.clues)
        last.at_least |= last.distance_m is None and (ended or passed or last.count is not None)
        last.distance_m = (last.distance_m or 0.0) + move.distance_m
    elif last.distance_m is not None and (travels or (later_item and (move.step.turn or _names_a_way(move)))):
        last.at_least = True
    if move.count and last.count and move.count.unit == last.count.unit:
        last.count = Count(last.count.number + move.count.number, last.count.unit)
    elif measured or (travels and move.step.aim):
        last.count = move.count if last.distance_m is None and not ended and not last.count else None
    if travels or (move.clues and (move.step.turn == "straight" or move.step.roads)):
        last.clues = [_as_passed(clue) for clue in last.clues]
    if measured:
        last.extent_at = move.step.span[0]
    last.clues += move.clues
    last.signs += move.signs
    last.spans += move.spans
    last.heading_deg = move.heading_deg if last.heading_deg is None else last.heading_deg


def _names_a_way(move: Move) -> bool:
    return bool(move.matches) or any(name.generic for name in move.step.roads)


def _as_passed(clue: Clue) -> Clue:
    return replace(clue, role="pass") if clue.role == "end" else clue
