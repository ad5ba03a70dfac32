"""Full stops that end no sentence."""

from routeval.languages.words import DIRECTIONS, ROAD_PREFIXES, ROAD_SUFFIXES
from routeval.parse.steps.lexicon import WORDS, Tag
from routeval.parse.steps.tokens import Token
from routeval.parse.steps.word_classes import CLOSED

_PARTS_OF_A_ROAD = {"bridge", "tunnel", "viaduct", "bypass", "extension", "cutoff", "frontage", "connector"}
_TITLES = {"st", "dr", "mt", "ft", "jr", "ste", "gen", "rev", "rep", "sen", "sgt", "pres", "hwy", "rte", "rt"}


def is_abbreviation(tokens: list[Token], words: list[str], dot: int) -> bool:
    """Whether the full stop at this index leaves the sentence open: "St. Marks", "N. Elm", "Elm St. toward Oak"."""
    word, follows = words[dot - 1], words[dot + 1]
    if not dot or not follows or tokens[dot - 1].end != tokens[dot].start:
        return False
    short = len(word) == 1 or word in _TITLES or word in ("approx", "cont") or ROAD_SUFFIXES.get(word, word) != word
    if not short or word.isdigit():
        return False
    if not tokens[dot + 1].text[0].isupper():
        return word != "m" and not (follows.isalpha() and WORDS.get(follows, (None,))[0] in (Tag.VEER, Tag.GO))
    if word == "av" and follows not in CLOSED and (dot < 2 or words[dot - 2] in CLOSED or len(words[dot - 2]) == 1):
        return True
    if word == "jr" and follows in ROAD_SUFFIXES:
        return True
    if follows in _PARTS_OF_A_ROAD and (follows == "frontage" or words[dot + 2] not in ROAD_SUFFIXES):
        return True  # Oak St. Bridge
    ends_name = dot > 1 and (words[dot - 2] not in CLOSED and words[dot - 2][0].isalnum())
    ends_name = ends_name and (words[dot - 2] not in ROAD_PREFIXES or words[dot - 2] in ROAD_SUFFIXES)
    if len(word) == 1:
        if len(follows) == 1 and words[dot + 2] == "." and tokens[dot].end == tokens[dot + 1].start:
            return True  # initials
        if words[dot + 2] == "," and words[dot - 2] in ("on", "onto"):
            return False  # "left on B. Third, turn right"
        named = follows not in CLOSED or (word in DIRECTIONS and words[dot + 2] in ROAD_SUFFIXES)  # W. Lane Avenue
        return named and words[dot - 2] not in ROAD_SUFFIXES and tokens[dot - 1].text.isupper()
    opens_name = (word in _TITLES and word not in ("st", "dr")) or (
        not ends_name and (word in _TITLES or word in ROAD_PREFIXES)
    )
    return word in ("approx", "cont") or (follows not in CLOSED and opens_name)
