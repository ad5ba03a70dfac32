"""Which of several routes a reply recommends."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from routeval.parse.replies.modes import Stated, first_stated
from routeval.parse.steps.parser import Page

_SENTENCE = re.compile(r"[^.!?\n;。]+")
_WORD = re.compile(r"[a-zà-ÿ]{4,}")


class Offer(NamedTuple):
    title: str
    mode: Stated | None
    start: int  # of its steps, in the text
    end: int


def recommended(page: Page, offers: Sequence[Offer]) -> int | None:
    """The index of the offer that its own title praises, or else a sentence outside the steps."""
    for sentence in _SENTENCE.finditer(page.plain):
        said = sentence[0].lower()
        if not page.says("praise").search(said) or page.says("denial").search(said):
            continue
        in_title = [i for i, offer in enumerate(offers) if said.strip(" #") in offer.title.lower()]
        in_steps = any(offer.start <= sentence.start() < offer.end for offer in offers)
        meant = in_title or ([] if in_steps else _named(page, said, offers))
        if not meant and page.says("this_one").match(said):
            meant = [i for i, offer in enumerate(offers) if offer.start <= sentence.start()][-1:]
        if len(meant) == 1:
            return meant[0]
    return None


def _named(page: Page, said: str, offers: Sequence[Offer]) -> list[int]:
    """The offers that a sentence names by label, by place, by mode, or by a word of their title."""
    titles = [offer.title.lower() for offer in offers]
    if label := page.says("option_label").search(said):
        return [i for i, title in enumerate(titles) if label[0] in title]
    for index, place in enumerate(("the_first", "the_second", "the_third")):
        if page.says(place).search(said):
            return [index] if index < len(offers) else []
    if len({offer.mode for offer in offers}) > 1 and (mode := first_stated(page, said)):
        return [i for i, offer in enumerate(offers) if offer.mode == mode]
    words = {word for word in _WORD.findall(said) if not page.says("says_little").fullmatch(word)}
    return [i for i, title in enumerate(titles) if words & set(_WORD.findall(title))]
