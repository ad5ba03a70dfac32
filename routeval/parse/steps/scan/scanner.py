"""A stretch of text as a row of cues."""

import re

from routeval.core.step import Count, Span
from routeval.languages.language import Language
from routeval.network.spelling import spell
from routeval.parse.steps.cue import Cue
from routeval.parse.steps.scan import names, numbered
from routeval.parse.steps.scan.line import Line
from routeval.parse.steps.scan.names import Knows
from routeval.parse.steps.scan.numbered import Read
from routeval.parse.steps.scan.quantities import count_of, read_quantity

_PLAIN_ROAD = re.compile("dc{1,3}[sb]")  # "east elm street"
_NOT_PLAIN = ("heading", "way", "ramp.exit", "count", "distance")
_UNSPOKEN = ("filler", "noise")


def scan(text: str, span: Span, language: Language, knows: Knows | None = None) -> list[Cue]:
    line = Line(text, span, language)
    claimed = dict(numbered.with_digits(line, knows))
    cues: list[Cue] = []
    at = 0
    while at < len(line.spans):
        found, at = claimed.get(at) or _read(line, at, knows)
        cues += found
    return [cue for cue in cues if cue.kind not in _UNSPOKEN]


def _read(line: Line, at: int, knows: Knows | None) -> Read:
    """The longest of a quantity, a phrase and a name, and in that order where they tie."""
    shape, word, language = line.shapes[at], line.words[at], line.language
    if shape == "x" and word not in language.numbers and word not in language.ordinals:  # most words are these
        kind, after = _phrase(line, at)
        return _phrase_cues(line, at, after, kind) if kind else ([], at + 1)
    name_end, is_proper = _name_end(line, at, knows)
    kind, phrase_end = _phrase(line, at) if not (shape == "H" and is_proper) else (None, at)
    longest = max(name_end if is_proper else at, phrase_end)
    if shape != "n" and (quantity := read_quantity(line, at)) and quantity[1] >= longest:
        return [quantity[0]], quantity[1]
    if shape in "owH" and (ordinal := numbered.bare_ordinal(line, at, longest)):
        return ordinal
    if kind and (
        phrase_end > name_end or shape == "H" or (phrase_end == name_end and _wins_tie(line, at, kind, name_end))
    ):
        return _phrase_cues(line, at, phrase_end, kind)
    if name_end > at:
        name = (names.proper_name if is_proper else names.plain_name)(line, at, name_end)
        is_ride = name_end > at + 1 and line.language.phrases.words.get(line.words[name_end - 1]) == "ride"
        return [name, *[Cue("ride", name.end, name.end)] * is_ride], name_end  # "the Red Line"
    if shape == "n":
        return numbered.bare_number(line, at, knows)
    if shape in "csbp":
        return [names.plain_name(line, at, after := names.plain_end(line, at))], after
    return [], at + 1


def _name_end(line: Line, at: int, knows: Knows | None) -> tuple[int, bool]:
    """Where a name that begins here ends, and whether it is a proper one."""
    shape = line.shapes[at]
    if (after := names.foreign_end(line, at)) > at:
        return after, True
    if shape == "H":
        return names.unspaced_end(line, at, knows)
    after = names.proper_end(line, at) if shape not in "xcXjk" else at
    if not knows:
        return after, True
    if shape in "CWVFPpBb" or (shape == "X" and line.shapes[at - 1] in "xjk" and line.words[at - 1].isalpha()):
        after = names.known_end(line, at, after, knows)
    if after > at + 2 and line.shapes[after - 2 : after] in ("SD", "SE", "BD", "BE"):
        after -= not knows(line.written(at, after)) and knows(line.written(at, after - 1))  # then it is a heading
    name = line.written(at, after) if after > at and shape in "FC" else ""
    if shape == "F" and after == at + 1 and knows(name):
        line.reshape(at, "C")
    # Where every noun has a capital, only the map tells a name from a thing.
    may_be_noun = shape == "C" and line.language.about.get("capital_nouns") and not spell(name).kind
    is_place_of = line.shapes[at : at + 2] == "Vj" and line.language.phrases.words.get(line.words[at]) == "way.place"
    if is_place_of and after > at and line.language.about.get("capital_nouns") and not knows(line.written(at, after)):
        return at + 1, False  # "der Parkplatz von Schloss Eibe" is no one name
    return after, not (may_be_noun and line.words[at - 1] in line.language.determiners and not knows(name))


def _phrase(line: Line, at: int) -> tuple[str | None, int]:
    """The longest whose last word opens no name, as it would in "north East 5th" or "at the End Road"."""
    for kind, after in line.language.phrases.matches(line.words, at):
        if kind.startswith("^") and at and line.words[at - 1] not in ".!":  # it must open its sentence
            continue
        if after == at + 1 or line.shapes[after - 1] in "xcH" or names.proper_end(line, after - 1) <= after:
            return kind.removeprefix("^"), after
    return None, at


def _wins_tie(line: Line, at: int, kind: str, after: int) -> bool:
    """ "North" and "Frontage Road" are phrases, though "Main" and "Cross Street" are names."""
    return kind.startswith(("way", "heading")) or (after > at + 1 and line.shapes[after - 1] != "S")


def _phrase_cues(line: Line, at: int, after: int, kind: str) -> Read:
    if not kind.startswith(_NOT_PLAIN) and "+" not in kind:
        return [Cue(kind, *line.span(at, after))], after
    if kind.startswith("heading") and _PLAIN_ROAD.match(line.shapes, at):
        return [names.plain_name(line, at, after := names.plain_end(line, at))], after
    if kind.startswith("heading") and line.shapes[at] == "d" and len(line.words[at]) == 1:
        return [], after  # "Fish n Chips"
    if kind.startswith("way"):
        return [names.plain_name(line, at, after, kind)], after
    if kind == "ramp.exit" and (spelt := numbered.spelt_exit(line, at, after)):
        return spelt
    return [_cue(part, line.span(at, after)) for part in kind.split("+")], after


def _cue(kind: str, span: Span) -> Cue:
    """A phrase may be a whole quantity."""
    tag, _, detail = kind.partition(".")
    if tag == "count":
        return (
            Cue("count.block", *span, Count(0, "block", fraction=0.5))
            if detail == "half"
            else count_of(detail, detail, span)
        )
    return Cue(tag, *span, float(detail)) if tag == "distance" else Cue(kind, *span)
