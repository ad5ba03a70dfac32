"""Names: the road to take, another name for it, a sign, or something on the way."""

from dataclasses import replace

from routeval.core.step import Clue, Name, Step
from routeval.parse.steps.grammar.reader import CLAUSE_BREAKS, Reader, Role
from routeval.parse.steps.lexicon import Cue, Tag
from routeval.parse.steps.pruning import MOTION

_OPEN_SPACES = {"plaza", "square", "park", "garden", "gardens", "courtyard", "green", "campus", "arcade"}
_LEADS = {*MOTION, Tag.PAST, Tag.SIDE, Tag.TO, Tag.ARROW}


def on_name(r: Reader, cue: Cue) -> None:
    name: Name = cue.value
    step = r.own()
    if r.tag(-1) is Tag.CORRECTION and name.proper and (told := [step for step in r.steps[-2:] if step.roads]):
        told[-1].roads, r.correcting = [name], False
        return
    if r.listed == "road" and step and step.roads and _is_alias(r, name, step):
        step.roads.append(name)
        step.tentative &= not name.road_like
        step.span = (step.span[0], cue.end)
        return
    role = _role_of(r, cue)
    r.role, r.listed = None, role
    _notice(r, cue, role)
    is_way_onto = step and step.is_manoeuvre and not step.roads and name.road_like and r.tag(1) is Tag.HEADING
    if role in ("road", "bare") or (role == "sign" and is_way_onto):  # "the ramp for I-5 South"
        _add_road(r, cue, tentative=role == "bare")
    elif role == "sign" and r.steps:
        r.current(cue).signs.append(name)
    elif role == "at":
        _add_turning_point(r, cue)
    elif role == "origin":
        r.role = "origin" if r.tag(1) is Tag.AT else None
    elif role:
        _add_clue(r, cue, role)


def _role_of(r: Reader, cue: Cue) -> Role | None:
    """The role that the words before gave it, unless its neighbours say otherwise."""
    name: Name = cue.value
    role, before, step = r.role, r.tag(-1), r.own()
    follows = r.cues[r.at + 1] if r.tag(1) else None
    if role in (None, "bare") and before in (Tag.COMMA, Tag.AND, Tag.OR, Tag.ALIAS) and r.tag(1) is not Tag.REMARK:
        listable = name.proper if r.listed != "road" else name.road_like and before is Tag.AND and _lists_roads(r)
        role = r.listed if listable and r.listed else role
    if role is None and name.proper and before is Tag.ALIAS and step and step.turn and not step.roads:
        role = "road"  # "onto the main road (Oak Street)"
    elif role in (None, "bare") and name.road_like and follows and follows.value == "leads":
        role = "road"  # "Oak Street takes you north"
    elif role == "bare":
        role = "road" if before is Tag.ON else None if _is_subject_or_verb(r, name) else role
    elif role == "seen" and r.cues[r.at - 1].value == "seek" and name.road_like and _is_numbered_way(r):
        role = "road"  # "look for I-5 North"
    if role == "road" and follows and follows.tag is Tag.BESIDE and not name.road_like:
        if before is Tag.TAKE and not name.proper and not r.turned:
            r.turn(cue, follows.value)  # "take the narrow lane on your left"
        role = role if before is Tag.TAKE else "seen"  # "keep the sea on your right"
    return "at" if role in ("road", "bare") and _names_roundabout(r) else role


def _is_numbered_way(r: Reader) -> bool:
    return r.cues[r.at].value.text[-1].isdigit() and r.tag(1) is Tag.HEADING and r.tag(2) is None


def _is_subject_or_verb(r: Reader, name: Name) -> bool:
    """ "Marlow is next" and "Chuck a left" open with no road."""
    if r.tag(1) is Tag.SIDE:
        return r.cues[r.at + 1].end - r.cues[r.at + 1].start > len("right")
    describes = r.tag(1) is Tag.NAME and not r.names_road(1) and not name.road_like
    describes |= r.tag(1) in (Tag.EXIT, Tag.FEATURE) and r.tag(2) is Tag.REMARK  # "Oak Road (exit 4) is next"
    return describes or r.tag(1) in (Tag.REMARK, Tag.BESIDE, Tag.BECOMES)


def _is_entered(r: Reader) -> bool:
    """ "Enter Oak Circus and take the second exit"."""
    return r.at > 0 and r.cues[r.at - 1].value == "enter" and (r.tag(2), r.tag(3)) == (Tag.TAKE, Tag.NTH_EXIT)


def _names_roundabout(r: Reader) -> bool:
    following = r.cues[r.at + 1 : r.at + 2]
    numbered = r.tag(1) is Tag.EXIT and r.role == "bare"  # "M4 junction 27, second exit"
    if numbered and any(cue.tag is Tag.NTH_EXIT for cue in r.cues[r.at : r.at + 5]):
        return True
    return _is_entered(r) or any(c.value == "roundabout" and c.start - r.cues[r.at].end < 5 for c in following)


def _notice(r: Reader, cue: Cue, role: Role | None) -> None:
    name, before = cue.value, r.tag(-1)
    is_subject = role is None and (r.tag(1) is Tag.REMARK or before in (Tag.REMARK, Tag.SIGNS))
    is_crossing = name.proper and before is Tag.REMARK and r.tag(-2) in (Tag.COUNT, Tag.FEATURE)
    if (name.road_like or is_crossing) and (is_subject or role == "seen") and not r.noticed:
        r.noticed = [cue]


