"""Distances, counts and exit numbers."""

import re

from routeval.core.step import Count
from routeval.languages.words import ORDINALS, ROAD_SUFFIXES
from routeval.parse.steps.lexicon import Cue, Tag
from routeval.parse.steps.tokens import Token

Read = tuple[Cue, int]  # a cue, and the index of the token after it

_METRES = {
    **dict.fromkeys(("m", "meter", "meters", "metre", "metres"), 1.0),
    **dict.fromkeys(("km", "kms", "kilometer", "kilometers", "kilometre", "kilometres"), 1000.0),
    **dict.fromkeys(("mi", "mile", "miles"), 1609.34),
    **dict.fromkeys(("ft", "foot", "feet"), 0.3048),
    **dict.fromkeys(("yd", "yds", "yard", "yards"), 0.9144),
}
_TIMES = {"min", "mins", "minute", "minutes", "hour", "hours", "hr", "hrs", "seconds", "stops", "mph", "kph"}
_UNCOUNTED = _TIMES | {"exits", "roundabouts", "sets"}
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS: dict[str, float] = {word: n for n, word in enumerate(_CARDINALS.split(), 1)} | {
    "seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "couple": 2,
}  # fmt: skip
_FRACTIONS = {
    "half": 0.5, "½": 0.5, "quarter": 0.25, "quarters": 0.25, "¼": 0.25, "¾": 0.75, "third": 1 / 3, "thirds": 1 / 3,
    "tenth": 0.1, "tenths": 0.1, "three-quarters": 0.75, "two-thirds": 2 / 3, "one-half": 0.5, "one-quarter": 0.25,
}  # fmt: skip
_BETWEEN = {"a", "an", "of", "more", "long", "short", "full", "city", "further", "-", "avenue", "crosstown", "whole"}
_BLOCKS = ("block", "blocks", "blk", "blks")
_COUNTED: dict[str, Count] = {
    **dict.fromkeys(
        (*_BLOCKS, "intersection", "intersections", "avenues", "streets", "corner", "crossroads"),
        Count(0, "block"),
    ),
    **dict.fromkeys(("light", "lights", "stoplight", "stoplights", "signal", "signals"), Count(0, "light")),
    "sign": Count(0, "stop_sign"),
    "left": Count(0, "left"),
    "right": Count(0, "right"),
}
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th|rst)")
_EXIT_NUMBER = re.compile(r"\d{1,3}[a-z]?")
_JUNCTION = re.compile(r"j(\d{1,2}[a-z]?)")
_HYPHENATED = {"half-mile": 804.7, "quarter-mile": 402.3}

OPENERS = frozenset(
    (*_NUMBERS, *_FRACTIONS, *ORDINALS, *_HYPHENATED, "a", "an", "another", "next", "exit", "junction", "jct", "few")
)


def ordinal(word: str) -> int | None:
    if word[0].isdigit():
        return int(match[1][:6]) if (match := _ORDINAL.fullmatch(word)) else None
    return ORDINALS.get(word)


def read_quantity(tokens: list[Token], words: list[str], i: int) -> Read | None:
    """`words` is the tokens in lower case, padded so that looking a few ahead is safe."""
    found = _exit(words, i) or _nth(tokens, words, i) or _amount(words, i)
    if not found:
        return None
    tag, value, after = found
    if tokens[after - 1].text.istitle() and words[after] in ROAD_SUFFIXES and tokens[after].text.istitle():
        return None  # Nine Mile Road
    return Cue(tag, value, tokens[i].start, tokens[after - 1].end), after


Found = tuple[Tag, object, int]


def _exit(words: list[str], i: int) -> Found | None:
    if junction := _JUNCTION.fullmatch(words[i]):
        return Tag.EXIT, junction[1].upper(), i + 1
    if _EXIT_NUMBER.fullmatch(words[i]):
        bracketed = words[i - 2 : i + 2 : 3] == ["exit", ")"] and words[i - 1] == "("
        lettered = words[i - 2 : i] == ["off", "at"] and words[i][-1] in "abcd"
        return (Tag.EXIT, words[i].upper(), i + 1) if bracketed or lettered else None
    if words[i] not in ("exit", "junction", "jct"):
        return None
    at = i + 1 + (words[i + 1] in ("number", "no")) + (words[i + 1 : i + 3] == ["no", "."])
    at += words[at] == "is" or (words[at] == "at" and words[at + 1][-1:].isalpha())
    if _EXIT_NUMBER.fullmatch(words[at]) and words[at + 1] not in _METRES and words[at + 1] not in _UNCOUNTED:
        if words[at + 1] in ("b", "c") and words[at].isdigit() and words[at + 2] not in ROAD_SUFFIXES:
            return Tag.EXIT, (words[at] + words[at + 1]).upper(), at + 2
        is_range = words[at + 1] in ("-", "/") and words[at + 2] in ("b", "c", "d")  # 12A-B
        return Tag.EXIT, words[at].upper(), at + 1 + 2 * is_range
    return None


