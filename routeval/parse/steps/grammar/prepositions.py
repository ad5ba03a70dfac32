"""Prepositions, which say what the next name is to the route, and punctuation."""

from routeval.core.step import Name
from routeval.parse.steps.grammar.reader import CLAUSE_BREAKS, Reader
from routeval.parse.steps.grammar.verbs import on_remark
from routeval.parse.steps.lexicon import Cue, Tag
from routeval.parse.steps.pruning import MOTION


def on_onto(r: Reader, cue: Cue) -> None:
    if r.tag(-1) is Tag.GO and cue.end - cue.start == len("on to") and r.tag(2) is Tag.AND:
        r.role = "end"  # "go on to Oak and turn left"
        return
    r.role, r.moving, r.remark = "road", True, False


def on_on(r: Reader, cue: Cue) -> None:
    if r.role == "origin" and r.tag(-1) is Tag.START and r.tag(1) is not Tag.NAME:
        return
    step = r.own()
    if cue.value == "via" and step and step.roads:
        r.role = "pass"
    elif r.listed == "end" and r.tag(-1) is Tag.NAME and r.names_road(1) and _turns_there(r):
        r.role = "end"  # "until you meet the tracks on Oak Street, and turn right"
    elif cue.value == "into" and r.tag(-1) is Tag.COMMA and step and step.turn and not step.roads and r.names_road(1):
        r.role, r.moving = "road", True
    elif cue.value == "into" and not r.turned:
        r.role = "bare" if r.moving and r.names_road(1) else "pass"
    elif r.moving or _opens_with_road(r) or (r.tag(-1) is Tag.DISTANCE and r.names_road(1) and not r.remark):
        r.role, r.moving = "road", True
    else:
        r.role = None
        r.moving |= r.tag(-1) in CLAUSE_BREAKS and r.tag(2) is Tag.ON and r.names_road(3)  # "along the bay on Oak Road"


def _turns_there(r: Reader) -> bool:
    """Whether the sentence has its road already, and ends with a turn that names none."""
    step = r.own()
    return bool(step and step.roads) and [cue.tag for cue in r.cues[-2:]] == [Tag.VEER, Tag.SIDE]


def _opens_with_road(r: Reader) -> bool:
    """A clause with no verb, such as "then up Oak Hill"."""
    if r.remark or r.tag(-1) not in CLAUSE_BREAKS:
        return not (r.remark or r.steps) and r.names_road(1) and r.tag(2) is Tag.COMMA and r.tag(4) is Tag.HEADING
    step, name = r.own(), r.cues[r.at + 1].value if r.tag(1) is Tag.NAME else None
    goes_on = r.tag(-1) is Tag.THEN or (step is not None and r.cues[r.at].value == "along")
    is_next = goes_on and name is not None and name.proper and r.tag(2) is not Tag.REMARK
    return is_next or r.names_road(1) or bool(step and (step.turn or step.heading_deg is not None) and not step.roads)


def on_to(r: Reader, cue: Cue) -> None:
    if r.remark and r.names_road(1) and Tag.DISTANCE in (r.tag(-1), r.tag(-2)) and r.steps:
        r.role = "end"  # "it is two miles to Oak Street"
    elif r.tag(1) in MOTION or r.remark:
        r.role = None
    elif r.at == 0 and cue.end - cue.start == len("to") and not r.names_road(1):
        on_remark(r, cue)  # "To the museum (0.6 mi)." is a title
    elif r.turned and not r.steps[-1].roads and r.tag(-1) in (Tag.SIDE, Tag.EXIT, Tag.RAMP, Tag.NTH_EXIT):
        r.role = "sign" if r.steps[-1].ramp else "end" if cue.value == "leads" else "bare"
        r.turned = r.role != "end"
    elif r.turned and not r.steps[-1].roads and r.tag(-2) is Tag.FROM and r.names_road(1):
        r.role = "road"  # "turn right from Elm Street to Oak Street"
    elif _goes_onto(r):
        r.new_clause(cue.start, "road")
        r.moving = True
    else:
        r.role, r.turned = "end", False


def _goes_onto(r: Reader) -> bool:
    """In "take 101 to 92 west" and "to westbound Oak", the heading says that the second road is travelled too."""
    step = r.own()
    if step is None or not step.roads or r.listed != "road":
        return False
    numbered = r.names_road(1) and r.cues[r.at + 1].value.text[-1].isdigit() and r.tag(2) is Tag.HEADING
    return numbered or (r.tag(1) is Tag.HEADING and r.tag(2) is Tag.NAME and r.cues[r.at + 2].value.proper)


def on_toward(r: Reader, cue: Cue) -> None:
    r.role = None if r.remark else "toward"


def on_signs(r: Reader, cue: Cue) -> None:
    if r.remark:
        return
    step = r.own()
    at_fork = step is not None and step.is_manoeuvre and not step.has_travel and r.tag(-2) is Tag.COMMA
    if r.moving and not at_fork and (step is None or step.has_travel or r.first_of_clause == len(r.steps)):
        step = r.begin(cue)
        step.vague = True
    r.role = "sign" if step else None


def on_for(r: Reader, cue: Cue) -> None:
    if r.tag(-2) is Tag.LEAVE and r.steps and r.names_road(1):
        r.role = "road"  # "leave it for Highway 9"
    elif r.tag(-1) is Tag.NTH_EXIT and r.names_road(1) and r.steps and r.steps[-1].roundabout:
        r.role = "sign" if _is_freeway(r.cues[r.at + 1].value) else "road"
    elif r.turned and r.tag(-1) is Tag.SIDE and r.names_road(1):
        step = r.steps[-1]
        forks = step.degree == "slight" and any(_is_freeway(name) for earlier in r.steps[-3:] for name in earlier.roads)
        signed = forks or (step.degree == "slight" and _is_freeway(r.cues[r.at + 1].value))
        r.role = "sign" if signed or step.ramp or step.roads else "road"
    else:
        r.role = (
            None if r.tag(1) is not Tag.NAME else "sign" if r.turned else "before" if r.tag(2) is Tag.RAMP else None
        )