def _add_turning_point(r: Reader, cue: Cue) -> None:
    name, step = cue.value, r.own()
    if r.remark:
        if r.steps:  # "it is at 5th Street" says where the route ends; a place may stand anywhere
            r.steps[-1].clues.append(Clue("end" if name.road_like or name.text[0].isdigit() else "pass", name))
    elif _names_roundabout(r):  # its name does not say which way to leave it
        r.leg_before(cue).clues.append(Clue("end", replace(name, road_like=False)))
        r.roundabout |= _is_entered(r)
    elif step and step.becomes and step.roads and len(r.steps) > 1 and not r.turned and r.moving:
        r.steps[-2].clues.append(Clue("pass", name))  # "Elm becomes Oak at the river"
    else:
        r.sealed = step if r.turned and name.proper else None
        r.leg_before(cue).clues.append(Clue("end", name, at_turn=True))


def _add_clue(r: Reader, cue: Cue, role: Role) -> None:
    name: Name = cue.value
    if role in ("after", "before"):
        r.leg_before(cue).clues.append(Clue("pass" if role == "after" else "toward", name))
    elif role == "seen" and r.steps:
        r.steps[-1].clues.append(Clue("pass", name))
    elif role == "cross" and name.generic == "bridge":
        r.current(cue).clues.append(Clue("pass", feature="bridge"))
    elif role in ("pass", "cross"):
        step, preposition = r.current(cue), r.cues[r.at - 1].value if r.at else None
        by_way = preposition in ("via", "through", "into") or (role == "cross" and name.text.endswith("Bridge"))
        step.clues.append(Clue("pass", name, by_way=by_way))
        step.off_road |= name.text.split()[-1].lower() in _OPEN_SPACES and (role == "cross" or preposition == "through")
    elif role in ("end", "toward"):
        step = r.current(cue)
        step.clues.append(Clue("end" if role == "end" else "toward", name))
        step.aim = name


def _lists_roads(r: Reader) -> bool:
    """ "Follow Elm Street and Oak Street" is two roads; "start on Elm Street and Oak Street" is a corner."""
    tags = [cue.tag for cue in r.cues[: r.at]]
    in_a_list = tags[-4:] == [Tag.NAME, Tag.COMMA, Tag.NAME, Tag.AND] and r.names_road(-4)
    in_a_list |= Tag.TAKE in tags and r.tag(1) is Tag.TO
    return (Tag.FOLLOW in tags or in_a_list) and Tag.FEATURE not in tags and Tag.START not in tags


def _is_alias(r: Reader, name: Name, step: Step) -> bool:
    before = r.tag(-1)
    if before in (Tag.ALIAS, Tag.OR):
        return name.proper or r.tag(1) in CLAUSE_BREAKS
    numbered = any(c.isdigit() for c in name.text + step.roads[-1].text) and step.roads[-1].span[1] + 4 >= name.span[0]
    if before is Tag.NAME:  # "A3 Lezayre Road", "I-35 frontage road"
        return name.generic == "frontage" or (name.road_like and numbered)
    return before is Tag.COMMA and r.tag(-2) is Tag.NAME and name.road_like and numbered and r.tag(1) in CLAUSE_BREAKS


def _is_among_sights(r: Reader) -> bool:
    """ "Cross Elm, then Oak" and "past the shops on Oak" may only pass Oak."""
    led = next((cue.tag for cue in reversed(r.cues[: r.at]) if cue.tag in _LEADS), None)
    placed = r.tag(-2) is Tag.NAME and r.cues[r.at - 1].tag is Tag.ON and r.cues[r.at - 1].value is None
    placed &= not r.cues[r.at].value.text.endswith("Bridge")
    return led is Tag.PAST and (placed or r.tag(-1) is Tag.THEN) and r.tag(1) not in (Tag.HEADING, Tag.FOR)


def _add_road(r: Reader, cue: Cue, *, tentative: bool) -> None:
    name: Name = cue.value
    step = r.own()
    in_passing = False
    waiting = step is not None and not step.roads and not r.is_sealed(step) and not (step.vague and step.signs)
    if waiting and step and step.clues and step.has_travel:
        # "Cross Oak onto Elm" is two steps; "walk two blocks on Elm" is one.
        waiting = r.tag(-1) is Tag.ON and r.first_of_clause < len(r.steps) and step.clues[-1].role != "end"
    elif waiting and step and step.has_travel:
        waiting = r.tag(-1) not in (Tag.ONTO, Tag.TAKE)
    if tentative and not name.proper and not name.generic and not (waiting and r.turned):
        r.listed = None
        return
    if step is None or not waiting:
        if name.generic == "road" or (
            step and step.roads and not name.proper and not name.generic and r.tag(-1) is not Tag.ONTO
        ):
            r.listed = None
            return
        step = r.begin(cue)
        step.roundabout, r.roundabout = r.roundabout, False
        is_far = r.tag(-1) is Tag.ON and cue.start - r.cues[r.at - 1].end > len(" the east side ")
        in_passing = _is_among_sights(r) or (is_far and not name.road_like)
        r.turned = r.tag(-1) in (Tag.ONTO, Tag.TAKE)
    if name.generic != "road":
        step.roads.append(name)
        step.tentative = in_passing or (tentative and not name.road_like)
    step.span = (step.span[0], cue.end)
    r.moving, r.listed = True, "road" if not step.tentative or r.tag(1) is not Tag.COMMA else "pass"
