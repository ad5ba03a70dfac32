"""A reply's blocks sorted by what they are for: each route on offer, its recaps, and the asides round it."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from routeval.parse.replies.modes import Stated, first_stated
from routeval.parse.steps.layout import Block
from routeval.parse.steps.parser import Page

Purpose = Literal["route", "recap", "aside"]

MODE_TITLE_WORDS, MODE_TITLE_CHARACTERS = 3, 24  # "By car"; the second is for scripts without spaces

_LETTERED = re.compile(r"\W*[A-D][.)] +([^.:]{2,40})(?:[.:]|$)")  # "B. By the river."


@dataclass
class Option:
    """One route on offer. `asides` holds the lists that stood under a heading such as "Tips"."""

    title: str = ""
    mode: Stated | None = None
    rewrite: bool = False
    blocks: list[Block] = field(default_factory=list)
    recaps: list[Block] = field(default_factory=list)
    asides: list[Block] = field(default_factory=list)


def options_of(page: Page, *, loop: bool) -> list[Option]:
    options = [Option()]
    section: Purpose = "route"  # until the next heading
    aside_indent: int | None = None
    last_number = 0
    for i, block in enumerate(page.blocks):
        if aside_indent is not None and block.kind == "item" and block.indent > aside_indent:
            continue
        below = page.blocks[i + 1] if i + 1 < len(page.blocks) else None
        line = _Line(page, _as_title(page, block, below), is_first=i == 0, loop=loop)
        block = line.block
        if block.kind == "item" and block.indent and last_number and line.opens_option:
            # A choice within one step: the first is the route.
            if not page.says("option").match(page.text(page.blocks[i - 1].label or (0, 0))):
                options[-1].blocks.append(block)
            continue
        if line.rewrites(below):
            options.append(Option(mode=options[-1].mode, rewrite=True))
            section = "route"
        elif line.opens_option:
            options.append(Option((line.opening or line.text)[:160], line.mode))
            section = "route"
        elif line.introduces:
            section = line.purpose
        elif block.number is not None and block.indent == 0 and block.number == last_number + 1 > 1:
            section = "route"  # the list goes on after an interruption
        elif section == "recap" and block.number == 1 and any(b.kind != "heading" for b in options[-1].recaps):
            section = "route"
        if block.number is not None and section == "route":
            last_number = block.number
        aside_indent = block.indent if line.purpose == "aside" and block.kind == "item" else None
        purpose = section if line.purpose == "route" else line.purpose
        if purpose == "route":
            options[-1].blocks.append(block)
        elif purpose == "recap":
            options[-1].recaps.append(block)
        elif line.purpose == "route" and block.kind != "paragraph":
            options[-1].asides.append(block)
    return options


def _as_title(page: Page, block: Block, below: Block | None) -> Block:
    """A short plain line with no full stop, above a list, is a heading."""
    if block.kind != "paragraph" or below is None or below.kind not in ("item", "row"):
        return block
    text = page.text(block.span).rstrip()
    is_title = len(text) < 110 and text[-1:] not in ".!?。" and (not block.label or page.says("part").match(text))
    return replace(block, kind="heading", body=block.span, label=None) if is_title else block


class _Line:
    """What one block says about itself."""

    def __init__(self, page: Page, block: Block, *, is_first: bool, loop: bool) -> None:
        self.page, self.says = page, page.says
        self.block, self.text = block, page.text(block.span)
        self.lead = page.text(block.body if block.kind == "heading" else block.label or (0, 0))
        self.opening = self.lead or (self.text if block.kind == "paragraph" else "")
        self.introduces = block.kind == "heading" or (block.kind == "paragraph" and self.text.rstrip().endswith(":"))
        self.offers_choice = block.number == 0 and bool(self.says("choice").search(page.text(page.blocks[0].span)))
        self.directs = bool(self.lead) and self._directs()
        self.mode = self._mode() if self.opening else None
        self.purpose = self._purpose(is_first, loop)

    def _directs(self) -> bool:
        numbered = self.block.number is not None and (
            self.says("goes_on").match(self.lead) or self.says("sets_out").match(self.lead)
        )
        return bool(numbered or self.says("looks_like_a_step").search(self.lead))

    def _mode(self) -> Stated | None:
        if self.says("by_mode").match(self.opening) or (self.lead and self.says("option").match(self.opening)):
            return first_stated(self.page, self.opening[:60])
        is_short = len(self.lead.split()) <= MODE_TITLE_WORDS and len(self.lead) <= MODE_TITLE_CHARACTERS
        brief = self.block.kind == "heading" and self.block.number is None and is_short
        brief |= bool(self.says("mode_label").fullmatch(self.lead.strip(" :")))
        if brief and not self.directs and not self.says("part").match(self.text):
            return first_stated(self.page, self.lead)
        return None

    def _purpose(self, is_first: bool, loop: bool) -> Purpose:
        if (
            self.block.kind == "item"
            and self.says("app_step").search(self.text)
            and not self.says("looks_like_a_step").search(self.text)
        ):
            return "aside"
        if self.says("asks_the_reader").match(self.lead):
            return "aside"
        if not is_first and not self.mode and self.says("fallback").match(self.opening):
            return "aside"
        is_part = self.block.kind == "heading" and self.says("part").match(self.text)
        if self.lead and not self.directs and len(self.lead) < 50 and ", " not in self.lead and not is_part:
            if self.says("recap").search(self.lead):
                return "recap"
            if self.says("aside").search(self.lead) or (not loop and self.says("way_back").search(self.lead)):
                return "aside"
        return "recap" if self.block.kind == "paragraph" and self.says("recap").match(self.text.lstrip()) else "route"

    @property
    def opens_option(self) -> bool:
        if lettered := self.block.number == 0 and self.offers_choice and _LETTERED.match(self.text):
            return not any(verbs.match(lettered[1]) for verbs in map(self.says, ("goes_on", "sets_out", "directs")))
        titled = self.says("option").match(self.opening) or (
            self.block.kind == "heading" and self.says("option_heading").match(self.opening)
        )
        return not self.directs and bool(self.mode or (self.purpose == "route" and titled))

    def rewrites(self, below: Block | None) -> bool:
        starts_list = self.introduces or (below is not None and below.number == 1)
        return self.block.kind != "item" and starts_list and bool(self.says("rewrite").search(self.text))
