"""Where an answer speaks of a loop's places: by name, by alias, or by a word of their own, such as "the zoo"."""

import re
from collections import defaultdict
from dataclasses import replace

from routeval.core.scenario import Place
from routeval.core.step import Mention, Span, Title
from routeval.languages.streets import street_words
from routeval.languages.words import HAN
from routeval.network.spelling import fold
from routeval.parse.steps.layout import Block
from routeval.parse.steps.parser import Page

MAX_TITLE_CHARACTERS = 110
MAX_MENTIONS = 1000
LEAD_CHARACTERS = 30  # before a mention, that say whether the place is being left
SENTENCE_REACH = 1000

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’]s)?")
_SENTENCE_END = re.compile(r"\.\s|[\n;。]")


def _words(name: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(name)]


def find_mentions(page: Page, places: tuple[Place, ...]) -> list[Mention]:
    """In the order of the text. A street named after a place ("Castle Road") is no mention of it."""
    text, streets = page.plain, street_words()
    full = sorted(
        ((_words(n), i) for i, p in enumerate(places) for n in (p.name, *p.aliases)), key=lambda e: -len(e[0])
    )
    own = [{word for name, i in full if i == place for word in name} for place in range(len(places))]
    owners: dict[str, list[int]] = defaultdict(list)
    for place, words_of_place in enumerate(own):
        for word in sorted(words_of_place):
            owners[word] += [place] * (len(word) > 2 and not _says_little(page, word))
    known = {name[0] for name, _ in full if name} | owners.keys()

    tokens = list(_WORD.finditer(text))
    words = [word if (word := fold(token[0])) in known else fold(re.sub("['’]s$", "", token[0])) for token in tokens]
    mentions = [Mention(0, home.span(), "word") for home in page.says("home").finditer(text)]
    at = 0
    while at < len(words):
        size = 1
        if words[at] in known:
            named, size = next(
                (([i], len(name)) for name, i in full if name and words[at : at + len(name)] == name), ([], 1)
            )
            stands_alone = tokens[at][0][0].isupper() or words[at - 1] in streets.articles
            meant = named or (owners.get(words[at], []) if stands_alone else [])
            for place in meant:
                if not _names_something_else(text, tokens, at, size, in_full=bool(named), own=own[place]):
                    span = tokens[at].start(), tokens[at + size - 1].end()
                    mentions.append(Mention(place, span, "full" if named else "word" if len(meant) == 1 else "shared"))
        at += size
    return [_in_context(page, m) for m in sorted(mentions, key=lambda mention: mention.span[0])[:MAX_MENTIONS]]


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
    if after.lower() in street_words().suffixes and after.lower() not in own:
        return True
    abridged = after.isupper() or any(
        word.startswith(fold(after)) for word in own
    )  # "Springfield HS", "Springfield Univ."
    return not in_full and bool(after) and not abridged and len(own) > 1


def _says_little(page: Page, word: str) -> bool:
    streets = street_words()
    return word in streets.fillers or word in streets.directions or bool(page.says("says_little").fullmatch(word))


def _in_context(page: Page, mention: Mention) -> Mention:
    text, (start, end) = page.plain, mention.span
    before, reach = text[max(0, start - LEAD_CHARACTERS) : start], end + SENTENCE_REACH
    ends = [found.start() for stop in (_SENTENCE_END, page.says("then")) if (found := stop.search(text, end, reach))]
    opens = max(text.rfind(stop, 0, start) for stop in (". ", "\n", "。")) + 1
    mention = replace(mention, sentence=(opens, min(ends, default=min(reach, len(text)))))
    if page.says("aiming").search(before):
        return replace(mention, role="toward")
    return replace(mention, role="leaving") if page.says("leaving").search(before) else mention


def find_titles(page: Page, blocks: list[Block], mentions: list[Mention]) -> list[Title]:
    """The headings of a loop's legs."""
    titles = _titles(page, blocks, mentions)
    if len(headings := [span for span in titles if span in {b.span for b in blocks if b.kind == "heading"}]) > 2:
        titles = [span for span in titles if span in headings or not headings[0] < span < headings[-1]]
    return [Title(span, bool(page.says("homeward").match(page.plain, span[0]))) for span in titles]


def _is_only_a_place(text: str, span: Span, mentions: list[Mention]) -> bool:
    """As in "2. The zoo: left on Oak"."""
    named = sum(m.span[1] - m.span[0] for m in mentions if span[0] <= m.span[0] < span[1])
    return named >= len(text) / 2


def _titles(page: Page, blocks: list[Block], mentions: list[Mention]) -> list[Span]:
    titles, plain, leg_title = [], page.plain, page.says("leg_title")
    for block, below in zip(blocks, [*blocks[1:], blocks[-1]], strict=True):
        span = (block.labels[0][0], block.labels[-1][1]) if block.labels else block.label or block.span
        text = plain[slice(*span)].strip()
        names_place = any(span[0] <= mention.span[0] < span[1] for mention in mentions)
        if block.kind == "row":
            is_title = bool(block.labels) and names_place
        elif block.kind == "heading" or (block.kind == "paragraph" and (block.label or not text.endswith((".", "。")))):
            is_title = names_place or bool(leg_title.match(text))
        else:  # "1. Courthouse to the zoo", with its steps under it
            between_places = len({m.place for m in mentions if span[0] <= m.span[0] < span[1] and m.by != "shared"}) > 1
            heads_steps = below.kind == "item" and (
                below.indent > block.indent or (block.number is not None and below.number is None)
            )
            of_a_leg = bool(leg_title.match(plain, block.span[0]) or leg_title.match(plain, block.body[0]))
            of_a_leg |= bool(block.label and page.says("leg_to").search(text))
            of_a_leg |= bool(block.label) and _is_only_a_place(text, span, mentions)
            titled = (bool(block.label) and (between_places or (of_a_leg and names_place))) or (
                heads_steps and (names_place or of_a_leg)
            )
            is_title = block.kind == "item" and not block.indent and titled
        if is_title and len(text) <= MAX_TITLE_CHARACTERS:
            titles.append(span)
    return titles
