"""Blocks of text to steps."""

import re
from collections.abc import Sequence
from itertools import takewhile

from routeval.core.step import Name, Span, Step
from routeval.parse.steps.cues import read_cues
from routeval.parse.steps.folding import fold_detail, fold_title, tidy, tidy_row
from routeval.parse.steps.grammar import read_sentence
from routeval.parse.steps.grammar.reader import Reader
from routeval.parse.steps.layout import Block, lay_out
from routeval.parse.steps.lexicon import Cue, Tag
from routeval.parse.steps.pruning import MOTION, sentences

SHORT_LINE = 60

_LISTS_SIGHTS = re.compile(r"\b(?:pass(?:ing)?|past|cross(?:ing)?|through|see|landmarks?)\b[^.:]*:\s*$", re.IGNORECASE)
_START = re.compile(r"\W*(?:start|starting point|from|origin)\W*", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"\s*\d[\d.,]*\s*")
_INVERTED = re.compile(r"\s*before (?:you )?(?:turn|merg|join|tak|exit|bear)\w*[^,.]{0,80},", re.IGNORECASE)


def parse(text: str) -> list[Step]:
    """Every step in a text, whether or not it belongs to the main route."""
    page = Page(text)
    return page.steps(page.blocks)


def _heads_list(blocks: Sequence[Block], at: int) -> bool:
    starts = (below.number == 1 or (at == 0 and below.kind != "heading") for below in blocks[at + 1 : at + 2])
    return blocks[at].number is None and any(starts)


def _follows_road(step: Step, is_label: bool) -> bool:
    return any(name.road_like or (is_label and name.proper and not step.tentative) for name in step.roads)


