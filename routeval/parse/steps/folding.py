"""One manoeuvre is often told twice, or in two halves. Fold those into one step."""

import re
from dataclasses import replace

from routeval.core.step import Step
from routeval.network.spelling import as_ref, spell
from routeval.parse.steps.draft import Draft

MAX_BRACKET = 40
MAX_OUTLINE = 3  # steps that sum a route up before it sets out
MAX_LINK = 12  # characters of "and then" between two halves of one turn

_LENGTH_CELL = re.compile(r"\|\W*\d[^|]{0,15}$")
_SENTENCE_CASE = re.compile(r"[A-Z][a-z]+ [a-z]+")
_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")


def tidy(draft: Draft, plain: str) -> list[Step]:
    steps = [step for step in draft.steps if not step.is_empty or step.turn == "straight" or step.mode]
    for step in steps:
        start, end = step.span
        if plain.rfind("(", start, end) > plain.rfind(")", start, end):
            step.span = start, plain.find(")", end, end + MAX_BRACKET) + 1 or end
    _mark_descriptions(steps)
    _mark_preview(steps)
    steps = _fold_late_turns(_fold_announcements(_fold_headings(_fold_remarks(steps, draft.remarks))), draft.followed)
    for before, step in zip([None, *steps], steps, strict=False):
        if before is None or before.item != step.item:
            step.opens = "paragraph"
        elif _SENTENCE_END.search(plain, before.span[1], step.span[0] + 1):
            step.opens = "sentence"
    return steps


def _fold_remarks(steps: list[Step], remarks: set[int]) -> list[Step]:
    """What is seen on the way belongs to the step being travelled. After the last direction it is the arrival."""
    folded: list[Step] = []
    last = max((at for at, step in enumerate(steps) if id(step) not in remarks and not step.arrives), default=0)
    for at, step in enumerate(steps):
        is_remark = id(step) in remarks and not (step.roads or step.is_manoeuvre or step.count) and bool(folded)
        is_last_sight = at > last and (step.side or any(clue.side for clue in step.clues) or step.distance_m)
        if is_remark and not is_last_sight and folded[-1].item == step.item and not step.mode:
            folded[-1].clues += step.clues
            folded[-1].distance_m = folded[-1].distance_m or step.distance_m
        else:
            step.arrives |= is_remark and at > last and bool(step.side or any(clue.side for clue in step.clues))
            folded.append(step)
    return folded


def _mark_descriptions(steps: list[Step]) -> None:
    """Where an answer gives its streets capitals, "coast road" in lower case is a description and not a name."""
    if any(name.road_like and name.text.istitle() for step in steps for name in step.roads):
        for step in steps:
            for i, name in enumerate(step.roads):
                if name.road_like and name.text.islower() and not any(c.isdigit() for c in name.text):
                    step.roads[i] = replace(name, proper=False, road_like=False)
                elif name.span[0] == step.span[0] and _SENTENCE_CASE.fullmatch(name.text):
                    step.tentative = True  # "Country road" has its capital only for coming first


def _mark_preview(steps: list[Step]) -> None:
    """ "I'd take the A5. Head east on Elm" only mentions the A5."""
    if len(steps) > 2 and steps[0].item == steps[1].item and steps[1].heading_deg is not None and steps[1].turn is None:
        first = steps[0]
        first.tentative |= (
            first.heading_deg is None and not (first.is_manoeuvre or first.has_travel) and bool(steps[1].roads)
        )
    sets_out = next((at for at, step in enumerate(steps) if step.is_manoeuvre or step.heading_deg is not None), 0)
    if 0 < sets_out <= MAX_OUTLINE and steps[sets_out].turn is None and steps[sets_out].item == steps[0].item:
        for step in steps[:sets_out]:  # "You cross town and go up the East Side. Head north"
            is_placed = step.has_travel or any(name.road_like for name in step.roads)
            step.tentative |= bool(step.roads) and not is_placed


def _same_road(a: Step, b: Step) -> bool:
    def words(step: Step) -> set[str]:
        refs = {name.text: as_ref(name.text) for name in (*step.roads, *step.signs)}
        return {word for text, ref in refs.items() for word in ([ref.number] if ref else spell(text).core)}

    return bool(words(a) & words(b))


def fold_title(steps: list[Step], at: int) -> bool:
    """ "Left on Elm: turn left at the light" is one turn. Fold the title at this index into the step restating it."""
    title, body = steps[at], steps[at + 1 :]
    named = bool(title.roads or title.signs)
    for turn in body[:1]:
        if title.roads and turn.is_manoeuvre and all(name.described and not name.generic for name in turn.roads):
            turn.roads = []  # "Oak Street | turn right and follow the tram tracks"
    restating = [s for s in body if (_same_road(title, s) if named else s.turn == title.turn is not None)]
    restating.sort(key=lambda step: step.vague and not step.roads)  # signs for Marlow are not yet Marlow Road
    restating += [
        s for s in body if s.is_manoeuvre and not (named and s.roads) and title.turn in (None, "either", s.turn)
    ]
    restating += [s for s in body if s.roundabout and s.turn is None and not named]
    restating += [s for s in body[:1] if not (title.roads and s.roads) and not (title.turn and s.is_manoeuvre)]
    if not restating:
        return False
    step = restating[0]
    if step.turn in (None, "straight", "either") and title.turn and not any(s.turn == title.turn for s in body):
        step.turn, step.degree = title.turn, title.degree
    if not step.roads and not (step.ramp and step.exit and not title.ramp):
        step.roads, step.tentative = title.roads, title.tentative and bool(title.roads)
    elif not step.roads:
        step.signs += title.roads
    if step.heading_deg is None and (step is body[0] or named):
        step.heading_deg = title.heading_deg
    step.signs = [*title.signs, *step.signs]
    step.exit, step.roundabout_exit = (
        step.exit or (None if step.roundabout else title.exit),
        step.roundabout_exit or title.roundabout_exit,
    )
    step.roundabout |= title.roundabout
    step.ramp |= title.ramp and not step.roundabout
    step.vague &= not step.roads and not step.is_manoeuvre
    step.distance_m = step.distance_m or title.distance_m
    if step is body[0] and step.item == title.item:
        step.span = (title.span[0], step.span[1])
    del steps[at]
    return True


