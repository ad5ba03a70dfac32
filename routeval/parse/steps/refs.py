"""Route numbers."""

import re

from routeval.languages.words import DIRECTIONS, ROAD_SUFFIXES, US_STATES
from routeval.parse.steps.lexicon import Tag
from routeval.parse.steps.tokens import Token
from routeval.parse.steps.word_classes import CLOSED, NAMING_TAGS, is_capital, is_open

ONE_WORD_REF = re.compile(
    r"(?:i|ih|us|sr|sh|cr|fm|rm|[a-z]{2})-\d{1,4}[a-z]?|(?:[abcdemnprs]|us|sr|i|rn|ss)-?\d{1,4}(?:[a-z]|\(m\))?"
)
_BARE_REF = re.compile(r"\d{1,3}[ensw]?|\d{1,2}a")
_NUMBER = re.compile(r"[a-z]?-?\d{1,4}[a-z]?")
REF_WORDS = {
    "interstate", "highway", "hwy", "route", "rte", "rt", "us", "u.s.", "sr", "sh", "state", "county", "cr", "fm", "rm",
    "loop", "spur", "ih", "california", "texas", "ohio", "oregon",
}  # fmt: skip
_REF_SUFFIXES = {"historic", "business", "bus", "alt", "alternate", "spur"}


def read_ref(tokens: list[Token], words: list[str], i: int, before: Tag | None) -> int | None:
    """The index after a route number such as "I-35", "State Route 9", "A40" or a bare "101"."""
    word = words[i]
    if word[-1].isdigit() or word[:-1][-1:].isdigit() or word.endswith("(m)"):
        if ONE_WORD_REF.fullmatch(word):
            return i + 1 + (words[i + 1] in _REF_SUFFIXES and is_capital(tokens[i + 1]))
        bare = bool(_BARE_REF.fullmatch(word)) and words[i + 1] != "mile" and before is not Tag.AT
        headed = before in (None, Tag.FOR, Tag.SIGNS, Tag.THEN, Tag.AND, Tag.COMMA) and words[i + 1] in DIRECTIONS
        bare &= before in (*NAMING_TAGS, Tag.ARROW) or headed
        follows = words[i + 1]
        street = i + 2 + (words[i + 2] == "." and len(follows) <= 2 and len(word) > 2)  # "205 W. Oak Street"
        bare &= not (follows in DIRECTIONS and is_open(words[street]) and is_capital(tokens[street]))
        return (
            i + 1
            if bare and follows not in ROAD_SUFFIXES and follows != "th" and (follows in CLOSED or not follows)
            else None
        )
    at = i
    while at < i + 4 and (words[at] in REF_WORDS or (at > i and words[at] in ("road", "-")) or is_dot_of(words, at)):
        at += 1
    if (
        at == i
        and tokens[i].text.isupper()
        and (word in US_STATES or word in ("i", "a", "m", "bc", "b", "d", "e", "n"))
    ):
        at += 1 + (words[i + 1] == "-")
        if len(word) == 1 and (
            words[at + 1] in ("mile", "minute", "m", "-", "blocks", "blks", "½") or words[at + 1] in ROAD_SUFFIXES
        ):
            return None
    if at == i or not _NUMBER.fullmatch(words[at]) or words[at + 1] in ("miles", "km", "mi", "blocks"):
        return None
    return at + 1 + (words[at + 1] in _REF_SUFFIXES and is_capital(tokens[at + 1]))


def is_dot_of(words: list[str], at: int) -> bool:
    return words[at] == "." and words[at - 1] in ("hwy", "rte", "rt") and words[at + 1][:1].isdigit()
