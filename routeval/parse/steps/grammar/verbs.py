"""Verbs: turning, going on, leaving, and the words that take one back or only describe."""

from routeval.parse.steps.grammar.reader import CLAUSE_BREAKS, Reader
from routeval.parse.steps.lexicon import Cue, Tag

MAX_REFERENCE = 80  # characters from a ramp to the "it" that means it
_BENDS = [Tag.REMARK, Tag.SIDE, Tag.COMMA, Tag.THEN]
_AFTER_A_BARE_SIDE = {
    None, Tag.ON, Tag.ONTO, Tag.AT, Tag.HEADING, Tag.PAUSE, Tag.COMMA, Tag.THEN, Tag.AND, Tag.ARROW, Tag.NAME,
    Tag.TOWARD, Tag.LEAVE, Tag.AFTER, Tag.TO, Tag.DISTANCE, Tag.FOR, Tag.PAST, Tag.SIGNS, Tag.FROM, Tag.BEFORE,
    Tag.IN, Tag.BACK,
}  # fmt: skip


def on_motion(r: Reader, cue: Cue) -> None:
    if r.remark and r.tag(-1) is not Tag.TO and cue.tag is Tag.GO:
        return
    r.moving, r.remark = True, False
    r.role = "road" if cue.tag is not Tag.GO or r.names_road(1) else None
    if r.role is None and r.tag(1) is Tag.NAME and r.tag(2) in (Tag.TO, Tag.HEADING) and r.cues[r.at + 1].value.proper:
        r.role = "bare"  # "cruise Lincoln to the ocean"
    if r.tag(-1) is not Tag.TO:
        r.turned = False


def on_veer(r: Reader, cue: Cue) -> None:
    follows = r.tag(1)
    seen = r.steps[-1].clues[-1] if r.steps and r.steps[-1].clues else None
    if r.tag(-1) is Tag.SIDE:  # "the left fork"
        if r.turned:
            r.steps[-1].degree = cue.value
    elif (
        seen
        and seen.side
        and seen.name
        and seen.name.road_like
        and cue.value == "plain"
        and (follows is None or r.tag(2) is Tag.IT or (follows is Tag.IN and r.tag(2) is None))
    ):
        r.steps[-1].clues.pop()  # "Oak Street will be on your left; turn onto it"
        r.turn(cue, seen.side)
        r.steps[-1].roads.append(seen.name)
    elif _follows_closely(r, 0, Tag.BEFORE, Tag.AFTER, Tag.PAST) and follows not in (
        Tag.ONTO,
        Tag.SIDE,
    ):  # "just before the turning up the hill"
        r.remark, r.role = True, None
    elif follows in (Tag.ONTO, Tag.ON, Tag.HEADING, Tag.AT, Tag.TOWARD) and not r.remark:
        r.turn(cue, "either", cue.value)
    elif follows is Tag.COUNT:
        r.moving = True


def _follows_closely(r: Reader, offset: int, *tags: Tag) -> bool:
    """Whether a cue comes after one of these with at most a short word between."""
    at = r.at + offset
    return r.tag(offset - 1) in tags and r.cues[at].start - r.cues[at - 1].end <= len(" you've ")


def _is_told_again(r: Reader, cue: Cue) -> bool:
    """ "After you turn left" looks back, and in "it bends left, then right" the road does the turning."""
    if r.tag(-1) is Tag.VEER and _follows_closely(r, -1, Tag.AFTER):
        return bool(r.steps) and r.steps[-1].turn == cue.value
    last, lead = r.steps[-1] if r.steps else None, r.cues[r.at - 1 - (r.tag(-1) is Tag.VEER)]
    looks_back = r.at > 0 and (lead.tag in (Tag.AS, Tag.REMARK) or lead.value == "where") and r.tag(1) in CLAUSE_BREAKS
    moved_on = last and (last.distance_m or last.count or any(clue.role == "end" for clue in last.clues))
    just_made = last and last.item == r.item and last.roads and last.turn in (cue.value, "either") and not moved_on
    if last and looks_back and just_made:
        last.turn = cue.value  # "it is a sharp left"
        return True
    if r.at == 0 and cue.value == "right" and r.tag(1) is Tag.AT:  # "Right at the end, turn left"
        clause = next((i for i, later in enumerate(r.cues) if later.tag in CLAUSE_BREAKS), 0)
        return r.tag(clause) is Tag.COMMA and r.tag(clause + 1) is Tag.VEER
    bends = [r.tag(offset) for offset in (-4, -3, -2, -1)]
    return r.tag(1) in CLAUSE_BREAKS and (bends == _BENDS or bends[1:] == [*_BENDS[:2], Tag.THEN])


