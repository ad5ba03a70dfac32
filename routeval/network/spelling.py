"""How names are spelt: the forms under which a map's name and an answer's name are compared."""

import re
from functools import lru_cache
from typing import NamedTuple

from routeval.languages.words import (
    DIRECTIONS,
    ORDINALS,
    ROAD_PREFIXES,
    ROAD_SUFFIXES,
    US_STATE_NAMES,
    US_STATES,
    variants,
)
from routeval.languages.words import fold as fold

_WORD = re.compile(r"[^\W_]+")
_NUMBERED = re.compile(r"0*(\d+)(?:st|nd|rd|th|rst|d|er)")
_SHORT_FORMS = variants(
    """1 ier, str strasse, st saint, ste sainte, mt mount, ft fort, dr doctor, jr junior, center centre ctr,
    harbor harbour, theater theatre, international intl, gen general, pres president, university univ, point pt,
    heights hts, great gt"""
)
_FILLERS = {"the", "of", "and", "de", "du", "des", "la", "le", "les", "l", "d", "del", "della", "di", "jr", "il", "ta"}
_GLUED = re.compile(r"(?<=[a-z]{3})(?:strasse|str)$")

_REF = re.compile(
    r"(?:(?P<prefix>[a-z ]*?) ?)(?P<number>\d{1,4})(?:(?P<branch>[nsew])| ?(?P<letter>[a-dm]?))"
    r"(?: (?:[nsew]|bus|business|alt|freeway|fwy))?"
)
_LETTERED = re.compile(r"[a-z]\d+")
_ANY_NETWORK = {"", "highway", "hwy", "route", "rte", "rt", "freeway", "fwy", "motorway"}
_NETWORKS = {
    **dict.fromkeys(("i", "ih", "interstate"), "i"),
    **dict.fromkeys(("us", "u s", "united states"), "us"),
    **dict.fromkeys(("sr", "sh", "state", "state road", "bc", *US_STATES), "state"),
    **dict.fromkeys(("cr", "county", "county road", "co rd"), "county"),
    **dict.fromkeys(("fm", "rm", "farm to market", "farm to market road", "ranch road"), "fm"),
    **dict.fromkeys(("loop", "state loop", "sl", "tx loop"), "loop"),
    **dict.fromkeys(("s", "county s", "cr s", "county road s"), "s"),
    "spur": "spur",
}
NUMBERED_NETWORKS = {"i", "us", "state", "county", "fm", "loop", "spur"}  # often confused, unlike A5 and B5


class Spelling(NamedTuple):
    """ "North Lamar Blvd" has the core ("lamar",), the kind "boulevard" and the direction "north"."""

    core: tuple[str, ...]
    kind: str
    direction: str

    @property
    def key(self) -> str:
        return "".join(self.core)


class Ref(NamedTuple):
    network: str  # "" where only the number is given
    number: str
    branch: str = ""  # "99E" is a road of its own, though "I-5N" only gives a heading


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def plain_words(text: str) -> tuple[str, ...]:
    """The words that tell one place from another."""
    words = (_SHORT_FORMS.get(word, word) for word in _numbered(words_of(text)) if word not in _FILLERS)
    return tuple(word.removesuffix("s") if len(word) > 3 else word for word in words)


def _numbered(words: list[str]) -> list[str]:
    """Every spelling of an ordinal becomes its digits."""
    result: list[str] = []
    for word in words:
        if word in ORDINALS:
            tens = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80}
            base = tens[result.pop()] if result and result[-1] in tens else 0
            result.append(str(base + ORDINALS[word]))
        elif word == "th" and result and result[-1].isdigit():
            continue
        else:
            result.append(match[1] if (match := _NUMBERED.fullmatch(word)) else word)
    return result


@lru_cache(maxsize=8192)
def spell(name: str) -> Spelling:
    words = _numbered(words_of(name))
    if len(words) > 1 and words[0] == "the":
        del words[0]
    kind = direction = ""
    if len(words) == 2 and words[0] in ROAD_PREFIXES and len(words[1]) == 1:
        return Spelling((words[1],), ROAD_PREFIXES[words[0]], "")  # Avenue E
    if len(words) > 1 and words[-1] in DIRECTIONS:
        direction = DIRECTIONS[words.pop()]
    if len(words) > 1 and words[-1] in ROAD_SUFFIXES:
        kind = ROAD_SUFFIXES[words.pop()]
    elif len(words) > 2 and words[0] == "it" and words[1] in ROAD_PREFIXES:  # Maltese "It-Triq"
        kind, words = ROAD_PREFIXES[words[1]], words[2:]
    elif len(words) > 1 and words[0] in ROAD_PREFIXES:
        kind = ROAD_PREFIXES[words.pop(0)]
    if len(words) > 1 and words[0] in DIRECTIONS:
        direction = DIRECTIONS[words.pop(0)]
    core = [
        _GLUED.sub("str", _SHORT_FORMS.get(word, ROAD_SUFFIXES.get(word, word) if i else word))
        for i, word in enumerate(words)
    ]
    if len(core) > 1 and kind and words[-1] in ("st", "dr"):  # no saint or doctor ends "Oak St Bridge"
        core[-1] = ROAD_SUFFIXES[words[-1]]
    return Spelling(tuple([word for word in core if word not in _FILLERS] or core), kind, direction)


@lru_cache(maxsize=8192)
def as_ref(name: str) -> Ref | None:
    """The route number in "I-35", "North Interstate 35", "Highway 86" or "A5"; None for any other name."""
    words = words_of(name)
    while len(words) > 1 and (
        words[0] == "the" or (len(words[0]) > 1 and words[0] in DIRECTIONS and words[0] not in US_STATES)
    ):
        del words[0]
    if len(words) > 2 and words[0] in DIRECTIONS:
        del words[0]
    if len(words) > 1 and words[-1] in DIRECTIONS:
        words.pop()
    if words[:1] == ["county"] and _LETTERED.fullmatch(words[-1]):  # County Road E21
        del words[:-1]
    if not (match := _REF.fullmatch(" ".join(words))):
        return None
    prefix = " ".join(word for word in match["prefix"].split() if word not in _ANY_NETWORK)
    prefix = "state" if prefix.removesuffix(" state") in US_STATE_NAMES else prefix
    network = _NETWORKS.get(prefix, prefix)
    known = prefix in _NETWORKS or (len(prefix) <= 3 and prefix not in ROAD_SUFFIXES)
    return Ref(network, match["number"].lstrip("0") + (match["letter"] or ""), match["branch"] or "") if known else None
