"""Which language a reply is in, whatever the language of the names in it."""

import re
from functools import cache

from routeval.core.errors import UnreadLanguage
from routeval.languages.language import DEFAULT, Language, language
from routeval.languages.words import HAN, codes, data, simplified

SAMPLE_CHARACTERS = 800
PLAINLY = 0.5  # of the ordinary words: with this many common ones, English needs no second opinion
HARDLY = 0.15  # with more, a language is not taken for one that it is often mistaken for
FEWEST_BYTES = 12  # less text than this tells no language

_WORD = re.compile(rf"[{HAN}]|(?:[^\W\d_{HAN}]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e])+|[.!?:\n]")
_KANA = re.compile("[\u3040-\u30ff]")
_CASELESS_RUN = re.compile("[\u0590-\u1cff\u3040-\ud7af]+")
_LINK = re.compile(r"https?://\S+|</?\w[^<>\n]{0,80}>")


@cache
def _common_words(code: str) -> frozenset[str]:
    return frozenset(data(code, "language")["common_words"].split())


@cache
def _all_common_words() -> frozenset[str]:
    return frozenset().union(*map(_common_words, codes()))


def _ordinary_words(text: str) -> list[str]:
    """Names are left out, as far as their capitals show them."""
    tokens = _WORD.findall(_LINK.sub(" ", text))
    common = _all_common_words()
    return [
        token.lower()
        for before, token, after in zip([".", *tokens], tokens, [*tokens[1:], "."], strict=False)
        if token[0].isalpha()
        and not (len(token) == 1 and token.isupper())
        and (not token[0].isupper() or (not before[0].isalpha() and not after[0].isupper()) or token.lower() in common)
    ]


def _without_foreign_names(text: str) -> list[str]:
    """A script without capitals does not show its names, but amid sentences in Latin letters it can be nothing else."""
    words = _ordinary_words(text)
    latin = [word for word in words if word.upper() != word]
    common = sum(map(_all_common_words().__contains__, latin))
    return latin if common >= len(_CASELESS_RUN.findall(text)) and common > PLAINLY * len(latin) else words


def language_of(text: str) -> Language:
    """Raises UnreadLanguage where it is plainly in a language that has no folder."""
    words = _without_foreign_names(simplified(text.lstrip()[:SAMPLE_CHARACTERS]))
    shares = {code: sum(map(_common_words(code).__contains__, words)) / (len(words) or 1) for code in codes()}
    likeliest = max(shares, key=lambda code: (shares[code], code == DEFAULT))
    ordinary = re.sub("(?<=[^\0-\u2fff]) (?=[^\0-\u2fff])", "", " ".join(words))
    if len(ordinary.encode()) < FEWEST_BYTES or (likeliest == DEFAULT and shares[likeliest] >= PLAINLY):
        return language(likeliest)
    import pycld2

    is_strange = not shares[likeliest] and not ordinary.isascii()
    is_reliable, _, ((name, tag, _, _), *_) = pycld2.detect(ordinary, isPlainText=True, bestEffort=is_strange)
    code = tag.partition("-")[0]
    if (code, likeliest) == ("ja", "zh") and not _KANA.search(text):  # CLD2 errs on short Chinese sentences
        code = "zh"
    if code in shares:
        return language(code if shares[code] >= shares[likeliest] / 2 else likeliest)
    is_sister = code in language(likeliest).about.get("mistaken_for", ())
    if is_reliable and shares[likeliest] < (HARDLY if is_sister else 1):
        known = ", ".join(language(code).about["name"] for code in codes())
        raise UnreadLanguage(f"the reply seems to be in {name.title()}, and only these are read: {known}")
    return language(likeliest)
