"""The words of street names. Any name may stand in any language's sentence, so all languages' words are pooled."""

import re
from functools import cache, cached_property

from routeval.languages import numbers
from routeval.languages.words import COMMON, codes, data, fold


class StreetWords:
    """Words are folded. A table gives each word's one meaning, which words of other languages may share."""

    def __init__(self) -> None:
        self._files = {code: data(code, "streets") for code in (COMMON, *codes())}
        self.suffixes = self._table("suffixes")
        self.prefixes = self._table("prefixes")
        self.endings = self._table("endings")  # written as one word with the name
        self.directions = self._table("directions")
        self.same = self._table("same")
        self.numerals = self._table("numerals")  # of kings and popes
        self.networks = self._table("networks", parted_by=",")
        self.ways = self._table("ways")
        self.joiners = self._set("joiners")
        self.prefix_joiners = self._set("prefix_joiners")
        self.conjunctions = self._set("conjunctions")
        self.titles = self._set("titles")
        self.abbreviations = self._set("abbreviations")
        self.fillers = self._set("fillers")
        self.articles = self._set("articles")
        self.route_words = self._set("route_words")
        self.branches = self._set("branches")
        self.frontage = self._set("frontage")
        self.ordinal_marks = [mark.replace("_", " ") for mark in self.listed("ordinal_marks")]
        self.elisions = self.listed("elisions")
        endings = "|".join(sorted(self.endings, key=len, reverse=True))
        self.compound = re.compile(rf"([^\x00-\x7f]{{2}}|\w{{3,}}?)({endings})")
        self.short_endings = tuple(self.abbreviations & self.endings.keys())
        self.folded_ordinal_marks = {"", *(fold(mark) for mark in self.ordinal_marks if len(mark) > 1)}
        self.elided = re.compile(rf"\b({'|'.join(self.elisions)})['’](?=\w\w)", re.IGNORECASE)
        self.last_characters = {ending[-1] for ending in self.endings}
        self.section = re.compile("|".join(self.listed("sections")), re.IGNORECASE)

    def listed(self, key: str) -> list[str]:
        return [word for file in self._files.values() for word in file.get(key, "").split()]

    def _set(self, key: str) -> frozenset[str]:
        return frozenset(map(_plain, self.listed(key)))

    def _table(self, key: str, parted_by: str | None = None) -> dict[str, str]:
        rows = (row for file in self._files.values() for row in file.get(key, {}).items())
        return {_plain(word.strip()): meaning for meaning, words in rows for word in words.split(parted_by)}

    @cached_property
    def ordinals(self) -> dict[str, int]:
        """Of the languages that number their streets, with the words of each run together."""
        spellings = (numbers.spelt(code, f.get("ordinals", ()), numbers.ORDINALS) for code, f in self._files.items())
        return {re.sub(r"\W", "", fold(word)): number for spelt in spellings for word, number in spelt.items()}


def _plain(word: str) -> str:
    """Characters are listed simplified, so that reading the lists does not load their converter."""
    return word if word > "\u3400" else fold(word)


street_words = cache(StreetWords)
