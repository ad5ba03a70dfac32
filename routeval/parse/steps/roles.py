"""Names: the road to take, another name for it, a sign, or something on the way."""

from dataclasses import replace

from routeval.core.step import Clue, Name, Step
from routeval.network.spelling import spell
from routeval.parse.steps.cue import Cue
from routeval.parse.steps.draft import Draft, Role

MAX_REFERENCE = 80  # characters from a name to the words that mean it

_OTHER_NAMES = ("alias", "aside", "alternative")


def expect(d: Draft, role: Role) -> None:
    if (role == "at" and d.role == "origin") or (role == "bare" and d.role):
        return
    d.role = None if d.remark and role == "toward" else "seen" if d.remark and role == "after" else role


def read_also(d: Draft, cue: Cue) -> None:
    d.role = d.listed


def read_name(d: Draft, cue: Cue) -> None:
    name: Name = cue.value
    role, step = d.role, d.own
    if d.correcting and name.proper and (told := [step for step in d.steps[-2:] if step.roads]):
        told[-1].roads, d.correcting = [name], False
        d.extend(told[-1], cue)
        return
    if role in _OTHER_NAMES and d.listed == "road" and step and step.roads:
        if name.proper or name.generic == "frontage":
            (step.alternatives if role == "alternative" else step.roads).append(replace(name, aside=role == "aside"))
            step.tentative &= not name.road_like
            d.extend(step, cue)
        d.role = None
        return
    role = d.listed if role in _OTHER_NAMES else role
    d.role, d.listed, d.subject = None, role, name
    if (
        role in (None, "seen")
        and not (d.noticed and d.noticed.tag != "name" and d.noticed.start >= d.clause_start)
        and (name.road_like or (name.proper and d.remark))
    ):
        d.noticed = cue
    if role in ("road", "bare", "perhaps"):
        _add_road(d, cue, role)
    elif role == "sign":
        (
            d.extend(step, cue)
            if step and (d.in_clause or not d.moving or (step.is_manoeuvre and not step.has_travel))
            else d.begin(cue)
        ).signs.append(name)
    elif role == "at":
        _add_turning_point(d, cue)
    elif role and role != "origin":
        _add_clue(d, cue, role)


def _add_road(d: Draft, cue: Cue, role: Role) -> None:
    name: Name = cue.value
    step = d.own
    corner = (clue.name.text for before in d.steps[-2:-1] for clue in before.clues if clue.at_turn and clue.name)
    is_sealed = d.is_sealed and spell(name.text).key not in {spell(text).key for text in corner}
    waiting = step is not None and not step.roads and not is_sealed and not (step.vague and step.signs)
    if step and waiting and (step.has_travel or step.arrives):
        # "Cross Oak onto Elm" is two steps; "walk two blocks on Elm" is one.
        waiting = d.led_by == "on" and not any(clue.role == "end" for clue in step.clues) and role == "road"
        waiting &= d.in_clause or not step.clues
    is_vague = not name.proper and (role != "road" or (name.generic == "road" and not (waiting and d.turned)))
    if is_vague or (step and not waiting and not name.proper and not name.generic and d.led_by != "onto"):
        d.listed = None
        return
    if step is None or not waiting:
        step = d.begin(cue)
        step.roundabout, d.roundabout = d.roundabout, False
        d.turned = d.led_by in ("onto", "take")
    if name.generic != "road" or step.turn == "either":
        step.roads.append(name)
    if d.led_along:
        d.followed.add(id(step))
    step.tentative = role == "perhaps" or (role == "bare" and not name.road_like and not step.is_manoeuvre)
    step.vague &= not step.back or d.led_by != "onto"
    d.moving, d.listed, d.noticed = True, "road", None
    d.extend(step, cue)


def _add_turning_point(d: Draft, cue: Cue) -> None:
    name, step = replace(cue.value, road_like=False) if cue.detail == "circle" else cue.value, d.own
    if d.remark:  # "it is at 5th Street" says where the route ends; a place may stand anywhere
        if d.steps:
            d.sight(cue).clues.append(Clue("end" if name.road_like or name.text[0].isdigit() else "pass", name))
    elif step and step.becomes and step.roads and len(d.steps) > 1 and not d.turned and d.moving:
        d.steps[-2].clues.append(Clue("pass", name))  # "Elm becomes Oak at the river"
    else:
        d.sealed = step if d.turned and name.proper else None
        d.leg_before(cue).clues.append(Clue("end", name, at_turn=True))