def _nth(tokens: list[Token], words: list[str], i: int) -> Found | None:
    number = 1 if words[i] == "next" else ordinal(words[i])
    if number is None or number > 12:
        return None
    at = i + 1
    if words[at] == "exit":
        return (Tag.NTH_EXIT, number, at + 1) if words[i] != "next" else None
    if words[at] == "onto" and words[i - 2 : i] == ["take", "the"] and words[i] != "next":
        return Tag.NTH_EXIT, number, at
    if words[at] == "on" and words[at + 1] in ("the", "your") and words[at + 2] in ("left", "right"):
        return (Tag.COUNT, Count(number, _COUNTED[words[at + 2]].unit), at + 3) if words[i - 1] == "the" else None
    if words[at : at + 2] == ["cross", "street"]:
        return Tag.COUNT, Count(number, "block"), at + 2
    if (
        words[at] in ("turning", "turn", "street", "road")
        and words[at + 1] in ("on", "to")
        and words[at + 3] in ("left", "right")
    ):
        return (Tag.COUNT, Count(number, _COUNTED[words[at + 3]].unit), at + 4) if tokens[i].text.islower() else None
    at += 2 * (words[at : at + 2] == ["set", "of"])
    at += words[at] in ("traffic", "stop", "major")
    if words[at] in _COUNTED and words[at] not in ("avenues", "streets") and words[at + 1] not in ("lane", "lanes"):
        return Tag.COUNT, Count(number, _COUNTED[words[at]].unit), at + 1
    return None


def _digits(word: str) -> float | None:
    if not word or not word[-1].isdigit() or len(word) > 12:
        return None
    try:
        if "/" in word:
            above, below = word.split("/")
            return float(above) / float(below)
        return float(word.replace(",", "" if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", word) else "."))
    except (ValueError, ZeroDivisionError):
        return None


def _number(words: list[str], i: int) -> tuple[float, int] | None:
    """ "2", "two and a half", "three quarters", "half", "a few hundred", "1 1/2"."""
    word = words[i]
    if word in _FRACTIONS:
        return _FRACTIONS[word], i + 1
    if word == "a" and words[i + 1] == "good":
        return _number(words, i + 2) or (1.0, i + 2)
    if word in ("a", "an", "another"):
        return (_number(words, i + 1) if words[i + 1] not in ("a", "an", "another") else None) or (1.0, i + 1)
    value = 3.0 if word == "few" and words[i + 1] == "hundred" else _NUMBERS.get(word) or _digits(word)
    if value is None:
        return None
    if words[i + 1] == "hundred":
        return value * 100, i + 2
    if words[i + 1 : i + 4] == ["and", "a", "half"]:
        return value + 0.5, i + 4
    if words[i + 1] in ("½", "¼", "¾", "1/2", "1/4", "3/4"):
        return value + (_FRACTIONS.get(words[i + 1]) or _digits(words[i + 1]) or 0), i + 2
    return (value * _FRACTIONS[words[i + 1]], i + 2) if words[i + 1] in _FRACTIONS else (value, i + 1)


def _amount(words: list[str], i: int) -> Found | None:
    article = words[i] in ("a", "another")
    if words[i + article] in _HYPHENATED:
        return Tag.DISTANCE, _HYPHENATED[words[i + article]], i + article + 1
    if not (number := _number(words, i)):
        return None
    value, at = number
    if words[at] in ("-", "to", "or") and (upper := _number(words, at + 1)) and value < upper[0] <= 4 * value:
        value, at = (value + upper[0]) / 2, upper[1]
    for _ in range(2):
        at += words[at] in _BETWEEN
    at += words[at] in ("traffic", "stop")
    unit, after = words[at], at + 1
    if words[after : after + 2] == ["and", "a"] and words[after + 2] in ("half", "quarter"):
        value, after = value + _FRACTIONS[words[after + 2]], after + 3
    if words[after : after + 2] in (["/", "h"], ["per", "hour"], ["an", "hour"]):
        return Tag.NOISE, None, after + 2
    if unit in _METRES:
        return Tag.DISTANCE, value * _METRES[unit], after
    if unit in _UNCOUNTED:
        return Tag.NOISE, None, after
    if unit in _BLOCKS or (unit in _COUNTED and unit.endswith("s") and value < 30):
        return Tag.COUNT, Count(min(int(value), 500), _COUNTED[unit].unit), after
    return None
