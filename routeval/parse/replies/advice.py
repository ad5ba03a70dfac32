"""Which of several routes a reply recommends."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from routeval.languages.words import word_set
from routeval.parse.replies.modes import Stated, first_stated

_PRAISE = re.compile(
    r"recommend|suggest|\bbest\b|my pick|prefer|verdict|way to go|go with|i.d (?:take|go|pick|choose)", re.IGNORECASE
)
_DENIAL = re.compile(r"(?:\bnot|n.t|never) (?:\w+ )?(?:recommend|suggest|the best|take|go)|\bif\b", re.IGNORECASE)
_SENTENCE = re.compile(r"[^.!?\n;]+")
_LABEL = re.compile(r"\b(?:option|route) (?:\d|[a-d])\b")
_PLACE = re.compile(r"\bthe (first|second|third|latter)(?: one| option| route|\W*$)")
_WORD = re.compile(r"[^\W\d_]{4,}")
_SAYS_LITTLE = word_set("option route street road avenue minutes miles about with from alternative")


class Offer(NamedTuple):
    title: str
    mode: Stated | None
    start: int  # of its steps, in the text
    end: int


def recommended(text: str, offers: Sequence[Offer]) -> int | None:
    """The index of the offer that its own title praises, or else a sentence outside the steps."""
    for sentence in _SENTENCE.finditer(text):
        said = sentence[0].lower()
        if not _PRAISE.search(said) or _DENIAL.search(said):
            continue
        in_title = [i for i, offer in enumerate(offers) if said.strip(" #") in offer.title.lower()]
        in_steps = any(offer.start <= sentence.start() < offer.end for offer in offers)
        meant = in_title or ([] if in_steps else _named(said, offers))
        if not meant and re.match(r"\W*this is\b", said):
            meant = [i for i, offer in enumerate(offers) if offer.start <= sentence.start()][-1:]
        if len(meant) == 1:
            return meant[0]
    return None


def is_discouraged(title: str) -> bool:
    return bool(re.search(r"\bnot recommended", title, re.IGNORECASE))


def _named(said: str, offers: Sequence[Offer]) -> list[int]:
    """The offers that a sentence names by label, by place, by mode, or by a word of their title."""
    titles = [offer.title.lower() for offer in offers]
    if label := _LABEL.search(said):
        return [i for i, title in enumerate(titles) if label[0] in title]
    if place := _PLACE.search(said):
        index = {"first": 0, "third": 2}.get(place[1], 1)
        return [index] if index < len(offers) else []
    if len({offer.mode for offer in offers}) > 1 and (mode := first_stated(said)):
        return [i for i, offer in enumerate(offers) if offer.mode == mode]
    words = set(_WORD.findall(said)) - _SAYS_LITTLE
    return [i for i, title in enumerate(titles) if words & set(_WORD.findall(title))]
