"""What a number is: a route, an exit, a quantity, a numbered street, or only an address."""

import re
from collections.abc import Iterator
from functools import cache

from routeval.core.step import Name, Way
from routeval.languages.language import Language
from routeval.languages.streets import street_words
from routeval.languages.words import COMMON, data
from routeval.network.spelling import as_ref
from routeval.parse.steps.cue import Cue
from routeval.parse.steps.scan import names
from routeval.parse.steps.scan.line import Line
from routeval.parse.steps.scan.names import Knows
from routeval.parse.steps.scan.quantities import count_of, ordinal_at, read_quantity

Read = tuple[list[Cue], int]  # with the index of the token after them

FREEWAY_NETWORKS = ("i", "m")
MAX_LEAD = 4  # tokens before the digits of a route's or an exit's number
MAX_BARE_ORDINAL = 6  # "at the 2nd" counts, and "on the 23rd" names

_DIGIT = re.compile(r"\d")
_EXIT_NUMBER = re.compile(r"\d+ ?[A-Za-z]?(?![a-z])")
_BARE_NUMBER = re.compile(r"\d{1,3}[a-z]?")
_GRID_STREET = re.compile(r"\d+00")
# Over the letters of line.py.
_ADDRESS = re.compile(r"n(?:[DE]?[CWo]|[DE]V)")
_NUMBERED_STREET = re.compile(r"n(?:S[ x]|[cx]S)")  # "W 34 St" is no route


@cache
def _patterns(language: Language) -> re.Pattern[str]:
    """The language's exit numbers and route numbers, as the two groups of one pattern."""
    files = language.grammar, data(COMMON, "phrases")
    exits, routes = (
        "|".join(pattern for file in files for pattern in file.get(key, ())) or "(?!)"
        for key in ("exit_numbers", "route_numbers")
    )
    return re.compile(f"(?:(?P<exit>{exits})|(?P<route>{routes}))(?![0-9a-z]|[.,][0-9])", re.IGNORECASE)


def with_digits(line: Line, knows: Knows | None) -> Iterator[tuple[int, Read]]:
    """By the index of its first token. These are read before the rest, so that no name runs on into one."""
    free = 0
    for digits in [at for at, word in enumerate(line.words) if not word.isalpha() and _DIGIT.search(word)]:
        for at in range(max(free, digits - MAX_LEAD), digits + 1):
            if found := _exit_or_route(line, at, knows) or (at == digits and _quantity(line, at)):
                line.reshape(at, "#" * (found[1] - at))
                free = found[1]
                yield at, found
                break


def _quantity(line: Line, at: int) -> Read | None:
    is_of_an_ordinal = line.language.ordinals.longest(line.words, at - 1)[1] > at  # 第3
    found = None if is_of_an_ordinal else read_quantity(line, at)
    return ([found[0]], found[1]) if found else None


def _exit_or_route(line: Line, first: int, knows: Knows | None) -> Read | None:
    if not (found := _patterns(line.language).match(line.text, line.spans[first][0], line.spans[-1][1])):
        return None
    after = next(at + 1 for at in range(first, len(line.spans)) if line.spans[at][1] >= found.end())
    if line.spans[after - 1][1] > found.end() or _NUMBERED_STREET.match(line.shapes, after - 1):
        return None
    if line.shapes[after - 1] == "n" and _is_no_route(line, first, after):
        return None
    if found["exit"] and (number := _EXIT_NUMBER.search(found[0])):
        return [Cue("exit", *found.span(), number[0].replace(" ", "").upper())], after
    return _route_number(line, first, after, "name.ref", knows), after


def _is_no_route(line: Line, first: int, after: int) -> bool:
    """As in "N 6 blocks" and "TO 101", where the letters only stand before the number."""
    measures = line.language.units.longest(line.words, after)[0] not in (None, "range", "plus", "between")
    word = line.written(first, first + 1)
    is_phrase = line.shapes[first] == "X" and word.isupper() and line.words[first] not in street_words().networks
    return measures or (is_phrase and not line.language.phrases.words[line.words[first]].startswith(("ramp", "way")))


def _route_number(line: Line, first: int, after: int, kind: str, knows: Knows | None) -> list[Cue]:
    """The letter of "I-5N" is a heading, unless the road is a branch of its own, as 99E is."""
    span, text, is_headed = line.span(first, after), line.written(first, after), line.shapes[after] in "DEd"
    ref = as_ref(text)
    way: Way | None = "freeway" if ref and ref.network in FREEWAY_NETWORKS else None
    cues = [Cue(kind, *span, Name(text, span, proper=True, road_like=kind == "name.ref" or is_headed, way=way))]
    if ref and ref.branch and not is_headed and not (knows and knows(text)):
        cues.append(Cue(f"heading.{street_words().directions[ref.branch]}", span[1] - 1, span[1]))
    return cues


def spelt_exit(line: Line, first: int, at: int) -> Read | None:
    """ "Exit twelve", where the number would begin at this index."""
    if line.shapes[at] == "o" and (nth := ordinal_at(line, at)[0]) and line.words[at][-1] in "ºª":  # "salida 2.ª"
        return [Cue("nth", *line.span(first, at + 1), int(nth))], at + 1
    number, after = line.language.numbers.longest(line.words, at)
    is_exit = number and number.isdigit() and int(number) > 1 and not read_quantity(line, at)
    return ([Cue("exit", *line.span(first, after), number)], after) if is_exit else None


def bare_ordinal(line: Line, first: int, reach: int) -> Read | None:
    """ "Turn at the second" counts whatever was counted last. Without its article it is a street."""
    ordinal, after = ordinal_at(line, first)
    if ordinal is None or ordinal == "next" or after < reach:
        return None
    if after < len(line.spans) and line.shapes[first] == "w" and read_quantity(line, after):  # "the first two lights"
        return None
    own, shape = data(line.language.code, "streets"), line.shapes[first]
    has_article = line.words[first - 1] in own.get("articles", "").split() or shape == "H"
    is_foreign = shape == "o" and line.words[first].lstrip("0123456789") not in own.get("ordinal_marks", "").split()
    if has_article and not is_foreign and int(ordinal) <= MAX_BARE_ORDINAL:
        return [count_of(ordinal, "same", line.span(first, after))], after
    is_led = line.language.phrases.words.get(line.words[first - 1], "").partition(".")[0] in ("on", "onto", "at", "to")
    return ([names.proper_name(line, first, after)], after) if is_led else None


def bare_number(line: Line, at: int, knows: Knows | None) -> Read:
    if _ADDRESS.match(line.shapes, at):  # a point, and not a road to take
        return [], max(names.proper_end(line, at + 1), at + 1)
    if _GRID_STREET.fullmatch(line.words[at]) and line.shapes[at + 1] in "DE":
        span, text = line.span(at, at + 2), line.written(at, at + 2)
        if not knows or knows(text):
            return [Cue("name.road", *span, Name(text, span, proper=True, road_like=True))], at + 2
    is_route = _BARE_NUMBER.fullmatch(line.words[at])
    return _route_number(line, at, at + 1, "name.number", knows) if is_route else [], at + 1
