"""The routes that one reply offers, apart from its tips, previews and fallbacks; and which of them counts."""

import re
from dataclasses import dataclass, field, replace

from routeval.replies.modes import Stated, first_stated, stated_mode
from routeval.scenarios.model import Mode
from routeval.steps.layout import Block, lay_out
from routeval.steps.model import Span, Step
from routeval.steps.parser import read_steps


def _opening(words: str) -> re.Pattern[str]:
    return re.compile(rf"\W*(?:{words})\b", re.IGNORECASE)


_ASIDE = re.compile(
    r"\b(?:tips?|notes?|parking|where to park|good to know|useful|heads.up|warnings?|cautions?|caveats?|disclaimer|"
    r"important|fun fact|did you know|trivia|history|before you|while you|things to|what to|don't miss|do not miss|"
    r"remember|reminders?|safety|hours|tickets|admission|total|estimated?|tolls?|traffic|closures?|consider\w*|"
    r"additional|advice|why|bonus|confidence|landmarks|getting back|return trip|watch|avoid|mistakes|p\.?s)\b",
    re.IGNORECASE,
)
_RECAP = re.compile(
    r"\b(?:in short|in brief|summary|overview|at a glance|recap|tl;?dr|short version|quick version|big picture|"
    r"in a nutshell|cheat sheet|gist|order|sequence|itinerary|key roads|quick reference)\b",
    re.IGNORECASE,
)
_FALLBACK = _opening(
    r"if (?!you(?:'re|’re| are| prefer| want|'d|’d)? ?(?:to |rather )?(?:driv|walk|on foot|cycl|bik|have a car))|in case|should|fallback|backup|plan b"
)
_OPTION = re.compile(
    r"\W*(?:(?:option|route|alternative|method|choice|version) (?:\d|[a-d]|one|two|three)\b|alternat|another (?:way|route|option)|"
    r"or,? (?:you|if|take)|you (?:can|could) also|(?:the |a )?(?:\w+ )?(?:scenic|faster|fastest|quickest|slower|shorter|alternate|"
    r"alternative|recommended|main|direct|freeway|highway|surface.street|backroad) (?:route|way|option|alternative)\b)",
    re.IGNORECASE,
)
_BY_MODE = _opening(
    r"by \w+|on foot|(?:if|for) (?:you(?:'re|’re| are| prefer| want|'d|’d)? ?(?:to |rather )?)?(?:driv|walk|on foot|cycl|bik|tak|us|have a car)\w*|"
    r"(?:driving|walking|cycling|biking)(?! (?:north|south|east|west|down|up|along|past))|(?:using |via |public )+trans\w+|"
    r"transit|without a car|no car|not driving|prefer to \w+|to (?:walk|drive)(?: it| there)?,"
)
_RECOMMENDED = re.compile(r"recommend|\bbest\b|my pick|preferred|i'd (?:take|go|pick|choose)", re.IGNORECASE)
_RECOMMENDS_NUMBER = re.compile(
    r"(?:recommend|suggest|go with|pick|choose|i'd take|prefer)\w*\W+(?:\w+\W+){0,2}?((?:option|route) \w)\b",
    re.IGNORECASE,
)
_REWRITE = re.compile(
    r"\b(?:let me (?:redo|correct|start|try|rewrite|fix|revise)|start(?:ing)? (?:over|again)|scratch that|"
    r"(?:corrected|revised|updated) (?:route|directions|version|steps)|(?:use|try) this (?:\w+ )?instead|ignore (?:that|the above))",
    re.IGNORECASE,
)
_PART = _opening(
    r"(?:leg|step|phase|part|stage|stop|day|segment|section) \w+|then|next|from|finally|after|once|now|back|return"
)
_GOES_ON = _opening(
    r"then|from (?:there|here)|next|finally|after|once|continue|turn|at the|when you|keep|follow|stay|take|head|go|bear"
)
_CARRIES_ON = _opening(
    r"then|from (?:there|here)|next|finally|continue|turn (?:left|right)|(?:after|once|at|when) [^.]{0,60}(?:turn|bear|merge)"
)
_SETS_OUT = _opening(r"start|begin|leave|exit|from|head|first|come out|pull out|turn")
_LOOKS_LIKE_A_STEP = re.compile(r"\b(?:turn|merge|bear|veer|swerve) (?:\w+ )?(?:left|right|onto)\b|\bonto [A-Z0-9]")
_APP_STEP = re.compile(
    r"\b(?:(?:Google|Apple|Bing) Maps|[Tt]ap|[Cc]lick|[Ss]earch (?:for|bar|box)|[Tt]ype (?:in|the)|(?:the|your|an?) (?:\w+ )?app|"
    r"as (?:your|the) (?:starting|destination|end)\w*|field|icon|button|(?:[Ee]nter|[Ii]nput|[Ss]et) (?:the|your) (?:start|dest|end|addr)\w*)\b"
)
_HEDGED = re.compile(r"\b(?:not|never|if|avoid|can't|don't|don’t|can’t|no|instead|least|sure)\b", re.IGNORECASE)


