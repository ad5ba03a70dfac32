"""The route that counts, among those that one reply offers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from routeval.core.scenario import Mode
from routeval.core.step import Span, Step, count_firm
from routeval.parse.replies.advice import Offer, is_discouraged, recommended
from routeval.parse.replies.extent import listed_blocks, prose_blocks
from routeval.parse.replies.modes import Stated, stated_mode
from routeval.parse.replies.sections import GOES_ON, LOOKS_LIKE_A_STEP, Option, options_of
from routeval.parse.steps.layout import Block
from routeval.parse.steps.parser import Page

_MAY_DIRECT = re.compile(
    rf"{LOOKS_LIKE_A_STEP.pattern}|^\W*(?:[A-Z]\w+ )+(?:Street|Road|Avenue|Boulevard)\b.*\b(?:turn|next)\b"
)
_ARRIVING = re.compile(
    r"arriv|final|last|finish|destination|approach|\b(?:part|step|stage|leg|to|into)\b", re.IGNORECASE
)
_ARRIVES = re.compile(r"\bon (?:the|your) (?:left|right)|arriv|you.re there|entrance|in front of you|ahead")
_HEDGED = re.compile(r"\b(?:not|never|if|avoid|can't|don't|don’t|can’t|no|instead|least|sure)\b", re.IGNORECASE)


@dataclass
class Route:
    """`blocks` are those of the page that give the route, headings included."""

    page: Page
    blocks: list[Block]
    steps: list[Step]
    mode: Stated | None
    title: str = ""

    @property
    def plain(self) -> str:
        """The reply with its markup blanked."""
        return self.page.plain

    @property
    def remarked(self) -> list[Step]:
        """A tentative step for each name that no step holds: words that were not understood may lead there."""
        held = {name.span for step in self.steps for name in step.names}
        names = self.page.names(self.blocks)
        return [Step(name.span, item, [name], tentative=True) for item, name in names if name.span not in held]

    @cached_property
    def firm_steps(self) -> int:
        return count_firm(self.steps)

    @property
    def openings(self) -> list[int]:
        """Where each paragraph begins that may be advice or a recap, and not more of the route."""
        found = []
        for item, block in enumerate(self.blocks[: max(step.item for step in self.steps) + 1]):
            start = block.span[0]
            turn = next((step for step in self.steps if step.item >= item and step.is_manoeuvre), None)
            has_arrived = _ARRIVES.search(self.plain, max(0, start - 150), start)
            after_the_route = turn is None or (has_arrived and turn.span[0] > start + len("So, "))
            turns_away = after_the_route and not GOES_ON.match(self.plain, start)
            is_opening = (block.kind == "heading" and turn is None) or (
                block.kind == "paragraph" and (turns_away or self._only_looks_back(item))
            )
            if item and is_opening:
                found.append(start)
        return found

    def _only_looks_back(self, item: int) -> bool:
        """Whether the steps from this block on name only roads that were left before the last one."""
        told = [name.text for step in self.steps if step.item < item for name in step.roads[:1]]
        later = {name.text for step in self.steps if step.item >= item for name in step.roads}
        return bool(later) and later <= set(told[:-1]) - set(told[-1:])

    @property
    def unread(self) -> list[Span]:
        """Blocks that look like a step and gave none."""
        read = {step.item for step in self.steps}
        blocks = (block for i, block in enumerate(self.blocks) if i not in read and block.kind != "heading")
        texts = ((block.span, self.plain[slice(*block.body)]) for block in blocks)
        return [span for span, text in texts if _MAY_DIRECT.search(text) and not _HEDGED.search(text)]


def main_route(answer: str, asked: Mode | None, *, loop: bool = False) -> Route | None:
    """The route that it recommends, else the first in the mode asked for, else the first by car or on foot."""
    page = Page(answer)
    offered = [(option, _route(page, option, asked, loop=loop)) for option in options_of(page, loop=loop)]
    rewritten = max((i for i, (option, route) in enumerate(offered) if option.rewrite and route), default=0)
    routes = [route for _, route in offered[rewritten:] if route]
    if len(routes) < 2:
        return next(iter(routes), None)
    fullest = max(route.firm_steps for route in [r for r in routes if r.mode != "transit"] or routes)
    routes = [route for route in routes if route.firm_steps >= min(fullest, 2 if route.title else max(2, fullest / 2))]
    offers = [Offer(r.title, r.mode, r.steps[0].span[0], r.steps[-1].span[1]) for r in routes]
    best = recommended(page.plain, offers)

    def rank(index: int) -> tuple[bool, ...]:
        mode = routes[index].mode
        other_mode = asked is not None and mode not in (asked, None)
        return mode == "transit", other_mode, index != best, is_discouraged(routes[index].title), mode == "bike"

    return routes[min(range(len(routes)), key=rank)]


def is_sketch(steps: list[Step]) -> bool:
    """Whether they point the way by headings or by places, though they may name no road."""
    headed = any(s.heading_deg is not None and s.span[1] - s.span[0] > len("northwest") for s in steps)
    aimed = {step.aim.text for step in steps if step.aim and step.aim.proper}
    return headed or any(step.vague and len(step.clues) + len(aimed) > 1 for step in steps)


def _turns(steps: list[Step]) -> int:
    return sum(step.is_firm and step.is_manoeuvre for step in steps)


def _route(page: Page, option: Option, asked: Mode | None, *, loop: bool) -> Route | None:
    blocks: list[Block] = []
    steps: list[Step] = []
    for candidate in _candidates(page, option, loop=loop):
        found = page.steps(candidate) if candidate else []
        fuller = _turns(found) > 2 * _turns(steps) + 1 or (
            count_firm(steps) < 2 and count_firm(found) > count_firm(steps)
        )
        if fuller or (not steps and (any(step.roads for step in found) or is_sketch(found))):
            blocks, steps = candidate, found
        if _turns(steps) >= 2:
            break
    if not steps:
        return None
    if not loop:
        blocks, steps = _without_afterword(page, blocks, steps)
    start, end = blocks[0].span[0], blocks[-1].span[1]
    preamble = page.text((min(start, option.blocks[0].span[0]) if option.blocks else start, start))
    mode = option.mode or stated_mode(preamble, page.text((start, end)), asked)
    return Route(page, blocks, steps, mode, option.title)


def _without_afterword(page: Page, blocks: list[Block], steps: list[Step]) -> tuple[list[Block], list[Step]]:
    """A section after the last plain direction is advice, whatever its heading, unless it is about arriving."""
    last = max((step.item for step in steps if step.is_firm), default=len(blocks))
    for item in range(last + 1, len(blocks)):
        block = blocks[item]
        if block.kind == "heading" and block.number is None and not _ARRIVING.search(page.text(block.span)):
            return blocks[:item], [step for step in steps if step.item < item]
    return blocks, steps


def _candidates(page: Page, option: Option, *, loop: bool) -> Iterator[list[Block]]:
    """Where the route may be, likeliest first. The last is for a route whose heading only sounded like an aside."""
    yield listed_blocks(page, option.blocks, loop=loop)
    yield prose_blocks(page, option.blocks, loop=loop)
    yield option.recaps
    aside = page.steps(option.asides) if len(option.asides) > 2 else []
    numbered = sum(step.is_firm and option.asides[step.item].number is not None for step in aside)
    yield option.asides if _turns(aside) > 1 or numbered > 2 else []
