"""Moves: steps whose names the map has decided."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from routeval.core.step import Clue, Count, Name, Span, Step
from routeval.network.index import Network, RoadClass
from routeval.network.names import OTHER_DIRECTION, Matches, Names
from routeval.network.spelling import as_ref

OWN_NAME = 1.1  # a name that matches this well is the road's own, and not merely like it
ONE_OF_TWO_NAMES = 0.65  # "Elm Street (A5)" fits the stretch that is both better than the rest of either

CROSSINGS = ("Bridge", "Tunnel", "Viaduct", "Causeway")

# Maps often name the road over a bridge or across a square, and not the bridge or the square.
_OPEN_WAYS = ("square", "sq", "plaza", "path", "trail")
_MAY_BE_UNMAPPED = ("bridge", "tunnel", "viaduct", "causeway", "bypass", "wharf", *_OPEN_WAYS)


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
    count: Count | None = None
    heading_deg: float | None = None
    clues: list[Clue] = field(default_factory=list)
    signs: list[Name] = field(default_factory=list)
    at_least: bool = False  # part of the travel has no stated length
    extent_at: int = 0  # where in the text its length was last given
    unknown: Name | None = None  # a road that the map does not have
    optional: bool = False  # the words mention this road without sending the reader along it
    hinted: bool = False  # `matches` only guesses the road of an unnamed turn
    elsewhere: bool = False  # it describes a way that is not the road before
    vague: Vague | None = None  # the words that leave the way to this move to the reader
    back: bool = False

    @property
    def name(self) -> str:
        return self.step.roads[0].text if self.step.roads else ""

    @property
    def is_named(self) -> bool:
        return bool(self.matches) and not self.hinted

    @property
    def is_ferry(self) -> bool:
        return any(name.text.lower().endswith("ferry") for name in self.step.roads)

    @property
    def is_crossing(self) -> bool:
        return self.name.endswith(CROSSINGS)

    @property
    def sign_names(self) -> list[Name]:
        """What the signs of a ramp should say."""
        toward = [clue.name for clue in self.clues if clue.role == "toward" and clue.name and clue.name.proper]
        return self.signs + toward if self.step.ramp else []

    @property
    def has_end(self) -> bool:
        return any(clue.role == "end" for clue in self.clues)

    def span_at(self, offset: int) -> Span | None:
        return next((span for span in self.spans if span[0] <= offset < span[1]), None)

    def is_on(self, matches: Matches) -> bool:
        """Whether these are no roads but the move's own."""
        limit = min(matches.values(), default=0.0) + 0.7
        own = (self.matches.get(road, math.inf) <= OWN_NAME + 0.5 for road, cost in matches.items() if cost <= limit)
        return bool(self.matches) and all(own)