def _add_clue(d: Draft, cue: Cue, role: Role) -> None:
    name: Name = cue.value
    arriving = d.in_clause and (d.steps[-1].arrives or d.remark)
    if role == "seen":
        if d.steps or (not d.remark and (d.acts_later or d.side_ahead)):
            d.sight(cue).clues.append(Clue("pass", name, side=d.side_ahead))
    elif role in ("after", "before"):
        step = d.sight(cue) if arriving or (d.remark and d.steps) else d.leg_before(cue)
        step.clues.append(Clue("pass" if role == "after" else "toward", name))
    elif role in ("end", "toward"):
        step = d.sight(cue) if d.remark else d.current(cue)
        step.clues.append(Clue("end" if role == "end" else "toward", name))
        step.aim = name
        d.noticed = cue if name.road_like and role == "end" else d.noticed
    elif role == "cross" and name.generic == "bridge":
        d.current(cue).clues.append(Clue("pass", feature="bridge"))
    elif name.generic == "road":  # "cross the street"
        d.current(cue)
    else:
        step = d.current(cue)
        step.clues.append(Clue("pass", name, by_way=role == "through" or (role == "cross" and name.way == "bridge")))
        step.off_road |= name.way == "square" and role != "pass"


def read_beside(d: Draft, cue: Cue) -> None:
    """The side of the last name, or else of the destination."""
    name, d.subject = d.subject, None
    for step in d.steps[-2:] if name else ():
        for at, clue in enumerate(step.clues):
            if clue.name is name:
                step.clues[at] = replace(clue, side=clue.side or cue.detail)
                if step is d.own:
                    d.extend(step, cue)
                return
    if name and d.listed is None and (d.steps or not d.remark):
        d.sight(cue).clues.append(Clue("pass", name, side=cue.detail))
    elif d.steps and (d.remark or d.steps[-1].arrives or not d.moving) and not d.placed and d.lead_in is None:
        step = d.extend(d.own, cue) if d.own and d.own.arrives else d.sight(cue)
        step.side = step.side or cue.detail


def read_it(d: Draft, cue: Cue) -> None:
    """ "Take it" means what was last noticed. After "turn left and follow it", a later road is another step."""
    noticed, step = d.noticed, d.own
    if d.role != "road":
        return
    seen = [c for s in d.steps[-1:] for c in s.clues if noticed and c.name is noticed.value and c.side]
    sets_out = not d.steps or (len(d.steps) == 1 and d.turned and not d.steps[0].roads)
    if noticed and noticed.tag == "name" and (d.led_by != "follow" or seen or sets_out):
        for clue in seen:
            d.steps[-1].clues.remove(clue)
        step = step if step and d.turned and not step.roads else d.begin(cue)
        step.roads, step.turn = [noticed.value], seen[0].side if seen else step.turn
    elif noticed and noticed.tag != "name" and d.led_by == "take":
        step = d.begin(cue)
        step.ramp, step.exit = True, noticed.value
        step.signs = [
            clue.name for s in d.steps[-2:-1] for clue in s.clues if clue.name and clue.name.span[0] > noticed.start
        ]
        for before in d.steps[-2:-1]:
            before.clues = [clue for clue in before.clues if clue.name not in step.signs]
    elif step and step.is_manoeuvre and not step.roads:
        d.sealed = step
    d.noticed = d.role = None


def read_naming(d: Draft, cue: Cue) -> None:
    """ "Turn left. This is Oak Street" names the road just turned onto."""
    last = d.steps[-1] if d.steps else None
    if last and last.item == d.item and last.is_manoeuvre and not (last.roads or last.has_travel or last is d.sealed):
        d.first_of_sentence, d.role = len(d.steps) - 1, "road"
    else:
        d.remark = True


def read_subject(d: Draft, cue: Cue) -> None:
    d.named_ahead, d.listed = d.subject, None
    if d.own and d.subject in d.own.roads:
        d.steps.pop()


def take_subject(d: Draft, step: Step) -> None:
    """ "Oak Street is the second left"."""
    step.roads += [d.named_ahead] if d.named_ahead else []
    d.named_ahead = None


def end_at_noticed(d: Draft, cue: Cue) -> None:
    """ "Look out for Oak Street, and turn left" turns there, unless the sentence goes on to say where."""
    noticed, d.noticed = d.noticed, None if d.steps else d.noticed
    if not (noticed and noticed.tag == "name" and d.steps) or d.named_ahead or d.names_later:
        return
    if cue.start - noticed.end < MAX_REFERENCE and not d.steps[-1].has_ended:
        clues = d.steps[-1].clues
        sides = [clue.side for clue in clues if clue.name is noticed.value]
        clues[:] = [clue for clue in clues if clue.name is not noticed.value]
        clues.append(Clue("end", noticed.value, side=next(iter(sides), None)))
