"""Stretches of text that may be names. Names are an open class, so this only proposes; the map decides."""

import re
import unicodedata
from collections.abc import Callable
from typing import cast

from routeval.core.step import Name, Way
from routeval.languages.streets import street_words
from routeval.network.spelling import SHORTEST_STEM, spell
from routeval.parse.steps.cue import Cue
from routeval.parse.steps.scan.line import Line

Knows = Callable[[str], bool]  # whether the map has a road of just this name

MAX_PLAIN_WORDS = 4
MAX_KNOWN_WORDS = 7
MAX_CHARACTERS = 9  # of a name in a script without spaces, before its kind

# Over the letters of line.py.
_PROPER = re.compile(
    r"""
      [PpBb] [jk]{0,3} (?: n(?:j?C|[LDE])? | [CWVUFSBPDELAOo] )
      (?: (?:j{1,3}|y)?[CWVO] | [SBPDELo] | (?<=P)n | A(?![C]) ){0,8}
    | Pc{1,3}
    | (?: [CWOoL] | F(?!j) | V(?=j{0,2}[CWVSBs]) | U(?=[SB](?![CjLAE])) | [SB](?=[CWVSOB]|jk) | A(?=[SB](?![#C])|L)
        | [DE](?=D?[CWVOoSBL]|[wn]{1,2}[xc]?[SsBb]) | d(?=o|[wn][sb]) | [nw](?=[nxc]?[SB]|[sb]) | E(?=s) )
      (?: (?:(?<![SB])|(?<=^S))j{1,3}k?[CWOP] | [CWVSBDE] | (?<![SB])[POL] | (?<![SB])A(?=[CSBL])
        | (?<=[DEd])[own] | (?<=n)[xcn](?=[SB]) | (?<=C)n(?![CDESs]) ){0,9}
      (?: (?<![SB]) (?: [sb] | v(?=[ x]) ) )?
    | F | [SB]
    """,
    re.VERBOSE,
)


def proper_end(line: Line, at: int) -> int:
    """The index after the capitalised or numbered name that begins here, or else this index."""
    found = _PROPER.match(line.shapes[at : at + 16])
    after = at + found.end() if found else at
    is_only_a_kind = (
        found and found[0] in "SB" and line.language.phrases.words.get(line.words[at], "filler") != "filler"
    )
    return at if is_only_a_kind else after


def known_end(line: Line, at: int, shaped: int, knows: Knows) -> int:
    """The index after a longer name that the map has, as in "León y Castillo" or "Unter den Linden"."""
    shapes = line.shapes[at : at + MAX_KNOWN_WORDS]
    for size in range(len(shapes), max(shaped - at, 1), -1):
        is_plausible = shapes[size - 1] in "CFWVSBn" or shapes[0] in "pb"
        is_unbroken = all(word[:1].isalnum() or word == "-" for word in line.words[at : at + size])
        if is_plausible and is_unbroken and knows(line.written(at, at + size)):
            return at + size
    return shaped


def foreign_end(line: Line, first: int) -> int:
    """The index after a name in a script that has no capitals, such as 靖国通り or 세종대로, in a language that has."""
    words, at = line.words, first
    if (words[at].isascii() and not words[at].isdigit()) or not line.language.about.get("spaces", True):
        return first
    while words[at][:1].isalnum() or _is_caseless(words[at]):
        is_glued = at > first and line.spans[at - 1][1] == line.spans[at][0]
        opens_with_number = (
            at == first and words[at].isdigit() and _is_caseless(line.text[line.spans[at][1] : line.spans[at][1] + 1])
        )
        if not (is_glued or opens_with_number or _is_caseless(words[at])):
            break
        at += 1
    return at if any(map(_is_caseless, words[first:at])) else first


def _is_caseless(word: str) -> bool:
    return bool(word) and unicodedata.category(word[0]) in ("Lo", "Mn", "Mc") and word[0] not in "ºª"


def plain_end(line: Line, first: int) -> int:
    """The index after a run of lower-case words that no phrase holds, and the kind of street that ends it."""
    at = first + 1
    while at < first + MAX_PLAIN_WORDS and line.shapes[at] == "c" and not _opens_phrase(line, at):
        at += 1
    is_kind = line.shapes[at] in "sb" or (line.shapes[at] == "v" and line.shapes[at + 1] != "d")
    return at + (is_kind and line.shapes[first] in "cd" and not _opens_phrase(line, at) and proper_end(line, at) == at)


def _opens_phrase(line: Line, at: int) -> bool:
    return line.language.phrases.longest(line.words, at)[1] > at + 1


