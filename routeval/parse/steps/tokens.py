"""Words, numbers and punctuation, each with its place in the text."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
    U\.S\.|[NS]\.[EW]\.(?=\ \w)|[-=]{1,2}>|--|A\d+\(M\)
    | (?:(?<!\S)\.\d+|\d/\d(?!\d|st|nd|rd|th)|\d+(?:[.,]\d+)*)(?:(?:st|nd|rd|th|rst|er|ST|ND|RD|TH)\b|[A-Z]\b)?
    | [^\W\d_][\w'’]*(?:[-‑–](?:\d+[A-Z]?\b|[^\W\d_][\w'’]*))*
    | [.,;:!?()/|=&@·•–—+½¼¾→➜➡➔➝⟶⇨➞➤⇒›»>⬅↖↗↰↱←⬆↑↩-]
    """,
    re.VERBOSE,
)
_DOTTED = re.compile(r"[NS]\.[EW]\.")
_PLAIN = str.maketrans("’‑–", "'--")


class Token(NamedTuple):
    word: str  # lower case
    text: str
    start: int
    end: int


def tokenize(text: str, start: int, end: int) -> list[Token]:
    tokens = [
        Token(word if (word := m[0].lower()).isascii() else word.translate(_PLAIN), m[0], *m.span())
        for m in _TOKEN.finditer(text, start, end)
    ]
    if _DOTTED.search(text, start, end):
        tokens = [t._replace(word=t.word[::2], text=t.text[::2]) if _DOTTED.match(t.text) else t for t in tokens]
    return tokens