def on_side(r: Reader, cue: Cue) -> None:
    before = r.cues[r.at - 1] if r.at else None
    spelt_out = cue.end - cue.start > len("right")  # "a left there brings you out by the pier"
    if _is_told_again(r, cue):
        r.role = None
    elif before and before.tag is Tag.VEER:
        r.turn(cue, cue.value, before.value)
    elif before and before.tag in (Tag.ALIAS, Tag.NAME) and cue.end - cue.start == 1 and r.tag(1) is Tag.NAME:
        r.new_clause(cue.start)  # "Elm ↰ Oak", "L Elm / R Oak"
        r.turn(cue, cue.value)
    elif before and before.tag is Tag.FOLLOW:
        r.turn(cue, cue.value, "slight")
    elif before and before.tag in (Tag.GO, Tag.TAKE, Tag.FACE, Tag.CORRECTION, Tag.RAMP):
        r.turn(cue, cue.value, "slight" if before.tag is Tag.RAMP else "plain")
    elif not r.steps and r.at == 0 and r.tag(1) is Tag.COMMA and r.tag(2) not in _AFTER_A_BARE_SIDE - {Tag.NAME, None}:
        return  # "Right, this is easy"
    elif (
        spelt_out
        and before
        and before.tag is Tag.NAME
        and (r.at == 1 or not before.value.proper)
        and r.tag(-2) in CLAUSE_BREAKS
        and not before.value.road_like
    ):
        r.turn(cue, cue.value)  # "chuck a left", or any other verb
    elif r.tag(-1) in CLAUSE_BREAKS and (spelt_out or (r.at == 0 and r.tag(1) is Tag.BECOMES)):
        r.turn(cue, cue.value)
        r.role = r.role if r.tag(1) is not Tag.NAME or r.cues[r.at + 1].value.proper else None
    elif r.tag(1) in _AFTER_A_BARE_SIDE and (not r.remark or r.tag(1) in (Tag.ONTO, Tag.ON)):
        follows = r.cues[r.at + 1] if r.tag(1) is Tag.NAME else None
        leads = (r.tag(-1) in CLAUSE_BREAKS or r.tag(-1) is Tag.AS) and r.tag(1) is not Tag.IN
        directs = r.tag(1) is Tag.ONTO or (r.tag(1) is Tag.ON and r.tag(2) is not Tag.TO)
        directs = directs or (r.own() is not None and r.steps[-1].roundabout)
        if (leads or directs) and (follows is None or follows.value.proper):
            r.turn(cue, cue.value)


def on_straight(r: Reader, cue: Cue) -> None:
    if r.remark:
        return
    r.moving = True
    step = r.own()
    if step is None or step.has_travel or r.roundabout:
        step = r.begin(cue)
    if step.turn is None and not step.roads:
        step.turn = "straight"
    r.role = "road" if r.tag(1) in (Tag.NAME, Tag.PAUSE) else None


def on_around(r: Reader, cue: Cue) -> None:
    is_icon = cue.end - cue.start <= 2 and r.tag(1) in (Tag.SIDE, Tag.VEER)  # "↩ Left onto Oak"
    if r.tag(1) is Tag.SIDE and r.tag(2) in (Tag.ON, Tag.ONTO) and not is_icon:
        r.turn(cue, r.cues[r.at + 1].value, "sharp")  # "double back left onto Oak"
    elif not is_icon:
        r.turn(cue, "around")


def on_leave(r: Reader, cue: Cue) -> None:
    r.moving, r.role = True, "origin"
    r.turned = False


def on_origin(r: Reader, cue: Cue) -> None:
    r.role = "origin"
    r.moving |= cue.tag is Tag.START


def on_vague(r: Reader, cue: Cue) -> None:
    r.moving, r.role = True, "end"
    if r.tag(-1) is Tag.TO and r.tag(-2) is Tag.NAME and r.listed == "road":
        return  # "take Elm to get to Oak"
    if r.tag(1) is not Tag.ON or not r.names_road(2):  # "make your way up Elm Street" says how
        r.begin(cue).vague = True