def unspaced_end(line: Line, first: int, knows: Knows | None) -> tuple[int, bool]:
    """Where a name in characters ends, and whether it is a street's. A phrase that begins here is no name."""
    phrases, words = line.language.phrases, line.words
    size = len(run := line.shapes[first : first + MAX_CHARACTERS + 4]) - len(run.lstrip("H"))
    size = next((at for at in range(1, size) if line.spans[first + at - 1][1] < line.spans[first + at][0]), size)
    text = "".join(words[first : first + size])
    streets = street_words()
    ends = [end for end in range(SHORTEST_STEM + 1, size + 1) if text[end - 1] in streets.last_characters]
    if knows and (known := [end for end in ends if knows(text[:end])]):
        return _with_section(line, first + known[-1]), True
    kind, after = phrases.longest(words, first)
    if (phrase_end := after - first) and not _opens_name(line, first, kind, phrase_end, ends):
        return first, False
    free = next((at for at in range(1, size) if _breaks_name(line, first + at)), size)
    ends = [end for end in ends if streets.compound.fullmatch(text[:end])]
    if ends := [end for end in ends if end <= free] or [end for end in ends if end == free + 1]:  # 路口 shares its 路
        end = next(end for end in ends if end + 1 not in ends and end + 2 not in ends)
        if knows and any(knows(text[at:end]) for at in range(SHORTEST_STEM, end - SHORTEST_STEM)):
            return first + 1, False  # a word that we lack stands before a name of the map's
        return _with_section(line, first + end), True
    closed = next((at for at in range(1, free) if _ends_plain_name(line, first + at)), free)
    return first + (0 if phrase_end else closed), False


def _opens_name(line: Line, first: int, kind: str, size: int, ends: list[int]) -> bool:
    """Whether a phrase is rather the start of a name, as 上 is in 上海路 and 和 in 沿和平东路."""
    if not ends or size > SHORTEST_STEM or not line.language.name_words.issuperset(line.words[first : first + size]):
        return False
    is_led = line.language.phrases.words.get(line.words[first - 1], "filler") != "filler"
    leaves_no_stem = ends[0] == SHORTEST_STEM + 1 and not _opens_phrase(line, first + 1)
    return leaves_no_stem or (is_led and size == 1 and kind in ("and", "filler", "total"))


def _breaks_name(line: Line, at: int) -> bool:
    kind, after = line.language.phrases.longest(line.words, at)
    return (
        bool(kind) and not kind.startswith("way") and (after > at + 1 or line.words[at] not in line.language.name_words)
    )


def _ends_plain_name(line: Line, at: int) -> bool:
    return not line.language.phrases.words.get(line.words[at], "filler").startswith(("filler", "way"))


def _with_section(line: Line, after: int) -> int:
    """And with the numbered lanes off it: 基隆路一段172巷."""
    streets = street_words()
    after += 2 * bool(streets.section.fullmatch("".join(line.words[after : after + 2])))
    while line.shapes[after] == "n" and streets.endings.get(line.words[after + 1]) == "lane":
        after += 2
    return after


def proper_name(line: Line, first: int, after: int) -> Cue:
    streets, (start, end) = street_words(), line.span(first, after)
    if line.shapes[after - 1] == "S" and line.words[after - 1].endswith("'s"):  # "Oak Road's on the left"
        end -= len("'s")
    text = " ".join(line.text[start:end].split())
    spelling = spell(text)
    is_the_maps = line.shapes[first] not in "Hw" and proper_end(line, first) < after  # no shape reaches so far
    is_road = is_the_maps or bool(spelling.kind or (spelling.direction and line.shapes[after - 1] in "oO"))
    way = cast(Way | None, streets.ways.get(spelling.kind or "".join(spelling.core[-1:])))
    kind = (
        "square"
        if is_road and way == "square"
        else "road"
        if is_road
        else "first"
        if line.shapes[first:after] == "F"
        else "proper"
    )
    return Cue(f"name.{kind}", start, end, Name(text, (start, end), proper=True, road_like=is_road, way=way))


def plain_name(line: Line, first: int, after: int, kind: str | None = None) -> Cue:
    """A description such as "the coast road", a kind of place, or a name that was typed without capitals."""
    streets, words, span = street_words(), line.words, line.span(first, after)
    text = line.written(first, after)
    last = line.language.phrases.words.get(words[after - 1], "")
    lead = words[max(first - 1 - (line.language.phrases.words.get(words[first - 1]) == "filler"), 0) : first]
    described = not line.language.determiners.isdisjoint(lead) or after == first + 1
    is_road = not kind and not described and line.shapes[after - 1] in "sbv" and not words[after - 1].endswith("s")
    meaning = kind or (last if last.startswith("way") and not is_road else "")
    generic = meaning.partition(".")[2].replace("place", "") or None
    way = cast(Way | None, streets.ways.get(words[after - 1]))
    name = Name(text, span, is_road, is_road, not is_road and not (generic and after == first + 1), generic, way)
    detail = "road" if is_road else generic if generic in ("freeway", "frontage") else "way" if generic else "plain"
    return Cue(f"name.{detail}", *span, name)
