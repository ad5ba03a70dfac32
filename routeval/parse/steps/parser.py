"""Blocks of text to steps."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from routeval.core.step import Name, Span, Step
from routeval.languages.language import Language
from routeval.parse.steps.cue import Cue
from routeval.parse.steps.draft import Draft
from routeval.parse.steps.folding import fold_detail, fold_title, tidy, tidy_row
from routeval.parse.steps.grammar import read_sentence
from routeval.parse.steps.layout import Block, lay_out
from routeval.parse.steps.rewrite import rewrite
from routeval.parse.steps.scan.names import Knows
from routeval.parse.steps.scan.scanner import scan

SHORT_LINE = 60
SHORT_SENTENCE_CUES = 5
MAX_SENTENCE_CUES = 100  # rules scan their whole sentence, so an endless one is read in parts
MAX_BRACKET_CUES = 40

_BARE_NUMBER = re.compile(r"\s*\d[\d.,]*\s*")
_ACTIONS = {"go", "follow", "take", "veer", "turn", "side", "leave", "vague"}


def _sentences(cues: list[Cue]) -> Iterator[tuple[list[Cue], bool]]:
    """Each with whether it asks. A bracket that lacks its other half is left out."""
    sentence: list[Cue] = []
    closes = -1
    for at, cue in enumerate(cues):
        if cue.kind == "open" and at > closes:
            ahead = (i for i in range(at, min(at + MAX_BRACKET_CUES, len(cues))) if cues[i].kind == "close")
            closes = next(ahead, -1)
            sentence += [cue] * (closes > at)
        elif cue.tag not in ("open", "close", "stop") or at == closes:
            sentence.append(cue)
        is_endless = len(sentence) >= MAX_SENTENCE_CUES and (
            cue.tag in ("comma", "then") or len(sentence) >= 2 * MAX_SENTENCE_CUES
        )
        if sentence and at >= closes and (cue.tag == "stop" or is_endless or at == len(cues) - 1):
            yield sentence, cue.detail == "question"
            sentence = []


def _heads_list(blocks: Sequence[Block], at: int) -> bool:
    starts = (below.number == 1 or (at == 0 and below.kind != "heading") for below in blocks[at + 1 : at + 2])
    return blocks[at].number is None and any(starts)


def _follows_road(step: Step, is_label: bool) -> bool:
    return any(name.road_like or (is_label and name.proper and not step.tentative) for name in step.roads)


class Page:
    """A reply laid out in blocks, any of which can be read as a route. `plain` is its text with markup blanked."""

    def __init__(self, text: str, language: Language, knows: Knows | None = None) -> None:
        self.language, self.says, self._knows = language, language.pattern, knows
        self.plain, self.blocks = lay_out(text, language)
        self._last_read: dict[Span, list[list[Cue]]] = {}
        self._scanned: dict[Span, list[Cue]] = {}
        self._rewritten: dict[tuple[Span, bool, str], list[list[Cue]]] = {}

    def text(self, span: Span) -> str:
        return self.plain[span[0] : span[1]]

    def steps(self, blocks: Sequence[Block]) -> list[Step]:
        draft = Draft()
        listing: Block | None = None  # "You will pass:"
        head: int | None = None  # the one step of a list item, which the bullets under it may tell again
        for item, block in enumerate(blocks):
            if listing and block.kind == "item" and block.number is None and self._is_name_only(block):
                self._read(draft, block.body, item, led_by="pass")
                continue
            text = self.text(block.span).rstrip()
            listing = block if text.endswith(":") and self.says("lists_sights").search(text[-SHORT_LINE:]) else None
            first = len(draft.steps)
            is_start = not first and block.label and self.says("start_label").fullmatch(self.text(block.label))
            if is_start and self._is_name_only(block):
                self._read(draft, block.body, item, led_by="from")
                continue
            has_body = block.kind != "heading" and bool(self.text(block.body).strip())
            heading = block.body if block.kind == "heading" else block.label
            title = self._title(heading, item, draft.steps, is_label=has_body) if heading else None
            if has_body:
                terse = block.kind != "paragraph" or bool(block.label) or block.span[1] - block.span[0] < SHORT_LINE
                if block.kind == "row":
                    self._note_row(block)
                self._read(draft, block.body, item, terse=terse)
            if block.kind == "row":
                tidy_row(draft.steps, first, self.plain)
            if not block.indent or block.kind != "item":
                head = first if block.kind == "item" and len(draft.steps) == first + 1 else None
            elif head is not None and fold_detail(draft.steps, head, first):
                head = None
            if title and not has_body and not title.is_manoeuvre and _heads_list(blocks, item):
                title.tentative, title.distance_m = True, None  # "Fastest: I-5 South (5 miles)" is a preview
            if title and (block.kind != "heading" or title.is_firm):
                draft.steps.insert(first, title)
                if has_body:
                    fold_title(draft.steps, first)
                else:
                    title.is_title = True
        return tidy(draft, self.plain)

    def names(self, blocks: Sequence[Block]) -> list[tuple[int, Name]]:
        """Every proper name outside the warnings, with the index of its block."""
        cues = (
            (item, cue)
            for item, block in enumerate(blocks)
            for line in self._last_read.get(block.body, ())
            for cue in line
        )
        return [
            (item, cue.value)
            for item, cue in cues
            if cue.tag == "name" and cue.kind != "name.first" and cue.value.proper
        ]

    def _title(self, span: Span, item: int, before: list[Step], *, is_label: bool) -> Step | None:
        """The manoeuvre that a title announces. "Leg 2: to the pier" announces none.

        The streets that a label only crosses or turns at go to the last of the steps `before`.
        """
        draft = Draft()
        draft.steps = [Step(span, item - 1)] * (is_label and bool(before))
        self._read(draft, span, item, terse=is_label)
        told = [s for s in draft.steps if s.is_manoeuvre or s.heading_deg is not None or _follows_road(s, is_label)]
        if is_label and any(cue.tag in ("go", "follow") for cue in self._cues(span)):  # "Follow it for 450 m:"
            told = told or [step for step in draft.steps if step.distance_m]
        if is_label and before:
            leading = takewhile(lambda step: not told or step is not told[-1], draft.steps)
            clues = [clue for step in leading for clue in step.clues if clue.name]
            before[-1].clues += [c for c in clues if c.name and (c.name.road_like or (c.at_turn and told))]
        for step in told:  # "Follow Terminal Signs" has capitals only for being a title
            step.tentative |= step.turn is None and bool(step.roads) and not any(n.road_like for n in step.roads)
        return told[-1] if told else None

    def _is_name_only(self, block: Block) -> bool:
        first, _ = next(_sentences(self._cues(block.body)), ([], False))
        return bool(first) and first[0].tag == "name" and _ACTIONS.isdisjoint(cue.tag for cue in first)

    def _cues(self, span: Span) -> list[Cue]:
        if span not in self._scanned:
            self._scanned[span] = scan(self.plain, span, self.language, self._knows)
        return self._scanned[span]

    def _note_row(self, row: Block) -> None:
        """Read a row's cues as the titles of its columns say."""
        if row.body in self._scanned:
            return
        unread = {*row.labels, *row.sights} - {*row.places}
        cues = [cue for cue in self._cues(row.body) if not any(start <= cue.start < end for start, end in unread)]
        for (start, end), unit in row.lengths:
            if _BARE_NUMBER.fullmatch(self.plain, start, end):
                told = f"{self.plain[start:end]} {unit}"
                cues = [cue for cue in cues if not start <= cue.start < end]
                cues += [Cue(cue.kind, start, end, cue.value) for cue in scan(told, (0, len(told)), self.language)]
        cues += [
            Cue(kind, start, start) for kind, cells in (("to", row.ends), ("at", row.places)) for start, _ in cells
        ]
        self._scanned[row.body] = sorted(cues, key=lambda cue: (cue.start, cue.end))

    def _sentences(self, span: Span, *, terse: bool, led_by: str = "") -> list[list[Cue]]:
        if (key := (span, terse, led_by)) not in self._rewritten:
            cues = [Cue(led_by, span[0], span[0])] * bool(led_by) + self._cues(span)
            self._rewritten[key] = [
                part
                for at, (told, asks) in enumerate(_sentences(cues))
                for part in rewrite(
                    self.language, told, terse=terse and (not at or len(told) <= SHORT_SENTENCE_CUES), asks=asks
                )
            ]
        return self._rewritten[key]

    def _read(self, draft: Draft, span: Span, item: int, *, terse: bool = False, led_by: str = "") -> None:
        self._last_read[span] = self._sentences(span, terse=terse, led_by=led_by)
        for sentence in self._last_read[span]:
            read_sentence(draft, sentence, item)
