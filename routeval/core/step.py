"""Steps: what the words say, with spans into the original text. The map decides what the names mean."""

from dataclasses import dataclass, field
from typing import Literal

from routeval.core.scenario import Mode

Span = tuple[int, int]
Side = Literal["left", "right"]
Turn = Literal["left", "right", "straight", "around", "either"]
Degree = Literal["slight", "plain", "sharp"]
Feature = Literal["light", "stop_sign", "roundabout", "road_end", "bridge", "junction"]
Way = Literal["freeway", "frontage", "bridge", "tunnel", "ferry", "square", "path", "road"]


@dataclass(frozen=True)
class Name:
    """A stretch of text that may name a road or a place."""

    text: str
    span: Span
    proper: bool = False  # capitalised, or shaped like a road's name
    road_like: bool = False  # "Elm Street" or "I-5", which can be nothing but a road
    described: bool = False  # "the promenade": what a thing is, and not what it is called
    generic: str | None = None  # "freeway", "frontage", "bridge", "ferry", "path" or "road"
    way: Way | None = None  # what a proper name says that it is: "Tower Bridge" is a bridge
    aside: bool = False  # it stands in brackets after the road's first name


@dataclass(frozen=True)
class Clue:
    """Something met on the way: passed, ending the step, or only lying ahead. It has a name or a feature."""

    role: Literal["pass", "end", "toward"]
    name: Name | None = None
    feature: Feature | None = None
    side: Side | None = None
    at_turn: bool = False  # "at the bank, turn left", as against "go on to the bank"
    by_way: bool = False  # "via Oak" may be travelled, unlike "past Oak"


@dataclass(frozen=True)
class Count:
    """The step ends at the nth block, light, stop sign or turning on one side."""

    number: int
    unit: Literal["block", "light", "stop_sign", "left", "right"]
    ordinal: bool = False  # "the third light" may count from the last turn; "the next" and "two more" never do
    passing: bool = False  # "go through two lights" ends somewhere after them
    fraction: float = 0.0  # and this much of one more: "halfway down the block" is 0 blocks and 0.5


@dataclass
class Step:
    """One manoeuvre, and the travel that follows it. A step with no manoeuvre carries on from the one before."""

    span: Span
    item: int = 0  # the list item or paragraph that it stands in
    roads: list[Name] = field(default_factory=list)  # other names for one road: any may match
    alternatives: list[Name] = field(default_factory=list)  # "Oak or Elm": other roads, left to the reader's choice
    turn: Turn | None = None
    degree: Degree = "plain"
    heading_deg: float | None = None
    distance_m: float | None = None
    count: Count | None = None
    roundabout: bool = False
    roundabout_exit: int | None = None
    ramp: bool = False
    exit: str | None = None
    signs: list[Name] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)
    aim: Name | None = None  # what it says to head to
    becomes: bool = False  # the road before is said to turn into this one
    vague: bool = False  # the way is left to the reader
    off_road: bool = False  # it crosses a square or a park, by ways that have no name
    back: bool = False  # the reader may have to turn round first
    is_title: bool = False  # it stands on a line of its own, above the steps that may restate it
    announces: bool = False  # "get ready to turn left", which the next step may then do
    tentative: bool = False  # a bare name, which may be a place on the way and not a road
    arrives: bool = False  # the words say that the trip, or a leg of it, ends with this step
    side: Side | None = None  # "it is on your right": where the destination lies, if no clue names it
    mode: Mode | None = None  # "park, then walk": the mode from this step on, where it changes
    opens: Literal["paragraph", "sentence", "clause"] = "clause"  # the widest break in the text before it

    @property
    def names(self) -> list[Name]:
        return [*self.roads, *self.signs, *(clue.name for clue in self.clues if clue.name)]

    @property
    def is_manoeuvre(self) -> bool:
        return self.turn not in (None, "straight") or self.ramp or self.roundabout

    @property
    def has_travel(self) -> bool:
        return self.distance_m is not None or self.count is not None or any(c.role != "toward" for c in self.clues)

    @property
    def has_ended(self) -> bool:
        """Whether the words have said where it ends."""
        return bool(self.distance_m or self.count or any(clue.role == "end" for clue in self.clues))

    @property
    def is_empty(self) -> bool:
        guided = self.roads or self.is_manoeuvre or self.heading_deg is not None
        return not (guided or self.has_travel or self.clues or self.signs or self.vague or self.arrives or self.side)

    @property
    def is_firm(self) -> bool:
        """Whether it is plainly a direction, and not a remark that happens to mention travel."""
        named = any(name.proper for name in self.roads)
        sided = self.turn in ("left", "right") or self.roundabout_exit is not None or self.exit is not None
        followed = named and (
            self.roads[0].road_like or (not self.tentative and (self.has_travel or self.turn is not None))
        )
        return sided or followed or (self.heading_deg is not None and (self.has_travel or bool(self.roads)))


@dataclass(frozen=True)
class Mention:
    """Where the text speaks of one of the scenario's places."""

    place: int  # 0 is the start; the destination, or stop n, is n + 1
    span: Span
    by: Literal["full", "word", "shared"]  # "the castle" is shared where two stops are castles
    role: Literal["at", "leaving", "toward"] = "at"
    sentence: Span = (0, 0)  # the sentence that holds it, cut at "then" and at a semicolon


@dataclass(frozen=True)
class Title:
    """The heading of one leg of a loop."""

    span: Span
    homeward: bool = False  # it says that the leg goes back to the start


@dataclass(frozen=True)
class Directions:
    """The one route that a transcript is graded on: all that the tracer is told."""

    steps: list[Step]
    span: Span  # the part of the reply that gives the route
    mentions: list[Mention] = field(default_factory=list)  # anywhere in the reply, in order
    titles: list[Title] = field(default_factory=list)
    openings: list[int] = field(default_factory=list)  # offsets at which the text may turn to advice or a recap
    remarked: list[Step] = field(default_factory=list)  # a tentative step for each name that no step holds
    unread: list[Span] = field(default_factory=list)  # text that looks like a step and gave none


def count_firm(steps: list[Step]) -> int:
    return sum(step.is_firm for step in steps)