def on_at(r: Reader, cue: Cue) -> None:
    if r.role == "sign" and r.tag(-1) is Tag.RAMP:
        return
    if r.is_last_turn():
        r.role, r.turned = "at", True
    elif r.role == "origin" and r.tag(-2) in (Tag.LEAVE, Tag.RAMP) and _means_freeway(r, r.cues[r.at - 1]):
        r.manoeuvre(cue, lambda step: not step.roads).ramp = True  # "leave the motorway at Oak Street"
        r.role = "sign"
    elif r.role != "origin" or r.tag(-1) not in (Tag.START, Tag.NAME, Tag.FEATURE, Tag.COMMA):
        r.role = "at"


def _is_freeway(name: Name) -> bool:
    return name.generic == "freeway" or name.text[-1].isdigit()


def _means_freeway(r: Reader, cue: Cue) -> bool:
    return _is_freeway(cue.value) if cue.tag is Tag.NAME else cue.tag is Tag.IT and bool(r.steps)


def on_in(r: Reader, cue: Cue) -> None:
    if cue.value == "by" and r.moving and not r.turned and r.names_road(1):
        r.role = "road"
    elif r.role != "origin":
        step = r.own()
        r.turned |= (
            r.tag(1) is Tag.DISTANCE
            and r.tag(2) is None
            and step is not None
            and not step.has_travel
            and step.is_manoeuvre
        )
        placed = cue.value == "in" and r.tag(1) is Tag.NAME and r.cues[r.at + 1].value.proper and not r.turned
        r.role = None if r.remark or (r.moving and not r.turned) else "at" if placed else "after"


def on_after(r: Reader, cue: Cue) -> None:
    r.role = "seen" if r.remark else "after"


def on_before(r: Reader, cue: Cue) -> None:
    r.role = "before"


def on_past(r: Reader, cue: Cue) -> None:
    if r.tag(-1) is Tag.DISTANCE and not r.moving:  # "half a mile past Oak, turn left"
        r.role = "after"
        return
    r.role = "seen" if r.remark else "cross" if cue.value == "cross" else "pass"
    if not r.remark:
        r.moving, r.turned = True, False


def on_see(r: Reader, cue: Cue) -> None:
    r.role = "seen"


def on_with(r: Reader, cue: Cue) -> None:
    if r.tag(-1) is not Tag.FEATURE:
        r.role, r.remark, r.turned = "seen", True, False


def on_break(r: Reader, cue: Cue) -> None:
    follows = r.cues[r.at + 1] if r.tag(1) else None
    if follows is None:
        return
    if cue.tag is Tag.AND and follows.tag is Tag.NAME and r.tag(-1) is Tag.NAME:
        return
    if cue.tag is Tag.AND and r.listed == "road" and r.names_road(1) and r.tag(2) is Tag.HEADING:
        r.new_clause(follows.start, "bare")  # "I-5 North and I-90 East"
        return
    if cue.tag is Tag.PAUSE and r.role in ("pass", "cross") and r.tag(-1) is Tag.COUNT:
        return  # "cross three streets: Oak, Elm and Ash"
    if cue.tag is Tag.COMMA and follows.tag is Tag.AT and r.role == "origin" and r.tag(-1) is not Tag.NAME:
        return
    step = r.own()
    bare = cue.tag in (Tag.ARROW, Tag.THEN) or (cue.tag is Tag.PAUSE and (step is None or not step.roads))
    bare &= cue.tag is not Tag.THEN or (
        r.tag(1) is Tag.NAME and r.listed not in ("pass", "cross") and cue.value != "where"
    )
    bare |= (
        cue.tag is Tag.COMMA
        and r.names_road(1)
        and r.listed in (None, "road")
        and r.tag(2) in (Tag.TO, Tag.HEADING, Tag.FOR, *CLAUSE_BREAKS)
        and not r.remark
    )
    turns = step and (step.turn in ("left", "right") or step.roundabout_exit)
    unnamed_turn = step and turns and not (step.roads or step.has_travel or r.is_sealed(step))
    if unnamed_turn and cue.tag is Tag.COMMA and follows.tag is Tag.NAME and r.tag(2) in (*CLAUSE_BREAKS, Tag.ALIAS):
        bare |= follows.value.proper and r.listed not in ("at", "after", "pass")  # "the second left, Broadway"
    if cue.tag in (Tag.THEN, Tag.ARROW, Tag.PAUSE) or follows.tag not in (Tag.NAME, Tag.AND, Tag.ALIAS):
        r.listed = None
    if cue.value == "emoji" and r.at == 0 and follows.tag is Tag.NAME:
        r.turn(cue, "right")  # a line that opens with this arrow, unlike "Elm ➡ Oak"
        return
    if cue.tag is Tag.ARROW and [later.tag for later in r.cues[r.at + 1 :]] == [
        Tag.NAME,
        Tag.COMMA,
        Tag.VEER,
        Tag.SIDE,
    ]:
        r.role, r.turned = "end", False  # "2 km → Oak Street, turn left"
        return
    placed = r.turned and r.tag(-2) is Tag.AT  # "left at Oak → Elm"
    if cue.tag is Tag.ARROW and step and (step.roads or step.ramp or placed):
        r.first_of_sentence, r.lead_in = len(r.steps), None
    r.new_clause(follows.start, "bare" if bare else None)
