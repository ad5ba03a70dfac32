"""Distances, counts and ordinals."""

import math
import re

from routeval.core.step import Count
from routeval.languages.language import MAX_COUNTED
from routeval.parse.steps.cue import Cue
from routeval.parse.steps.scan.line import Line

LONGEST_STEP_M = 5e6
MAX_COUNT = 500
MAX_DIGITS = 12
WIDEST_RANGE = 4  # "200 to 300 m" is one distance, and "1 to 50 m" is not

Found = tuple[Cue, int]  # with the index of the token after it

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3})+(?:[.,]\d+)?")
_SPACED = re.compile(r"\d{1,2}\s\d{3}")


def read_quantity(line: Line, at: int) -> Found | None:
    word, language = line.words[at], line.language
    if line.shapes[at] in "no" or word in language.numbers or word in language.ordinals:
        return _nth(line, at) or _amount(line, at)
    return None


def ordinal_at(line: Line, at: int) -> tuple[str | None, int]:
    """A number or "next", and the index after it."""
    if line.shapes[at] == "o":
        return re.sub(r"\D", "", line.words[at])[:MAX_DIGITS], at + 1
    return line.language.ordinals.longest(line.words, at)


def _nth(line: Line, first: int) -> Found | None:
    ordinal, at = ordinal_at(line, first)
    if ordinal is None or (ordinal != "next" and int(ordinal) >= MAX_COUNTED):
        return None
    if line.shapes[first] == "O" and "*" in line.language.name_words:
        return None  # "la Séptima"
    unit, after = line.language.counted.longest(line.words, at)
    if unit is None or (
        line.shapes[at] in "SBsb" and line.shapes[first] in "oO" and not line.language.about.get("dotted_ordinals")
    ):
        return None  # "5th street" is a name
    span = line.span(first, after)
    if unit == "exit":
        return Cue("ramp.exit", *span) if ordinal == "next" else Cue("nth", *span, int(ordinal)), after
    if unit == "other":
        return Cue("noise", *span), after
    return count_of(ordinal, unit, span), after


def count_of(ordinal: str, unit: str, span: tuple[int, int]) -> Cue:
    count = Count(1, "block") if ordinal == "next" else Count(int(ordinal), "block", ordinal=True)
    return Cue(f"count.{unit}", *span, count)


def _digits(line: Line, word: str) -> float | None:
    if not word[-1:].isdigit() or len(word) > MAX_DIGITS:
        return None
    grouped = _GROUPED.fullmatch(word)
    if grouped and grouped[1] != line.language.about.get("decimal_mark", "."):
        word = word.replace(grouped[1], "")
    above, _, below = word.replace(",", ".").partition("/")
    try:
        return float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError):
        return None


def _term(line: Line, at: int) -> tuple[float, int] | None:
    may_be_spaced = line.shapes[at : at + 2] == "nn" and line.shapes[at - 1] not in "PpBb"  # not "Calle 26 200 m"
    if may_be_spaced and _SPACED.fullmatch(line.text, *line.span(at, at + 2)):
        return float(line.words[at] + line.words[at + 1]), at + 2
    if (value := _digits(line, line.words[at])) is not None:
        return value, at + 1
    spelt, after = line.language.numbers.longest(line.words, at)
    return (float(spelt), after) if spelt else None


def _number(line: Line, at: int) -> tuple[float, int] | None:
    """Terms are multiplied as in "two hundred" and "three quarters", and added as in "two and a half"."""
    if not (term := _term(line, at)):
        return None
    value, after = term
    while True:
        link, start = line.language.units.longest(line.words, after)
        term = _term(line, start if link == "plus" else after)
        if not term:
            return value, after
        is_digits, part = line.shapes[after] == "n" or line.words[after] in "¼½¾", term[0]
        if part < 1 and (link == "plus" or is_digits or line.language.units.words.get(line.words[after]) == "half"):
            value += part
        elif is_digits:
            return value, after
        elif link != "plus" and (part < 1 or value == 1 or (part in (100, 1000) and value < part)):
            value *= part
        elif value >= 100 and part < value:
            value += part
        else:
            return value, after
        after = term[1]


def _amount(line: Line, first: int) -> Found | None:
    if not (number := _number(line, first)):
        return None
    units, words = line.language.units, line.words
    value, at = number
    unit, after = units.longest(words, at)
    if unit == "range" and (upper := _number(line, after)) and value < upper[0] <= WIDEST_RANGE * value:
        value, at = (value + upper[0]) / 2, upper[1]
        unit, after = units.longest(words, at)
    while unit == "between" or (words[at] == "-" and unit != "other"):
        at = max(after, at + 1)
        unit, after = units.longest(words, at)
    if unit in (None, "range", "plus", "half"):
        return None
    if line.shapes[at] in "SB" or (line.shapes[first] in "Wn" and line.shapes[at : at + 2] in ("WS", "CS")):
        return None  # Nine Mile Road
    is_article = words[first] in line.language.determiners and at == first + 1
    if line.shapes[first : at + 1] == "WW" or (
        is_article and line.language.phrases.words.get(words[at], "").startswith("feature")
    ):
        return None
    link, start = units.longest(words, after)
    if link in ("plus", "half") and (more := _number(line, start if link == "plus" else after)) and more[0] < 1:
        value, after = value + more[0], more[1]  # "a mile and a half"
    return _measured(unit, value, line.span(first, after)), after


def _measured(unit: str, value: float, span: tuple[int, int]) -> Cue:
    if unit.startswith("metres."):
        metres = value * float(unit.partition(".")[2])
        return Cue("distance", *span, metres) if metres <= LONGEST_STEP_M else Cue("noise", *span)
    if unit == "other":
        return Cue("noise", *span)
    fraction, whole = math.modf(min(value, MAX_COUNT))
    return Cue(f"count.{unit}", *span, Count(int(whole), "block", fraction=round(fraction, 2)))
