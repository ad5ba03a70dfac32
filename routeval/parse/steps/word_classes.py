"""Which words may be part of a name, and which words lead up to one."""

from routeval.parse.steps.lexicon import FILLERS, WORDS, Tag
from routeval.parse.steps.tokens import Token

CLOSED = WORDS.keys() | FILLERS
NAMING_TAGS = (Tag.ON, Tag.ONTO, Tag.TO, Tag.AT, Tag.PAST, Tag.TAKE, Tag.FOLLOW, Tag.BECOMES, Tag.TOWARD)


def is_capital(token: Token) -> bool:
    text = token.text
    return text[0].isupper() or (not text.islower() and text[0].isalpha() and any(c.isupper() for c in text))


def is_open(word: str) -> bool:
    return bool(word) and word not in CLOSED and word[0].isalpha()
