"""The everyday words for kinds of place: "gas station" is amenity=fuel. data/kinds says where they come from."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from routeval.languages.words import fold
from routeval.network.landmarks import Landmark, Landmarks
from routeval.network.spelling import plain_words

TABLE = Path(__file__).resolve().parents[1] / "data" / "kinds" / "kinds.json"

Kind = tuple[tuple[str, str], ...]  # the tags that a place must all have; the value "*" is any
# A name says the kind ("petrol station"), a term suggests it ("diesel"), and a word is one of a name's ("station").
Part = Literal["names", "terms", "words"]

_WORD = re.compile(r"[^\W_]+")
_ARTICLES = frozenset({"the", "a", "an", "of", "and", "la", "le", "l", "el", "un", "une", "una", "der", "die", "das"})
_ALIKE = {"store": "shop", "centre": "center", "theatre": "theater"}


def kind_key(phrase: str) -> str:
    """What the table is keyed by: write it again after any change here."""
    words = (word.rstrip("s") if len(word) > 3 else word for word in _WORD.findall(fold(phrase)))
    return " ".join(_ALIKE.get(word, word) for word in words if word not in _ARTICLES)


@cache
def _table() -> Any:
    return msgspec.json.decode(TABLE.read_bytes())


@lru_cache(maxsize=4096)
def kinds_called(phrase: str, part: Part = "names") -> tuple[Kind, ...]:
    kinds = filter(None, _table()[part].get(kind_key(phrase), "").split("|"))
    return tuple(tuple(tag.partition("=")[::2] for tag in kind.split()) for kind in kinds)


def is_of(landmark: Landmark, kinds: Iterable[Kind]) -> bool:
    tags = landmark.tags
    return any(all(key in tags and value in ("*", *tags[key].split(";")) for key, value in kind) for kind in kinds)


def describes(words: Sequence[str], landmark: Landmark) -> bool:
    """Whether the words, as one phrase or each alone, can say what the place is."""

    def fits(phrase: str) -> bool:
        parts: tuple[Part, ...] = ("names", "terms", "words")
        return any(is_of(landmark, kinds_called(phrase, part)) for part in parts)

    tagged = set(plain_words(" ".join(value for key, value in landmark.tags.items() if key != "operator")))
    return fits(" ".join(words)) or all(word in tagged or fits(word) for word in words)


def maybe_of(landmarks: Landmarks, kinds: Iterable[Kind]) -> NDArray[np.int32]:
    """All places of these kinds, and others that hold the same words, which `is_of` tells apart."""
    terms = (plain_words(" ".join(value for _, value in kind if value != "yes")) for kind in kinds)
    return np.unique(np.concatenate([landmarks.with_terms(()), *map(landmarks.with_terms, terms)]))
