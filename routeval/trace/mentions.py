"""Where an answer speaks of a loop's places: by name, by alias, or by a word of their own, such as "the zoo"."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from routeval.core.scenario import Place
from routeval.languages.words import ROAD_SUFFIXES
from routeval.network.spelling import fold, words_of

_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
_SAYS_LITTLE = {
    "the",
    "of",
    "in",
    "and",
    "at",
    "de",
    "la",
    "st",
    "downtown",
    "old",
    "new",
    "north",
    "south",
    "east",
    "west",
}
_HOME = re.compile(r"\b(?:home|the start|starting point|where you (?:started|began))\b", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    place: int  # 0 is the start, and stop n is n + 1
    start: int
    end: int
    by: Literal["full", "word", "shared"]  # "the castle" is shared where two stops are castles


def find_mentions(text: str, places: tuple[Place, ...]) -> list[Mention]:
    """In the order of the text. A street named after a place ("Castle Road") is no mention of it."""
    full = sorted(
        ((words_of(n), i) for i, p in enumerate(places) for n in (p.name, *p.aliases)), key=lambda e: -len(e[0])
    )
    own = [{word for name, i in full if i == place for word in name} - _SAYS_LITTLE for place in range(len(places))]
    owners: dict[str, list[int]] = defaultdict(list)
    for place, words_of_place in enumerate(own):
        for word in sorted(words_of_place):
            owners[word] += [place] * (len(word) > 2)
    known = {name[0] for name, _ in full if name} | owners.keys()

    tokens = list(_WORD.finditer(text))
    words = [word if (word := fold(token[0])) in known else fold(re.sub("['’]s$", "", token[0])) for token in tokens]
    mentions = [Mention(0, *home.span(), "word") for home in _HOME.finditer(text)]
    at = 0
    while at < len(words):
        size = 1
        if words[at] in known:
            named, size = next(
                (([i], len(name)) for name, i in full if name and words[at : at + len(name)] == name), ([], 1)
            )
            stands_alone = tokens[at][0][0].isupper() or words[at - 1] == "the"
            meant = named or (owners.get(words[at], []) if stands_alone else [])
            for place in meant:
                if not _names_something_else(text, tokens, at, size, in_full=bool(named), own=own[place]):
                    span = tokens[at].start(), tokens[at + size - 1].end()
                    mentions.append(Mention(place, *span, "full" if named else "word" if len(meant) == 1 else "shared"))
        at += size
    return sorted(mentions, key=lambda mention: mention.start)


def _names_something_else(
    text: str, tokens: list[re.Match[str]], at: int, size: int, *, in_full: bool, own: set[str]
) -> bool:
    def neighbour(index: int, gap: slice) -> str:
        return (
            tokens[index][0] if 0 <= index < len(tokens) and text[gap] == " " and tokens[index][0][0].isupper() else ""
        )

    last = tokens[at + size - 1]
    after = (
        neighbour(at + size, slice(last.end(), last.end() + 1))
        if text[last.end() + 1 : last.end() + 2].isalpha()
        else ""
    )
    if after.lower() in ROAD_SUFFIXES and after.lower() not in own:
        return True
    abridged = after.isupper() or any(
        word.startswith(fold(after)) for word in own
    )  # "Springfield HS", "Springfield Univ."
    return not in_full and bool(after) and not abridged and len(own) > 1