class Page:
    """A reply laid out in blocks, any of which can be read as a route. `plain` is its text with markup blanked."""

    def __init__(self, text: str) -> None:
        self.plain, self.blocks = lay_out(text)
        self._sentences: dict[Span, list[list[Cue]]] = {}

    def text(self, span: Span) -> str:
        return self.plain[span[0] : span[1]]

    def steps(self, blocks: Sequence[Block]) -> list[Step]:
        reader = Reader()
        listing: Block | None = None  # "You will pass:"
        head: int | None = None  # the one step of a list item, which the bullets under it may tell again
        for item, block in enumerate(blocks):
            if listing and block.kind == "item" and block.number is None and self._is_name_only(block):
                passing = Cue(Tag.PAST, None, block.body[0], block.body[0])
                read_sentence(reader, [passing, *self._cues(block.body)[0]], item, terse=False)
                continue
            listing = block if _LISTS_SIGHTS.search(self.text(block.span)[-60:]) else None
            first = len(reader.steps)
            if not first and _START.fullmatch(self.text(block.label or (0, 0))) and self._is_name_only(block):
                origin = Cue(Tag.FROM, None, block.body[0], block.body[0])
                read_sentence(reader, [origin, *self._cues(block.body)[0]], item, terse=False)
                if len(self._cues(block.body)) == 1:
                    continue
            has_body = block.kind != "heading" and bool(self.text(block.body).strip())
            heading = block.body if block.kind == "heading" else block.label
            title = self._title(heading, item, reader.steps, is_label=has_body) if heading else None
            if has_body:
                terse = block.kind != "paragraph" or bool(block.label) or block.span[1] - block.span[0] < SHORT_LINE
                if block.kind == "row":
                    self._note_row(block)
                self._read(reader, block.body, item, terse=terse)
            if block.kind == "row":
                tidy_row(reader.steps, first, self.plain)
            if not block.indent or block.kind != "item":
                head = first if block.kind == "item" and len(reader.steps) == first + 1 else None
            elif head is not None and fold_detail(reader.steps, head, first):
                head = None
            if title and not has_body and not title.is_manoeuvre and _heads_list(blocks, item):
                title.tentative, title.distance_m = True, None  # "Fastest: I-5 South (5 miles)" is a preview
            if title and (block.kind != "heading" or title.is_firm):
                reader.steps.insert(first, title)
                if has_body:
                    fold_title(reader.steps, first)
                else:
                    title.is_title = True
        return tidy(reader.steps)

    def names(self, blocks: Sequence[Block]) -> list[tuple[int, Name]]:
        """Every proper name outside the warnings, with the index of its block."""
        cues = ((item, cue) for item, block in enumerate(blocks) for line in self._cues(block.body) for cue in line)
        return [(item, cue.value) for item, cue in cues if cue.tag is Tag.NAME and cue.value.proper]

    def _title(self, span: Span, item: int, before: list[Step], *, is_label: bool) -> Step | None:
        """The manoeuvre that a title announces. "Leg 2: to the pier" announces none.

        The streets that a label only crosses or turns at go to the last of the steps `before`.
        """
        reader = Reader()
        reader.steps = [Step(span, item - 1)] * (is_label and bool(before))
        self._read(reader, span, item, terse=is_label)
        told = [s for s in reader.steps if s.is_manoeuvre or s.heading_deg is not None or _follows_road(s, is_label)]
        if is_label and before:
            leading = takewhile(lambda step: not told or step is not told[-1], reader.steps)
            clues = [clue for step in leading for clue in step.clues if clue.name]
            before[-1].clues += [c for c in clues if c.name and (c.name.road_like or (c.at_turn and told))]
        for step in told:  # "Follow Terminal Signs" has capitals only for being a title
            step.tentative |= step.turn is None and bool(step.roads) and not any(n.road_like for n in step.roads)
        return told[-1] if told else None

    def _is_name_only(self, block: Block) -> bool:
        cues = self._cues(block.body)[0]
        return bool(cues) and cues[0].tag is Tag.NAME and not any(c.tag in MOTION or c.tag is Tag.SIDE for c in cues)

    def _cues(self, span: Span) -> list[list[Cue]]:
        """Sentence by sentence."""
        if span not in self._sentences:
            self._sentences[span] = list(sentences(read_cues(self.plain, *span)))
        return self._sentences[span]

    def _note_row(self, row: Block) -> None:
        """Read a row's cues as the titles of its columns say."""
        if row.body not in self._sentences:
            unread, cues = {*row.labels, *row.sights} - {*row.places}, read_cues(self.plain, *row.body)
            cues = [cue for cue in cues if not any(start <= cue.start < end for start, end in unread)]
            for (start, end), unit in row.lengths:
                if _BARE_NUMBER.fullmatch(self.plain, start, end):
                    told = f"{self.plain[start:end]} {unit}"
                    cues = [cue for cue in cues if not start <= cue.start < end]
                    cues += [cue._replace(start=start, end=end) for cue in read_cues(told, 0, len(told))]
            for at in range(1, len(cues) - 1):
                if [cue.tag for cue in cues[at - 1 : at + 2]] == [Tag.PAUSE, Tag.ARROW, Tag.PAUSE]:
                    cues[at] = cues[at]._replace(tag=Tag.SIDE, value="right")
            cues += [Cue(Tag.TO, None, start, start) for start, _ in row.ends]
            cues += [Cue(Tag.AT, None, start, start) for start, _ in row.places]
            self._sentences[row.body] = list(sentences(sorted(cues, key=lambda cue: (cue.start, cue.end))))

    def _read(self, reader: Reader, span: Span, item: int, *, terse: bool) -> None:
        for index, sentence in enumerate(self._cues(span)):
            if not sentence:
                continue
            if sentence[0].tag is Tag.BEFORE and (lead := _INVERTED.match(self.plain, sentence[0].start)):
                read_sentence(reader, [cue for cue in sentence if cue.start >= lead.end()], item, terse=False)
                read_sentence(reader, [cue for cue in sentence[1:] if cue.end < lead.end()], item, terse=False)
            else:
                bare_names = (terse and (index == 0 or len(sentence) <= 5)) or any(c.tag is Tag.ARROW for c in sentence)
                read_sentence(reader, sentence, item, terse=bare_names)
