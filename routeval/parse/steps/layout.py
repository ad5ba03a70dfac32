"""The blocks of a reply: headings, list items, table rows and paragraphs.

Markup is blanked and never cut, so every offset is still an offset into the original text.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal

from routeval.core.step import Span
from routeval.languages.words import word_set

_MARKUP = re.compile(r"[*_`~\"“”\[\]{}]|\]\([^()\s]{0,300}\)|https?://\S+|\\n")
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]{0,80}>|\x1b\[[0-9;]{0,20}m")
_LINE_TAG = re.compile(r"</?(?:li|p|div|tr|h[1-6])>|<br ?/?>(?![^\n]*\|)", re.IGNORECASE)
_JSON_OBJECT = re.compile(r"\{[^{}]{0,600}\}")
_JSON_KEY = re.compile(r",?\s*\"[\w ]{1,30}\"\s*:")
_LINE = re.compile(r"[^\n\r]+")
_NUMBER = re.compile(
    r"[^\w(|\n]{0,6}?(\(?\d{1,3}(?:[.):](?!\d)|️?⃣| [-–—])|"
    r"step +\w{1,6}\b\** ?[:.)–—-]|step \d{1,3}\b|\d\.\d(?= +(?-i:[A-Z])(?!iles?\b|m\b|i\b))|[a-h][.)](?= )|[①-⑳])",
    re.IGNORECASE,
)
_LEAD = re.compile(r"[ \t>]*(?:(?P<hashes>#{1,6})[ \t]*|(?P<bullet>[-*+•◦▪●–—·])[ \t]+)?")
_INLINE_NUMBER = re.compile(r"(?<=[ .;:,!])\(?\d{1,2}[.)] (?=[A-Z*])")
_VERBS = r"(?:Walk|Drive|Head|Go|Continue|Follow|Take|Turn|Get|Stay|Keep|Cross|Proceed|Merge|Bear|Exit|Leave|Make|At)\b"
_OPENS_LEG = rf"To|Back to|Leg|Stop|Return|(?!{_VERBS})[A-Z][^*\n]{{2,40}} (?:to|→|->)"
_LABEL = re.compile(
    r"\W{0,6}?(?:\*\w[^*\n]{1,60}:\*(?!\*)|\*\*(?P<bold>[^*\n]{2,90}?)(?::\*\*|\*\* ?[:–—-]|\?\*\*)|"
    r"(?P<plain>[^\W\d][^:.|\n*]{1,45}):(?=\s)|"
    rf"\*\*?(?:{_OPENS_LEG}) [^*\n]{{1,70}}[.:]\*\*?(?= ))"
)
_ALL_BOLD = re.compile(r"\W{0,6}\*\*[^*]+\*\*[ :]*(?:\([^()]*\))?[ :]*")
_CELL = re.compile(r"[^|]+")
_LABEL_COLUMNS = word_set("stage leg from to section phase part area where segment time total destination stop")
_GOAL_COLUMNS = {"arrive", "arrive at", "arriving at", "next stop"}
_SIGHTS_COLUMN = re.compile(
    r"(?:what to )?(?:look|watch)(?: out)? for|landmarks?|sights?|(?:what )?you.{0,5} (?:see|cross|pass)|cross streets"
)
_PLACE_COLUMNS = {"at", "where", "where you are", "junction", "intersection", "location"}
_END_COLUMNS = {"until", "up to", "as far as", "ends at", "follow to", "follow until"}
_UNIT_COLUMN = re.compile(r"(?:.*\W)?(miles|mi|km|m|metres|meters|blocks)\W*")
_UNFINISHED = re.compile(
    r"(?:,|\b(?:on|onto|to|the|at|and|of|past|along|into|toward|for|[NSEW]|North|South|East|West))$"
)
_RULE = re.compile(r"[\s|:=*_-]*")


@dataclass(frozen=True)
class Block:
    """`label` is a leading "**Parking:**" or "Turn left:", and `body` is what follows it."""

    kind: Literal["heading", "item", "row", "paragraph"]
    span: Span
    body: Span
    label: Span | None = None
    number: int | None = None
    indent: int = 0
    labels: tuple[Span, ...] = ()  # a row's cells that only say which part of the trip it is
    sights: tuple[Span, ...] = ()  # those that only say what is to be seen
    places: tuple[Span, ...] = ()  # those that say where its step begins
    ends: tuple[Span, ...] = ()  # those that say where its step ends
    lengths: tuple[tuple[Span, str], ...] = ()  # and those whose unit stands in the title of their column


def blank(text: str, pattern: re.Pattern[str]) -> str:
    return pattern.sub(lambda match: " " * len(match[0]), text)


def lay_out(text: str) -> tuple[str, list[Block]]:
    """The text with its markup blanked, and its blocks."""
    text = blank(_LINE_TAG.sub(lambda tag: "\n".ljust(len(tag[0])), text), _TAG)
    if '":' in text:
        text = _JSON_OBJECT.sub(_json_as_row, text)
    lines = [piece for line in _LINE.finditer(text) for piece in _split_inline_list(text, *line.span())]
    blocks: list[Block] = []
    titles: list[str] = []
    for i, (start, end) in enumerate(lines):
        line = text[start:end]
        header = (
            "|" in line and i + 1 < len(lines) and "|" in (rule := text[slice(*lines[i + 1])]) and _RULE.fullmatch(rule)
        )
        if header:
            titles = [text[slice(*cell)].strip(" *").lower() for cell in _cells(text, start, end)]
        if header or _RULE.fullmatch(line):
            continue
        block = _block(text, start, start + len(line.rstrip()))
        if block.kind == "row":
            block = _by_columns(block, list(zip(titles, _cells(text, start, end), strict=False)))
        if blocks and _is_wrapped(text, blocks[-1], block):
            last = blocks.pop()
            kind = "paragraph" if last.kind == "heading" else last.kind
            block = Block(
                kind, (last.span[0], block.span[1]), (last.body[0], block.span[1]), last.label, last.number, last.indent
            )
        blocks.append(block)
    return blank(text, _MARKUP), blocks


def _cells(text: str, start: int, end: int) -> list[Span]:
    return [cell.span() for cell in _CELL.finditer(text, start, end)]


def _by_columns(row: Block, cells: list[tuple[str, Span]]) -> Block:
    """A row with its cells sorted by the titles above them."""
    of_legs = any(title in ("from", "leg") for title, _ in cells)

    def is_label(title: str) -> bool:
        is_goal = title in _GOAL_COLUMNS or bool(re.fullmatch(r"from\W+to", title))
        return is_goal or (title in _LABEL_COLUMNS and (title != "to" or of_legs))

    return replace(
        row,
        labels=tuple(cell for title, cell in cells if is_label(title) and cell[1] - cell[0] < 70),
        sights=tuple(cell for title, cell in cells if _SIGHTS_COLUMN.fullmatch(title)),
        places=tuple(cell for title, cell in cells if title in _PLACE_COLUMNS and not of_legs),
        ends=tuple(cell for title, cell in cells if title in _END_COLUMNS),
        lengths=tuple((cell, unit[1]) for title, cell in cells if (unit := _UNIT_COLUMN.fullmatch(title))),
    )


def _json_as_row(match: re.Match[str]) -> str:
    row = _JSON_KEY.sub(lambda key: "|".ljust(len(key[0])), match[0])
    return "\n" + row[1:-1].replace("\n", " ") + "\n" if row != match[0] else row


def _split_inline_list(text: str, start: int, end: int) -> list[Span]:
    """ "1. Go north. 2. Turn left." on one line is still a list."""
    if text.count("|", start, end) >= 2:
        return [(start, end)]
    cuts = [match.start() for match in _INLINE_NUMBER.finditer(text, start + 4, end)]
    numbers = [int(text[cut : cut + 3].strip("(.) ")) for cut in cuts]
    below = _NUMBER.match(text, end + 1) if cuts else None  # "Sure! 1. Go north", above "2. Turn left"
    opens = numbers == [1] and not _NUMBER.match(text, start, end) and text[cuts[0] - 2] in ".:!"
    goes_on = opens and below is not None and below[1].strip("(.) ") == "2"
    if (len(cuts) < 2 and not goes_on) or numbers != list(range(numbers[0], numbers[0] + len(cuts))):
        return [(start, end)]
    return list(zip([start, *cuts], [*cuts, end], strict=True))


def _is_wrapped(text: str, last: Block, block: Block) -> bool:
    """Whether a line only continues the sentence of the line above."""
    if (
        block.kind not in ("paragraph", "heading")
        or last.kind == "row"
        or text.count("\n", last.span[1], block.span[0]) != 1
    ):
        return False
    long_line = last.span[1] - last.span[0] >= 60 and text[last.span[0]] != "#"
    unfinished = text[block.span[0]].islower() or bool(_UNFINISHED.search(text, last.span[1] - 8, last.span[1]))
    return long_line and unfinished and text[last.span[1] - 1] not in ".:!?)*"


def _block(text: str, start: int, end: int) -> Block:
    lead = _LEAD.match(text, start, end)
    assert lead is not None
    indent = len(lead[0]) - len(lead[0].lstrip())
    at = lead.end()
    if text.count("|", start, end) >= 2:
        return Block("row", (at, end), (at, end))
    number = None
    if marker := _NUMBER.match(text, at, end):
        digits = re.search(r"[0-9]+", marker[1])
        number = int(digits[0]) if digits else 0
    whole = (start + indent, end)
    is_bold = bool(_ALL_BOLD.fullmatch(text, at, end))
    body = marker.end() if marker else at
    if lead["hashes"] or (is_bold and not lead["bullet"] and (not marker or "*" in marker[0])):
        return Block("heading", whole, (body, end), number=number)
    label = _LABEL.match(text, body, end)
    rest = (label.end(), end) if label else (body, end)
    if lead["bullet"] or marker:
        return Block("item", whole, rest, label and (body, label.end()), number, indent)
    if text[start:end].rstrip("* ").endswith(":") and end - start <= 70:
        return Block("heading", whole, (body, end))
    return Block("paragraph", whole, rest, label and (body, label.end()), indent=indent)
