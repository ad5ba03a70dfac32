"""Cues to steps. Within a clause their order hardly matters: each fills its place in the step being told."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from routeval.core.geo import COMPASS
from routeval.core.step import Clue, Count, Feature, Step
from routeval.parse.steps import roles
from routeval.parse.steps.cue import Cue
from routeval.parse.steps.draft import Draft, Role

SIDES = ("left", "right")
MAX_ROUNDABOUT_EXIT = 6

_ACTS = {"go", "follow", "take", "onto", "turn", "straight", "pass", "ramp", "exit", "nth", "becomes", "leave", "count"}
# Cues that only say what the next name is.
_ROLES: dict[str, Role] = {
    "from": "origin", "at": "at", "after": "after", "before": "before", "see": "seen", "toward": "toward",
    "bare": "bare", "alias": "alias", "alias.aside": "aside", "or": "alternative", "on.perhaps": "perhaps",
    "signs.bare": "sign", "also.at": "at", "to.measured": "end", "on.out": "road",
}  # fmt: skip


def read_sentence(draft: Draft, cues: list[Cue], item: int) -> None:
    """Add what a rewritten sentence says to the draft."""
    if not cues:
        return
    draft.begin_sentence(cues[0].start, item)
    last_name = max((cue.start for cue in cues if cue.tag == "name" and cue.value.proper), default=0)
    last_act = max((cue.start for cue in cues if cue.tag in _ACTS), default=0)
    for cue, follows in zip(cues, [*cues[1:], cues[-1]], strict=True):
        tag = cue.tag
        draft.names_later, draft.acts_later = cue.start < last_name, cue.start < last_act
        draft.led_by = tag if tag in ("on", "onto", "take", "follow", "bare") else draft.led_by
        if role := _ROLES.get(cue.kind) or (tag not in _READERS and _ROLES.get(tag)):
            roles.expect(draft, role)
        elif tag in ("comma", "and", "then", "pause", "arrow"):
            _break(draft, cue, follows)
        elif read := _READERS.get(tag):
            read(draft, cue)
    if draft.own and draft.onward_m:
        draft.own.distance_m = draft.onward_m


def _break(d: Draft, cue: Cue, follows: Cue) -> None:
    if cue.kind == "then.leg" or (cue.tag == "arrow" and d.own and (d.own.roads or d.own.ramp or d.placed)):
        d.first_of_sentence, d.lead_in = len(d.steps), None
    d.begin_clause(follows.start, cue.tag)
    d.role = "perhaps" if cue.kind == "then.perhaps" else None


def _go(d: Draft, cue: Cue) -> None:
    if cue.detail == "drive" and d.vehicle is None:
        d.vehicle = "driven"
    elif cue.detail == "walk" and d.vehicle in ("driven", "parked"):
        d.vehicle, d.new_mode = "left", "walk"
    if not d.remark:
        d.moving, d.announcing = True, cue.detail == "soon"
        d.role = None if cue.detail != "on" else d.role


def _face(d: Draft, cue: Cue) -> None:
    d.role, d.moving, d.remark = None, True, False


def _take(d: Draft, cue: Cue) -> None:
    d.role, d.moving, d.remark = "road", True, False


def _leave(d: Draft, cue: Cue) -> None:
    d.role, d.moving = "origin", True


def _on(d: Draft, cue: Cue) -> None:
    d.role = "road" if d.moving else None


def _to(d: Draft, cue: Cue) -> None:
    d.role, d.turned = None if d.remark else "end", False


def _pass(d: Draft, cue: Cue) -> None:
    if d.remark:
        d.role = "seen"
    else:
        d.role, d.moving, d.turned = cue.detail if cue.detail in ("cross", "through") else "pass", True, False


def _with(d: Draft, cue: Cue) -> None:
    d.role = "seen"


def _remark(d: Draft, cue: Cue) -> None:
    d.remark, d.moving, d.turned, d.role = True, False, False, None


def _signs(d: Draft, cue: Cue) -> None:
    step = d.own
    if d.moving and (
        step is None or step.has_travel or not (d.in_clause or (step.is_manoeuvre and d.joined_by == "comma"))
    ):
        d.begin(cue).vague = True
    d.role = "sign" if d.own and not d.remark else None


def _vague(d: Draft, cue: Cue) -> None:
    d.moving, d.role = True, "end"
    d.begin(cue).vague = True


def _back(d: Draft, cue: Cue) -> None:
    if not d.remark and not d.turned:
        d.moving, step = True, d.current(cue)
        step.back, step.vague = True, step.vague or not step.roads


def _becomes(d: Draft, cue: Cue) -> None:
    if cue.detail == "as" and (d.remark or not d.steps):
        return
    step = d.own
    if (
        step is None
        or step.roads
        or step.has_travel
        or (d.is_sealed and step.degree != "slight")
        or id(step) in d.remarks
    ):
        step = d.begin(cue)
    step.becomes = cue.detail != "as" and (step.turn not in SIDES or step.degree == "slight")
    d.role, d.moving, d.remark, d.turned = "road", True, False, False


def _veer(d: Draft, cue: Cue) -> None:
    d.moving |= not d.remark
    if cue.detail != "plain" and d.turned and d.steps[-1].turn and not d.steps[-1].roads:  # "the left fork"
        d.steps[-1].degree = cue.detail
    elif cue.detail != "plain":
        d.degree = cue.detail


def _turn(d: Draft, cue: Cue) -> None:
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


def _straight(d: Draft, cue: Cue) -> None:
    if d.remark:
        return
    d.moving, step = True, d.own
    if step is None or (step.has_travel and step.span[1] <= d.clause_start) or d.roundabout:
        step = d.begin(cue)
    if step.turn is None and not step.roads and not step.has_travel:
        step.turn = "straight"
    d.extend(step, cue)


def _heading(d: Draft, cue: Cue) -> None:
    degrees, step = 45.0 * COMPASS.index(cue.detail), d.own
    if d.remark:
        return
    is_another = step is not None and step.heading_deg not in (None, degrees) and (step.has_travel or not d.in_clause)
    is_another |= d.is_sealed and d.names_later
    if step is None or is_another or id(step) in d.remarks or (d.lead_in is not None and step.has_ended):
        step = d.begin(cue)
    if step.heading_deg is None:
        step.heading_deg = degrees
    d.moving, d.role = True, d.role if d.role == "road" else None
    d.extend(step, cue)


def _distance(d: Draft, cue: Cue) -> None:
    if d.role in ("after", "at"):
        d.role = None
        if not (d.turned or d.acts_later) and d.steps and d.steps[-1].distance_m:
            return  # it tells the last step's length again
        step = d.leg_before(cue)
    elif d.moving:
        step = d.current(cue)
        if step.distance_m is not None and not d.in_clause and d.joined_by in ("and", "then"):
            step = d.begin(cue)
    elif not d.steps or (d.steps[-1].distance_m and d.steps[-1].item == d.item):
        return
    else:
        step = d.current(cue) if d.own and not d.remark else d.sight(cue)
    step.distance_m = step.distance_m or cue.value


def _count(d: Draft, cue: Cue) -> None:
    unit = d.counted if cue.detail == "same" else cue.detail
    count: Count = replace(cue.value, unit=unit, passing=d.role in ("pass", "cross", "through", "after"))

    def is_uncounted(step: Step) -> bool:
        is_told_again = count.ordinal and step.count == count
        return is_told_again or (step.count is None and not any(clue.feature for clue in step.clues))

    if unit in SIDES:
        _turn(d, Cue(f"turn.{unit}", cue.start, cue.end))
        d.leg_before(cue, is_uncounted).count = replace(count, passing=False)
        return
    d.counted = unit
    if d.role == "after" and unit == "block":
        count = replace(count, passing=False)
    if d.role == "before":
        feature = cast(Feature, "junction" if unit == "block" else unit)
        (d.current(cue) if d.in_clause else d.leg_before(cue)).clues.append(Clue("toward", feature=feature))
    elif d.role in ("after", "at") or (d.turned and d.role in ("road", None) and count.ordinal):
        if not (
            d.role == "after" and (d.placed or d.listed == "at")
        ):  # "at the second light, after the first" counts once
            d.leg_before(cue, is_uncounted).count = count
    elif d.moving or d.role == "end" or (d.steps and not d.remark and d.role != "seen"):
        step = d.current(cue)
        (step if is_uncounted(step) else d.begin(cue)).count = count
    d.listed, d.role = d.role, d.role if d.role == "at" else None


def _feature(d: Draft, cue: Cue) -> None:
    feature, role = cue.detail, d.role
    d.counted = {"light": "light", "stop_sign": "stop_sign", "junction": "block"}.get(feature, d.counted)
    if feature == "roundabout" and d.turned:
        d.extend(d.steps[-1], cue).roundabout = True
    elif feature == "roundabout" and role in ("at", "road", "bare", None) and not d.remark:
        d.roundabout, d.lead_in = True, d.clause_start if d.lead_in is None else d.lead_in
    elif role == "at" and not d.remark and not d.placed:
        d.leg_before(cue).clues.append(Clue("end", feature=feature, at_turn=True))
    elif role == "end":
        d.current(cue).clues.append(Clue("end", feature=feature))
        d.roundabout = feature == "roundabout"
    elif role in ("pass", "cross", "through") and feature in ("light", "stop_sign", "junction"):
        step = d.current(cue)
        (d.begin(cue) if step.count else step).clues.append(Clue("pass", feature=feature))
    elif role == "before" and feature != "roundabout":
        (d.current(cue) if d.in_clause and not d.turned else d.leg_before(cue)).clues.append(
            Clue("toward", feature=feature)
        )
    d.listed, d.role = role, None


def _ramp(d: Draft, cue: Cue) -> None:
    if d.remark or cue.detail == "seen":
        d.noticed, d.role = cue, None
    elif d.steps or cue.detail != "exit" or d.role:
        step = d.manoeuvre(cue, lambda step: d.in_clause or not (step.roads or step.roundabout_exit))
        step.ramp, d.role = not step.roundabout, None
    else:
        _leave(d, cue)  # "exit onto Elm", from a car park


def _exit(d: Draft, cue: Cue) -> None:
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


def _nth(d: Draft, cue: Cue) -> None:
    if cue.detail == "numbered" and not (cue.value.isdigit() and int(cue.value) <= MAX_ROUNDABOUT_EXIT):
        return
    on_highway = d.steps and d.own is None and any(name.way == "freeway" for name in d.steps[-1].roads)
    if on_highway and not d.roundabout and cue.detail != "circling":
        _ramp(d, cue)
        return
    joined = d.in_clause
    step = d.manoeuvre(cue, lambda step: not (step.roundabout_exit or step.exit) and (not step.roads or joined))
    step.roundabout, step.ramp, d.role = True, False, None
    step.roundabout_exit = cue.value.number if cue.detail == "counted" else int(cue.value)
    roles.take_subject(d, step)


def _arrive(d: Draft, cue: Cue) -> None:
    step = d.own if d.in_clause and not d.turned else None
    if step is None and d.own and d.lead_in is None and d.role == "end":  # "go on until you arrive"
        step = d.own
    if step is None and d.own and d.own.arrives:
        step = d.own
    step = d.extend(step or d.begin(cue), cue)
    step.arrives, d.turned, d.role = True, False, None
    d.remarks.discard(id(step))


def _ahead(d: Draft, cue: Cue) -> None:
    d.side_ahead = cue.detail


def _onward(d: Draft, cue: Cue) -> None:
    d.onward_m = cue.value


def _flag(name: str, value: object = True) -> Callable[[Draft, Cue], None]:
    return lambda draft, _: setattr(draft, name, value)


_READERS: dict[str, Callable[[Draft, Cue], None]] = {
    "go": _go, "face": _face, "follow": _take, "take": _take, "onto": _take, "leave": _leave, "start": _leave, "on": _on, "to": _to,
    "pass": _pass, "with": _with, "remark": _remark, "signs": _signs, "vague": _vague, "back": _back,
    "becomes": _becomes, "veer": _veer, "turn": _turn, "straight": _straight, "heading": _heading,
    "distance": _distance, "count": _count, "feature": _feature, "ramp": _ramp, "exit": _exit, "nth": _nth,
    "arrive": _arrive, "name": roles.read_name, "also": roles.read_also, "it": roles.read_it,
    "beside": roles.read_beside, "names": roles.read_naming, "subject": roles.read_subject,
    "ahead": _ahead, "onward": _onward,
    "correction": _flag("correcting"), "again": _flag("restating"), "park": _flag("vehicle", "parked"),
}  # fmt: skip
