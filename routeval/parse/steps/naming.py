"""Stretches of text that may be names. Names are an open class, so this only proposes; the map decides."""

from routeval.core.step import Name
from routeval.languages.words import DIRECTIONS, GLUED_SUFFIXES, ROAD_PREFIXES, ROAD_SUFFIXES, fold, variants, word_set
from routeval.parse.steps.abbreviations import is_abbreviation
from routeval.parse.steps.lexicon import NAME_WORDS, PHRASES, WORDS, Tag
from routeval.parse.steps.quantities import ordinal
from routeval.parse.steps.refs import ONE_WORD_REF, REF_WORDS, is_dot_of, read_ref
from routeval.parse.steps.tokens import Token
from routeval.parse.steps.word_classes import CLOSED, NAMING_TAGS, is_capital, is_open

MAX_WORDS = 8

_JOINERS = word_set("of the de du des la le del della di da van von der den y ta' ta ny")
_VERB_SUFFIXES = {"drive", "walk", "way", "close", "row", "loop", "circle", "lane", "place", "path"}
GENERIC = variants(
    """freeway highway motorway interstate expressway bypass, frontage feeder, bridge causeway drawbridge viaduct,
    ferry, path trail footpath walkway, road street avenue lane driveway boulevard"""
)


def _opens_proper(tokens: list[Token], words: list[str], i: int, before: Tag | None) -> bool:
    word, follows = words[i], words[i + 1]
    if ordinal(word) and (word[0].isdigit() or follows in ROAD_SUFFIXES or before in NAMING_TAGS):
        bare = not is_open(follows) and words[i - 1] != "the"
        return word[0].isdigit() or follows in ROAD_SUFFIXES or bare or is_capital(tokens[i])
    if word.isdigit():
        return (
            _is_half_street(words, i)
            or follows in ROAD_SUFFIXES
            or follows == "th"
            or (follows == "mile" and words[i + 2] in ROAD_SUFFIXES)
        )
    if word in DIRECTIONS:
        at = i + 1 + (follows == "." and len(word) <= 2)
        if words[at] and (
            ordinal(words[at]) or _is_half_street(words, at) or (words[at].isdigit() and words[at + 1] in ROAD_SUFFIXES)
        ):
            return before is not Tag.GO or is_capital(tokens[i])
        named = bool(words[at]) and (is_open(words[at]) or words[at] in NAME_WORDS) and is_capital(tokens[at])
        return (
            named and is_capital(tokens[i]) and (read_ref(tokens, words, at, None) is None or words[at] == "interstate")
        )
    if word in ("avenue", "ave", "av") and len(follows) == 1 and follows.isalpha():
        return True
    if not is_capital(tokens[i]):
        return False
    if len(word) == 1 and (
        follows in ROAD_SUFFIXES or (follows and len(follows) == 1 and tokens[i + 1].text.isupper())
    ):
        return True
    if word in NAME_WORDS:
        name = i + 2 + (words[i + 2] == "." or words[i + 2] in _JOINERS)
        opens_name = (follows == "st" or follows in ROAD_PREFIXES) and is_open(words[name]) and is_capital(tokens[name])
        if opens_name and before in (None, Tag.STOP) and (follows == "st" or words[i + 2] != "."):
            return False  # "Cross St John Street", "Cross Place du Casino"
        return follows in ROAD_SUFFIXES or (
            before in (*NAMING_TAGS, Tag.SIDE)
            and (word not in WORDS or follows in _JOINERS or _continues(tokens, words, i + 1))
        )
    return word not in CLOSED


def _is_half_street(words: list[str], at: int) -> bool:
    """ "12½ Street"."""
    return words[at + 1] in ("½", "1/2") and words[at][:1].isdigit() and words[at + 2] in ROAD_SUFFIXES


def _is_date(tokens: list[Token], words: list[str], at: int) -> bool:
    """The number in "Avenida 9 de Julio" or "Rue du 4 Septembre"."""
    month = at + 1 + (words[at + 1] in _JOINERS)
    opens = words[at - 1] in ROAD_PREFIXES or (words[at - 1] in _JOINERS and words[at - 2] in ROAD_PREFIXES)
    return opens and words[at].isdigit() and len(words[at]) < 3 and is_open(words[month]) and is_capital(tokens[month])


def _continues(tokens: list[Token], words: list[str], at: int) -> bool:
    word = words[at]
    if not word or not word[0].isalnum():
        return False
    if word == "1er" or _is_half_street(words, at) or _is_half_street(words, at - 1) or _is_date(tokens, words, at):
        return True
    if word[0].isdigit():
        return (bool(ordinal(word)) or words[at + 1] in ROAD_SUFFIXES) and words[
            at - 1 - (words[at - 1] == ".")
        ] in DIRECTIONS
    if len(word) == 1 and (
        words[at - 1] in ("avenue", "ave", "av", "calle")
        or (tokens[at].text.isupper() and words[at + 1] == "." and (word not in DIRECTIONS or words[at - 1] == "."))
    ):
        return word != "a" or tokens[at].text == "A" or not is_open(words[at + 1])
    if not is_capital(tokens[at]):
        verb = word in _VERB_SUFFIXES and (
            words[at + 1] in DIRECTIONS or words[at + 1] in ("to", "for", "about", "down", "up")
        )
        after_direction = words[at - 1] in DIRECTIONS and bool(ordinal(word))
        return (
            (word in ROAD_SUFFIXES and not verb and words[at - 1] not in ROAD_SUFFIXES)
            or word == "th"
            or after_direction
        )
    if (
        word in REF_WORDS
        and word not in ROAD_SUFFIXES
        and words[at - 1] not in DIRECTIONS
        and read_ref(tokens, words, at, None)
    ):
        return False
    return (word not in CLOSED and not ONE_WORD_REF.fullmatch(word)) or word in NAME_WORDS or word in DIRECTIONS


