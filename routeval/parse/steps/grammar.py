"""Cues to steps. Within a clause their order hardly matters: each fills its place in the step being told."""

from collections.abc import Callable

from routeval.parse.steps import manoeuvres, roles, travel
from routeval.parse.steps.cue import Cue
from routeval.parse.steps.draft import SIDES, Draft, Role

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
    for at, (cue, follows) in enumerate(zip(cues, [*cues[1:], cues[-1]], strict=True)):
        tag = cue.tag
        draft.road_next = tag == "heading" and _names_a_road(cues[at + 1 : at + 4])
        draft.names_later, draft.acts_later = cue.start < last_name, cue.start < last_act
        if tag in ("on", "onto", "take", "follow", "bare"):
            draft.led_by, draft.led_along = tag, cue.kind in ("on.along", "follow", "take")
        if role := _ROLES.get(cue.kind) or (tag not in _READERS and _ROLES.get(tag)):
            roles.expect(draft, role)
        elif tag in ("comma", "and", "then", "pause", "arrow"):
            _break(draft, cue, follows)
        elif read := _READERS.get(tag):
            read(draft, cue)
    if draft.own and draft.onward_m:
        draft.own.distance_m = draft.onward_m


def _names_a_road(cues: list[Cue]) -> bool:
    on, name, *_ = *(cue for cue in cues if cue.tag != "go"), None, None
    return bool(on and name and on.tag in ("on", "onto") and name.tag == "name" and name.value.proper)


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
    elif cue.detail == "out":  # "leave the roundabout" may only finish the step that entered it
        last = next((step for step in reversed(d.steps) if step.is_manoeuvre or step.roads), None)
        d.roundabout = not (last and last.roundabout)
    if not d.remark:
        d.moving, d.announcing = True, cue.detail == "soon"
        d.role = None if cue.detail != "on" else d.role


def _park(d: Draft, cue: Cue) -> None:
    if d.steps:  # before any step, "leave the car" is advice to walk the whole way
        d.vehicle = "parked"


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
        or (d.is_sealed and (step.degree != "slight" or d.remark))
        or id(step) in d.remarks
    ):
        step = d.begin(cue)
    d.sealed = None if d.sealed is step else d.sealed  # "at the bank, Elm bears left and becomes Oak" is one step
    step.becomes = cue.detail != "as" and (step.turn not in SIDES or step.degree == "slight")
    d.role, d.moving, d.remark, d.turned = "road", True, False, False


def _ahead(d: Draft, cue: Cue) -> None:
    d.side_ahead = cue.detail


def _onward(d: Draft, cue: Cue) -> None:
    d.onward_m = cue.value


def _flag(name: str, value: object = True) -> Callable[[Draft, Cue], None]:
    return lambda draft, _: setattr(draft, name, value)


_READERS: dict[str, Callable[[Draft, Cue], None]] = {
    "go": _go, "face": _face, "follow": _take, "take": _take, "onto": _take, "leave": _leave, "start": _leave,
    "on": _on, "to": _to, "pass": _pass, "with": _with, "remark": _remark, "signs": _signs, "vague": _vague,
    "back": _back, "becomes": _becomes, "ahead": _ahead, "onward": _onward,
    "correction": _flag("correcting"), "again": _flag("restating"), "park": _park,
    "veer": manoeuvres.read_veer, "turn": manoeuvres.read_turn, "straight": manoeuvres.read_straight,
    "ramp": manoeuvres.read_ramp, "exit": manoeuvres.read_exit, "nth": manoeuvres.read_nth,
    "heading": travel.read_heading, "distance": travel.read_distance, "count": travel.read_count,
    "feature": travel.read_feature, "arrive": travel.read_arrive,
    "name": roles.read_name, "also": roles.read_also, "it": roles.read_it, "beside": roles.read_beside,
    "names": roles.read_naming, "subject": roles.read_subject,
}  # fmt: skip
