"""Headings, distances, counts, and the features and sides of a road."""

from dataclasses import replace

from routeval.core.step import Clue, Count, Name, Side, Step
from routeval.parse.steps.grammar.reader import CLAUSE_BREAKS, Reader
from routeval.parse.steps.lexicon import Cue, Tag


def on_heading(r: Reader, cue: Cue) -> None:
    before, follows = r.tag(-1), r.tag(1)
    if r.listed == "origin" and r.names_road(-1) and not r.steps:  # "From Oak Street northbound"
        r.begin(cue).roads.append(r.cues[r.at - 1].value)
        r.listed = "road"
    step = r.own()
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
        Tag.VAGUE,
    )
    told |= before is Tag.TO and r.role == "road"
    told |= r.moving and r.listed == "origin" and follows is Tag.ON
    told |= r.moving and before in (Tag.IT, Tag.DISTANCE, Tag.COUNT, Tag.RAMP, Tag.EXIT)
    told |= (
        before is Tag.NAME
        and step is not None
        and bool(step.roads)
        and step.span[1] >= r.cues[r.at - 1].end
        and r.listed == "road"
    )
    told |= before is Tag.NAME and r.moving and r.cues[r.at - 1].value.generic == "road"
    told |= r.names_road(-1) and step is not None and step.vague and step.aim is r.cues[r.at - 1].value
    told |= before in CLAUSE_BREAKS and (
        follows in (Tag.ON, Tag.TO, Tag.DISTANCE, Tag.COUNT, Tag.FOR, Tag.PAUSE, Tag.TOWARD)
        or (follows is Tag.COMMA and before is Tag.PAUSE)
        or (follows is None and step is not None)
        or r.names_road(1)
    )
    side_of_place = follows is Tag.FEATURE or (
        before in (Tag.ON, Tag.ONTO)
        and not (follows is Tag.NAME and (r.cues[r.at + 1].value.generic or r.cues[r.at + 1].value.proper))
    )
    if not told or side_of_place or (r.remark and before is not Tag.FACE):
        return
    r.moving = True
    if (
        step is None
        or (not step.roads and step.turn is None and any(clue.at_turn for clue in step.clues))  # "at Oak, head east"
        or (step.heading_deg not in (None, cue.value) and step.has_travel)
        or (follows is Tag.NAME and step.roads)
        or (follows is Tag.ON and r.tag(2) is Tag.NAME and step.roads and _is_new_heading(r, step, cue))
    ):
        step = r.begin(cue)
    if step.heading_deg is None:
        step.heading_deg = cue.value
    step.span = (step.span[0], cue.end)
    if follows is Tag.NAME and r.role is None:
        r.role = "bare" if r.names_road(1) else None


def _is_new_heading(r: Reader, step: Step, cue: Cue) -> bool:
    """ "North on Elm, west on Oak"."""
    road: Name = r.cues[r.at + 2].value
    in_new_clause = r.first_of_clause == len(r.steps)
    return in_new_clause and road.proper and (step.heading_deg is not None or step.roads[0].text != road.text)


def _opens_leg(r: Reader, cue: Cue) -> None:
    """ "And one block west on Oak" is a step, though it has no verb."""
    if r.tag(-1) in CLAUSE_BREAKS and (r.tag(1), r.tag(2), r.tag(3)) == (Tag.HEADING, Tag.ON, Tag.NAME):
        r.moving = True
        r.begin(cue)


def on_distance(r: Reader, cue: Cue) -> None:
    _opens_leg(r, cue)
    follows = r.cues[r.at + 1] if r.tag(1) in (Tag.FROM, Tag.BEFORE, Tag.PAST, Tag.AFTER) else None
    is_length = r.moving and r.tag(-1) is Tag.FOR and r.tag(1) is not Tag.FROM  # "go on for a mile past the farms"
    if follows and not is_length and (follows.tag is not Tag.PAST or not r.moving or follows.value == "beyond"):
        return  # "half a mile past Oak" is not the length of the step
    if not r.moving and r.role not in ("after", "at") and (not r.steps or r.tag(1) is Tag.TOTAL):
        return
    leads = not r.moving and not r.remark and r.tag(1) is Tag.COMMA and r.tag(2) in (Tag.VEER, Tag.TAKE)
    step = r.leg_before(cue) if r.role in ("after", "at") or leads else r.current(cue)
    if step.distance_m is None:
        step.distance_m, r.measured_in = cue.value, r.clause_start
    elif r.moving and step is r.own() and r.measured_in != r.clause_start and r.tag(-1) is Tag.FOR:
        step.distance_m, r.measured_in = step.distance_m + cue.value, r.clause_start
    if r.role in ("after", "at"):
        r.role = None