def fold_detail(steps: list[Step], at: int, first: int) -> bool:
    """Drop the step at this index if the bullet under it, whose steps begin at `first`, makes the same manoeuvre."""
    title, before = steps[at], steps[at + 1 : first]
    if any(step.distance_m or step.count for step in before):
        return False  # the reader has already made it and moved on
    below = steps[first] if first == at + 1 < len(steps) else None
    only_names = title.roads and title.span == title.roads[0].span and not title.has_travel
    if below and only_names and below.turn in ("left", "right") and not below.roads:  # "Oak Street", then "turn left"
        below.roads = title.roads
        del steps[at]
        return True
    for step in steps[first:]:
        same_turn = title.turn in ("left", "right") and step.turn == title.turn
        turned = any(earlier.is_manoeuvre for earlier in steps[at + 1 :] if earlier.span < step.span)
        if same_turn and not turned and (_same_road(title, step) or not (title.roads and step.roads)):
            step.roads = step.roads or title.roads
            if at:  # "after a mile, turn left" told of the way to it
                steps[at - 1].distance_m = steps[at - 1].distance_m or title.distance_m
                steps[at - 1].clues += title.clues
            break
        if turned and not title.is_manoeuvre and _same_road(title, step) and step.roads:
            step.heading_deg = title.heading_deg if step.heading_deg is None else step.heading_deg
            break
    else:
        return False
    del steps[at]
    return True


def _fold_announcements(steps: list[Step]) -> list[Step]:
    """ "Get ready to turn left" and "exit 12 comes up quickly" are no steps where the next ones make them."""

    def is_made_later(at: int) -> bool:
        step, later = steps[at], steps[at + 1 : at + 3]
        opens_item = not at or steps[at - 1].item != step.item
        if opens_item and later and later[0].item == step.item and later[0].is_manoeuvre and not step.has_travel:
            is_bare = step.turn is None and step.heading_deg is None  # "Oak. Turn left onto Oak", "Arrive. Turn left"
            if is_bare and (step.arrives or (step.tentative and _same_road(step, later[0]))):
                return True
        if step.exit and not step.roads:
            return any(other.exit == step.exit for other in later)
        return step.announces and not step.has_travel and any(other.turn == step.turn for other in later[:1])

    return [step for at, step in enumerate(steps) if not is_made_later(at)]


def tidy_row(steps: list[Step], at: int, plain: str) -> None:
    """A table's row, whose steps begin at this index, may keep its road or its whole length in a cell apart."""
    row = steps[at:]
    if len(row) < 2:
        return
    road, last = row[0], row[-1]
    if sum(bool(step.roads) for step in row) > 2 and _LENGTH_CELL.search(plain, *last.span):
        last.distance_m = None
    travels = road.distance_m or road.count or any(clue.role == "end" and not clue.at_turn for clue in road.clues)
    if not road.roads or road.is_manoeuvre or travels:
        return
    if road.heading_deg is not None and (road.span[0] < road.roads[0].span[0] or row[1].roads):
        return  # "Head north on Oak" is a step, unlike "I-5 North"
    if "|" in plain[road.roads[-1].span[1] : row[1].span[0]] and fold_title(steps, at) and at:
        steps[at - 1].clues += [clue for clue in road.clues if clue.at_turn]  # "| Oak | At the bank, turn left |"


def _fold_headings(steps: list[Step]) -> list[Step]:
    """A title on a line of its own is restated, if at all, by the next few lines."""
    folded: list[Step] = []
    for at, step in enumerate(steps):
        below = (
            [s for s in steps[at + 1 : at + 4] if s.item <= step.item + 2 and not s.is_title] if step.is_title else []
        )
        if step.tentative:  # a preview is restated only by name
            below = [s for s in below if _same_road(step, s)]
        if not below or not fold_title([step, *below], 0):
            folded.append(step)
    return folded


def _fold_late_turns(steps: list[Step], followed: set[int]) -> list[Step]:
    """ "Exit onto Oak and turn right" is one turn, onto Oak."""
    folded: list[Step] = []
    for step in steps:
        is_bare_turn = step.turn in ("left", "right") and not step.roads
        if folded and is_bare_turn and _comes_out(folded, step) and (folded[-1].ramp or id(folded[-1]) not in followed):
            last = folded.pop()
            span, signs = (last.span[0], step.span[1]), last.signs + step.signs
            folded.append(replace(step, span=span, roads=last.roads, ramp=last.ramp, exit=last.exit, signs=signs))
        else:
            folded.append(step)
    return folded


def _comes_out(before: list[Step], step: Step) -> bool:
    """Whether the words just before this step only come out of a ramp or of the start onto a road."""
    last = before[-1]
    adjacent = last.item == step.item and step.span[0] - last.span[1] < MAX_LINK
    travels = last.distance_m or last.count or any(c.name and c.name.proper and c.role != "toward" for c in last.clues)
    travels = travels if last.ramp else last.has_travel
    only_names_road = bool(last.roads) and last.turn is None and last.heading_deg is None and not travels
    return adjacent and only_names_road and (last.ramp or (len(before) == 1 and step.degree != "slight"))
