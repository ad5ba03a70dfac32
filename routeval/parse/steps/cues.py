"""A stretch of text as a row of cues: the phrases, quantities and names that mean something for a route."""

from routeval.languages.words import DIRECTIONS, ROAD_PREFIXES, ROAD_SUFFIXES, US_STATES
from routeval.parse.steps import naming
from routeval.parse.steps.abbreviations import is_abbreviation
from routeval.parse.steps.lexicon import FILLERS, NAME_WORDS, PHRASES, WORDS, Cue, Tag
from routeval.parse.steps.quantities import OPENERS, read_quantity
from routeval.parse.steps.refs import read_ref
from routeval.parse.steps.tokens import Token, tokenize

Read = tuple[Cue | None, int]  # a cue, and the index of the token after it

_LOOKAHEAD = 16
_TRANSIT = {"bus", "train", "tram", "subway", "metro", "streetcar", "shuttle", "line", "funicular", "elevator", "lift"}
_SIDE_LETTERS = {"L": "left", "R": "right", "Lt": "left", "Rt": "right", "LT": "left", "RT": "right"}
_SIDE_LETTERS |= {"lt": "left", "rt": "right"}
# Between these, "right" means "exactly".
_BEFORE_EXACTLY = {"is", "be", "are", "you", "sits", "stands", "located"}
_AFTER_EXACTLY = {"on", "onto", "to", "at", "into", "up", "past", "across", "off"}
_BEFORE_PARKING = {"and", "then", "can", "could", "to", "you", "or", "just", "so", "should"}
# Most words are these, and need only be looked up.
_NEVER_OPEN = (WORDS.keys() | FILLERS) - {*OPENERS, *NAME_WORDS, *DIRECTIONS, *ROAD_PREFIXES, "us", "i", ".", "right"}


def read_cues(text: str, start: int, end: int) -> list[Cue]:
    tokens = tokenize(text, start, end)
    words = [token.word for token in tokens] + [""] * _LOOKAHEAD
    cues: list[Cue] = []
    cue: Cue | None
    i, count = 0, len(tokens)
    while i < count:
        if words[i : i + 2] == ["that's", "right"] and words[i + 2] in ("on", "onto"):
            cue, i = None, i + 1
        elif words[i] == "off" and words[i - 1] in ("left", "right") and cues and cues[-1].tag is Tag.SIDE:
            cue, i = _phrase(tokens, words, i) or (Cue(Tag.FROM, None, tokens[i].start, tokens[i].end), i + 1)
        elif words[i] in _NEVER_OPEN and not (words[i] in US_STATES and tokens[i].text.isupper()):
            cue, i = _phrase(tokens, words, i) or _word(tokens, words, i)
        else:
            cue, i = _read(tokens, words, i, cues[-1].tag if cues else None)
        if cue is None or cue.tag is Tag.NOISE:
            continue
        if cues and _is_icon(cues[-1], text) and cue.tag in (Tag.SIDE, Tag.VEER):
            cues.pop()  # the words say the same
        if cues and cues[-1].tag is Tag.TAKE and _is_icon(cue, text):
            continue
        if cues and cues[-1].tag is Tag.NAME and _is_adjective(cues, cue):
            cues.pop()
        if cue.tag is Tag.NAME and words[i - 1] in _TRANSIT:
            _rule_out_ride(cues)
        cues.append(cue)
    return cues


def _is_icon(cue: Cue, text: str) -> bool:
    return cue.tag is Tag.SIDE and not text[cue.start].isalpha()


def _is_adjective(cues: list[Cue], cue: Cue) -> bool:
    """Whether the unknown words just before a cue only describe it: "the famous Ritz", "an abrupt left"."""
    last = cues[-1]
    if last.value.proper or last.value.generic or cue.start - last.end >= 4:
        return False
    turning = cue.tag is Tag.SIDE and len(cues) > 1 and cues[-2].tag in (Tag.VEER, Tag.TAKE)
    return turning or cue.tag in (Tag.NAME, Tag.SIGNS) or cue.value == "road_end"


def _rule_out_ride(cues: list[Cue]) -> None:
    """ "Take the 18 bus" is no step."""
    for at in range(len(cues) - 1, max(-1, len(cues) - 4), -1):
        if cues[at].tag is Tag.TAKE:
            cues[at] = cues[at]._replace(tag=Tag.ASIDE)
        if cues[at].tag is not Tag.NAME:
            return


