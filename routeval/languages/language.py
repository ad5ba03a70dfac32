"""A language's folder, loaded. docs/languages.md describes the files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from routeval.core.errors import InputError
from routeval.languages import numbers
from routeval.languages.tokens import token_pattern, word_of
from routeval.languages.words import COMMON, codes, data, expand, unaccented

DEFAULT = "en"
MAX_COUNTED = 20
_NEVER = "(?!)"


class Phrases:
    """Phrases and what each means, for finding the longest at a place in a row of words."""

    def __init__(self) -> None:
        self._tree: dict[str, Any] = {}
        self.words: dict[str, Any] = {}  # the phrases of one word

    def __contains__(self, word: str) -> bool:
        """Whether any phrase begins with it."""
        return word in self._tree

    def add(self, words: Sequence[str], meaning: object) -> None:
        """The first meaning given stands."""
        node = self._tree
        for word in words:
            node = node.setdefault(word, {})
        node.setdefault(" ", meaning)
        if len(words) == 1:
            self.words.setdefault(words[0], meaning)

    def matches(self, words: Sequence[str], at: int) -> list[tuple[Any, int]]:
        """Each meaning, with the index after its phrase, longest first. The words end with an empty one."""
        found, node = [], self._tree.get(words[at])
        while node:
            at += 1
            if " " in node:
                found.append((node[" "], at))
            node = node.get(words[at])
        return found[::-1]

    def longest(self, words: Sequence[str], at: int) -> tuple[Any, int]:
        """None and the same index, where there is none."""
        found = self.matches(words, at)
        return found[0] if found else (None, at)


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.about = data(code, "language")
        self._patterns: dict[str, re.Pattern[str]] = {}

    @cached_property
    def grammar(self) -> dict[str, Any]:
        return data(self.code, "phrases")

    @cached_property
    def phrases(self) -> Phrases:
        return self._phrases("phrases")

    @cached_property
    def units(self) -> Phrases:
        """What a number may measure or count."""
        return self._phrases("units")

    @cached_property
    def counted(self) -> Phrases:
        """What an ordinal may count."""
        return self._phrases("counted")

    @cached_property
    def numbers(self) -> Phrases:
        return self._phrases("numbers", numbers.spelt(self.code, self.about.get("cardinals", ()), numbers.CARDINALS))

    @cached_property
    def ordinals(self) -> Phrases:
        spelt = numbers.spelt(self.code, self.about.get("ordinals", ()), range(1, MAX_COUNTED))
        return self._phrases("ordinals", spelt)

    @cached_property
    def name_words(self) -> frozenset[str]:
        return frozenset(map(word_of, self.grammar.get("name_words", "").split()))

    @cached_property
    def determiners(self) -> frozenset[str]:
        return frozenset(self.grammar.get("determiners", "").split())

    def _phrases(self, table: str, spelt: Mapping[str, int] | None = None) -> Phrases:
        listed = list(self._listed(table))
        for text, number in (spelt or {}).items():
            listed += [(_words(form), str(number)) for form in (text, text.replace("-", " "))]
        phrases = Phrases()
        for words, meaning in listed:
            phrases.add(words, meaning)
        for words, meaning in listed:  # as typed without accents, where that is no other phrase
            if self.about.get("accents") and not "".join(words).isascii():
                bare = [unaccented(word) for word in words]
                if not any(b != word and phrases.words.get(b) == "filler" for b, word in zip(bare, words, strict=True)):
                    phrases.add(bare, meaning)
        return phrases

    def _listed(self, table: str) -> Iterator[tuple[tuple[str, ...], str]]:
        for file in (self.grammar, data(COMMON, "phrases")):
            for meaning, listed in file.get(table, {}).items():
                phrases = expand(listed, file.get("macros", {})) if isinstance(listed, str) else ([p] for p in listed)
                for phrase in phrases:
                    yield sum(map(_words, phrase), ()), meaning

    def pattern(self, name: str) -> re.Pattern[str]:
        """A pattern of replies.toml. One that the language leaves out matches nothing."""
        if name not in self._patterns:
            start, end = (r"\b", r"\b") if self.about.get("spaces", True) else ("", "")
            # The marks before an opening are limited, or each wordless line would scan all those below it.
            frames = {"openings": (r"\W{0,140}", end), "words": (start, end), "patterns": ("", "")}
            found = [
                f"{before}(?:{self._filled(file[table][name])}){after}"
                for file in (data(self.code, "replies"), data(COMMON, "replies"))
                for table, (before, after) in frames.items()
                if name in file.get(table, ())
            ]
            self._patterns[name] = re.compile("|".join(found) or _NEVER, re.IGNORECASE)
        return self._patterns[name]

    def _filled(self, pattern: str) -> str:
        """A line break in a pattern stands for "or", and "{{x}}" for the part of that name."""
        parts = data(self.code, "replies").get("parts", {})
        pattern = "|".join(line.strip() for line in pattern.strip("\n").splitlines())
        return re.sub(r"\{\{(\w+)\}\}", lambda part: f"(?:{self._filled(parts[part[1]])})", pattern)

    def wording(self, name: str) -> Any:
        """A piece of a prompt."""
        if name not in (prompts := self.about.get("prompts", {})):
            raise InputError(f"the language {self.code!r} has no wording for {name!r} in its language.toml")
        return prompts[name]


@cache
def _words(text: str) -> tuple[str, ...]:
    return tuple(word_of(token) for token in token_pattern().findall(text.replace("_", " ")))


@cache
def language(code: str = DEFAULT) -> Language:
    if code not in codes():
        raise InputError(f"no language is called {code!r}: there are {', '.join(codes())}")
    return Language(code)
