"""Words, numbers and marks. In a script without spaces, each character is a word."""

import re
import unicodedata
from functools import cache

from routeval.languages.streets import street_words
from routeval.languages.words import HAN

_PLAIN = str.maketrans("’‑–", "'--")


@cache
def token_pattern() -> re.Pattern[str]:
    streets = street_words()
    letter, inner = rf"[^\W\d_{HAN}½¼¾]", rf"(?:[^\W_{HAN}]+|[\u0300-\u036f'’])*"
    marks = "|".join(map(re.escape, sorted(streets.ordinal_marks, key=len, reverse=True)))
    return re.compile(
        rf"""
        (?i:{"|".join(streets.elisions)})['’](?!s\b)(?={letter}) | [A-Z]\.[A-Z]\.(?!\w) | [A-Za-z]\.[ºª]
        | {letter}{inner}(?:[-‑–&](?:\d+(?:(?:{marks})(?!{letter})|[A-Z])?|{letter}{inner}))*
        | (?:(?<!\S)\.\d+|\d/\d(?![\da-z]{{2}}|\d)|\d+(?:[.,]\d+)*)(?:(?:(?i:{marks})|[A-Za-d])(?!{letter}))?
        | [-=]{{1,2}}> | -- | [^\s\ufe0f]
        """,
        re.VERBOSE,
    )


def word_of(token: str) -> str:
    """The token as phrases list it."""
    word = token.lower()
    return word if word.isascii() else unicodedata.normalize("NFC", word).translate(_PLAIN).replace("ß", "ss")
