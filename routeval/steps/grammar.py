"""Cues to steps: a small state machine that reads one sentence at a time."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from routeval.steps.lexicon import Cue, Tag
from routeval.steps.model import Clue, Count, Degree, Name, Side, Step, Turn
from routeval.steps.pruning import MOTION

Role = Literal["road", "end", "at", "after", "before", "pass", "cross", "toward", "sign", "seen", "origin", "bare"]

_AFTER_A_BARE_SIDE = {
    None, Tag.ON, Tag.ONTO, Tag.AT, Tag.HEADING, Tag.PAUSE, Tag.COMMA, Tag.THEN, Tag.AND, Tag.ARROW, Tag.NAME, Tag.TOWARD,
    Tag.LEAVE, Tag.AFTER, Tag.TO, Tag.DISTANCE, Tag.FOR, Tag.PAST, Tag.SIGNS, Tag.FROM, Tag.BEFORE, Tag.IN,
}  # fmt: skip
_IN_PASSING = ("at", "after", "pass", "cross", "seen", "origin", "before")
MAX_LEAD_IN = 60
_OPEN_SPACES = {"plaza", "square", "park", "garden", "gardens", "courtyard", "green", "campus", "arcade"}
_CLAUSE_BREAKS = {None, Tag.COMMA, Tag.AND, Tag.THEN, Tag.PAUSE, Tag.ARROW}


class Reader:
    """Feed it sentences with `read`; `steps` holds what they say."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._item = 0
        self._cues: list[Cue] = []
        self._at = 0
        self._first_of_sentence = 0  # steps from this index on were made by the sentence being read
        self._first_of_clause = 0
        self._clause_start = 0
        self._lead_in: int | None = None  # where "At the light," began, for the span of the turn that follows
        self._role: Role | None = None
        self._listed: Role | None = None  # the role that "and" or a comma would hand to another name
        self._moving = False
        self._remark = False
        self._turned = False  # this clause has made a manoeuvre, so "at Oak" says where
        self._roundabout = False
        self._correcting = False
        self._measured_in = 0  # the clause that last gave a distance
        self._sealed: Step | None = None  # "turn at Oak Street" has named its road, though not in `roads`

    def read(self, cues: list[Cue], item: int, *, terse: bool) -> None:
        """`terse` says that a bare name may be a road here, as in a list."""
        self._cues, self._item = cues, item
        self._first_of_sentence = len(self.steps)
        self._lead_in = self._listed = None
        self._roundabout = self._correcting = False
        if cues:
            told_tersely = (
                len(cues) > 1
                and cues[0].tag is Tag.NAME
                and cues[0].value.proper
                and (cues[1].tag is Tag.HEADING or (cues[1].tag is Tag.TO and cues[0].value.road_like))
            )
            self._new_clause(cues[0].start, "bare" if terse or told_tersely else None)
        for self._at, cue in enumerate(cues):
            if handler := _HANDLERS.get(cue.tag):
                handler(self, cue)

    def _tag(self, offset: int) -> Tag | None:
        at = self._at + offset
        return self._cues[at].tag if 0 <= at < len(self._cues) else None

    def _new_clause(self, start: int, role: Role | None = None) -> None:
        self._clause_start, self._first_of_clause = start, len(self.steps)
        self._role = role
        self._moving = self._remark = self._turned = False

    # Which step a cue belongs to.

    def _begin(self, cue: Cue) -> Step:
        start = self._lead_in if self._lead_in is not None else self._clause_start
        if self._first_of_clause < len(self.steps):
            start = max(start, min(self.steps[-1].span[1] + 1, cue.start))
        self._lead_in = None
        self.steps.append(Step((start, cue.end), self._item))
        return self.steps[-1]

    def _own(self) -> Step | None:
        """The latest step, if this sentence made it."""
        return self.steps[-1] if len(self.steps) > self._first_of_sentence else None

    def _current(self, cue: Cue) -> Step:
        """The step that the reader is travelling, with its span grown over the cue where that is part of it."""
        step = self._own()
        if step is None:
            directs = self._moving or not self.steps or self.steps[-1].item != self._item
            return (
                self._begin(cue)
                if directs and (self._lead_in is None or self._moving or not self.steps)
                else self.steps[-1]
            )
        if not self._remark and self._lead_in is None:
            step.span = (step.span[0], cue.end)
        return step

    def _leg_before(self, cue: Cue) -> Step:
        """The step that ends where "at the light" or "after 200 m" says."""
        if self._turned:
            self.steps[-1].span = (self.steps[-1].span[0], cue.end)
            if len(self.steps) == 1:
                self.steps.insert(0, Step((cue.start, cue.end), self._item))
                self._first_of_clause += 1
            return self.steps[-2]
        if not self._moving and self._lead_in is None and cue.end - self._clause_start < MAX_LEAD_IN:
            self._lead_in = self._clause_start
        return self.steps[-1] if self.steps else self._current(cue)

    def _manoeuvre(self, cue: Cue, fits: Callable[[Step], bool]) -> Step:
        """The step that this sentence has begun, if the cue completes it; else a new one."""
        step = self._own()
        if step is None or step.has_travel or step.vague or self._is_sealed(step) or not fits(step):
            step = self._begin(cue)
        step.span = (step.span[0], cue.end)
        step.roundabout |= self._roundabout
        self._roundabout = False
        self._moving = self._turned = True
        self._remark = False
        return step

    def _is_sealed(self, step: Step) -> bool:
        return step is self._sealed and self._first_of_clause == len(self.steps)

    def _turn(self, cue: Cue, turn: Turn, degree: Degree = "plain") -> None:
        if self._correcting and (turns := [step for step in self.steps[-2:] if step.turn in ("left", "right")]):
            turns[-1].turn, self._correcting = turn, False
            self._moving = self._turned = True
            return
        in_clause = self._first_of_clause < len(self.steps)
        in_row = self._tag(-1) is Tag.PAUSE and self._tag(1) in (None, Tag.PAUSE)

        def fits(step: Step) -> bool:
            if step.turn in (None, "either", "straight") and (in_row or step.is_empty):
                return True
            if step.roundabout and step.turn is None and (in_clause or not step.roads):
                return True
            return (step.turn == turn and not step.roads) or (in_clause and step.turn in (None, "either"))

        step = self._manoeuvre(cue, fits)
        step.turn, step.degree, self._listed = turn, degree, None
        self._role = "bare" if self._tag(1) in (Tag.NAME, Tag.PAUSE) else None

    # Verbs.

    def _on_motion(self, cue: Cue) -> None:
        if self._remark and self._tag(-1) is not Tag.TO and cue.tag is Tag.GO:
            return
        self._moving, self._remark = True, False
        self._role = (
            "road"
            if cue.tag is not Tag.GO or self._tag(1) is Tag.NAME and self._cues[self._at + 1].value.road_like
            else None
        )
        if self._tag(-1) is not Tag.TO:
            self._turned = False

    def _on_veer(self, cue: Cue) -> None:
        follows = self._tag(1)
        seen = self.steps[-1].clues[-1] if self.steps and self.steps[-1].clues else None
        if self._tag(-1) is Tag.SIDE:  # "the left fork"
            if self._turned:
                self.steps[-1].degree = cue.value
        elif (
            seen
            and seen.side
            and seen.name
            and seen.name.road_like
            and cue.value == "plain"
            and (follows is None or self._tag(2) is Tag.IT)
        ):
            self.steps[-1].clues.pop()  # "Oak Street will be on your left; turn onto it"
            self._turn(cue, seen.side)
            self.steps[-1].roads.append(seen.name)
        elif follows in (Tag.ONTO, Tag.ON, Tag.HEADING, Tag.AT, Tag.TOWARD) and not self._remark:
            self._turn(cue, "either", cue.value)
        elif follows is Tag.COUNT:
            self._moving = True

    def _on_side(self, cue: Cue) -> None:
        before = self._cues[self._at - 1] if self._at else None
        if before and before.tag is Tag.VEER:
            self._turn(cue, cue.value, before.value)
        elif before and before.tag is Tag.FOLLOW:
            self._turn(cue, cue.value, "slight")
        elif before and before.tag in (Tag.GO, Tag.TAKE, Tag.FACE, Tag.CORRECTION, Tag.RAMP):
            self._turn(cue, cue.value, "slight" if before.tag is Tag.RAMP else "plain")
        elif self._tag(1) in _AFTER_A_BARE_SIDE and (not self._remark or self._tag(1) in (Tag.ONTO, Tag.ON)):
            follows = self._cues[self._at + 1] if self._tag(1) is Tag.NAME else None
            leads = self._tag(-1) in _CLAUSE_BREAKS and self._tag(1) is not Tag.IN
            directs = self._tag(1) is Tag.ONTO or (self._tag(1) is Tag.ON and self._tag(2) is not Tag.TO)
            directs = directs or (self._own() is not None and self.steps[-1].roundabout)
            if (leads or directs) and (follows is None or follows.value.proper):
                self._turn(cue, cue.value)

    def _on_straight(self, cue: Cue) -> None:
        if self._remark:
            return
        self._moving = True
        step = self._own()
        if step is None or step.has_travel or self._roundabout:
            step = self._begin(cue)
        if step.turn is None and not step.roads:
            step.turn = "straight"
        self._role = "road" if self._tag(1) in (Tag.NAME, Tag.PAUSE) else None

    def _on_around(self, cue: Cue) -> None:
        self._turn(cue, "around")

    def _on_leave(self, cue: Cue) -> None:
        self._moving, self._role = True, "origin"
        self._turned = False

    def _on_origin(self, cue: Cue) -> None:
        self._role = "origin"
        self._moving |= cue.tag is Tag.START

    def _on_vague(self, cue: Cue) -> None:
        self._moving, self._role = True, "end"
        self._begin(cue).vague = True

    def _on_back(self, cue: Cue) -> None:
        if not self._remark and not self._turned:
            self._moving = True
            step = self._current(cue)
            step.back = True
            step.vague |= not step.roads and self._tag(1) is not Tag.ONTO

    def _on_becomes(self, cue: Cue) -> None:
        follows = self._cues[self._at + 1] if self._tag(1) is Tag.NAME else None
        if follows and follows.value.proper:
            step = self._own()
            if step is None or step.roads or step.has_travel:
                step = self._begin(cue)
            step.becomes = step.turn not in ("left", "right") or step.degree == "slight"
            self._role, self._moving, self._remark, self._turned = "road", True, False, False

    def _on_as(self, cue: Cue) -> None:
        """ "It enters town as Elm Street", but not "as Elm Street bends"."""
        if (
            self._names_road(1)
            and self._tag(2) not in (Tag.BECOMES, Tag.REMARK, Tag.NAME)
            and self.steps
            and not self._remark
        ):
            self._role, self._moving = "road", True

    def _on_it(self, cue: Cue) -> None:
        """After "turn left and follow it", a road that comes later is another step."""
        step = self._own()
        if step and step.is_manoeuvre and not step.roads and self._tag(-1) in (Tag.FOLLOW, Tag.TAKE):
            self._sealed = step

    def _on_correction(self, cue: Cue) -> None:
        self._correcting = True

    def _on_remark(self, cue: Cue) -> None:
        step = self._own()
        if (
            step
            and step.turn in ("left", "right")
            and not step.roads
            and not step.has_travel
            and not self._is_sealed(step)
            and self._tag(-1) in (Tag.COMMA, Tag.COUNT, Tag.REMARK)
        ):
            if self._names_road(1) or (self._tag(1) is Tag.REMARK and self._names_road(2)):
                self._role = "road"  # "the next left, which is Oak Street"
                return
        self._remark, self._moving, self._turned, self._role = True, False, False, None
        self._listed = None

    # Prepositions.

    def _on_onto(self, cue: Cue) -> None:
        self._role, self._moving, self._remark = "road", True, False

    def _on_on(self, cue: Cue) -> None:
        if self._role == "origin" and self._tag(-1) is Tag.START and self._tag(1) is not Tag.NAME:
            return
        step = self._own()
        if cue.value == "via" and step and step.roads:
            self._role = "pass"
        elif cue.value == "into" and not self._turned:
            self._role = "bare" if self._moving and self._names_road(1) else "pass"
        elif self._moving or (
            self._tag(-1) in _CLAUSE_BREAKS
            and not self._remark
            and (self._names_road(1) or bool(step and step.turn and not step.roads))
        ):
            self._role, self._moving = "road", True
        else:
            self._role = None

    def _names_road(self, offset: int) -> bool:
        return self._tag(offset) is Tag.NAME and bool(self._cues[self._at + offset].value.road_like)

    def _on_to(self, cue: Cue) -> None:
        if self._tag(1) in MOTION or self._remark:
            self._role = None
        elif self._at == 0 and cue.end - cue.start == len("to") and not self._names_road(1):
            self._on_remark(cue)  # "To the museum (0.6 mi)." is a title
        elif (
            self._turned and not self.steps[-1].roads and self._tag(-1) in (Tag.SIDE, Tag.EXIT, Tag.RAMP, Tag.NTH_EXIT)
        ):
            self._role = "sign" if self.steps[-1].ramp else "bare"
        else:
            self._role, self._turned = "end", False

    def _on_toward(self, cue: Cue) -> None:
        self._role = None if self._remark else "toward"

    def _on_signs(self, cue: Cue) -> None:
        if self._remark:
            return
        step = self._own()
        at_fork = step is not None and step.is_manoeuvre and not step.has_travel and self._tag(-2) is Tag.COMMA
        if (
            self._moving
            and not at_fork
            and (step is None or step.has_travel or self._first_of_clause == len(self.steps))
        ):
            step = self._begin(cue)
            step.vague = True
        self._role = "sign" if step else None

    def _on_for(self, cue: Cue) -> None:
        if self._tag(-2) is Tag.LEAVE and self.steps and self._names_road(1):
            self._role = "road"  # "leave it for Highway 9"
        else:
            self._role = (
                None
                if self._tag(1) is not Tag.NAME
                else "sign"
                if self._turned
                else "before"
                if self._tag(2) is Tag.RAMP
                else None
            )

    def _on_at(self, cue: Cue) -> None:
        if self._role == "sign" and self._tag(-1) is Tag.RAMP:
            return
        left = self._cues[self._at - 1] if self._role == "origin" and self._tag(-2) in (Tag.LEAVE, Tag.RAMP) else None
        if (
            left
            and self.steps
            and (
                left.tag is Tag.IT
                or (left.tag is Tag.NAME and (left.value.generic == "freeway" or left.value.text[-1].isdigit()))
            )
        ):
            self._manoeuvre(cue, lambda step: not step.roads).ramp = True  # "leave the motorway at Oak Street"
            self._role = "sign"
        elif self._role != "origin" or self._tag(-1) not in (Tag.START, Tag.NAME, Tag.FEATURE, Tag.COMMA):
            self._role = "at"

    def _on_in(self, cue: Cue) -> None:
        if cue.value == "by" and self._moving and not self._turned and self._names_road(1):
            self._role = "road"
        elif self._role != "origin":
            placed = (
                cue.value == "in"
                and self._tag(1) is Tag.NAME
                and self._cues[self._at + 1].value.proper
                and not self._turned
            )
            self._role = None if self._remark or (self._moving and not self._turned) else "at" if placed else "after"

    def _on_after(self, cue: Cue) -> None:
        self._role = "seen" if self._remark else "after"

    def _on_before(self, cue: Cue) -> None:
        self._role = "before"

    def _on_past(self, cue: Cue) -> None:
        if self._tag(-1) is Tag.DISTANCE and not self._moving:  # "half a mile past Oak, turn left"
            self._role = "after"
            return
        self._role = "seen" if self._remark else "cross" if cue.value == "cross" else "pass"
        if not self._remark:
            self._moving, self._turned = True, False

    def _on_see(self, cue: Cue) -> None:
        self._role = "seen"

    # Things.

    def _on_heading(self, cue: Cue) -> None:
        before, follows = self._tag(-1), self._tag(1)
        step = self._own()
        told = before in (
            Tag.GO,
            Tag.FOLLOW,
            Tag.FACE,
            Tag.VEER,
            Tag.SIDE,
            Tag.STRAIGHT,
            Tag.START,
            Tag.BACK,
            Tag.TAKE,
            Tag.ONTO,
            Tag.ON,
        )
        told |= self._moving and before in (Tag.IT, Tag.DISTANCE, Tag.COUNT, Tag.RAMP, Tag.EXIT)
        told |= (
            before is Tag.NAME
            and step is not None
            and bool(step.roads)
            and step.span[1] >= self._cues[self._at - 1].end
            and self._listed == "road"
        )
        told |= before in _CLAUSE_BREAKS and (
            follows in (Tag.ON, Tag.TO, Tag.DISTANCE, Tag.COUNT, Tag.FOR, Tag.PAUSE)
            or (follows is None and step is not None)
            or self._names_road(1)
        )
        side_of_place = follows is Tag.FEATURE or (
            before in (Tag.ON, Tag.ONTO)
            and not (
                follows is Tag.NAME
                and (self._cues[self._at + 1].value.generic or self._cues[self._at + 1].value.proper)
            )
        )
        if not told or side_of_place or (self._remark and before is not Tag.FACE):
            return
        self._moving = True
        if (
            step is None
            or (step.heading_deg not in (None, cue.value) and step.has_travel)
            or (follows is Tag.NAME and step.roads)
        ):
            step = self._begin(cue)
        if step.heading_deg is None:
            step.heading_deg = cue.value
        step.span = (step.span[0], cue.end)
        if follows is Tag.NAME and self._role is None:
            self._role = "bare" if self._names_road(1) else None

    def _on_distance(self, cue: Cue) -> None:
        follows = self._cues[self._at + 1] if self._tag(1) in (Tag.FROM, Tag.BEFORE, Tag.PAST, Tag.AFTER) else None
        if follows and (follows.tag is not Tag.PAST or not self._moving or follows.value == "beyond"):
            return  # "half a mile past Oak" is not the length of the step
        if not self.steps and not self._moving and self._role not in ("after", "at"):
            return
        leads = (
            not self._moving and not self._remark and self._tag(1) is Tag.COMMA and self._tag(2) in (Tag.VEER, Tag.TAKE)
        )
        step = self._leg_before(cue) if self._role in ("after", "at") or leads else self._current(cue)
        if step.distance_m is None:
            step.distance_m, self._measured_in = cue.value, self._clause_start
        elif (
            self._moving
            and step is self._own()
            and self._measured_in != self._clause_start
            and self._tag(-1) is Tag.FOR
        ):
            step.distance_m, self._measured_in = step.distance_m + cue.value, self._clause_start
        if self._role in ("after", "at"):
            self._role = None

    def _on_count(self, cue: Cue) -> None:
        count: Count = cue.value
        if count.unit in ("left", "right"):
            self._turn(cue, count.unit)
            self._leg_before(cue).count = count
        elif self._remark and not self.steps:
            return
        else:
            step = self._leg_before(cue) if self._role in ("after", "at") else self._current(cue)
            through = self._role in ("pass", "cross") and count.unit != "block"
            step.count = step.count or (None if through else count)
            if self._role in ("after", "at"):
                self._role = "at" if self._tag(1) is Tag.NAME else None

    def _on_feature(self, cue: Cue) -> None:
        role = self._role
        if cue.value == "roundabout":
            if self._tag(-1) in (Tag.RAMP, Tag.LEAVE):
                return
            if self._turned:
                self.steps[-1].roundabout = True
                return
            self._roundabout = role not in ("pass", "cross", "seen") and not self._remark
            if role in ("road", "at", "bare") or self._tag(-1) is Tag.NAME:
                self._lead_in = self._clause_start if self._lead_in is None else self._lead_in
                self._role = None
                return
        if self._tag(-1) is Tag.AT and role == "origin":
            return
        if self._tag(1) is Tag.WITH or (cue.value == "junction" and self._tag(1) is Tag.NAME):
            return
        if cue.value == "road_end" and self._tag(1) in (Tag.RAMP, Tag.NAME):
            self._role = None if self._tag(1) is Tag.RAMP else "seen"
        elif role == "at" and not self._remark:
            self._leg_before(cue).clues.append(Clue("end", feature=cue.value))
        elif role == "end":
            self._current(cue).clues.append(Clue("end", feature=cue.value))

    def _on_with(self, cue: Cue) -> None:
        if self._tag(-1) is not Tag.FEATURE:
            self._role, self._remark, self._turned = "seen", True, False

    def _on_ramp(self, cue: Cue) -> None:
        before, follows = self._tag(-1), self._tag(1)
        if (
            self._remark
            or before is Tag.FEATURE
            or (follows is Tag.FEATURE and self._cues[self._at + 1].value == "roundabout")
        ):
            self._moving, self._role = not self._remark, None
            return
        is_verb = before in _CLAUSE_BREAKS or before in (Tag.START, Tag.TO, Tag.FOLLOW)
        if (
            is_verb
            and cue.value != "at"
            and (
                not self.steps
                or (follows is Tag.NAME and self._cues[self._at + 1].start - cue.end <= 5 and not self._names_road(1))
            )
        ):
            self._on_leave(cue)  # "exit the mall"
            return
        mentioned = self._role in _IN_PASSING or (before is Tag.NAME and self._listed in (*_IN_PASSING, "end"))
        if mentioned or not (self._moving or is_verb):
            return
        step = self._own()
        named = step is not None and before in (Tag.NAME, Tag.HEADING) and self._first_of_clause < len(self.steps)
        if step and named and self._listed == "road":
            step.span = (step.span[0], cue.end)
            self._moving = self._turned = True
            if cue.value == "exit":  # "the Oak Street exit" names a sign, which may or may not be the next road
                step.signs, step.roads, step.heading_deg = step.roads, [], None
        else:
            step = self._manoeuvre(cue, lambda step: not step.roads and not step.roundabout_exit)
        step.ramp = not step.roundabout
        if not self.steps[:-1] and follows is Tag.ONTO and is_verb:
            step.ramp = False  # out of a car park
        self._role = "sign" if follows is Tag.AT or cue.value == "at" or (is_verb and follows is Tag.NAME) else None

    def _on_exit(self, cue: Cue) -> None:
        step = self._own()
        if self._remark or (self._tag(-1) is Tag.IT and self.steps):
            ramps = [step for step in self.steps[-2:] if step.ramp and step.exit is None]
            if ramps:  # "I believe it's exit 118B"
                ramps[-1].exit = cue.value
            return
        if (
            self._role in ("pass", "cross", "after", "before", "seen")
            or (self._role == "origin" and not self.steps)
            or self._roundabout
        ):
            return
        if self._role == "end" and not (step and step.ramp):
            step = self._begin(cue)
            step.tentative = True
        elif step and step.ramp and step.exit is None:
            step.span = (step.span[0], cue.end)
        else:
            joined = self._turned
            step = self._manoeuvre(cue, lambda step: step.exit is None and (not step.roads or joined))
        step.ramp, step.exit = True, cue.value
        self._role = self._listed = "sign"

    def _on_nth_exit(self, cue: Cue) -> None:
        if not self._remark or self._tag(1) is Tag.ONTO:
            joined = self._turned
            step = self._manoeuvre(cue, lambda step: step.roundabout_exit is None and (not step.roads or joined))
            step.roundabout, step.roundabout_exit, step.ramp = True, cue.value, False
            self._role = "bare"

    def _on_beside(self, cue: Cue) -> None:
        side: Side = cue.value
        step = self._own()
        if step and self._turned and step.turn is None and self._tag(-1) in (Tag.RAMP, Tag.EXIT):
            step.turn, step.degree, step.span = side, "slight", (step.span[0], cue.end)
            return
        subject = next((c for c in reversed(self._cues[: self._at]) if c.tag is Tag.NAME or c.tag is Tag.BESIDE), None)
        if subject is None or subject.tag is not Tag.NAME:
            return
        step = self.steps[-1] if self.steps else self._begin(cue)
        for earlier in self.steps[-2:]:
            for i, clue in enumerate(earlier.clues):
                if clue.name is subject.value:
                    earlier.clues[i] = replace(clue, side=side)
                    return
        if subject.value not in step.roads:
            step.clues.append(Clue("pass", subject.value, side=side))

    def _on_name(self, cue: Cue) -> None:
        name: Name = cue.value
        role, before = self._role, self._tag(-1)
        step = self._own()
        if before is Tag.CORRECTION and name.proper and (told := [step for step in self.steps[-2:] if step.roads]):
            told[-1].roads, self._correcting = [name], False
            return
        if self._listed == "road" and step and step.roads and self._is_alias(name, step):
            step.roads.append(name)
            step.span = (step.span[0], cue.end)
            return
        if (
            role in (None, "bare")
            and before in (Tag.COMMA, Tag.AND, Tag.OR, Tag.ALIAS)
            and self._tag(1) is not Tag.REMARK
        ):
            listable = (
                name.proper if self._listed != "road" else name.road_like and before is Tag.AND and self._lists_roads()
            )
            role = self._listed if listable else role
        if role == "bare" and (
            self._tag(1) in (Tag.REMARK, Tag.BESIDE, Tag.BECOMES)
            or (self._tag(1) is Tag.NAME and not self._names_road(1) and not name.road_like)
        ):
            role = None
        if role == "road" and self._tag(1) is Tag.BESIDE and not name.road_like:
            role = "seen"  # "keep the sea on your right"
        if role == "road" and self._tag(1) is Tag.FEATURE and self._cues[self._at + 1].value == "roundabout":
            role = "at"
        self._role, self._listed = None, role
        if role in ("road", "bare"):
            self._add_road(cue, tentative=role == "bare")
        elif (
            role == "sign"
            and step
            and step.is_manoeuvre
            and not step.roads
            and name.road_like
            and self._tag(1) is Tag.HEADING
        ):
            self._add_road(cue, tentative=False)  # "the ramp for I-5 South" is the way onto it
        elif role == "sign" and self.steps:
            self._current(cue).signs.append(name)
        elif role == "at" and self._remark:
            if self.steps:  # "it is at 5th Street" says where the route ends; a place may stand anywhere
                self.steps[-1].clues.append(Clue("end" if name.road_like or name.text[0].isdigit() else "pass", name))
        elif role == "at":
            self._sealed = step if self._turned and name.road_like else None
            self._leg_before(cue).clues.append(Clue("end", name, at_turn=True))
        elif role in ("after", "before"):
            self._leg_before(cue).clues.append(Clue("pass" if role == "after" else "toward", name))
        elif role == "seen" and self.steps:
            self.steps[-1].clues.append(Clue("pass", name))
        elif role == "cross" and name.generic == "bridge":
            self._current(cue).clues.append(Clue("pass", feature="bridge"))
        elif role in ("pass", "cross"):
            step = self._current(cue)
            step.clues.append(Clue("pass", name))
            step.off_road |= name.text.split()[-1].lower() in _OPEN_SPACES and (
                role == "cross" or self._cues[self._at - 1].value == "through"
            )
        elif role in ("end", "toward"):
            step = self._current(cue)
            step.clues.append(Clue(role, name))
            step.aim = name
        elif role == "origin":
            self._role = "origin" if self._tag(1) is Tag.AT else None

    def _lists_roads(self) -> bool:
        """ "Follow Elm Street and Oak Street" is two roads; "start on Elm Street and Oak Street" is a corner."""
        tags = [cue.tag for cue in self._cues[: self._at]]
        return Tag.FOLLOW in tags and Tag.FEATURE not in tags and Tag.START not in tags

    def _is_alias(self, name: Name, step: Step) -> bool:
        before = self._tag(-1)
        if before in (Tag.ALIAS, Tag.OR):
            return name.proper or self._tag(1) in _CLAUSE_BREAKS
        numbered = (
            any(c.isdigit() for c in name.text + step.roads[-1].text) and step.roads[-1].span[1] + 4 >= name.span[0]
        )
        if before is Tag.NAME:  # "A3 Lezayre Road", "I-35 frontage road"
            return name.generic == "frontage" or (name.road_like and numbered)
        return (
            before is Tag.COMMA
            and self._tag(-2) is Tag.NAME
            and name.road_like
            and numbered
            and self._tag(1) in _CLAUSE_BREAKS
        )

    def _add_road(self, cue: Cue, *, tentative: bool) -> None:
        name: Name = cue.value
        step = self._own()
        waiting = step is not None and not step.roads and not self._is_sealed(step) and not (step.vague and step.signs)
        if waiting and step and step.clues and step.has_travel:
            # "Cross Oak onto Elm" is two steps; "walk two blocks on Elm" is one.
            waiting = (
                self._tag(-1) is Tag.ON and self._first_of_clause < len(self.steps) and step.clues[-1].role != "end"
            )
        elif waiting and step and step.has_travel:
            waiting = self._tag(-1) is not Tag.ONTO
        if tentative and not name.proper and not name.generic and not (waiting and self._turned):
            self._listed = None
            return
        if step is None or not waiting:
            if name.generic == "road" or (
                step and step.roads and not name.proper and not name.generic and self._tag(-1) is not Tag.ONTO
            ):
                self._listed = None
                return
            step = self._begin(cue)
            step.roundabout, self._roundabout = self._roundabout, False
            self._turned = self._tag(-1) in (Tag.ONTO, Tag.TAKE)
        if name.generic != "road":
            step.roads.append(name)
            step.tentative = tentative and not name.road_like
        step.span = (step.span[0], cue.end)
        self._moving, self._listed = True, "road" if not step.tentative or self._tag(1) is not Tag.COMMA else "pass"

    # Punctuation.

    def _on_break(self, cue: Cue) -> None:
        follows = self._cues[self._at + 1] if self._tag(1) else None
        if follows is None:
            return
        if cue.tag is Tag.AND and follows.tag is Tag.NAME and self._tag(-1) is Tag.NAME:
            return
        if cue.tag is Tag.COMMA and follows.tag is Tag.AT and self._role == "origin" and self._tag(-1) is not Tag.NAME:
            return
        step = self._own()
        bare = cue.tag in (Tag.ARROW, Tag.THEN) or (cue.tag is Tag.PAUSE and (step is None or not step.roads))
        bare &= cue.tag is not Tag.THEN or (
            self._tag(1) is Tag.NAME and self._listed not in ("pass", "cross") and cue.value != "where"
        )
        bare |= (
            cue.tag is Tag.COMMA
            and self._names_road(1)
            and self._listed in (None, "road")
            and self._tag(2) in (Tag.TO, Tag.HEADING, Tag.FOR, *_CLAUSE_BREAKS)
            and not self._remark
        )
        if cue.tag in (Tag.THEN, Tag.ARROW, Tag.PAUSE) or follows.tag not in (Tag.NAME, Tag.AND, Tag.ALIAS):
            self._listed = None
        if cue.tag is Tag.ARROW and step and (step.roads or step.ramp):
            self._first_of_sentence, self._lead_in = len(self.steps), None
        self._new_clause(follows.start, "bare" if bare else None)


_HANDLERS: dict[Tag, Callable[[Reader, Cue], None]] = {
    **dict.fromkeys((Tag.GO, Tag.FOLLOW, Tag.TAKE), Reader._on_motion),
    **dict.fromkeys((Tag.START, Tag.FROM), Reader._on_origin),
    **dict.fromkeys((Tag.COMMA, Tag.AND, Tag.THEN, Tag.PAUSE, Tag.ARROW), Reader._on_break),
    **{tag: handler for tag in Tag if (handler := getattr(Reader, f"_on_{tag.name.lower()}", None))},
}
