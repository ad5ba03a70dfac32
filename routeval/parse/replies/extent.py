"""Where a route begins and ends among the blocks of a reply, as a list or as prose."""

from routeval.core.step import count_firm
from routeval.parse.steps.layout import Block
from routeval.parse.steps.parser import SHORT_LINE, Page


def _is_listed(block: Block) -> bool:
    return block.kind in ("item", "row")


def listed_blocks(page: Page, blocks: list[Block], *, loop: bool) -> list[Block]:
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
    firm = [count_firm(page.steps(run)) for run in lists]
    enough = 0.6 * max(firm)
    return next(run for run, count in zip(lists, firm, strict=True) if count >= enough)


def _starts_another_list(page: Page, block: Block, items: list[Block], before: Block) -> bool:
    if (block.kind == "row") != (items[-1].kind == "row"):
        return True
    if block.number == 1 and all(item.label and not item.number for item in items) and not _is_listed(before):
        return not any(step.is_manoeuvre or step.heading_deg is not None for step in page.steps(items))  # pros and cons
    if (
        before.kind == "heading"
        or block.indent > items[0].indent
        or page.says("part").match(page.plain, before.span[0])
    ):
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
        first -= run[first - 1].kind == "heading" or (
            bool(page.says("sets_out").match(above)) and not above.endswith(":")
        )
    while last + 1 < len(run):
        below = run[last + 1]
        if not (
            run[last].kind == "heading" or below.indent or page.says("carries_on").match(page.plain, below.span[0])
        ):
            break
        last += 1
    return run[first : last + 1]


def _is_next_line(page: Page, above: Block, below: Block) -> bool:
    """Lines with no blank one between them are a list, though they have no markers."""
    return page.plain.count("\n", above.span[1], below.span[0]) == 1 and not page.text(above.span).rstrip().endswith(
        ":"
    )


def prose_blocks(page: Page, blocks: list[Block], *, loop: bool) -> list[Block]:
    """The paragraphs from the first that directs to the last that carries on from it."""
    read = [page.steps([block]) for block in blocks]
    firm = [i for i, steps in enumerate(read) if count_firm(steps)]
    directing = [i for i in firm if any(s.is_manoeuvre or s.heading_deg is not None for s in read[i])] or firm
    if not directing:
        return [block for block in blocks if block.kind != "heading"]

    def goes_on(i: int) -> bool:
        start, end = blocks[i].span
        takes_roads = sum(any(name.road_like for name in step.roads) for step in read[i]) > 1
        return (
            bool(page.says("goes_on").match(page.plain, start))
            or takes_roads
            or (bool(count_firm(read[i])) and (loop or end - start < SHORT_LINE))
        )

    def sets_out(i: int) -> bool:
        is_title = (
            loop
            and blocks[i].span[1] - blocks[i].span[0] < SHORT_LINE
            and page.says("part").match(page.plain, blocks[i].span[0])
        )
        return (
            blocks[i].kind == "heading"
            or bool(is_title)
            or bool(count_firm(read[i]) and page.says("sets_out").match(page.plain, blocks[i].span[0]))
        )

    first, last = directing[0], directing[-1]
    if first - 1 in firm and (
        read[first][0].becomes or page.says("carries_on").match(page.plain, blocks[first].span[0])
    ):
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
