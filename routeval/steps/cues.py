"""A stretch of text as a row of cues: the phrases, quantities and names that mean something for a route."""

from routeval.steps import naming
from routeval.steps.lexicon import FILLERS, PHRASES, Cue, Tag
from routeval.steps.quantities import OPENERS, read_quantity
from routeval.steps.tokens import Token, tokenize
from routeval.words import ROAD_SUFFIXES

_LOOKAHEAD = 16
_TRANSIT = {"bus", "train", "tram", "subway", "metro", "streetcar", "shuttle", "line", "funicular", "elevator", "lift"}
_SIDE_LETTERS = {"L": "left", "R": "right", "Lt": "left", "Rt": "right", "LT": "left", "RT": "right"}


def read_cues(text: str, start: int, end: int) -> list[Cue]:
    tokens = tokenize(text, start, end)
    words = [token.word for token in tokens] + [""] * _LOOKAHEAD
    cues: list[Cue] = []
    i = 0
    while i < len(tokens):
        cue, i = _read(tokens, words, i, cues[-1].tag if cues else None)
        if cue and cue.tag is Tag.NAME and cue.value.text.split()[-1].lower() in _TRANSIT:
            verb = next(
                (at for at in range(len(cues) - 1, max(-1, len(cues) - 4), -1) if cues[at].tag is not Tag.NAME), None
            )
            if verb is not None and cues[verb].tag is Tag.TAKE:  # "take the 18 bus" is no step
                cues[verb] = cues[verb]._replace(tag=Tag.ASIDE)
        if cue and cue.tag is not Tag.NOISE:
            adjective = cues and cues[-1].tag is Tag.NAME and not cues[-1].value.proper and not cues[-1].value.generic
            if (
                adjective
                and (
                    cue.tag in (Tag.NAME, Tag.SIGNS)
                    or cue.value == "road_end"
                    or (cue.tag is Tag.SIDE and len(cues) > 1 and cues[-2].tag in (Tag.VEER, Tag.TAKE))
                )
                and (cue.start - cues[-1].end < 4)
            ):  # "the famous Driskill Hotel"
                cues.pop()
            cues.append(cue)
    return cues


def _read(tokens: list[Token], words: list[str], i: int, before: Tag | None) -> tuple[Cue | None, int]:
    word = words[i]
    if word == "right" and before in (Tag.VEER, Tag.TAKE):  # "turn right after the bank"
        return Cue(Tag.SIDE, word, tokens[i].start, tokens[i].end), i + 1
    if (
        tokens[i].text in _SIDE_LETTERS
        and words[i + 1] not in ROAD_SUFFIXES
        and words[i + 1] != "."
        and not words[i + 1].isdigit()
        and before not in (Tag.ON, Tag.ONTO)
    ):
        return Cue(Tag.SIDE, _SIDE_LETTERS[tokens[i].text], tokens[i].start, tokens[i].end), i + 1
    entries = PHRASES.get(word, ())
    opens_phrase = (
        any(
            rest
            and rest[0] == words[i + 1]
            and words[i + 1 : i + 1 + len(rest)] == rest
            and tokens[i + 1].text.islower()
            for rest, _, _ in entries
        )
        if entries and tokens[i].text[0].isupper() and before not in (Tag.ON, Tag.ONTO)
        else False
    )
    if word[0].isalnum() or word in OPENERS:
        if (word in OPENERS or word[0].isdigit() or word[0] == "j") and (found := read_quantity(tokens, words, i)):
            return found
        if after := naming.read_ref(tokens, words, i, before):
            return _name(tokens, words, i, after, proper=True, ref=True)
        if not opens_phrase and (after := naming.read_proper(tokens, words, i, before)):
            return _name(tokens, words, i, after, proper=True)
        if word[0].isdigit():  # a house number: an address is a point, not a road to take
            after = (words[i + 1] and naming.read_proper(tokens, words, i + 1, None)) or i + 1
            return None, after if len(word) > 2 or before is Tag.AT else i + 1
    elif word == "." and naming.is_abbreviation(tokens, words, i):
        return None, i + 1
    for rest, tag, value in entries:
        after = i + 1 + len(rest)
        if not rest and (plain := naming.read_plain(tokens, words, i, before)):
            return _name(tokens, words, i, plain, proper=False)
        if not rest or (
            words[i + 1] == rest[0] and words[i + 1 : after] == rest and not _cuts_name(tokens, words, after)
        ):
            return Cue(tag, value, tokens[i].start, tokens[after - 1].end), after
    if word not in FILLERS and (after := naming.read_plain(tokens, words, i, before)):
        return _name(tokens, words, i, after, proper=False)
    return None, i + 1


def _cuts_name(tokens: list[Token], words: list[str], after: int) -> bool:
    """Whether a phrase's last word opens a name, as in "north East 5th" or "at First Avenue"."""
    return tokens[after - 1].text[0].isupper() and bool(naming.read_proper(tokens, words, after - 1, Tag.ON))


def _name(
    tokens: list[Token], words: list[str], i: int, after: int, *, proper: bool, ref: bool = False
) -> tuple[Cue, int]:
    name = naming.make_name(tokens, words, i, after, proper=proper, ref=ref)
    return Cue(Tag.NAME, name, *name.span), after
