"""The state of reading: the steps so far, and where in a sentence the reader is."""

from collections.abc import Callable
from typing import Literal

from routeval.core.step import Clue, Degree, Name, Step, Turn
from routeval.parse.steps.lexicon import Cue, Tag

# What the next name will be to the route.
Role = Literal["road", "end", "at", "after", "before", "pass", "cross", "toward", "sign", "seen", "origin", "bare"]

CLAUSE_BREAKS = {None, Tag.COMMA, Tag.AND, Tag.THEN, Tag.PAUSE, Tag.ARROW}
MAX_LEAD_IN = 60
_TURNING = (Tag.VEER, Tag.SIDE, Tag.TAKE, Tag.GO, Tag.FOLLOW, Tag.COUNT, Tag.REMARK)
_ROAD_THEN_TURN = [Tag.NAME, Tag.PAUSE, Tag.VEER]


class Reader:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.item = 0
        self.cues: list[Cue] = []
        self.at = 0
        self.first_of_sentence = 0  # steps from this index on were made by the sentence being read
        self.first_of_clause = 0
        self.clause_start = 0
        self.lead_in: int | None = None  # where "At the light," began, for the span of the turn that follows
        self.role: Role | None = None
        self.listed: Role | None = None  # the role that "and" or a comma would hand to another name
        self.moving = False
        self.remark = False
        self.turned = False  # this clause has made a manoeuvre, so "at Oak" says where
        self.roundabout = False
        self.correcting = False
        self.measured_in = 0  # the clause that last gave a distance
        self.noticed: list[Cue] = []  # a road or ramp only remarked on, which "take it" would mean
        self.sealed: Step | None = None  # "turn at Oak Street" has named its road, though not in `roads`

    def begin_sentence(self, cues: list[Cue], item: int, *, terse: bool) -> None:
        """`terse` says that a bare name may be a road here, as in a list."""
        self.cues, self.item, self.at = cues, item, 0
        self.first_of_sentence = len(self.steps)
        self.lead_in = self.listed = None
        self.roundabout = self.correcting = False
        opens_with_name = cues[0].tag is Tag.NAME and cues[0].value.proper
        terse |= opens_with_name and (self.tag(1) is Tag.HEADING or (self.tag(1) is Tag.TO and self.names_road(0)))
        self.new_clause(cues[0].start, "bare" if terse else None)

    def tag(self, offset: int) -> Tag | None:
        at = self.at + offset
        return self.cues[at].tag if 0 <= at < len(self.cues) else None

    def new_clause(self, start: int, role: Role | None = None) -> None:
        self.clause_start, self.first_of_clause = start, len(self.steps)
        self.role = role
        self.moving = self.remark = self.turned = False

    def begin(self, cue: Cue) -> Step:
        start = self.lead_in if self.lead_in is not None else self.clause_start
        if self.first_of_clause < len(self.steps):
            start = max(start, min(self.steps[-1].span[1] + 1, cue.start))
        self.lead_in, self.noticed = None, []
        self.steps.append(Step((start, cue.end), self.item))
        return self.steps[-1]

    def own(self) -> Step | None:
        """The latest step, if this sentence made it."""
        return self.steps[-1] if len(self.steps) > self.first_of_sentence else None

    def current(self, cue: Cue) -> Step:
        """The step that the reader is travelling, with its span grown over the cue where that is part of it."""
        step = self.own()
        if step is None:
            directs = self.moving or not self.steps or self.steps[-1].item != self.item
            return (
                self.begin(cue)
                if directs and (self.lead_in is None or self.moving or not self.steps)
                else self.steps[-1]
            )
        if not self.remark and self.lead_in is None:
            step.span = (step.span[0], cue.end)
        return step

    def leg_before(self, cue: Cue) -> Step:
        """The step that ends where "at the light" or "after 200 m" says."""
        if self.turned:
            self.steps[-1].span = (self.steps[-1].span[0], cue.end)
            if len(self.steps) == 1:
                self.steps.insert(0, Step((cue.start, cue.end), self.item))
                self.first_of_sentence += 1
                self.first_of_clause += 1
            return self.steps[-2]
        if not self.moving and self.lead_in is None and cue.end - self.clause_start < MAX_LEAD_IN:
            self.lead_in = self.clause_start
        return self.steps[-1] if self.steps else self.current(cue)

    def manoeuvre(self, cue: Cue, fits: Callable[[Step], bool]) -> Step:
        """The step that this sentence has begun, if the cue completes it; else a new one."""
        step = self.own()
        if step is None or step.has_travel or step.vague or self.is_sealed(step) or not fits(step):
            step = self.begin(cue)
        step.span = (step.span[0], cue.end)
        step.roundabout |= self.roundabout
        self.roundabout = False
        self.moving = self.turned = True
        self.remark = False
        return step

    def is_sealed(self, step: Step) -> bool:
        return step is self.sealed and self.first_of_clause == len(self.steps)

    def turn(self, cue: Cue, turn: Turn, degree: Degree = "plain") -> None:
        if self.correcting and (turns := [step for step in self.steps[-2:] if step.turn in ("left", "right")]):
            turns[-1].turn, self.correcting = turn, False
            if self.tag(1) in (Tag.ON, Tag.ONTO) and self.tag(2) is Tag.NAME and turns[-1] is self.own():
                turns[-1].roads = []
            self.moving = self.turned = True
            return
        in_clause = self.first_of_clause < len(self.steps)
        in_row = self.tag(-1) is Tag.PAUSE and self.tag(1) in (None, Tag.PAUSE)
        in_row |= (
            self.at == 3 and [c.tag for c in self.cues[:3]] == _ROAD_THEN_TURN and self.tag(1) in (None, Tag.PAUSE)
        )

        def fits(step: Step) -> bool:
            if step.turn in (None, "either", "straight") and (in_row or step.is_empty):
                return True
            again = (
                Tag.THEN in (self.tag(-1), self.tag(-2)) or self.tag(-1) is Tag.AND
            )  # "turn right, then right on Oak" is two turns
            if step.roundabout and step.turn is None and (in_clause or not step.roads):
                return not (again and step.roundabout_exit)
            return (step.turn == turn and not step.roads and not again) or (
                in_clause and step.turn in (None, "either") and not step.becomes
            )

        self._end_at_noticed(cue)
        step = self.manoeuvre(cue, fits)
        step.degree = step.degree if step.turn == turn and degree == "plain" else degree
        step.turn, self.listed = turn, None
        corner = [clue.name for before in self.steps[-2:-1] for clue in before.clues[-1:] if clue.at_turn]
        goes_on = (self.tag(1), self.tag(2)) == (Tag.AND, Tag.FOLLOW)
        if goes_on and any(name and name.proper and name.span[0] >= step.span[0] for name in corner):
            self.sealed = step  # "at Oak turn right and follow Elm" is two roads
        step.announces = any(earlier.value == "soon" for earlier in self.cues[max(0, self.at - 3) : self.at])
        self.role = "bare" if self.tag(1) in (Tag.NAME, Tag.PAUSE) else None

    def _end_at_noticed(self, cue: Cue) -> None:
        """ "Look out for Oak Street, and turn left" turns there, unless the sentence goes on to say where."""
        seen = self.noticed[0] if self.noticed else None
        if seen and seen.tag is Tag.NAME and self.steps and cue.start - seen.end < MAX_LEAD_IN:
            clues = self.steps[-1].clues
            placed = any(later.tag is Tag.NAME and later.value.proper for later in self.cues[self.at :])
            if not placed and not any(clue.role == "end" for clue in clues):
                clues[:] = [*(clue for clue in clues if clue.name is not seen.value), Clue("end", seen.value)]

    def is_last_turn(self) -> bool:
        """Whether this sentence has made a turn that still lacks its road, and makes no other."""
        step = self.own()
        if step is None or step.turn not in ("left", "right") or step.roads or step.has_travel:
            return False
        return not any(cue.tag in _TURNING for cue in self.cues[self.at :])

    def names_road(self, offset: int) -> bool:
        return self.tag(offset) is Tag.NAME and bool(self.cues[self.at + offset].value.road_like)

    def subject_road(self) -> list[Name]:
        """ "Oak Street is the second left"."""
        verbs = [i for i in (-1, -2) if self.tag(i) is Tag.REMARK]
        subject = self.cues[self.at + min(verbs) - 1] if verbs and self.tag(min(verbs) - 1) is Tag.NAME else None
        return [subject.value] if subject and subject.value.proper else []
