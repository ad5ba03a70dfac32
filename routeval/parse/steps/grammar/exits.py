"""Ramps, freeway exits, and the exits of a roundabout."""

import re

from routeval.parse.steps.grammar.reader import CLAUSE_BREAKS, Reader
from routeval.parse.steps.grammar.verbs import on_leave
from routeval.parse.steps.lexicon import Cue, Tag

_FREEWAY = re.compile(r"(?:I|US|Interstate)[- ]?\d")
_IN_PASSING = ("at", "after", "pass", "cross", "seen", "origin", "before")


def on_ramp(r: Reader, cue: Cue) -> None:
    before, follows = r.tag(-1), r.tag(1)
    if r.remark or r.role == "seen":
        r.noticed = r.cues[r.at :]
    if follows is Tag.REMARK and not r.moving:  # "the ramp splits"
        return
    if r.remark or before is Tag.FEATURE or (follows is Tag.FEATURE and r.cues[r.at + 1].value == "roundabout"):
        r.moving, r.role = not r.remark, None
        return
    on_freeway = bool(r.steps) and any(_FREEWAY.match(name.text) for name in r.steps[-1].roads)
    is_verb = before in CLAUSE_BREAKS or before in (Tag.START, Tag.TO, Tag.FOLLOW)
    if (
        is_verb
        and cue.value != "at"
        and not (on_freeway and follows is Tag.NAME and r.cues[r.at + 1].value.proper)
        and (not r.steps or (follows is Tag.NAME and r.cues[r.at + 1].start - cue.end <= 5 and not r.names_road(1)))
    ):
        on_leave(r, cue)  # "exit the mall"
        return
    if cue.value == "exit" and before is Tag.NAME and _goes_on_from_exit(r):
        r.steps[-1].clues.pop()
        r.steps[-1].aim, taken = None, r.begin(r.cues[r.at - 1])
        taken.ramp, taken.signs = True, [r.cues[r.at - 1].value]
        return
    mentioned = r.role in _IN_PASSING or (before is Tag.NAME and r.listed in (*_IN_PASSING, "end"))
    if mentioned or not (r.moving or is_verb):
        return
    step = r.own()
    named = step is not None and before in (Tag.NAME, Tag.HEADING) and step.span[1] > r.clause_start
    if named and r.listed == "road" and len(r.steps) == 1 and r.cues[0].tag is Tag.LEAVE:
        return  # "leave the station by the Oak Street exit"
    if step and named and r.listed == "road":
        step.span = (step.span[0], cue.end)
        r.moving = r.turned = True
        if (
            cue.value != "ramp" and not step.roundabout
        ):  # "the Oak Street exit" names a sign, which may or may not be the next road
            step.signs, step.roads, step.heading_deg = step.roads, [], None
    else:
        step = r.manoeuvre(cue, lambda step: not step.roads and not step.roundabout_exit)
    step.ramp = not step.roundabout
    if not r.steps[:-1] and follows is Tag.ONTO and is_verb:
        step.ramp = False  # out of a car park
    r.role = "sign" if follows is Tag.AT or cue.value == "at" or (is_verb and follows is Tag.NAME) else None
    if cue.value == "off" and follows is Tag.NAME and r.tag(2) in (Tag.ONTO, Tag.AT):
        r.role = None  # "get off Elm onto Oak" leaves Elm


def _goes_on_from_exit(r: Reader) -> bool:
    """ "Go on to the Oak Street exit and head east" takes it."""
    name = r.cues[r.at - 1].value
    is_reached = r.listed in ("end", "at") and any(clue.name is name for s in r.steps[-1:] for clue in s.clues[-1:])
    leaves = r.tag(2) is Tag.VEER or (r.tag(2), r.tag(3)) in ((Tag.GO, Tag.HEADING), (Tag.TAKE, Tag.IT))
    return bool(name.proper) and is_reached and r.tag(1) in (Tag.AND, Tag.COMMA) and leaves


def on_exit(r: Reader, cue: Cue) -> None:
    step = r.own()
    if r.remark or (r.tag(-1) is Tag.IT and r.steps):
        ramps = [step for step in r.steps[-2:] if step.ramp and step.exit is None]
        if ramps:  # "I believe it's exit 118B"
            ramps[-1].exit = cue.value
        return
    if r.tag(-1) is Tag.NAME and r.tag(1) is Tag.REMARK and not r.moving:
        return  # "Oak Road (exit 4) is the one before"
    if r.roundabout and cue.value in tuple("123456") and r.tag(-1) is Tag.TAKE:
        on_nth_exit(r, cue._replace(value=int(cue.value)))
        return
    if r.at and r.cues[r.at - 1].value == "seek":
        r.role = "end"
    elif r.role == "seen":
        r.noticed = r.cues[r.at :]
    if r.role in ("pass", "cross", "after", "before", "seen") or (r.role == "origin" and not r.steps) or r.roundabout:
        return
    if r.tag(-1) is Tag.NAME and r.listed == "at" and any(c.tag is Tag.NTH_EXIT for c in r.cues[r.at : r.at + 4]):
        return  # "at M4 junction 27, take the second exit"
    if r.tag(-1) is Tag.NAME and r.listed in ("pass", "cross", "seen"):  # "past Oak Street (exit 4)"
        return
    if r.role == "end" and not (step and step.ramp):
        step = r.begin(cue)
        step.tentative = True
    elif step and step.ramp and step.exit is None:
        step.span = (step.span[0], cue.end)
    else:
        joined = r.turned
        step = r.manoeuvre(cue, lambda step: step.exit is None and (not step.roads or joined))
    step.ramp, step.exit = True, cue.value
    r.role = r.listed = "sign"


def on_nth_exit(r: Reader, cue: Cue) -> None:
    if r.role in ("pass", "cross"):
        r.role, r.remark, r.moving = None, True, False
        return
    last = r.steps[-1].roads if r.steps else []
    circles = r.roundabout or any(other.value == "roundabout" for other in r.cues)
    if not circles and not r.remark and any(_FREEWAY.match(name.text) for name in last) and r.own() is None:
        on_ramp(r, cue._replace(value="exit"))
        return
    if not r.remark or r.tag(1) is Tag.ONTO or r.subject_road():
        joined = r.turned
        step = r.manoeuvre(cue, lambda step: not (step.roundabout_exit or step.exit) and (not step.roads or joined))
        step.roads += r.subject_road()
        step.roundabout, step.roundabout_exit, step.ramp = True, cue.value, False
        r.role, r.listed = "bare", None