@dataclass
class Route:
    """`plain` is the reply with markup blanked; `blocks` are those that give the route, headings included."""

    plain: str
    blocks: list[Block]
    steps: list[Step]
    mode: Stated | None
    title: str = ""

    @property
    def firm_steps(self) -> int:
        return sum(step.is_firm for step in self.steps)

    @property
    def unread(self) -> list[Span]:
        """Blocks that look like a step and gave none."""
        read = {step.item for step in self.steps}
        texts = (
            (block.span, self.plain[slice(*block.body)])
            for i, block in enumerate(self.blocks)
            if i not in read and block.kind != "heading"
        )
        return [span for span, text in texts if _LOOKS_LIKE_A_STEP.search(text) and not _HEDGED.search(text)]


@dataclass
class _Option:
    title: str = ""
    mode: Stated | None = None
    rewrite: bool = False
    blocks: list[Block] = field(default_factory=list)
    recaps: list[Block] = field(default_factory=list)


def main_route(answer: str, asked: Mode | None, *, loop: bool = False) -> Route | None:
    """The route that it recommends, else the first in the mode asked for, else the first by car or on foot."""
    plain, blocks = lay_out(answer)
    options = _options(plain, blocks, loop=loop)
    rewrites = [i for i, option in enumerate(options) if option.rewrite]
    routes = [
        route for option in options[rewrites[-1] if rewrites else 0 :] if (route := _route(plain, option, loop=loop))
    ]
    if not routes and rewrites:
        routes = [route for option in options if (route := _route(plain, option, loop=loop))]
    if not routes:
        return None
    fullest = max(
        route.firm_steps for route in routes if route.mode != "transit" or all(r.mode == "transit" for r in routes)
    )
    routes = [route for route in routes if route.firm_steps >= min(fullest, 2 if route.title else max(2, fullest / 2))]
    named = _RECOMMENDS_NUMBER.search(plain) if len(routes) > 1 else None

    def rank(route: Route) -> tuple[bool, ...]:
        recommended = named[1].lower() in route.title.lower() if named else bool(_RECOMMENDED.search(route.title))
        return (
            route.mode == "transit",
            asked is not None and route.mode not in (asked, None),
            not recommended,
            route.mode == "bike",
        )

    return min(routes, key=rank)


def _lead(plain: str, block: Block) -> str:
    """The words that say what a block is about."""
    if block.kind == "heading":
        return plain[slice(*block.body)]
    return plain[slice(*block.label)] if block.label else ""


def _is_title(text: str, following: list[Block]) -> bool:
    """A short plain line with no full stop, above a list."""
    return (
        len(text) < 110 and text.rstrip()[-1:] not in ".!?" and any(block.kind in ("item", "row") for block in following)
    )


def _options(plain: str, blocks: list[Block], *, loop: bool) -> list[_Option]:
    options = [_Option()]
    section: str | None = None  # "aside" or "recap", until the next heading
    aside_indent: int | None = None
    last_number = 0
    for i, block in enumerate(blocks):
        lead, text = _lead(plain, block), plain[slice(*block.span)]
        opening = lead or (text if block.kind == "paragraph" else "")
        if aside_indent is not None and block.kind == "item" and block.indent > aside_indent:
            continue
        aside_indent = None
        introduces = block.kind == "heading" or (block.kind == "paragraph" and text.rstrip().endswith(":"))
        directs = bool(_LOOKS_LIKE_A_STEP.search(lead.lower())) or (
            block.number is not None and bool(_GOES_ON.match(lead) or _SETS_OUT.match(lead))
        )
        mode = first_stated(opening[:60]) if _BY_MODE.match(opening) or (_OPTION.match(opening) and lead) else None
        if block.kind == "paragraph" and (not block.label or _PART.match(text)) and _is_title(text, blocks[i + 1 : i + 2]):
            block, lead, introduces = replace(block, kind="heading", body=block.span, label=None), text, True
        if (
            block.kind == "heading"
            and len(lead) < 40
            and not directs
            and not _PART.match(text)
            and block.number is None
        ):
            mode = mode or (first_stated(lead) if len(lead.split()) <= 3 else None)
        kind = None
        if block.kind == "item" and _APP_STEP.search(text) and not _LOOKS_LIKE_A_STEP.search(text):
            kind = "aside"
        elif i and _FALLBACK.match(opening) and not mode:
            kind = "aside"
        elif not directs and len(lead) < 50 and not (_PART.match(text) and block.kind == "heading"):
            kind = "recap" if _RECAP.search(lead) else "aside" if _ASIDE.search(lead) else None
        if kind is None and block.kind == "paragraph" and _RECAP.match(text.lstrip()):
            kind = "recap"

        if (
            block.kind != "item"
            and _REWRITE.search(text)
            and (introduces or blocks[i + 1 : i + 2] and blocks[i + 1].number == 1)
        ):
            options.append(_Option(rewrite=True, mode=options[-1].mode))
            section = None
        elif (mode or _OPTION.match(opening)) and not directs and (kind is None or mode):
            options.append(_Option(opening[:80], mode))
            section = None
        elif introduces:
            section = kind
        elif block.number is not None and block.indent == 0 and section and block.number == last_number + 1 > 1:
            section = None
        elif section == "recap" and block.number == 1 and any(b.kind != "heading" for b in options[-1].recaps):
            section = None
        if block.number is not None and not section:
            last_number = block.number
        if (kind or section) == "recap":
            options[-1].recaps.append(block)
        elif kind == "aside" and block.kind == "item":
            aside_indent = block.indent
        elif not kind and not section:
            options[-1].blocks.append(block)
    return options


