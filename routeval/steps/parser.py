"""Blocks of text to steps."""

import re
from collections.abc import Iterable
from dataclasses import replace

from routeval.steps.cues import read_cues
from routeval.steps.grammar import Reader
from routeval.steps.layout import Block, lay_out
from routeval.steps.lexicon import Tag
from routeval.steps.model import Span, Step
from routeval.steps.pruning import sentences

_INVERTED = re.compile(r"\s*before (?:you )?(?:turn|merg|join|tak|exit|bear)\w*[^,.]{0,80},", re.IGNORECASE)


def parse(text: str) -> list[Step]:
    """Every step in a text, whether or not it belongs to the main route."""
    plain, blocks = lay_out(text)
    return read_steps(plain, blocks)


def read_steps(plain: str, blocks: Iterable[Block]) -> list[Step]:
    """The steps of these blocks, read as one route. `plain` is the text with its markup blanked."""
    reader = Reader()
    title: Step | None = None
    for item, block in enumerate(blocks):
        first = len(reader.steps)
        if heading := (block.body if block.kind == "heading" else block.label):
            title = _title(
                plain, heading, item, is_label=block.kind != "heading" and bool(plain[slice(*block.body)].strip())
            )
        if block.kind != "heading":
            terse = block.kind != "paragraph" or block.span[1] - block.span[0] < 60
            _read(reader, plain, block.body, item, terse=terse, unread=block.labels)
        if title and (block.kind != "heading" or title.is_firm):
            reader.steps.insert(first, title)
            if block.kind == "heading" or not plain[slice(*block.body)].strip():
                title.tentative = True
            else:
                _fold_title(reader.steps, first)
        title = None
    steps = [step for step in reader.steps if not step.is_empty or step.turn == "straight"]
    _mark_descriptions(steps)
    return _fold_late_turns(_fold_headings(steps))


def _fold_late_turns(steps: list[Step]) -> list[Step]:
    """ "Exit onto Oak and turn right" is one turn, onto Oak."""
    folded: list[Step] = []
    for step in steps:
        last = folded[-1] if folded else None
        comes_out = (
            last is not None and last.item == step.item and (last.ramp or len(folded) == 1) and last.turn is None
        )
        if (
            last
            and comes_out
            and last.roads
            and not last.has_travel
            and last.heading_deg is None
            and step.turn in ("left", "right")
            and not step.roads
            and step.span[0] - last.span[1] < 12
        ):
            folded[-1] = replace(
                step,
                span=(last.span[0], step.span[1]),
                roads=last.roads,
                ramp=last.ramp,
                exit=last.exit,
                signs=last.signs + step.signs,
            )
        else:
            folded.append(step)
    return folded


def _mark_descriptions(steps: list[Step]) -> None:
    """Where an answer gives its streets capitals, "coast road" in lower case is a description and not a name."""
    if any(name.road_like and name.text.istitle() for step in steps for name in step.roads):
        for step in steps:
            plain = (n.text.islower() and n.road_like and not any(c.isdigit() for c in n.text) for n in step.roads)
            step.roads = [
                replace(n, proper=False, road_like=False) if low else n
                for n, low in zip(step.roads, plain, strict=True)
            ]


def _read(reader: Reader, plain: str, span: Span, item: int, *, terse: bool, unread: tuple[Span, ...] = ()) -> None:
    cues = read_cues(plain, *span)
    if unread:
        cues = [cue for cue in cues if not any(start <= cue.start < end for start, end in unread)]
    for index, sentence in enumerate(sentences(cues)):
        if sentence and sentence[0].tag is Tag.BEFORE and (lead := _INVERTED.match(plain, sentence[0].start)):
            first = [cue for cue in sentence[1:] if cue.end < lead.end()]
            reader.read([cue for cue in sentence if cue.start >= lead.end()], item, terse=False)
            sentence = first
        has_arrows = any(cue.tag is Tag.ARROW for cue in sentence)
        reader.read(sentence, item, terse=has_arrows or (terse and (index == 0 or len(sentence) <= 5)))


def _title(plain: str, span: Span, item: int, *, is_label: bool) -> Step | None:
    """The manoeuvre that a title announces. "Leg 2: to the pier" announces none."""
    reader = Reader()
    _read(reader, plain, span, item, terse=is_label)
    told = [s for s in reader.steps if s.is_manoeuvre or s.heading_deg is not None or any(n.road_like for n in s.roads)]
    return told[-1] if told else None


def _same_road(a: Step, b: Step) -> bool:
    def first_words(step: Step) -> set[str]:
        words = (word.lower() for name in (*step.roads, *step.signs) for word in re.findall(r"\w+", name.text))
        return set(words) - {"street", "st", "road", "rd", "avenue", "ave", "north", "south", "east", "west", "i", "us"}

    return bool(first_words(a) & first_words(b))


def _fold_title(steps: list[Step], at: int) -> bool:
    """ "Left on Elm: turn left at the light" is one turn. Fold the title at this index into the step that restates it."""
    title, body = steps[at], steps[at + 1 :]
    named = bool(title.roads or title.signs)
    restating = [s for s in body if (_same_road(title, s) if named else s.turn == title.turn is not None)]
    restating += [s for s in body if s.is_manoeuvre and not (named and s.roads) and title.turn in (None, s.turn)]
    restating += [s for s in body[:1] if not (title.roads and s.roads) and not (title.turn and s.is_manoeuvre)]
    if not restating:
        return False
    step = restating[0]
    if step.turn in (None, "straight", "either") and title.turn and not any(s.turn == title.turn for s in body):
        step.turn, step.degree = title.turn, title.degree
    if not step.roads and not (step.ramp and step.exit and not title.ramp):
        step.roads = title.roads
    if step.heading_deg is None and (step is body[0] or named):
        step.heading_deg = title.heading_deg
    step.signs = [*title.signs, *step.signs]
    step.exit = step.exit or title.exit
    step.ramp |= title.ramp and not step.roundabout
    step.vague &= not step.roads and not step.is_manoeuvre
    step.distance_m = step.distance_m or title.distance_m
    if step is body[0] and step.item == title.item:
        step.span = (title.span[0], step.span[1])
    del steps[at]
    return True


def _fold_headings(steps: list[Step]) -> list[Step]:
    """A title on a line of its own is restated, if at all, by the next few lines."""
    folded: list[Step] = []
    at = 0
    while at < len(steps):
        step = steps[at]
        if step.tentative and step.is_firm and not step.exit:
            step.tentative = False
            window = [
                step,
                *(s for s in steps[at + 1 : at + 4] if s.item <= step.item + 2 and not (s.tentative and s.is_firm)),
            ]
            if _fold_title(window, 0):
                at += 1
                continue
        folded.append(step)
        at += 1
    return folded
