"""Turns, ramps and exits."""

from routeval.core.step import Step
from routeval.parse.steps import roles
from routeval.parse.steps.cue import Cue
from routeval.parse.steps.draft import SIDES, Draft

MAX_ROUNDABOUT_EXIT = 6


def read_veer(d: Draft, cue: Cue) -> None:
    d.moving |= not d.remark
    if cue.detail != "plain" and d.turned and d.steps[-1].turn and not d.steps[-1].roads:  # "the left fork"
        d.steps[-1].degree = cue.detail
    elif cue.detail != "plain":
        d.degree = cue.detail


def read_turn(d: Draft, cue: Cue) -> None:
    turn = cue.detail
    if turn == "either" and (d.remark or (d.turned and d.steps[-1].turn)):
        return
    if d.correcting and (turns := [step for step in d.steps[-2:] if step.turn in SIDES]):
        turns[-1].turn, d.moving, d.turned = turn, True, True
        return
    if (
        d.restating
        and (made := [s for s in d.steps[-2:] if s.turn])
        and made[-1].turn in (turn, "either")
        and not d.steps[-1].has_ended
    ):
        made[-1].turn = turn
        return

    def fits(step: Step) -> bool:
        anew = d.joined_by in ("then", "and") and not d.in_clause  # "turn right, then right on Oak" is two turns
        if step.turn in (None, "either", "straight"):
            is_waiting = step.roundabout and not step.roads and not (anew and step.roundabout_exit)
            return (
                step.is_empty
                or is_waiting
                or (d.in_clause and not step.becomes)
                or (step.turn == "either" and not anew)
            )
        return step.turn == turn and not anew and (d.in_clause or not step.roads) and not (d.turned and step.roads)

    role = d.role
    roles.end_at_noticed(d, cue)
    step = d.manoeuvre(cue, fits)
    step.degree = step.degree if step.turn == turn and d.degree == "plain" else d.degree
    step.turn, step.announces = turn, d.announcing
    d.role, d.degree = "bare" if role == "road" and not step.roads else None, "plain"
    roles.take_subject(d, step)
    corner = [clue.name for before in d.steps[-2:-1] for clue in before.clues[-1:] if clue.at_turn and clue.name]
    if any(name.proper and name.span[0] >= step.span[0] for name in corner):
        d.sealed = step


def read_straight(d: Draft, cue: Cue) -> None:
    if d.remark:
        return
    d.moving, step = True, d.own
    if step is None or (step.has_travel and step.span[1] <= d.clause_start) or d.roundabout:
        step = d.begin(cue)
    if step.turn is None and not step.roads and not step.has_travel:
        step.turn = "straight"
    d.extend(step, cue)


def read_ramp(d: Draft, cue: Cue) -> None:
    if d.remark or cue.detail == "seen":
        d.noticed, d.role = cue, None
    elif d.steps or cue.detail != "exit" or d.role:
        step = d.manoeuvre(cue, lambda step: d.in_clause or not (step.roads or step.roundabout_exit))
        step.ramp, d.role = not step.roundabout, None
    else:
        d.role, d.moving = "origin", True  # "exit onto Elm", from a car park


def read_exit(d: Draft, cue: Cue) -> None:
    number = cue.value if isinstance(cue.value, str) else cue.value.text.upper()
    if d.roundabout:
        return  # the junction's number
    unnumbered = [step for step in d.steps[-2:] if step.ramp and step.exit is None]
    if d.remark or cue.detail == "seen":
        d.noticed = Cue(cue.kind, cue.start, cue.end, number)
        for step in unnumbered[-1:] if d.remark else ():  # "I believe it's exit 118B"
            step.exit = number
        return
    if cue.detail == "ahead":
        step = d.begin(cue)
        step.tentative = True
    elif unnumbered and unnumbered[-1] is d.own:
        step = d.extend(unnumbered[-1], cue)
    else:
        joined = d.turned
        step = d.manoeuvre(cue, lambda step: step.exit is None and (not step.roads or joined))
    step.ramp, step.exit, d.role = not step.roundabout, number, None


def read_nth(d: Draft, cue: Cue) -> None:
    if cue.detail == "numbered" and not (cue.value.isdigit() and int(cue.value) <= MAX_ROUNDABOUT_EXIT):
        return
    on_highway = d.steps and d.own is None and any(name.way == "freeway" for name in d.steps[-1].roads)
    if on_highway and not d.roundabout and cue.detail != "circling":
        read_ramp(d, cue)
        return
    joined = d.in_clause
    step = d.manoeuvre(cue, lambda step: not (step.roundabout_exit or step.exit) and (not step.roads or joined))
    step.roundabout, step.ramp, d.role = True, False, None
    step.roundabout_exit = cue.value.number if cue.detail == "counted" else int(cue.value)
    roles.take_subject(d, step)
