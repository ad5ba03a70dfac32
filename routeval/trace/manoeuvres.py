"""What the search follows: one manoeuvre for each road that the words get onto."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from routeval.core.scenario import Mode
from routeval.core.step import Clue, Name, Span, Step
from routeval.network.names import Matches
from routeval.network.spelling import as_ref
from routeval.trace.lookup import AS_GOOD, OWN_NAME, Target


@dataclass(eq=False)
class Manoeuvre:
    """One way of getting onto a road, and all the travel along it. `steps[0]` is the step that gets on."""

    steps: list[Step]
    mode: Mode
    roads: Matches = field(default_factory=dict)
    names: list[Name] = field(default_factory=list)  # what the words call the road
    heading_deg: float | None = None
    unknown: Name | None = None  # a road that the map does not have
    optional: bool = False  # the words mention this road without sending the reader along it
    hinted: bool = False  # `roads` only guesses the road of an unnamed turn
    vague: Span | None = None  # the words that leave the way to this manoeuvre to the reader
    back: bool = False  # the reader may have to turn round first
    targets: list[list[Target]] = field(default_factory=list)  # the clues of each step

    @property
    def step(self) -> Step:
        return self.steps[0]

    @property
    def span(self) -> Span:
        return self.step.span[0], max(step.span[1] for step in self.steps)

    @property
    def name(self) -> str:
        return self.names[0].text if self.names else ""

    @property
    def is_named(self) -> bool:
        return bool(self.roads) and not self.hinted

    @property
    def side(self) -> int:
        """-1 for left, 1 for right, and 0 where none is told."""
        return (self.step.turn == "right") - (self.step.turn == "left")

    @property
    def is_directed(self) -> bool:
        return bool(self.side) or self.heading_deg is not None

    @property
    def is_signed(self) -> bool:
        """Whether a sign that the words quote shows where to make it."""
        return bool(self.step.exit or self.step.signs or (self.step.ramp and self.step.aim))

    @property
    def clues(self) -> list[Clue]:
        return [clue for step in self.steps for clue in step.clues]

    @cached_property
    def is_numbered(self) -> bool:
        """Whether the words call its road by a route number."""
        return any(as_ref(name.text) for name in self.names)

    @property
    def told_m(self) -> float:
        return sum(step.distance_m or 0.0 for step in self.steps)

    @property
    def is_measured(self) -> bool:
        """Whether the words say where it ends."""
        return any(s.distance_m or s.count or any(c.role == "end" for c in s.clues) for s in self.steps)

    def goes_by(self, *ways: str) -> bool:
        return any(name.generic in ways or name.way in ways for name in self.names)

    def is_on(self, matches: Matches) -> bool:
        """Whether these are no roads but its own."""
        limit = min(matches.values(), default=0.0) + AS_GOOD
        own = (self.roads.get(road, math.inf) <= OWN_NAME + AS_GOOD for road, cost in matches.items() if cost <= limit)
        return bool(self.roads and matches) and all(own)


@dataclass(frozen=True)
class Plan:
    manoeuvres: list[Manoeuvre]
    vague_end: Span | None  # the words that leave the last stretch to the reader
