"""The route that counts, among those that one reply offers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from routeval.core.scenario import Mode
from routeval.core.step import Span, Step, count_firm
from routeval.parse.replies.advice import Offer, recommended
from routeval.parse.replies.extent import listed_blocks, prose_blocks
from routeval.parse.replies.modes import Stated, stated_mode
from routeval.parse.replies.sections import Option, options_of
from routeval.parse.steps.layout import Block
from routeval.parse.steps.parser import Page

SHORT_LEAD = 4  # characters of "So, " before a step
LONE_HEADING = 9  # characters: a compass point by itself points no way
ARRIVAL_REACH = 150  # characters before a paragraph in which the words may have arrived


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
            has_arrived = self.page.says("arrives").search(self.plain, max(0, start - ARRIVAL_REACH), start)
            after_the_route = turn is None or (has_arrived and turn.span[0] > start + SHORT_LEAD)
            turns_away = after_the_route and not self.page.says("goes_on").match(self.plain, start)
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
        read, says = {step.item for step in self.steps}, self.page.says
        blocks = (block for i, block in enumerate(self.blocks) if i not in read and block.kind != "heading")
        texts = ((block.span, self.plain[slice(*block.body)]) for block in blocks)
        return [
            span for span, text in texts if says("looks_like_a_step").search(text) and not says("hedged").search(text)
        ]


def main_route(page: Page, asked: Mode | None, *, loop: bool = False) -> Route | None:
    """The route that it recommends, else the first in the mode asked for, else the first by car or on foot."""
    offered = [(option, _route(page, option, asked, loop=loop)) for option in options_of(page, loop=loop)]
    rewritten = max((i for i, (option, route) in enumerate(offered) if option.rewrite and route), default=0)
    routes = [route for _, route in offered[rewritten:] if route]
    if len(routes) < 2:
        return next(iter(routes), None)
    fullest = max(route.firm_steps for route in [r for r in routes if r.mode != "transit"] or routes)
    routes = [route for route in routes if route.firm_steps >= min(fullest, 2 if route.title else max(2, fullest / 2))]
    offers = [Offer(r.title, r.mode, r.steps[0].span[0], r.steps[-1].span[1]) for r in routes]
    best = recommended(page, offers)

    def rank(index: int) -> tuple[bool, ...]:
        mode = routes[index].mode
        other_mode = asked is not None and mode not in (asked, None)
        return (
            mode == "transit",
            other_mode,
            index != best,
            bool(page.says("discouraged").search(routes[index].title)),
            mode == "bike",
        )

    return routes[min(range(len(routes)), key=rank)]


def is_sketch(steps: list[Step]) -> bool:
    """Whether they point the way by headings or by places, though they may name no road."""
    headed = any(s.heading_deg is not None and s.span[1] - s.span[0] > LONE_HEADING for s in steps)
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
    for at, step in enumerate(steps):  # "park, then walk" is a drive only if the words gave one
        step.mode = step.mode if count_firm(steps[:at] if step.mode else []) else None
    parks = any(step.mode for step in steps)
    mode = option.mode or ("drive" if parks else stated_mode(page, preamble, page.text((start, end)), asked))
    return Route(page, blocks, steps, mode, option.title)


def _without_afterword(page: Page, blocks: list[Block], steps: list[Step]) -> tuple[list[Block], list[Step]]:
    """A section after the last plain direction is advice, whatever its heading, unless it is about arriving."""
    last = max((step.item for step in steps if step.is_firm), default=len(blocks))
    for item in range(last + 1, len(blocks)):
        block = blocks[item]
        if block.kind == "heading" and block.number is None and not page.says("arriving").search(page.text(block.span)):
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