def _route(plain: str, option: _Option, *, loop: bool) -> Route | None:
    candidates = [_listed(plain, option.blocks, loop=loop), None, option.recaps]
    best: tuple[list[Block], list[Step]] = [], []
    firm = 0
    for blocks in candidates:
        chosen = _prose(plain, option.blocks, loop=loop) if blocks is None else blocks
        steps = read_steps(plain, chosen)
        if (count := sum(step.is_firm for step in steps)) > firm or (not best[1] and any(step.roads for step in steps)):
            best, firm = (chosen, steps), count
        if firm >= 2:
            break
    blocks, steps = best
    if not steps:
        return None
    start, end = blocks[0].span[0], blocks[-1].span[1]
    preamble = plain[min(start, option.blocks[0].span[0]) if option.blocks else start : start]
    return Route(plain, blocks, steps, option.mode or stated_mode(preamble, plain[start:end]), option.title)


def _listed(plain: str, blocks: list[Block], *, loop: bool) -> list[Block]:
    """The list that gives the route, with the headings and paragraphs that belong to it."""
    runs: list[list[Block]] = [[]]
    for block in blocks:
        items = [b for b in runs[-1] if b.kind in ("item", "row")] if block.kind in ("item", "row") else []
        if items and not loop and _starts_another_list(plain, block, items, runs[-1][-1]):
            runs.append([])
        runs[-1].append(block)
    trimmed = [_trim(plain, run) for run in runs]
    if len(trimmed) == 1:
        return trimmed[0]
    firm = [sum(step.is_firm for step in read_steps(plain, run)) for run in trimmed]
    return next(run for run, count in zip(trimmed, firm, strict=True) if count >= 0.6 * max(firm))


def _starts_another_list(plain: str, block: Block, items: list[Block], before: Block) -> bool:
    if (block.kind == "row") != (items[-1].kind == "row"):
        return True
    if before.kind == "heading" or block.indent > items[0].indent or _PART.match(plain, before.span[0]):
        return False
    restarts = block.number == 1 and any(item.number for item in items)
    return restarts or (before.kind == "paragraph" and block.number is None and not before.indent)


def _trim(plain: str, run: list[Block]) -> list[Block]:
    listed = [i for i, block in enumerate(run) if block.kind in ("item", "row") or block.number is not None]
    if not listed:
        return []
    first, last = listed[0], listed[-1]
    if first and run[first - 1].kind == "heading":
        first -= 1
    elif (
        first
        and _SETS_OUT.match(plain, run[first - 1].span[0])
        and not plain[slice(*run[first - 1].span)].rstrip().endswith(":")
    ):
        first -= 1
    while last + 1 < len(run) and (
        run[last].kind == "heading" or run[last + 1].indent or _CARRIES_ON.match(plain, run[last + 1].span[0])
    ):
        last += 1
    return run[first : last + 1]


def _prose(plain: str, blocks: list[Block], *, loop: bool) -> list[Block]:
    """The paragraphs from the first that directs to the last that carries on from it."""
    sided = []
    for block in blocks:
        steps = read_steps(plain, [block])
        sided.append(
            (
                sum(step.is_firm for step in steps),
                any(step.is_manoeuvre or step.heading_deg is not None for step in steps),
            )
        )
    directing = [i for i, (firm, turns) in enumerate(sided) if firm and turns] or [
        i for i, (firm, _) in enumerate(sided) if firm
    ]
    if not directing:
        return [block for block in blocks if block.kind != "heading"]
    first, last = directing[0], directing[-1]
    while first and (
        blocks[first - 1].kind == "heading"
        or (sided[first - 1][0] and _SETS_OUT.match(plain, blocks[first - 1].span[0]))
    ):
        first -= 1
    while last + 1 < len(blocks) and (
        _GOES_ON.match(plain, blocks[last + 1].span[0])
        or (sided[last + 1][0] and (loop or blocks[last + 1].span[1] - blocks[last + 1].span[0] < 60))
    ):
        last += 1
    return blocks[first : last + 1]
