"""A stretch of text as tokens, each with a letter for its shape, so that a pattern of letters can describe a name.

C c  any other word, with a capital and without     S s  a street's kind that follows its name
F    a C that opens a sentence                      P p  one that comes first;  B b  one that does either
X x  a word of the language's phrases, or a mark    v    an s that is a verb too
W    an X that may be part of a name                D d  a direction;  E  one of a single letter
V    a W that directs; U where it opens a sentence  L    any other single letter;  A  one that is a word
O w  an ordinal in words;  o  in digits             j    joins the words of a name;  k y  only after a P
n    a number;  #  part of a quantity or a ref      H    a character of a script without spaces
"""

import re
from functools import lru_cache

from routeval.core.step import Span
from routeval.languages.language import Language
from routeval.languages.streets import street_words
from routeval.languages.tokens import token_pattern, word_of
from routeval.languages.words import HAS_HAN, fold

PADDING = 4  # empty words at the end, so that looking ahead is safe

_WITHIN_SENTENCE = "(/&,，、"
_MAY_BE_LETTERED = re.compile("[Bb][cdx]")
_NAMES_A_PHRASE = re.compile("[a-z]X[CS]|CXS")
_ENDS_A_NAME = re.compile("CX[a-z ]")
_CAPITALS = re.compile("[CVWXSP]")
_PLAIN = ("side", "turn", "ramp", "follow", "take", "heading", "feature", "app")  # kinds that open no name
_DOT_GOES = re.compile(
    r"""
      ..\.[^A-Z]                              # nothing new begins
    | [^SB][LEA]\.[CWSBDELAP] | .E\.O | .E\.V[SB]    # an initial
    | [^CFWVSoOL][SBPpb]\.[CWVOSDELAP]        # a kind that opens a name
    | .[Cc]\.[CWVOSBDL]                       # a title
    | .[SB]\.(?:S[^SB]|E[^CWV])               # the rest of the same name
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=1 << 16)
def _read(language: Language, token: str) -> tuple[str, str]:
    word = word_of(token)
    if word not in language.phrases.words and (clitics := language.grammar.get("clitics")):
        stem = re.sub(clitics, "", word)
        word = next((form for form in (stem, fold(stem)) if stem != word and form in language.phrases.words), word)
    return word, _shape(language, token, word)


def _shape(language: Language, token: str, word: str) -> str:
    streets, kind = street_words(), language.phrases.words.get(word)
    if word.lstrip(".")[:1].isdigit() and word[0].isascii():
        return "o" if word.lstrip("0123456789") in streets.ordinal_marks else "n"
    if HAS_HAN.match(word):
        return "H"
    if not word[0].isalpha():
        return "x"
    key, is_capital = fold(word), not token.islower() and token != token.lower()
    is_heading = bool(kind and kind.startswith("heading"))
    if len(word) == 1 and is_capital:
        return "E" if word in streets.directions else "A" if kind else "L"
    is_suffix, is_prefix = key.removesuffix("s") in streets.suffixes and "'" in word, key in streets.prefixes
    is_suffix |= key in streets.suffixes
    if (is_suffix or is_prefix) and not (kind and not kind.startswith("way")):
        letter = "B" if is_suffix and is_prefix else "S" if is_suffix else "P"
        return letter if is_capital else letter.lower()
    if not is_capital:
        classes = (
            ("j", streets.joiners), ("k", streets.prefix_joiners), ("y", streets.conjunctions),
            ("v", streets.suffixes), ("d", streets.directions if is_heading else ()), ("w", language.ordinals.words),
        )  # fmt: skip
        closed = kind or word in language.numbers.words
        return next((letter for letter, words in classes if key in words), "x" if closed else "c")
    if key.replace(".", "") in streets.directions and (is_heading or not kind):
        return "D"
    if key in streets.ordinals:
        return "O"
    if not kind:
        return "W" if word in language.numbers.words else "C"
    if (is_suffix or is_prefix) and word in language.name_words:
        return "S" if is_suffix else "P"
    may_name = (
        word in language.name_words or kind == "way.place" or ("*" in language.name_words and not token.isupper())
    )
    return "X" if not may_name else "W" if kind in ("filler", "ride") else "V"


def _may_be_a_name(kind: str, shapes: str, language: Language) -> bool:
    """Whether a word of the phrases, with a capital in mid-sentence, is part of a name: "onto Wheel Hill"."""
    if kind.startswith(_PLAIN) or language.about.get("capital_nouns"):
        return False
    return bool(_NAMES_A_PHRASE.fullmatch(shapes) or (kind == "filler" and _ENDS_A_NAME.fullmatch(shapes)))


class Line:
    def __init__(self, text: str, span: Span, language: Language) -> None:
        self.text, self.language = text, language
        found = list(token_pattern().finditer(text, *span))
        read = [_read(language, token[0]) for token in found]
        self.spans = [token.span() for token in found]
        self.words = [word for word, _ in read] + [""] * PADDING
        self.shapes = "".join([shape for _, shape in read]) + " " * PADDING
        self._drop_abbreviation_marks()
        self._mark_openings()
        self._mark_letters()

    def span(self, first: int, after: int) -> Span:
        return self.spans[first][0], self.spans[after - 1][1]

    def written(self, first: int, after: int) -> str:
        return " ".join(self.text[slice(*self.span(first, after))].split())

    def reshape(self, at: int, shapes: str) -> None:
        self.shapes = self.shapes[:at] + shapes + self.shapes[at + len(shapes) :]

    def _drop_abbreviation_marks(self) -> None:
        """The full stops in "St. Marks", "N. Elm" and "Elm St. toward Oak" end no sentence."""
        for at in range(len(self.spans) - 2, 0, -1):
            if self.words[at] in "./" and self.spans[at - 1][1] == self.spans[at][0] and self._abbreviates(at):
                del self.words[at], self.spans[at]
                self.shapes = self.shapes[:at] + self.shapes[at + 1 :]

    def _abbreviates(self, at: int) -> bool:
        streets, word, shapes = street_words(), self.words[at - 1], self.shapes
        if word + self.words[at] in streets.prefixes:
            self.reshape(at - 1, "P")
            return True
        if self.words[at] != ".":
            return False
        if word in self.language.grammar.get("abbreviations", ()):
            return True
        if shapes[at - 1] == "n":  # "die 2. Ausfahrt"
            is_dotted = self.language.about.get("dotted_ordinals") and len(word) < 3
            if is_dotted and shapes[at - 2] in "jk" and shapes[at - 3] in "SPB":  # "Straße des 17. Juni"
                return True
            if is_ordinal := bool(is_dotted and self.language.counted.matches(self.words, at + 1)):
                self.reshape(at - 1, "o")
            return is_ordinal
        is_short = shapes[at - 1] in "LEA" or word in streets.titles or word in streets.abbreviations
        if not is_short:
            return word.endswith(streets.short_endings) and not shapes[at + 1].isupper()
        if shapes[at + 1] in "SP" and not self.language.phrases.words.get(self.words[at + 1], "way").startswith("way"):
            return shapes[at - 1] == "E" and shapes[at + 2] in "SB"  # "W. Lane Avenue", but not "Oak St. Drive on"
        return bool(_DOT_GOES.match(f"{shapes[at - 2]}{shapes[at - 1]}.{shapes[at + 1 : at + 3]}"))

    def _mark_letters(self) -> None:
        """ "avenue c" is typed without its capital."""
        for found in _MAY_BE_LETTERED.finditer(self.shapes):
            word = self.words[at := found.start() + 1]
            is_article = word in self.language.determiners and self.shapes[at + 1] in "cCsW"
            if (
                len(word) == 1
                and word.isalpha()
                and not is_article
                and self.words[at - 1] in self.language.phrases.words
            ):
                self.reshape(at, "L")

    def _mark_openings(self) -> None:
        """A capital says little at the start of a sentence, and a good deal after a word in lower case."""
        shapes, kinds = list(self.shapes), self.language.phrases.words
        for found in _CAPITALS.finditer(self.shapes):
            at, shape = found.start(), found[0]
            before, kind = self.words[at - 1], kinds.get(self.words[at], "filler")
            if before[:1].isalnum() or (before and before in _WITHIN_SENTENCE):
                if shape == "X" and _may_be_a_name(kind, "".join(shapes[at - 1 : at + 2]), self.language):
                    shapes[at] = "W"
            elif shape == "C" or (shape == "W" and self.words[at + 1] == "("):
                shapes[at] = "F"
            elif shape != "X" and (
                not kind.startswith(("filler", "way")) or (shape == "W" and shapes[at + 1] not in "CSB")
            ):
                shapes[at] = "U"
        self.shapes = "".join(shapes)
