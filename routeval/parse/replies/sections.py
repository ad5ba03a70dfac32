"""A reply's blocks sorted by what they are for: each route on offer, its recaps, and the asides round it."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from routeval.languages.words import opening
from routeval.parse.replies.modes import Stated, first_stated
from routeval.parse.steps.layout import Block
from routeval.parse.steps.parser import Page

Purpose = Literal["route", "recap", "aside"]

PART = opening(
    r"(?:leg|step|phase|part|stage|stop|day|segment|section) (?!order|sequence)\w+|"
    r"then|next|from|finally|after|once|now|back|return"
)
GOES_ON = opening(
    r"then|from (?:there|here)|next|finally|after|once|continue|turn|at the|when you|keep|follow|stay|take|head|go|bear"
)
SETS_OUT = opening(r"start|begin|leave|exit|from|head|first|(?:come|pull|step|walk) out|set off|turn")
LOOKS_LIKE_A_STEP = re.compile(r"\b(?:turn|merge|bear|veer|swerve) (?:\w+ )?(?:left|right|onto)\b|\bonto [A-Z0-9]")

_ASIDE = re.compile(
    r"\b(?:tips?|notes?|parking|where to park|good to know|useful|heads.up|warnings?|cautions?|caveats?|disclaimer|"
    r"important|fun fact|did you know|trivia|history|before you|while you|things to|what to|don't miss|do not miss|"
    r"reminders?|safety|hours|tickets|admission|total|estimated?|tolls?|traffic(?! light)|closures?|consider\w*|"
    r"additional|advice|why|bonus|(?<!with )(?<!reasonable )confidence|landmarks|watch|avoid|mistakes|p\.?s)\b",
    re.IGNORECASE,
)
_WAY_BACK = re.compile(r"\b(?:getting back|return trip|going home)\b", re.IGNORECASE)
_RECAP = re.compile(
    r"\b(?:in short|in brief|summary|overview|at a glance|recap|tl;?dr|short version|quick version|big picture|"
    r"in a nutshell|cheat sheet|gist|order|sequence|itinerary|quick reference|"
    r"(?:key|main|major) (?:roads|streets|highways)|(?:roads|streets|highways) used)\b",
    re.IGNORECASE,
)
_ASKS_THE_READER = re.compile(r"\W*(?:which|what|where)\b[^?]{0,50}\b(?:are|do|will|would) you\b.*\?", re.IGNORECASE)
_YOU = r"you(?:'re|’re| are| prefer| want|'d|’d)? ?(?:to |rather )?"
_FALLBACK = opening(rf"if (?!{_YOU}(?:driv|walk|on foot|cycl|bik|have a car))|in case|should|fallback|backup|plan b")
_OPTION = opening(
    r"(?:option|route|alternative|method|choice|version) (?:\d|[a-d]|one|two|three)"
    r"(?! (?:north|south|east|west|to|through))|"
    r"alternat\w+|"
    r"another (?:way|route|option)|or,? (?:you|if|take)|you (?:can|could) also|(?:the |a )?(?:\w+ )?"
    r"(?:scenic|faster|fastest|quickest|slower|shorter|alternate|alternative|recommended|main|direct|freeway|highway|"
    r"surface.street|backroad) (?:route|way|option|alternative)|via (?=[^.:]{2,60}:)\w+"
)
_OPTION_HEADING = opening(
    r"via|(?!return|final|last|home|outbound|back|remaining|continu)[\w-]+ (?:\w+ )?(?:route|version)(?=\W*(?:\(|$))|"
    r"[^.]{0,40}\((?:my pick|recommended)"
)
_LETTERED = re.compile(r"\W*[A-D][.)] +([^.:]{2,40})(?:[.:]|$)")  # "B. By the river."
_CHOICE = re.compile(r"\b(?:ways|options|routes|choices|alternatives)\b")
_MODE_LABELS = ("car", "bus", "train", "bike", "transit", "taxi")
_MOVES = opening(r"left|right|drive|walk|merge|cross")
_BY_MODE = opening(
    rf"by \w+|on foot|(?:if|for) (?:{_YOU})?(?:driv|walk|on foot|cycl|bik|tak|us|have a car)\w*|"
    r"(?:driving|walking|cycling|biking)(?! (?:north|south|east|west|down|up|along|past))|"
    r"(?:using |via |public )+trans\w+|transit|without a car|no car|not driving|prefer to \w+|"
    r"to (?:walk|drive)(?: it| there)?,"
)
_REWRITE = re.compile(
    r"\b(?:let me (?:redo|correct|start|try|rewrite|fix|revise)|start(?:ing)? (?:over|again)|scratch that|"
    r"(?:corrected|revised|updated) (?:route|directions|version|steps)|(?:use|try) this (?:\w+ )?instead|"
    r"ignore (?:that|the above)|oops|on second thought|here are the (?:right|correct))",
    re.IGNORECASE,
)
_APP_STEP = re.compile(
    r"\b(?:(?:Google|Apple|Bing) Maps|[Tt]ap|[Cc]lick|[Ss]earch (?:for|bar|box)|[Tt]ype (?:in|the)|app|icon|button|"
    r"as (?:your|the) (?:starting|destination|end)\w*|"
    r"(?:[Ee]nter|[Ii]nput|[Ss]et) (?:the|your) (?:start|dest|end|addr)\w*)\b"
)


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
            if not _OPTION.match(page.text(page.blocks[i - 1].label or (0, 0))):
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
    is_title = len(text) < 110 and text[-1:] not in ".!?" and (not block.label or PART.match(text))
    return replace(block, kind="heading", body=block.span, label=None) if is_title else block


class _Line:
    """What one block says about itself."""

    def __init__(self, page: Page, block: Block, *, is_first: bool, loop: bool) -> None:
        self.block, self.text = block, page.text(block.span)
        self.lead = page.text(block.body if block.kind == "heading" else block.label or (0, 0))
        self.opening = self.lead or (self.text if block.kind == "paragraph" else "")
        self.introduces = block.kind == "heading" or (block.kind == "paragraph" and self.text.rstrip().endswith(":"))
        self.offers_choice = block.number == 0 and bool(_CHOICE.search(page.text(page.blocks[0].span)))
        self.directs = bool(self.lead) and self._directs()
        self.mode = self._mode() if self.opening else None
        self.purpose = self._purpose(is_first, loop)

    def _directs(self) -> bool:
        numbered = self.block.number is not None and (GOES_ON.match(self.lead) or SETS_OUT.match(self.lead))
        return bool(numbered or LOOKS_LIKE_A_STEP.search(self.lead.lower()))

    def _mode(self) -> Stated | None:
        if _BY_MODE.match(self.opening) or (self.lead and _OPTION.match(self.opening)):
            return first_stated(self.opening[:60])
        brief = self.block.kind == "heading" and self.block.number is None and len(self.lead.split()) <= 3
        brief |= self.lead.strip(" :").lower() in _MODE_LABELS
        return first_stated(self.lead) if brief and not self.directs and not PART.match(self.text) else None

    def _purpose(self, is_first: bool, loop: bool) -> Purpose:
        if self.block.kind == "item" and _APP_STEP.search(self.text) and not LOOKS_LIKE_A_STEP.search(self.text):
            return "aside"
        if _ASKS_THE_READER.match(self.lead):
            return "aside"
        if not is_first and not self.mode and _FALLBACK.match(self.opening):
            return "aside"
        is_part = self.block.kind == "heading" and PART.match(self.text)
        if self.lead and not self.directs and len(self.lead) < 50 and not is_part:
            if _RECAP.search(self.lead):
                return "recap"
            if _ASIDE.search(self.lead) or (not loop and _WAY_BACK.search(self.lead)):
                return "aside"
        return "recap" if self.block.kind == "paragraph" and _RECAP.match(self.text.lstrip()) else "route"

    @property
    def opens_option(self) -> bool:
        if lettered := self.block.number == 0 and self.offers_choice and _LETTERED.match(self.text):
            return not any(verbs.match(lettered[1]) for verbs in (GOES_ON, SETS_OUT, _MOVES))
        titled = _OPTION.match(self.opening) or (self.block.kind == "heading" and _OPTION_HEADING.match(self.opening))
        return not self.directs and bool(self.mode or (self.purpose == "route" and titled))

    def rewrites(self, below: Block | None) -> bool:
        starts_list = self.introduces or (below is not None and below.number == 1)
        return self.block.kind != "item" and starts_list and bool(_REWRITE.search(self.text))
