"""The route that counts, among those that one reply offers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from routeval.replies.advice import Offer, is_discouraged, recommended
from routeval.replies.modes import Stated, stated_mode
from routeval.replies.sections import GOES_ON, LOOKS_LIKE_A_STEP, PART, SETS_OUT, Option, opening, options_of
from routeval.scenarios.model import Mode
from routeval.steps.layout import Block
from routeval.steps.model import Span, Step
from routeval.steps.parser import SHORT_LINE, Page

_CARRIES_ON = opening(
    r"then|from (?:there|here)|next|finally|continue|turn (?:left|right)|"
    r"(?:after|once|at|when) [^.]{0,60}(?:turn|bear|merge)"
)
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
        return _firm(self.steps)

    @property
    def openings(self) -> list[int]:
        """Where each paragraph begins that may be advice or a recap, and not more of the route."""
        found = []
        for item, block in enumerate(self.blocks):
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


def _firm(steps: list[Step]) -> int:
    return sum(step.is_firm for step in steps)


def _turns(steps: list[Step]) -> int:
    return sum(step.is_firm and step.is_manoeuvre for step in steps)


def _route(page: Page, option: Option, asked: Mode | None, *, loop: bool) -> Route | None:
    blocks: list[Block] = []
    steps: list[Step] = []
    for candidate in _candidates(page, option, loop=loop):
        found = page.steps(candidate) if candidate else []
        fuller = _turns(found) > 2 * _turns(steps) + 1 or (_firm(steps) < 2 and _firm(found) > _firm(steps))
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
    yield _listed(page, option.blocks, loop=loop)
    yield _prose(page, option.blocks, loop=loop)
    yield option.recaps
    aside = page.steps(option.asides) if len(option.asides) > 2 else []
    numbered = sum(step.is_firm and option.asides[step.item].number is not None for step in aside)
    yield option.asides if _turns(aside) > 1 or numbered > 2 else []


def _is_listed(block: Block) -> bool:
    return block.kind in ("item", "row")


def _listed(page: Page, blocks: list[Block], *, loop: bool) -> list[Block]:
    """The list that gives the route, with the headings and paragraphs that belong to it."""
    runs: list[list[Block]] = [[]]
    items: list[Block] = []
    for block in blocks:
        if _is_listed(block):
            if items and not loop and _starts_another_list(page, block, items, runs[-1][-1]):
                runs.append([])
                items = []
            items.append(block)
        runs[-1].append(block)
    lists = [_trim(page, run) for run in runs]
    if len(lists) == 1:
        return lists[0]
    firm = [_firm(page.steps(run)) for run in lists]
    enough = 0.6 * max(firm)
    return next(run for run, count in zip(lists, firm, strict=True) if count >= enough)


def _starts_another_list(page: Page, block: Block, items: list[Block], before: Block) -> bool:
    if (block.kind == "row") != (items[-1].kind == "row"):
        return True
    if block.number == 1 and all(item.label and not item.number for item in items) and not _is_listed(before):
        return not any(step.is_manoeuvre or step.heading_deg is not None for step in page.steps(items))  # pros and cons
    if before.kind == "heading" or block.indent > items[0].indent or PART.match(page.plain, before.span[0]):
        return False
    restarts = block.number == 1 and any(item.number for item in items)
    return restarts or (before.kind == "paragraph" and block.number is None and not before.indent)


def _trim(page: Page, run: list[Block]) -> list[Block]:
    listed = [i for i, block in enumerate(run) if _is_listed(block) or block.number is not None]
    if not listed:
        return []
    first, last = listed[0], listed[-1]
    if first:
        above = page.text(run[first - 1].span).rstrip()
        first -= run[first - 1].kind == "heading" or (bool(SETS_OUT.match(above)) and not above.endswith(":"))
    while last + 1 < len(run):
        below = run[last + 1]
        if not (run[last].kind == "heading" or below.indent or _CARRIES_ON.match(page.plain, below.span[0])):
            break
        last += 1
    return run[first : last + 1]


def _is_next_line(page: Page, above: Block, below: Block) -> bool:
    """Lines with no blank one between them are a list, though they have no markers."""
    return page.plain.count("\n", above.span[1], below.span[0]) == 1 and not page.text(above.span).rstrip().endswith(
        ":"
    )


def _prose(page: Page, blocks: list[Block], *, loop: bool) -> list[Block]:
    """The paragraphs from the first that directs to the last that carries on from it."""
    read = [page.steps([block]) for block in blocks]
    firm = [i for i, steps in enumerate(read) if _firm(steps)]
    directing = [i for i in firm if any(s.is_manoeuvre or s.heading_deg is not None for s in read[i])] or firm
    if not directing:
        return [block for block in blocks if block.kind != "heading"]

    def goes_on(i: int) -> bool:
        start, end = blocks[i].span
        takes_roads = sum(any(name.road_like for name in step.roads) for step in read[i]) > 1
        return (
            bool(GOES_ON.match(page.plain, start))
            or takes_roads
            or (bool(_firm(read[i])) and (loop or end - start < SHORT_LINE))
        )

    def sets_out(i: int) -> bool:
        is_title = (
            loop and blocks[i].span[1] - blocks[i].span[0] < SHORT_LINE and PART.match(page.plain, blocks[i].span[0])
        )
        return (
            blocks[i].kind == "heading"
            or bool(is_title)
            or bool(_firm(read[i]) and SETS_OUT.match(page.plain, blocks[i].span[0]))
        )

    first, last = directing[0], directing[-1]
    if first - 1 in firm and (read[first][0].becomes or _CARRIES_ON.match(page.plain, blocks[first].span[0])):
        first -= not read[first][0].is_manoeuvre
    while first and (
        sets_out(first - 1) or (first - 1 in firm and _is_next_line(page, *blocks[first - 1 : first + 1]))
    ):
        first -= 1
    while last + 1 < len(blocks):
        bridged = last + 2 in firm and _is_next_line(page, *blocks[last : last + 2]) and goes_on(last + 2)
        if not (bridged or goes_on(last + 1)):
            break
        last += 1
    return blocks[first : last + 1]
