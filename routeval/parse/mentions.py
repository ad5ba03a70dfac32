"""Where an answer speaks of a loop's places: by name, by alias, or by a word of their own, such as "the zoo"."""

import re
from collections import defaultdict
from dataclasses import replace

from routeval.core.scenario import Place
from routeval.core.step import Mention, Span, Title
from routeval.languages.words import ROAD_SUFFIXES, opening
from routeval.network.spelling import fold, words_of
from routeval.parse.steps.layout import Block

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


MAX_TITLE_CHARACTERS = 110
MAX_MENTIONS = 1000
_LEG_TITLE = opening(r"(?:\d{1,2}\W+)?(?:leg|part|stage|segment|stop|section|back|return|home|final|last)")
_HOMEWARD = re.compile(r"\W*(?:\w+\W+){0,2}(?:back|return|home)", re.IGNORECASE)
_TO = re.compile(r"^\W*[Tt]o\b|[>→]")
_LEAVING = re.compile(
    r"\b(?:from|leav(?:e|ing)|exit(?:ing)?|out of|after(?: visiting)?|depart\w*)\W+(?:\w+\W+){0,2}$", re.IGNORECASE
)
_AIMING = re.compile(r"\b(?:towards?|signposted|signed|signs (?:to|for))\W+(?:\w+\W+)?$", re.IGNORECASE)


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
    mentions = [Mention(0, home.span(), "word") for home in _HOME.finditer(text)]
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
                    mentions.append(Mention(place, span, "full" if named else "word" if len(meant) == 1 else "shared"))
        at += size
    return [_in_context(text, m) for m in sorted(mentions, key=lambda mention: mention.span[0])[:MAX_MENTIONS]]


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


def _in_context(text: str, mention: Mention) -> Mention:
    start, end = mention.span
    before = text[max(0, start - 30) : start]
    found = re.compile(r"\.\s|\n|;|,? then ").search(text, end)
    sentence = max(text.rfind(". ", 0, start), text.rfind("\n", 0, start)) + 1, found.start() if found else len(text)
    if _AIMING.search(before):
        return replace(mention, role="toward", sentence=sentence)
    return replace(mention, role="leaving" if _LEAVING.search(before) else "at", sentence=sentence)


def find_titles(plain: str, blocks: list[Block], mentions: list[Mention]) -> list[Title]:
    """The headings of a loop's legs."""
    titles = _titles(plain, blocks, mentions)
    if len(headings := [span for span in titles if span in {b.span for b in blocks if b.kind == "heading"}]) > 2:
        titles = [span for span in titles if span in headings or not headings[0] < span < headings[-1]]
    return [Title(span, bool(_HOMEWARD.match(plain, span[0]))) for span in titles]


def _titles(plain: str, blocks: list[Block], mentions: list[Mention]) -> list[Span]:
    titles = []
    for block, below in zip(blocks, [*blocks[1:], blocks[-1]], strict=True):
        span = (block.labels[0][0], block.labels[-1][1]) if block.labels else block.label or block.span
        text = plain[slice(*span)].strip()
        names_place = any(span[0] <= mention.span[0] < span[1] for mention in mentions)
        if block.kind == "row":
            is_title = bool(block.labels) and names_place
        elif block.kind == "heading" or (block.kind == "paragraph" and (block.label or not text.endswith("."))):
            is_title = names_place or bool(_LEG_TITLE.match(text))
        else:  # "1. Courthouse to the zoo", with its steps under it
            between_places = len({m.place for m in mentions if span[0] <= m.span[0] < span[1] and m.by != "shared"}) > 1
            heads_steps = below.kind == "item" and (
                below.indent > block.indent or (block.number is not None and below.number is None)
            )
            of_a_leg = bool(_LEG_TITLE.match(plain, block.span[0]) or _LEG_TITLE.match(plain, block.body[0]))
            of_a_leg |= bool(block.label and _TO.search(text))
            titled = (bool(block.label) and (between_places or (of_a_leg and names_place))) or (
                heads_steps and (names_place or of_a_leg)
            )
            is_title = block.kind == "item" and not block.indent and titled
        if is_title and len(text) <= MAX_TITLE_CHARACTERS:
            titles.append(span)
    return titles
