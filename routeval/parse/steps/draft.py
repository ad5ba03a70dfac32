"""The steps so far, and where in a sentence the reading is."""

from collections.abc import Callable
from typing import Literal

from routeval.core.scenario import Mode
from routeval.core.step import Degree, Name, Side, Step
from routeval.parse.steps.cue import Cue

SIDES = ("left", "right")

# What the next name will be to the route.
Role = Literal[
    "road", "bare", "perhaps", "alias", "aside", "alternative", "sign", "origin",
    "end", "toward", "at", "after", "before", "pass", "cross", "through", "seen",
]  # fmt: skip


class Draft:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.remarks: set[int] = set()  # the ids of the steps that only say what is seen
        self.followed: set[int] = set()  # and of those that go along their road, not just onto it
        self.item = 0
        self.first_of_sentence = 0  # steps from this index on were made by the sentence being read
        self.first_of_clause = 0
        self.clause_start = 0
        self.joined_by = ""  # the tag of the cue that opened this clause
        self.lead_in: int | None = None  # where "At the light," began, for the span of the turn that follows
        self.role: Role | None = None
        self.listed: Role | None = None  # the role of the last name, which a list hands on
        self.subject: Name | None = None  # the last name of this sentence
        self.named_ahead: Name | None = None  # the road of the manoeuvre that the sentence is about to tell
        self.side_ahead: Side | None = None  # "on your left is", before the name
        self.onward_m: float | None = None  # the length of the manoeuvre that is about to be told
        self.led_by = ""  # the tag of the cue that gave the role
        self.led_along = False
        self.acts_later = False  # this sentence has yet to say what to do
        self.names_later = False  # a proper name is still to come in this sentence
        self.road_next = False  # this heading is of the road that follows it
        self.degree: Degree = "plain"
        self.moving = self.remark = False
        self.turned = False  # this clause has made a manoeuvre, so "at Oak" says where
        self.placed = False  # and has said so
        self.roundabout = self.correcting = self.restating = self.announcing = False
        self.counted = "block"  # what "the next one" would be
        self.noticed: Cue | None = None  # a road or an exit only remarked on, which "take it" would mean
        self.sealed: Step | None = None  # "turn at Oak Street" has named its road, though not in `roads`
        self.vehicle: Literal["driven", "parked", "left"] | None = None
        self.new_mode: Mode | None = None

    def begin_sentence(self, start: int, item: int) -> None:
        self.item, self.first_of_sentence = item, len(self.steps)
        self.lead_in = self.listed = self.subject = self.side_ahead = self.onward_m = self.named_ahead = None
        self.roundabout = self.correcting = False
        self.begin_clause(start, "")

    def begin_clause(self, start: int, joined_by: str) -> None:
        self.clause_start, self.first_of_clause, self.joined_by = start, len(self.steps), joined_by
        self.role, self.degree = None, "plain"
        self.moving = self.remark = self.turned = self.placed = self.restating = self.announcing = False

    @property
    def own(self) -> Step | None:
        """The latest step, if this sentence made it."""
        return self.steps[-1] if len(self.steps) > self.first_of_sentence else None

    @property
    def in_clause(self) -> bool:
        """Whether this clause made the latest step."""
        return len(self.steps) > self.first_of_clause

    @property
    def is_sealed(self) -> bool:
        is_turn = self.sealed is not None and self.own is self.sealed and self.sealed.turn != "around"
        return is_turn and not self.in_clause and self.led_by != "onto"

    def begin(self, cue: Cue) -> Step:
        start = self.lead_in if self.lead_in is not None else self.clause_start
        if self.steps and self.steps[-1].item == self.item:
            start = max(start, self.steps[-1].span[1])
        self.steps.append(Step((min(start, cue.start), cue.end), self.item, mode=self.new_mode))
        self.lead_in = self.new_mode = None
        return self.steps[-1]

    def extend(self, step: Step, cue: Cue) -> Step:
        step.span = step.span[0], max(step.span[1], cue.end)
        return step

    def current(self, cue: Cue) -> Step:
        """The step that is being travelled. Going on from where a step ended is another."""
        step = self.own
        if step is None:
            return self.begin(cue)
        has_ended = step.count or step.arrives or any(clue.role == "end" for clue in step.clues)
        goes_on = self.moving and not self.in_clause and self.joined_by in ("and", "then")
        return self.begin(cue) if self.new_mode or (has_ended and goes_on) else self.extend(step, cue)

    def sight(self, cue: Cue) -> Step:
        """The step that holds what a remark says is seen."""
        if self.placed and self.turned:
            return self.leg_before(cue)
        if self.steps and self.lead_in is not None and self.acts_later:
            return self.steps[-1]
        if self.in_clause or (self.own and (id(self.own) in self.remarks or (not self.remark and self.acts_later))):
            return self.extend(self.steps[-1], cue)
        self.remarks.add(id(step := self.begin(cue)))
        return step

    def leg_before(self, cue: Cue, fits: Callable[[Step], bool] = lambda _: True) -> Step:
        """The step that ends where "at the light" or "after 200 m" says."""
        if self.turned:
            turn = self.extend(self.steps[-1], cue)
            if len(self.steps) == 1 or not fits(self.steps[-2]):
                self.steps.insert(-1, Step((turn.span[0], cue.end), self.item))
            self.placed = True
            return self.steps[-2]
        if self.steps and not self.acts_later and not self.moving:  # "after the bank, it is on your left"
            step = self.sight(cue)
            return step if fits(step) else self.begin(cue)
        self._absorb_remark()
        if not self.steps or not fits(self.steps[-1]):
            self.begin(cue)
            self.first_of_sentence = self.first_of_clause = len(self.steps)
        if self.lead_in is None and not self.in_clause:
            self.lead_in = self.clause_start
        return self.steps[-1]

    def _absorb_remark(self) -> None:
        """What was only seen belongs to the step being travelled, once the route goes on."""
        if len(self.steps) > 1 and id(self.steps[-1]) in self.remarks and not self.steps[-1].has_ended:
            self.remarks.remove(id(seen := self.steps.pop()))
            self.steps[-1].clues += seen.clues
            self.first_of_sentence = min(self.first_of_sentence, len(self.steps))
            self.first_of_clause = min(self.first_of_clause, len(self.steps))

    def manoeuvre(self, cue: Cue, fits: Callable[[Step], bool]) -> Step:
        """The step that this sentence has begun, if the cue completes it; else a new one."""
        step = self.own
        if step is None or step.has_travel or step.vague or step.arrives or self.is_sealed or not fits(step):
            step = self.begin(cue)
        step.roundabout |= self.roundabout
        self.moving = self.turned = True
        self.remark = self.roundabout = False
        return self.extend(step, cue)
