"""Steps to moves: the map decides what each name is, and steps that only carry on are folded into the one before."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from routeval.network.index import Network, RoadClass
from routeval.network.names import Matches, Names
from routeval.network.spelling import as_ref
from routeval.steps.model import Clue, Count, Name, Span, Step

ONE_OF_TWO_NAMES = 0.65  # "Elm Street (A5)" fits the stretch that is both better than the rest of either
OWN_NAME = 1.1  # a name that matches this well is the road's own, and not merely like it


class Vague(NamedTuple):
    """Words that leave a stretch to the reader: plainly, or only by naming a goal and no road."""

    span: Span
    plainly: bool


@dataclass
class Move:
    """A manoeuvre and all the travel up to the next one."""

    step: Step
    spans: list[Span]
    matches: Matches = field(default_factory=dict)
    distance_m: float | None = None
    at_least: bool = False  # part of the travel has no stated length
    count: Count | None = None
    clues: list[Clue] = field(default_factory=list)
    signs: list[Name] = field(default_factory=list)
    heading_deg: float | None = None
    unknown: Name | None = None  # a road that the map does not have
    optional: bool = False  # the words mention this road without sending the reader along it
    hinted: bool = False  # `matches` only guesses the road of an unnamed turn
    vague: Vague | None = None  # the words that leave the way to this move to the reader
    back: bool = False
    extent_at: int = 0  # where in the text its length was last given

    @property
    def name(self) -> str:
        return self.step.roads[0].text if self.step.roads else ""

    @property
    def is_named(self) -> bool:
        return bool(self.matches) and not self.hinted


@dataclass
class Binding:
    moves: list[Move]
    vague_end: Vague | None  # the words that leave the last stretch to the reader


def bind(steps: list[Step], network: Network, names: Names) -> Binding:
    return _Binder(network, names).bind(steps)


class _Binder:
    def __init__(self, network: Network, names: Names) -> None:
        self._network, self._names = network, names
        self._moves: list[Move] = []
        self._vague: Vague | None = None
        self._back = False

    def bind(self, steps: list[Step]) -> Binding:
        for step in steps:
            self._add(step)
        if self._moves:
            self._take_up_hint(None)
        return Binding(self._moves, self._vague)

    def _roads(self, names: list[Name]) -> Matches:
        if any(name.generic == "frontage" for name in names):
            return self._frontage(names)
        matches: Matches = {}
        named: Counter[int] = Counter()
        for name in names:
            for road, cost in () if name.generic else self._match(name.text).items():
                if name.proper or cost <= OWN_NAME:
                    matches[road] = min(cost, matches.get(road, math.inf))
                    named[road] += 1
        most = max(named.values(), default=0)
        return {road: cost + ONE_OF_TWO_NAMES * (named[road] < most) for road, cost in matches.items()}

    def _match(self, text: str) -> Matches:
        """ "Springfield's Main Street" is Main Street, though "Queen's Road" is no Road."""
        _, owned, rest = text.replace("’", "'").partition("'s ")
        return self._names.roads.match(text) or (self._names.roads.match(rest) if owned and " " in rest else {})

    def _frontage(self, names: list[Name]) -> Matches:
        """A frontage road is named as such, or after its freeway."""
        matches = dict(self._names.roads.frontage_roads)
        classes = self._network.streets.segment_class
        named = [road for name in names if name.proper for road in self._names.roads.match(name.text)]
        for road in named or self._names.roads.named_by_number:
            if classes[self._network.segments_of(road)].min() > RoadClass.MOTORWAY:
                matches[road] = 0.0
        return matches

    def _is_place(self, name: Name) -> bool:
        return self._names.landmarks.match(name.text)[1]

    def _add(self, step: Step) -> None:
        matches = self._roads(step.roads)
        move = Move(
            step,
            [step.span],
            matches,
            step.distance_m,
            False,
            step.count,
            [*step.clues],
            [*step.signs],
            step.heading_deg,
        )
        self._back |= step.back
        name = step.roads[0] if step.roads else None
        if name and not any(road.road_like for road in step.roads):
            exact = min(matches.values(), default=math.inf) < 0.5
            if any(road.generic == "frontage" for road in step.roads):
                move.hinted = True
            elif matches and not name.proper and (step.is_manoeuvre or not self._moves):
                move.hinted = True
            elif matches and not name.proper:
                move.optional = exact and not name.described
                move.matches = matches if move.optional else {}
                self._vague = self._vague or (
                    Vague(step.span, False) if name.described and self._leaves_road(matches) else None
                )
            elif (
                not matches
                or (not exact and (step.tentative or self._is_place(name)))
                or (self._is_town(name) and not step.is_manoeuvre)
            ):
                # A place or a description, unless it is told as the road turned onto.
                if name.proper and step.turn in ("left", "right") and not step.tentative and not self._is_place(name):
                    move.unknown = name
                move.matches = {}
                move.clues.insert(0, Clue("pass", name, "bridge" if name.generic == "bridge" else None))
            elif step.tentative:
                move.optional = not step.is_manoeuvre
                move.hinted = step.is_manoeuvre
        elif name and not matches:
            landmark_like = all(
                road.text.split()[-1].lower() in _MAY_BE_UNMAPPED for road in step.roads if road.road_like
            )
            if landmark_like or self._is_place(name):
                move.clues.insert(0, Clue("pass", name))
                self._vague = self._vague or (Vague(step.span, False) if self._is_place(name) else None)
            else:
                move.unknown = next(road for road in step.roads if road.road_like)
        elif name and not step.is_manoeuvre and name.text.split()[-1].lower() in _MAY_BE_UNMAPPED:
            move.optional = True

        if step.vague and not move.matches and not step.is_manoeuvre:
            self._add_vague(move)
        elif self._carries_on(move):
            self._merge(move)
        else:
            self._append(move)

    def _leaves_road(self, matches: Matches) -> bool:
        return not matches.keys() & self._moves[-1].matches.keys()

    def _add_vague(self, move: Move) -> None:
        """ "Make your way to Oak" is no move of its own: it loosens the next join, and offers Oak as a road."""
        self._vague = self._vague if self._vague and self._vague.plainly else Vague(move.step.span, True)
        for name in [*move.signs, *(clue.name for clue in move.clues if clue.name and clue.role == "end")]:
            if name.proper and (name.road_like or not self._is_place(name)) and (matches := self._own(name)):
                step = replace(move.step, roads=[name], clues=[], distance_m=None, count=None, aim=None)
                self._append(Move(step, move.spans, matches, heading_deg=move.heading_deg, optional=True))
                return
        if self._moves and not move.step.back:
            self._moves[-1].at_least = True
            self._moves[-1].spans += move.spans
            self._moves[-1].clues = [_as_passed(clue) for clue in (*self._moves[-1].clues, *move.clues)]

    def _own(self, name: Name) -> Matches:
        """The roads that a name in passing means. A town's name does not mean the road named after it."""
        matches = self._roads([name])
        is_road = min(matches.values(), default=math.inf) <= OWN_NAME and (name.road_like or not self._is_town(name))
        return matches if is_road else {}

    def _is_town(self, name: Name) -> bool:
        found, exact = self._names.landmarks.match(name.text)
        return exact and any(self._network.landmarks[i].kind.startswith("place=") for i in found)

    def _carries_on(self, move: Move) -> bool:
        step = move.step
        if not self._moves or move.unknown or self._back:
            return False
        last = self._moves[-1]
        if step.turn not in (None, "straight") or step.ramp or (step.roundabout and step.roundabout_exit):
            return False
        if step.roundabout and not last.step.roundabout and move.matches and not self._same_road(last, move):
            return False
        if (
            move.heading_deg is not None
            and last.heading_deg is not None
            and abs((move.heading_deg - last.heading_deg + 180) % 360 - 180) > 50
        ):
            return False
        ends = any(clue.role == "end" for clue in last.clues) or last.count is not None
        if not move.matches:
            return not (move.heading_deg is not None and last.heading_deg is None and ends)
        if not last.matches and not last.unknown:
            untravelled = last.distance_m is None and not ends and not (last.step.ramp and not last.step.roundabout)
            untravelled &= last.step.degree != "slight" or last.step.item == step.item
            return untravelled and not step.becomes and not move.optional
        return self._same_road(last, move)

    @staticmethod
    def _same_road(last: Move, move: Move) -> bool:
        """Whether a move names no road that the one before has not named already."""
        own = {road for road, cost in move.matches.items() if cost <= min(move.matches.values()) + 0.7}
        return bool(last.matches) and all(last.matches.get(road, math.inf) <= OWN_NAME + 0.5 for road in own)

    def _merge(self, move: Move) -> None:
        last = self._moves[-1]
        if move.matches and (not last.matches or last.hinted or last.optional):
            last.matches, last.hinted, last.optional = move.matches, move.hinted, last.optional and move.optional
            last.step = replace(last.step, roads=move.step.roads)
        travels = move.distance_m is not None or move.count is not None or any(c.role == "end" for c in move.clues)
        ended = any(clue.role == "end" for clue in last.clues)
        if move.distance_m is not None:
            last.at_least |= last.distance_m is None and (ended or last.count is not None)
            last.distance_m = (last.distance_m or 0.0) + move.distance_m
        elif travels and last.distance_m is not None:
            last.at_least = True
        if travels or move.clues:
            if move.count and last.count and move.count.unit == last.count.unit:
                last.count = Count(last.count.number + move.count.number, last.count.unit)
            elif move.count or (travels and move.step.aim) or move.distance_m:
                last.count = move.count if last.distance_m is None and not ended and not last.count else None
            if travels or move.step.turn == "straight" or move.step.roads:
                last.clues = [_as_passed(clue) for clue in last.clues]
        if move.distance_m is not None or move.count:
            last.extent_at = move.step.span[0]
        last.clues += move.clues
        last.signs += move.signs
        last.spans += move.spans
        last.heading_deg = move.heading_deg if last.heading_deg is None else last.heading_deg
        self._note_aimless(move)

    def _note_aimless(self, move: Move) -> None:
        """ "Drop down to the harbour" names no road, so it may leave the one before."""
        aim = move.step.aim
        if move.step.off_road or (
            aim and not move.matches and not move.distance_m and not (aim.proper and self._own(aim))
        ):
            self._vague = self._vague or Vague(move.step.span, False)

    def _append(self, move: Move) -> None:
        if self._moves:
            self._take_up_hint(move)
        elif not (move.matches or move.unknown or move.step.is_manoeuvre or move.heading_deg is not None):
            if (
                not any(clue.role == "end" or clue.side or (clue.name and clue.name.road_like) for clue in move.clues)
                and not move.count
                and not move.distance_m
            ):
                self._note_aimless(move)
                return
        if self._moves and self._moves[-1].step.ramp and move.step.degree == "slight" and as_ref(move.name):
            # A fork in the ramp is told by its sign, and the road so signed need never be reached.
            move.optional |= any(self._roads([sign]).keys() & move.matches.keys() for sign in self._moves[-1].signs)
        move.vague, move.back = (
            Vague(move.step.span, True)
            if move.step.vague and not (self._vague and self._vague.plainly)
            else self._vague,
            self._back,
        )
        self._vague, self._back = None, False
        if move.optional and self._moves and move.distance_m:
            self._moves[-1].at_least = True
        self._moves.append(move)
        if not move.step.is_manoeuvre or move.step.off_road:
            self._note_aimless(move)

    def _offer_crossings(self, last: Move) -> None:
        """A bridge or tunnel that a step crosses may be a road of its own, between that step's and the next."""
        for name in (clue.name for clue in last.clues if clue.name and clue.role == "pass" and not clue.side):
            if name.road_like and name.text.endswith(("Bridge", "Tunnel", "Viaduct", "Causeway")):
                matches = {road: cost for road, cost in self._own(name).items() if road not in last.matches}
                if matches and not any(clue.role == "end" for clue in last.clues) and last.distance_m is None:
                    self._moves.append(
                        Move(Step(name.span, last.step.item, [name]), [name.span], matches, optional=True)
                    )

    def _take_up_hint(self, move: Move | None) -> None:
        """ "Follow Elm to Oak. Turn left" turns onto Oak; "take the Oak exit, then right on Ash" travels it."""
        last = self._moves[-1]
        self._offer_crossings(last)
        ends = [clue.name for clue in last.clues if clue.role == "end" and clue.name]
        mentioned = [name for name in (*ends, *(last.signs if last.step.ramp else ())) if name.proper]
        hints = [
            (name, matches)
            for name in mentioned
            if (matches := self._own(name)) and not self._same_road(last, Move(last.step, [], matches))
        ]
        if not hints:
            return
        name, matches = hints[0] if last.step.ramp else hints[-1]
        if move and not move.matches and not move.unknown and not move.step.ramp:
            move.matches, move.hinted = matches, True
        elif (
            name.road_like
            and not (move and move.step.becomes)
            and not (move and matches.keys() & move.matches.keys())
            and (move or last.step.ramp)
        ):
            step = Step(name.span, last.step.item, [name])
            self._moves.append(Move(step, [last.spans[-1]], matches, optional=True))


_MAY_BE_UNMAPPED = {
    "bridge",
    "tunnel",
    "viaduct",
    "causeway",
    "square",
    "sq",
    "plaza",
    "bypass",
    "wharf",
    "path",
    "trail",
}


def _as_passed(clue: Clue) -> Clue:
    return replace(clue, role="pass") if clue.role == "end" else clue
