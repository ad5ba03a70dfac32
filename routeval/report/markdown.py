"""A reply's Markdown as our own tags and as pieces of its text, each knowing where it stands in the original."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

# With no rule for HTML, entities, links or images, those stay as they were typed, and every piece is a quotation.
_RULES = ["blockquote", "fence", "heading", "lheading", "hr", "list", "table", "backticks", "emphasis", "escape"]
_PARSER = MarkdownIt("zero").enable([*_RULES, "newline", "strikethrough"]).disable("text_join")
_LINE_END = re.compile(r"\r\n?|\n")


class Tag(NamedTuple):
    html: str
    parts_words: bool = False


class Text(NamedTuple):
    start: int
    text: str


def plain(text: str) -> tuple[Tag | Text, ...]:
    return Tag('<p class="plain">'), Text(0, text), Tag("</p>")


@lru_cache(maxsize=64)
def formatted(text: str) -> tuple[Tag | Text, ...]:
    """Plain where Markdown would lose words, as it does of a table's surplus cells."""
    source = text.replace("\0", "\ufffd")
    tokens = _PARSER.parse(source)
    try:
        pieces = tuple(_Reader(source).blocks(tokens))
    except ValueError:
        return plain(text)
    kept = [piece.text for piece in pieces if isinstance(piece, Text)] + [token.info for token in tokens]
    return pieces if sum(map(_letters, kept)) == _letters(source) else plain(text)


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


class _Reader:
    """The parser gives lines but no offsets, so this follows its tokens through the source."""

    def __init__(self, source: str) -> None:
        self._source, self._at = source, 0
        self._line_starts = [0, *(end.end() for end in _LINE_END.finditer(source))]

    def blocks(self, tokens: list[Token]) -> Iterator[Tag | Text]:
        for token in tokens:
            if token.map:
                self._at = max(self._at, self._line_starts[token.map[0]])
            if token.type == "inline":
                for child in token.children or ():
                    yield from self._inline(child)
            elif token.type == "fence":
                self._take(token.markup + token.info)
                yield Tag("<pre>", True)
                for line in token.content.split("\n")[: -1 if token.content.endswith("\n") else None]:
                    yield from (self._take(line.strip()), Tag("<br>", True))
                yield Tag("</pre>", True)
            else:
                if token.type == "list_item_open":
                    self._take(token.info + token.markup)
                yield Tag("" if token.hidden else _block_tag(token), True)

    def _inline(self, token: Token) -> Iterator[Tag | Text]:
        if token.type in ("softbreak", "hardbreak"):
            yield Tag("<br>", True)
        elif token.type == "code_inline":
            yield from (Tag("<code>"), self._take(token.content), Tag("</code>"))
        elif token.nesting:
            self._take(token.markup)
            yield Tag(f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>")
        elif token.content:
            yield self._take(token.content)

    def _take(self, text: str) -> Text:
        """Raises ValueError if the parser has changed these words."""
        start = self._source.index(text, self._at)
        self._at = start + len(text)
        return Text(start, text)


def _block_tag(token: Token) -> str:
    if token.type.startswith("heading"):  # a reply's headings are no part of the page's outline
        return '<p class="heading">' if token.nesting > 0 else "</p>"
    if token.type == "list_item_open" and token.info:
        return f'<li value="{int(token.info)}">'
    return f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}>"
