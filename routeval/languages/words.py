"""Text in the form in which it is compared, and the notation in which the languages' folders list phrases."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
COMMON = "common"  # the folder of what every language shares
HAN = "\u3400-\u9fff"
HAS_HAN = re.compile(f"[{HAN}]")

_LETTERS = str.maketrans({"ħ": "h", "ø": "o", "đ": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "'": "", "’": ""})
_MACRO = re.compile(r"\{(\w+)\}")


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def fold(text: str) -> str:
    """Lower case and simplified characters, without accents or apostrophes."""
    text = text.casefold().translate(_LETTERS)
    return text if text.isascii() else simplified(unaccented(text))


def simplified(text: str) -> str:
    """Traditional characters made simplified one by one, so that offsets hold."""
    return HAS_HAN.sub(lambda character: _simplified(character[0]), text)


@cache
def _simplified(character: str) -> str:
    return str(_converter().convert(character))[0]


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


@cache
def data(code: str, name: str) -> dict[str, Any]:
    """One file of a language's folder. A file that is left out is empty."""
    path = FOLDER / code / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


@cache
def codes() -> tuple[str, ...]:
    """The languages that are read."""
    return tuple(sorted(path.parent.name for path in FOLDER.glob("*/language.toml")))


def expand(phrases: str, macros: Mapping[str, str]) -> Iterator[list[str]]:
    """Commas part phrases, "a|b" is either word, "?" makes a word optional, and "{x}" is any of macro x's words."""
    for phrase in phrases.split(","):
        slots = [
            [form for word in slot.rstrip("?").split("|") for form in _forms(word, macros)] + [""] * slot.endswith("?")
            for slot in phrase.split()
        ]
        yield from filter(None, ([word for word in words if word] for words in product(*slots)))


def _forms(word: str, macros: Mapping[str, str]) -> list[str]:
    if not (macro := _MACRO.search(word)):
        return [word]
    fillings = (word.replace(macro[0], filling.strip("_"), 1) for filling in macros[macro[1]].split())
    return [form for filled in fillings for form in _forms(filled, macros)]