def read_proper(tokens: list[Token], words: list[str], i: int, before: Tag | None) -> int | None:
    """The index after a capitalised or numbered name."""
    foreign = words[i] in ROAD_PREFIXES and words[i] not in CLOSED and before in NAMING_TAGS
    if not foreign and not _opens_proper(tokens, words, i, before):
        return None
    at = i + 1
    while at < i + MAX_WORDS + 2:
        skip = 0
        if (words[at] == "." and is_abbreviation(tokens, words, at)) or words[at : at + 2] in (
            [",", "jr"],
            [",", "junior"],
        ):
            skip = 1
            while words[at] == "." and skip < 3 and words[at - 1] in ROAD_PREFIXES and words[at + skip] in _JOINERS:
                skip += 1  # Av. de la Paix
        elif words[at] in ("il", "tal") and words[at + 1] == "-":
            skip = 2
        elif words[at - 1] not in ROAD_SUFFIXES or at == i + 1:
            while skip < 2 and words[at + skip] in _JOINERS and (skip or words[at] != "the"):
                skip += 1
        if not _continues(tokens, words, at + skip) or (
            skip and words[at] != "." and not is_capital(tokens[at + skip]) and not words[at + skip].isdigit()
        ):
            break
        at += skip + 1
    at += is_dot_of(words, at)
    if (
        words[at - 1 - (words[at - 1] == ".")] in ("highway", "hwy", "route", "interstate")
        and words[at].isdigit()
        and words[at + 1] not in ("miles", "mi", "km")
    ):
        at += 1  # Old Highway 80
    if at == i + 1 and words[i] in ROAD_PREFIXES and words[i] not in (*ROAD_SUFFIXES, "via", "route"):
        while at < i + 4 and is_open(words[at]):  # "Triq san leonardu"
            at += 1
    if words[at - 1] == "roundabout" and at > i + 1 and words[at] != "exit":
        at -= 1
    return None if at == i + 1 and foreign and not is_capital(tokens[i]) else at


def read_plain(tokens: list[Token], words: list[str], i: int, before: Tag | None) -> int | None:
    """The index after a run of lower-case words that no rule knows."""
    named = before in NAMING_TAGS and words[i] in DIRECTIONS and is_open(words[i + 1]) and tokens[i + 1].text.islower()
    if (
        not is_open(words[i])
        and not named
        and not (words[i] in NAME_WORDS and words[i + 1] in ROAD_SUFFIXES and tokens[i + 1].text.islower())
    ):
        return None
    at = i + 1
    while at == i + 1 or (at < i + 5 and words[at - 1] not in ROAD_SUFFIXES):
        suffix = words[at] in ("drive", "lane", "way") and words[at + 1] not in DIRECTIONS
        if (words[at], words[at + 1]) in PHRASES and not suffix and words[at] not in ROAD_SUFFIXES:
            break
        if not (suffix or is_open(words[at])) or not tokens[at].text.islower() or ONE_WORD_REF.fullmatch(words[at]):
            break
        at += 1
    return at


def make_name(tokens: list[Token], words: list[str], i: int, after: int, *, proper: bool, ref: bool = False) -> Name:
    parts = [word for word in words[i:after] if word not in ".,"]
    text = " ".join(token.text for token in tokens[i:after] if token.word not in ".,")
    if len(parts) > 1 and parts[-1].endswith("'s") and parts[-1][:-2] in ROAD_SUFFIXES:  # "Oak Road's on the left"
        parts[-1], text = parts[-1][:-2], text[:-2]
    last = parts[-2] if len(parts) > 2 and (parts[-1] in DIRECTIONS or parts[-1].isdigit()) else parts[-1]
    shaped = len(parts) > 1 and (
        last in ROAD_SUFFIXES
        or (parts[0] in DIRECTIONS and bool(ordinal(last)))
        or (fold(parts[0]) in ROAD_PREFIXES and proper)
    )
    generic = None
    if "frontage" in parts or "feeder" in parts or parts[-2:] in (["service", "road"], ["access", "road"]):
        generic = "frontage"
    elif not ref and (len(parts) == 1 or (not proper and words[i - 1] in ("the", "a", "any", "this", "that"))):
        generic = GENERIC.get(last) if last != "lane" or not proper else None
    described = not proper and (
        words[i - 1] in ("the", "a", "two-way", "one-way", "this", "that") or words[i - 2] in ("the", "a")
    )
    described |= not proper and last in ("roads", "streets")
    road_like = (
        not generic
        and not described
        and ((ref and (not text.isdigit() or words[after] in DIRECTIONS)) or shaped or last.endswith(GLUED_SUFFIXES))
    )
    return Name(
        text,
        (tokens[i].start, tokens[after - 1].end),
        (proper or road_like) and not generic,
        road_like,
        described,
        generic,
    )