def on_back(r: Reader, cue: Cue) -> None:
    if not r.remark and not r.turned and (r.moving or r.tag(-1) is not Tag.NAME):  # not "a garden out back"
        r.moving = True
        step = r.current(cue)
        step.back = True
        step.vague |= not step.roads and r.tag(1) is not Tag.ONTO


def on_becomes(r: Reader, cue: Cue) -> None:
    follows = r.cues[r.at + 1] if r.tag(1) is Tag.NAME else None
    if follows and follows.value.proper:
        step = r.own()
        if step is None or step.roads or step.has_travel or r.is_sealed(step):
            step = r.begin(cue)
        step.becomes = step.turn not in ("left", "right") or step.degree == "slight"
        r.role, r.moving, r.remark, r.turned = "road", True, False, False


def on_as(r: Reader, cue: Cue) -> None:
    """ "It enters town as Elm Street", but not "as Elm Street bends"."""
    if r.names_road(1) and r.tag(2) not in (Tag.BECOMES, Tag.REMARK, Tag.NAME) and r.steps and not r.remark:
        r.role, r.moving = "road", True


def on_it(r: Reader, cue: Cue) -> None:
    """After "turn left and follow it", a road that comes later is another step."""
    step = r.own()
    signs = [seen.value for seen in r.noticed[:4] if seen.tag is Tag.NAME and seen.value.proper]
    if r.noticed and r.noticed[0].tag is Tag.EXIT and r.tag(-1) is Tag.TAKE:
        number, step = r.noticed[0].value, r.begin(cue)
        step.ramp, step.exit, step.signs = True, number, signs[:1]
    elif signs and r.noticed[0].tag is Tag.NAME:
        seen = [clue for step in r.steps[-1:] for clue in step.clues if clue.name is signs[0] and clue.side]
        if r.tag(-1) in (Tag.TAKE, Tag.ONTO) or (r.tag(-1) is Tag.FOLLOW and (seen or not r.steps)):
            step = r.begin(cue)
            step.roads, step.turn = signs[:1], seen[0].side if seen else None
            for clue in seen:
                r.steps[-2].clues.remove(clue)
    elif signs and r.tag(-1) is Tag.TAKE:
        start, step = r.noticed[0].start, r.begin(cue)
        step.ramp, step.span = True, (max(start, cue.end - MAX_REFERENCE), cue.end)
        (step.roads if signs[0].text[-1].isdigit() else step.signs).append(signs[0])
    elif step and step.is_manoeuvre and not step.roads and r.tag(-1) in (Tag.FOLLOW, Tag.TAKE):
        r.sealed = step


def on_correction(r: Reader, cue: Cue) -> None:
    r.correcting = True


def on_remark(r: Reader, cue: Cue) -> None:
    step = r.own()
    if r.at == 0 and r.steps and r.steps[-1].item == r.item and len(r.cues) == 2 and r.tag(1) is Tag.NAME:
        step = r.steps[-1]  # "Turn left. This is Oak Street"
        placed = any(clue.name and clue.name.road_like for before in r.steps[-2:-1] for clue in before.clues[-1:])
        r.first_of_sentence -= step.turn in ("left", "right") and not (step.roads or placed)
    turns = step and (step.turn in ("left", "right") or step.roundabout_exit)
    unnamed_turn = step and turns and not (step.roads or step.has_travel or r.is_sealed(step))
    names_road = r.names_road(1) or (r.tag(1) is Tag.REMARK and r.names_road(2))
    names_alone = r.tag(1) is Tag.NAME and r.cues[r.at + 1].value.proper and r.tag(2) is None
    if unnamed_turn and (names_road or names_alone) and r.tag(-1) in (*CLAUSE_BREAKS, Tag.COUNT, Tag.REMARK):
        r.role = "road" if names_road else "bare"  # "the next left, which is Oak Street"
    elif r.cues[0].tag is Tag.FROM and r.at <= 2 and r.names_road(1) and r.steps:
        r.role, r.moving = "road", True  # "from the beach it's Oak Street"
    else:
        r.remark, r.moving, r.turned, r.role, r.listed = True, False, False, None, None
