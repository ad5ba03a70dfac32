"""How names are spelt: the forms under which a map's name and an answer's name are compared."""

import re
from functools import lru_cache
from typing import NamedTuple

from routeval.languages.streets import street_words
from routeval.languages.words import HAN, HAS_HAN
from routeval.languages.words import fold as fold

NUMBERED_NETWORKS = {"i", "us", "state", "county", "fm", "loop", "spur"}  # often confused, unlike A5 and B5
SHORTEST_STEM = 2  # characters: 山东路 is no east road

_WORD = re.compile(rf"^[a-z](?:/|\.o\b)|[{HAN}]+|[^\W_{HAN}]+")
_NUMBERED = re.compile(r"0*(\d+)(\D*)")
_RAISED_MARK = re.compile(r"(?<=\d)\.?[ºª]")  # folded, 13ª would be 13A
_GRID_NUMBER = re.compile(r"\d+00")
_REF = re.compile(
    r"(?P<before>\D*?) ?(?P<number>\d{1,4})(?:(?P<branch>[nsew])| ?(?P<letter>[a-dm]))?(?: (?P<after>\D+))?"
)


class Spelling(NamedTuple):
    """ "North Lamar Blvd" has the core ("lamar",), the kind "boulevard" and the direction "north"."""

    core: tuple[str, ...]
    kind: str
    direction: str
    section: str = ""  # 忠孝東路四段 is the fourth

    @property
    def key(self) -> str:
        return "".join(self.core)


class Ref(NamedTuple):
    network: str  # "" where only the number is given
    number: str
    branch: str = ""  # "99E" is a road of its own, though "I-5N" only gives a heading
    business: bool = False  # or any other road that only borrows the number


def words_of(text: str) -> list[str]:
    if "'" in text or "’" in text:
        text = street_words().elided.sub(r"\1 ", text)
    return _WORD.findall(fold(text if text.isascii() else _RAISED_MARK.sub("", text)))


def plain_words(text: str) -> tuple[str, ...]:
    """The words that tell one place from another."""
    streets = street_words()
    words = (streets.same.get(word, word) for word in _numbered(words_of(text)) if word not in streets.fillers)
    return tuple(word.removesuffix("s") if len(word) > 3 else word for word in words)


def _numbered(words: list[str]) -> list[str]:
    """Every spelling of an ordinal becomes its digits."""
    streets = street_words()
    result: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        if word in streets.ordinals:
            is_compound = bool(before) and before + word in streets.ordinals
            result[len(result) - is_compound :] = [str(streets.ordinals[before * is_compound + word])]
        elif (digits := _NUMBERED.fullmatch(word)) and digits[2] in streets.folded_ordinal_marks:
            result.append(digits[1])
        elif not (word == "th" and before.isdigit()):
            result.append(word)
    return result


@lru_cache(maxsize=8192)
def spell(name: str) -> Spelling:
    streets, section = street_words(), ""
    if found := streets.section.search(name):
        section = found[found.lastindex or 0]
        name, section = name[: found.start()] + name[found.end() :], streets.same.get(section, section)
    words = _numbered(words_of(name))
    if len(words) > 1 and words[0] in streets.articles:
        del words[0]
    if len(words) == 2 and words[0] in streets.prefixes and len(words[1]) == 1:
        return Spelling((words[1],), streets.prefixes[words[0]], "")  # Avenue E
    direction = ""
    if len(words) > 1 and words[-1] in streets.directions:
        direction = streets.directions[words.pop()]
        if _GRID_NUMBER.fullmatch(words[-1]):  # 900 East and 900 West are two streets
            return Spelling((words[-1], direction), "", streets.directions.get(words[0], ""))
    kind, words = _split_kind(words)
    if words and HAS_HAN.match(stem := words[-1]) and len(stem) > SHORTEST_STEM and stem[-1] in streets.directions:
        words[-1], direction = stem[:-1], streets.directions[stem[-1]]
    for at in (0, -1) if kind else (0,):
        if len(words) > 1 and words[at] in streets.directions:
            direction = streets.directions[words.pop(at)]
            break
    core = [streets.same.get(word, streets.suffixes.get(word, word) if i else word) for i, word in enumerate(words)]
    if len(core) > 1:
        core[-1] = streets.numerals.get(words[-1], core[-1])
    if len(core) > 1 and words[-1] in streets.titles:  # no saint or doctor ends "Oak St Bridge"
        core[-1] = streets.suffixes.get(words[-1], core[-1])
    elif len(core) > 2:  # though one may stand in "Rue du Dr Roux"
        core[1:-1] = [
            w if w in streets.titles and w in streets.suffixes else c for w, c in zip(words, core, strict=True)
        ][1:-1]
    return Spelling(tuple([word for word in core if word not in streets.fillers] or core), kind, direction, section)


def _split_kind(words: list[str]) -> tuple[str, list[str]]:
    streets = street_words()
    if len(words) > 1 and words[-1] in streets.suffixes:
        return streets.suffixes[words[-1]], words[:-1]
    if len(words) > 2 and words[2][0].isdigit() and {*words[:2]} <= streets.prefixes.keys():
        words = words[1:]  # "Avenida Calle 26" is Calle 26
    for at in range(min(len(words) - 1, 2)):  # Maltese "It-Triq"
        if words[at] in streets.prefixes and (not at or words[0] in streets.fillers):
            return streets.prefixes[words[at]], words[at + 1 :]
    if len(words) > 2 and words[-2].isdigit() and words[-1] in streets.endings:
        return streets.endings[words[-1]], words[:-1]
    if words and (compound := streets.compound.fullmatch(words[-1])):
        return streets.endings[compound[2]], [*words[:-1], compound[1]]
    return "", words


@lru_cache(maxsize=8192)
def as_ref(name: str) -> Ref | None:
    """The route number in "I-35", "North Interstate 35", "Highway 86", "A5" or "8号公路"; None for any other name."""
    streets = street_words()
    if not (match := _REF.fullmatch(" ".join(words_of(name)))):
        return None
    before, after = match["before"].split(), (match["after"] or "").split()
    business = not streets.branches.isdisjoint(before + after)
    before, after = (
        [w for w in words if w not in streets.route_words and w not in streets.branches] for words in (before, after)
    )
    if len(before) > 1 and (before[0] in streets.articles or before[0] in streets.directions):
        before = before[1:] if " ".join(before) not in streets.networks else before
    elif before and len(before[0]) > 2 and (before[0] in streets.articles or before[0] in streets.directions):
        before = []
    after = [word for word in after if word not in streets.directions]
    if after and (before or not HAS_HAN.match(after[0])):
        return None
    prefix = " ".join(before + after)
    network = streets.networks.get(prefix, streets.networks.get(prefix.rpartition(" ")[0] or "?"))
    if network is None and (len(prefix) > 3 or after or prefix in streets.suffixes or prefix in streets.prefixes):
        return None
    number = match["number"].lstrip("0") + (match["letter"] or "")
    return Ref(prefix if network is None else network, number, match["branch"] or "", business)


def romanised(spelling: Spelling) -> Spelling:
    """A name in characters, as it is spelt in pinyin."""
    from pypinyin import lazy_pinyin

    return spelling._replace(core=("".join(lazy_pinyin(spelling.key, v_to_u=True)).replace("ü", "u"),))