def _read(tokens: list[Token], words: list[str], i: int, before: Tag | None) -> Read:
    word, token, follows = words[i], tokens[i], words[i + 1]
    if word == "right" and before in (Tag.VEER, Tag.TAKE) and follows != "u-turn":  # "turn right after the bank"
        return Cue(Tag.SIDE, word, token.start, token.end), i + 1
    if word == "right" and words[i - 1] in _BEFORE_EXACTLY and follows in _AFTER_EXACTLY:
        return None, i + 1
    leaves = before in (None, Tag.ARROW, Tag.STOP, Tag.PAUSE) and words[i + 1 : i + 3] == ["out", "of"]
    if word == "right" and (leaves or (before is Tag.GO and words[i - 1] != "you" and follows in ("here", "there"))):
        return Cue(Tag.SIDE, word, token.start, token.end), i + 1
    if token.text in _SIDE_LETTERS and before not in (Tag.ON, Tag.ONTO):
        if follows == "." and words[i + 2] in ("on", "onto", "at"):
            return Cue(Tag.SIDE, _SIDE_LETTERS[token.text], token.start, token.end), i + 2
        if not _is_lettered_road(tokens, words, i) and follows != "." and not follows.isdigit():
            return Cue(Tag.SIDE, _SIDE_LETTERS[token.text], token.start, token.end), i + 1
    elif word == ".":
        return (None, i + 1) if is_abbreviation(tokens, words, i) else _word(tokens, words, i)
    may_count = word in OPENERS or word[-1].isdigit() or word[0].isdigit() or word[0] == "j"
    if may_count and not _is_named_mile(tokens, words, i) and (found := read_quantity(tokens, words, i)):
        return found
    if after := read_ref(tokens, words, i, before):
        return _name(tokens, words, i, after, proper=True, ref=True)
    phrase = _phrase(tokens, words, i)
    opens_sentence = (
        phrase and tokens[i + 1].text.islower() and before not in (Tag.ON, Tag.ONTO) and token.text.istitle()
    )
    if not opens_sentence and (after := naming.read_proper(tokens, words, i, before)):
        return _name(tokens, words, i, after, proper=True)
    if word[0].isdigit():  # a house number: an address is a point, not a road to take
        after = (follows and naming.read_proper(tokens, words, i + 1, None)) or i + 1
        return None, after if len(word) > 2 or before is Tag.AT else i + 1
    if phrase:
        return phrase
    if (word in WORDS or word not in FILLERS) and (after := naming.read_plain(tokens, words, i, before)):
        return _name(tokens, words, i, after, proper=False)
    return _word(tokens, words, i)


def _is_lettered_road(tokens: list[Token], words: list[str], i: int) -> bool:
    """ "L Street" is one, unlike "L Hwy 20" and "R Av. Foch"."""
    at = i + 2 + (words[i + 2] == ".")
    is_numbered = words[i + 1] in ("hwy", "highway") and words[at].isdigit()
    is_named = words[i + 1] in ROAD_PREFIXES and words[at] and words[at] not in WORDS and tokens[at].text[0].isupper()
    return words[i + 1] in ROAD_SUFFIXES and not (is_numbered or is_named)


def _is_named_mile(tokens: list[Token], words: list[str], i: int) -> bool:
    """Whether it is a road, as in "left on Nine Mile"."""
    return words[i + 1] == "mile" and tokens[i + 1].text == "Mile" and tokens[i].text.istitle() and words[i] != "a"


def _phrase(tokens: list[Token], words: list[str], i: int) -> Read | None:
    """The longest phrase of several words that begins here."""
    if words[i] == "park" and i and words[i - 1].isalpha() and words[i - 1] not in _BEFORE_PARKING:
        return None
    for phrase, tag, value in PHRASES.get((words[i], words[i + 1]), ()):
        after = i + len(phrase)
        if words[i:after] == phrase and not _cuts_name(tokens, words, after):
            return Cue(tag, value, tokens[i].start, tokens[after - 1].end), after
    return None


def _word(tokens: list[Token], words: list[str], i: int) -> Read:
    meaning = WORDS.get(words[i])
    return (Cue(*meaning, tokens[i].start, tokens[i].end) if meaning else None), i + 1


def _cuts_name(tokens: list[Token], words: list[str], after: int) -> bool:
    """Whether a phrase's last word opens a name, as in "north East 5th" or "at First Avenue"."""
    last = tokens[after - 1].text
    if last in _SIDE_LETTERS:
        return words[after] in ROAD_SUFFIXES
    return last[0].isupper() and bool(naming.read_proper(tokens, words, after - 1, Tag.ON))


def _name(tokens: list[Token], words: list[str], i: int, after: int, *, proper: bool, ref: bool = False) -> Read:
    name = naming.make_name(tokens, words, i, after, proper=proper, ref=ref)
    return Cue(Tag.NAME, name, *name.span), after
