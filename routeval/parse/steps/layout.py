"""The blocks of a reply: headings, list items, table rows and paragraphs.

Markup is blanked and never cut, so every offset is still an offset into the original text.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal

from routeval.core.step import Span
from routeval.languages.language import Language
from routeval.languages.words import HAN, simplified

MAX_LABEL_CELL = 70

_MARKUP = re.compile(r"[*_`~\"“”„「」『』【】《》\[\]{}]|«|»(?=\w|[ ]?[,.)])|\]\([^()\s]{0,300}\)|https?://\S+|\\n")
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]{0,80}>|\x1b\[[0-9;]{0,20}m")
_LINE_TAG = re.compile(r"</?(?:li|p|div|tr|h[1-6])>|<br ?/?>(?![^\n]*\|)", re.IGNORECASE)
_JSON_OBJECT = re.compile(r"\{[^{}]{0,600}\}")
_JSON_KEY = re.compile(r",?\s*\"[\w ]{1,30}\"\s*:")
_LINE = re.compile(r"[^\n\r]+")
_NUMBER = re.compile(
    r"[^\w(|\n]{0,6}?(\(?\d{1,3}(?:[.):、](?!\d)|️?⃣| [-–—])|"
    r"\d\.\d(?= +(?-i:[A-Z])(?!iles?\b|m\b|i\b))|[a-h][.)](?= )|[①-⑳])",
    re.IGNORECASE,
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) != "，"} | dict.fromkeys(
    (0xA0, 0x202F, 0x3000), 32
)
_LEAD = re.compile(r"[ \t>]*(?:(?P<hashes>#{1,6})[ \t]*|(?P<bullet>[-*+•◦▪●–—·])[ \t]+)?")
_INLINE_NUMBER = re.compile(rf"(?<=[ .;:,!。])\(?\d{{1,2}}[.)] (?=[A-Z*{HAN}])")
_LABEL = re.compile(
    r"\W{0,6}?(?:\*\w[^*\n]{1,60}:\*(?!\*)|\*\*[^*\n]{2,90}?(?::\*\*|\*\* ?[:–—-]|\?\*\*)|"
    rf"[^\W\d][^:.。，|\n*]{{1,45}}:(?=[\s{HAN}]|(?<=[{HAN}]:)))"
)
_BOLD_SENTENCE = re.compile(r"\W{0,6}?\*\*?([^*\n]{3,110})[.:。]\*\*?(?!\*|$)")
_ALL_BOLD = re.compile(r"\W{0,6}\*\*[^*]+\*\*[ :]*(?:\([^()]*\))?[ :]*")
_CELL = re.compile(r"[^|]+")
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


def lay_out(text: str, language: Language) -> tuple[str, list[Block]]:
    """The text with its markup blanked, and its blocks."""
    text = text if text.isascii() else text.translate(_FULL_WIDTH)
    text = blank(_LINE_TAG.sub(lambda tag: "\n".ljust(len(tag[0])), text), _TAG)
    if '":' in text:
        text = _JSON_OBJECT.sub(_json_as_row, text)
    text = simplified(text)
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
        block = _block(text, start, start + len(line.rstrip()), language)
        if block.kind == "row":
            block = _by_columns(block, list(zip(titles, _cells(text, start, end), strict=False)), language)
        if blocks and _is_wrapped(text, blocks[-1], block, language):
            last = blocks.pop()
            kind = "paragraph" if last.kind == "heading" else last.kind
            block = Block(
                kind, (last.span[0], block.span[1]), (last.body[0], block.span[1]), last.label, last.number, last.indent
            )
        blocks.append(block)
    return blank(text, _MARKUP), blocks


def _cells(text: str, start: int, end: int) -> list[Span]:
    return [cell.span() for cell in _CELL.finditer(text, start, end)]


def _by_columns(row: Block, cells: list[tuple[str, Span]], language: Language) -> Block:
    """A row with its cells sorted by the titles above them."""

    def under(column: str) -> tuple[Span, ...]:
        return tuple(cell for title, cell in cells if language.pattern(f"{column}_column").fullmatch(title))

    of_legs = bool(under("leg"))
    labels = sorted({*under("label"), *under("leg"), *under("goal") * of_legs})
    units = ((cell, re.findall(r"\w+", title)[-1:]) for title, cell in cells)
    return replace(
        row,
        labels=tuple(cell for cell in labels if cell[1] - cell[0] < MAX_LABEL_CELL),
        sights=under("sights"),
        places=under("place") * (not of_legs),
        ends=under("end"),
        lengths=tuple((cell, unit[0]) for cell, unit in units if unit and unit[0] in language.units.words),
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


def _is_wrapped(text: str, last: Block, block: Block, language: Language) -> bool:
    """Whether a line only continues the sentence of the line above."""
    if (
        block.kind not in ("paragraph", "heading")
        or last.kind == "row"
        or text.count("\n", last.span[1], block.span[0]) != 1
    ):
        return False
    long_line = last.span[1] - last.span[0] >= 60 and text[last.span[0]] != "#"
    unfinished = text[block.span[0]].islower() or bool(
        language.pattern("unfinished").search(text, last.span[1] - 8, last.span[1])
    )
    return long_line and unfinished and text[last.span[1] - 1] not in ".:!?)*。"


def _block(text: str, start: int, end: int, language: Language) -> Block:
    lead = _LEAD.match(text, start, end)
    assert lead is not None
    indent = len(lead[0]) - len(lead[0].lstrip())
    at = lead.end()
    if text.count("|", start, end) >= 2:
        return Block("row", (at, end), (at, end))
    number = None
    if marker := _NUMBER.match(text, at, end) or language.pattern("step_marker").match(text, at, end):
        digits = re.search(r"[0-9]+", marker[0])
        number = int(digits[0]) if digits else 0
    whole = (start + indent, end)
    is_bold = bool(_ALL_BOLD.fullmatch(text, at, end))
    body = marker.end() if marker else at
    if lead["hashes"] or (is_bold and not lead["bullet"] and (not marker or "*" in marker[0])):
        return Block("heading", whole, (body, end), number=number)
    label = _LABEL.match(text, body, end)
    if not label and (bold := _BOLD_SENTENCE.match(text, body, end)):  # "**Museum to pier.** Turn left"
        is_leg = language.pattern("leg_label").match(bold[1]) and not language.pattern("directs").match(bold[1])
        label = bold if is_leg else None
    rest = (label.end(), end) if label else (body, end)
    if lead["bullet"] or marker:
        return Block("item", whole, rest, label and (body, label.end()), number, indent)
    if text[start:end].rstrip("* ").endswith(":") and end - start <= 70:
        return Block("heading", whole, (body, end))
    return Block("paragraph", whole, rest, label and (body, label.end()), indent=indent)