def on_count(r: Reader, cue: Cue) -> None:
    count: Count = cue.value
    _opens_leg(r, cue)
    if count.unit in ("left", "right"):
        r.turn(cue, count.unit)
        r.steps[-1].roads += r.subject_road()
        r.leg_before(cue).count = count
    elif (r.remark and not r.steps) or (r.tag(1) in (Tag.AFTER, Tag.BEFORE) and not r.moving):
        return  # "a block after Oak" is not the length of the step
    else:
        step = r.leg_before(cue) if r.role in ("after", "at") else r.current(cue)
        through = r.role in ("pass", "cross") and count.unit != "block"
        step.count = step.count or (None if through else count)
        if r.role in ("after", "at"):
            r.role = "at" if r.tag(1) is Tag.NAME else None


def on_feature(r: Reader, cue: Cue) -> None:
    role = r.role
    if cue.value == "roundabout":
        if r.tag(-1) in (Tag.RAMP, Tag.LEAVE):
            return
        if r.turned:
            r.steps[-1].roundabout = True
            return
        r.roundabout = role not in ("pass", "cross", "seen") and not r.remark
        if role in ("road", "at", "bare") or r.tag(-1) is Tag.NAME:
            r.lead_in = r.clause_start if r.lead_in is None else r.lead_in
            r.role = None
            return
    if r.tag(-1) is Tag.AT and role == "origin":
        return
    if r.tag(1) is Tag.WITH or (cue.value == "junction" and r.tag(1) is Tag.NAME):
        return
    if cue.value == "road_end" and r.tag(1) in (Tag.RAMP, Tag.NAME):
        r.role = None if r.tag(1) is Tag.RAMP else "seen"
    elif role == "at" and not r.remark:
        r.leg_before(cue).clues.append(Clue("end", feature=cue.value, at_turn=True))
    elif role == "end":
        r.current(cue).clues.append(Clue("end", feature=cue.value))


def on_beside(r: Reader, cue: Cue) -> None:
    side: Side = cue.value
    step = r.own()
    verb = next((c for c in r.cues[max(0, r.at - 2) : r.at] if c.tag is Tag.VEER), None)
    if r.tag(-1) is Tag.FOLLOW and not r.remark:  # "stay to the right"
        r.turn(cue, side, "slight")
        return
    if verb and r.tag(-1) in (Tag.VEER, Tag.PAST) and not r.remark and not r.turned:  # "swing round to the right"
        r.turn(cue, side, verb.value)
        return
    names_it = r.tag(-1) is Tag.NAME and r.listed == "road" and r.cues[r.at - 1].value.proper
    if step and step.turn in (None, "either") and not step.has_travel and names_it and r.tag(-2) is not Tag.WITH:
        step.degree = "slight" if r.tag(-2) is Tag.FOLLOW else step.degree
        step.turn, step.span = side, (step.span[0], cue.end)
        return
    if r.tag(-1) is Tag.COMMA and r.tag(-3) is Tag.REMARK and r.tag(-4) is Tag.VEER and r.names_road(-2):
        r.turn(cue, side)  # "your next turn is Oak Street, on the right"
        r.steps[-1].roads.append(r.cues[r.at - 2].value)
        return
    if step and r.turned and step.turn is None and r.tag(-1) in (Tag.RAMP, Tag.EXIT):
        step.turn, step.degree, step.span = side, "slight", (step.span[0], cue.end)
        return
    if step and r.turned and step.turn == side and r.tag(-2) is Tag.TAKE:
        return
    subject = next((c for c in reversed(r.cues[: r.at]) if c.tag is Tag.NAME or c.tag is Tag.BESIDE), None)
    if subject is None or subject.tag is not Tag.NAME:
        return
    step = r.steps[-1] if r.steps else r.begin(cue)
    for earlier in r.steps[-2:]:
        for i, clue in enumerate(earlier.clues):
            if clue.name is subject.value:
                earlier.clues[i] = replace(clue, side=side)
                return
    if subject.value not in step.roads:
        step.clues.append(Clue("pass", subject.value, side=side))