class Gazetteer:
    """Says whether a name is a road, a place or nothing on this map."""

    def __init__(self, network: Network, names: Names) -> None:
        self._network, self._names = network, names

    def move(self, step: Step, before: Move | None) -> Move:
        move = Move(step, [step.span], self.roads(step.roads), step.distance_m, step.count, step.heading_deg)
        move.clues, move.signs = [*step.clues], [*step.signs]
        if move.heading_deg is None and step.roads:
            move.heading_deg = self._glued_heading(step.roads[0], move.matches)
        if any(name.road_like for name in step.roads):
            self._settle_road(move)
        elif any(name.generic == "frontage" for name in step.roads):
            move.hinted = True
        elif move.is_ferry:
            move.matches = {}
        elif step.roads and move.matches and not step.roads[0].proper:
            self._settle_description(move, before)
        elif step.roads:
            self._settle_bare_name(move)
        return move

    def _glued_heading(self, name: Name, matches: Matches) -> float | None:
        """The heading in "I-5N", unless the letter is part of the road's own number."""
        if not name.text[-2:-1].isdigit() or not (ref := as_ref(name.text)) or not ref.branch:
            return None
        own = (as_ref(text) for road in matches for text in self._network.roads[road].refs)
        return None if any(other and other.branch for other in own) else 90.0 * "nesw".index(ref.branch)

    def _settle_road(self, move: Move) -> None:
        step, name = move.step, move.step.roads[0]
        shaped = [road for road in step.roads if road.road_like]
        may_be_unmapped = all(road.text.lower().endswith(_MAY_BE_UNMAPPED) for road in shaped)
        turned_onto = step.turn in ("left", "right") and step.degree != "slight"
        if move.matches:
            move.optional = (may_be_unmapped or step.tentative) and not step.is_manoeuvre and not step.becomes
        elif self.is_place(name) or (may_be_unmapped and (not turned_onto or name.text.lower().endswith(_OPEN_WAYS))):
            move.clues.insert(0, Clue("pass", name))
            move.elsewhere = self.is_place(name)
        elif name.text.endswith(" road") and self.is_place(goal := replace(name, text=name.text.removesuffix(" road"))):
            move.clues.append(Clue("toward", replace(goal, road_like=False)))  # "the Marlow road" leads to Marlow
        elif not step.tentative or step.is_manoeuvre:
            move.unknown = shaped[0]

    def _settle_description(self, move: Move, before: Move | None) -> None:
        """Lower-case words that some road's name holds: "the promenade", or "elm" in an answer without capitals."""
        if move.step.is_manoeuvre or before is None:
            move.hinted = (
                move.step.roads[0].described or min(move.matches.values()) >= 0.5 or not move.step.is_manoeuvre
            )
        elif move.step.roads[0].described or min(move.matches.values()) >= 0.5:
            move.elsewhere = move.step.roads[0].described and not move.matches.keys() & before.matches.keys()
            move.matches = {}
        else:
            move.optional = True

    def _settle_bare_name(self, move: Move) -> None:
        """A name with no "Street" to it is a road if the map has one, unless it fits a place better."""
        step, name = move.step, move.step.roads[0]
        exact = min(move.matches.values(), default=math.inf) <= OTHER_DIRECTION
        doubtful = not exact and (step.tentative or self.is_place(name))
        if min(move.matches.values(), default=math.inf) == 0.0 and self.is_town(name) and not step.is_manoeuvre:
            move.optional = True  # a road of just the town's name
            move.clues.insert(0, Clue("pass", name))
        elif not move.matches or doubtful or (self.is_town(name) and not step.is_manoeuvre):
            if name.proper and step.turn in ("left", "right") and not step.tentative and not self.is_place(name):
                move.unknown = name
            move.matches = {}
            move.clues.insert(0, Clue("pass", name, "bridge" if name.generic == "bridge" else None))
        elif step.tentative and (step.turn not in ("left", "right") or self.is_town(name)):
            move.optional, move.hinted = not step.is_manoeuvre, step.is_manoeuvre
        elif not (step.is_manoeuvre or step.becomes or step.heading_deg is not None) and self.is_place(name):
            move.optional = (
                " " in name.text and not step.has_travel
            )  # "along Mirror Lake" need not mean Mirror Lake Drive

    def roads(self, names: list[Name]) -> Matches:
        """The roads that any of these names for one road may mean."""
        if any(name.generic == "frontage" for name in names):
            return self._frontage(names)
        found = [self._matches(name) for name in names if not name.generic]
        if len(found) == 1:
            return found[0]
        named = Counter(road for matches in found for road in matches)
        most = max(named.values(), default=0)
        costs = {road: min(matches.get(road, math.inf) for matches in found) for road in named}
        return {road: cost + ONE_OF_TWO_NAMES * (named[road] < most) for road, cost in costs.items()}

    def own(self, name: Name) -> Matches:
        """The roads that a name in passing means. A town's name does not mean the road named after it."""
        matches = self.roads([name])
        is_road = min(matches.values(), default=math.inf) <= OWN_NAME and (name.road_like or not self.is_town(name))
        return matches if is_road else {}

    def is_place(self, name: Name) -> bool:
        return self._names.landmarks.match(name.text)[1]

    def is_town(self, name: Name) -> bool:
        found, exact = self._names.landmarks.match(name.text)
        return exact and any(self._network.landmarks[i].kind.startswith("place=") for i in found)

    def _matches(self, name: Name) -> Matches:
        matches = self._names.roads.match(name.text)
        _, owned, rest = name.text.replace("’", "'").partition("'s ")
        if not matches and owned and " " in rest:  # "Springfield's Main Street", though not "Queen's Road"
            matches = self._names.roads.match(rest)
        return matches if name.proper else {road: cost for road, cost in matches.items() if cost <= OWN_NAME}

    def _frontage(self, names: list[Name]) -> Matches:
        """A frontage road is named as such, or after its freeway."""
        matches = dict(self._names.roads.frontage_roads)
        classes = self._network.streets.segment_class
        named = [road for name in names if name.proper for road in self._names.roads.match(name.text)]
        for road in named or self._names.roads.named_by_number:
            if classes[self._network.segments_of(road)].min() > RoadClass.MOTORWAY:
                matches[road] = 0.0
        return matches
