"""Tell which scenario a user's prompt asks about."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz

from routeval.core.errors import InputError
from routeval.core.scenario import Place, Scenario

MAX_PROMPT_CHARACTERS = 20_000
NEAR_COPY = 80  # rapidfuzz's ratio between a prompt and a retyped copy of it

_ASKS_THE_WAY = re.compile(
    r" (directions?|route|turn by turn|navigate|way to|get (me )?(from|to|there)|(drive|walk|cycle|bike) (from|to)) "
)
_ARRIVING = re.compile(r" (to|reach|towards?)( the)?( nearest)?$")
_LEAVING = re.compile(r" (from|m at|am at|starting at|start at|leaving)( the)?$")


def _words(text: str) -> str:
    """Lower case, without accents or punctuation, and with a space at each end so that `in` finds whole words."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()
    return " " + " ".join(re.findall(r"[^_\W]+", plain)) + " "


@dataclass(frozen=True)
class _Pattern:
    scenario: Scenario
    prompt: str
    proper_words: list[str]  # what tells this prompt from others made from the same template
    places: list[list[str]]

    @classmethod
    def of(cls, scenario: Scenario) -> "_Pattern":
        inner_words = re.findall(r"(?<![.!?] )(?<=[ (\"“])\w{2,}", scenario.prompt)
        proper = [_words(word) for word in inner_words if not word.islower()]
        return cls(scenario, _words(scenario.prompt), proper, [_names(place) for place in scenario.places])

    def fit(self, text: str) -> tuple[int, float]:
        """The strength of the evidence, from 3 down to 0, and a figure that breaks ties."""
        if self.prompt.strip() and self.prompt in text and (len(self.prompt) > 20 or self.prompt == text):
            return 3, len(self.prompt)
        if len(self.proper_words) > 1 and _in_order(self.proper_words, text):
            likeness = fuzz.ratio(self.prompt, text)
            if likeness >= NEAR_COPY:
                return 2, likeness
        if self._names_the_trip(text):
            return 1, len(self.places) * 1000 + fuzz.ratio(self.prompt, text) // 5
        return 0, 0

    def _names_the_trip(self, text: str) -> bool:
        before = []
        for names in self.places:
            at = min((text.find(name) for name in names if name in text), default=None)
            if at is None:
                return False
            before.append(text[max(0, at - 30) : at])
        backwards = _ARRIVING.search(before[0]) or _LEAVING.search(before[1])
        return bool(_ASKS_THE_WAY.search(text)) and (self.scenario.is_loop or not backwards)


def _names(place: Place) -> list[str]:
    names = (_words(re.sub(r"(?i)^(the )?(nearest )?", "", name)) for name in (place.name, *place.aliases))
    return [name for name in names if name.strip()]


def _in_order(words: list[str], text: str) -> bool:
    at = 0
    for word in words:
        if (at := text.find(word, at)) < 0:
            return False
        at += 1
    return True


class PromptMatcher:
    """A copy of the prompt is the best evidence, then a near copy, then a request that names all of its places."""

    def __init__(self, scenarios: Iterable[Scenario], preferred: Iterable[str] = ()) -> None:
        self._patterns = [_Pattern.of(scenario) for scenario in scenarios]
        self._preferred = frozenset(preferred)
        self._best = lru_cache(maxsize=4096)(self._find_best)

    def match(self, prompt: str, copies_only: bool = False) -> str | None:
        """The id of the scenario. Raises InputError if several fit equally."""
        strength, ids = self._best(prompt[:MAX_PROMPT_CHARACTERS])
        if strength < (2 if copies_only else 1):
            return None
        if len(ids) > 1:
            raise InputError(f"its prompt fits several scenarios ({', '.join(ids[:5])}); choose one with --scenario")
        return ids[0]

    def _find_best(self, prompt: str) -> tuple[int, list[str]]:
        text = _words(prompt)
        fits = []
        for pattern in self._patterns:
            strength, figure = pattern.fit(text)
            preferred = pattern.scenario.id in self._preferred
            # A loose fit cannot tell a user's scenario from the bundled one for the same trip; theirs is meant.
            fits.append(((strength, strength == 1 and preferred, figure, preferred), pattern.scenario.id))
        best = max((fit for fit, _ in fits), default=(0, False, 0, False))
        return best[0], [id for fit, id in fits if fit == best and best[0]]


def mentions(prompt: str, scenario: Scenario) -> bool:
    """Whether the prompt names one of the scenario's places and asks the way, or names them all."""
    text = _words(prompt[:MAX_PROMPT_CHARACTERS])
    named = [any(name in text for name in _names(place)) for place in scenario.places]
    return all(named) or (any(named) and bool(_ASKS_THE_WAY.search(text)))


def split_prompt(text: str, scenario: Scenario) -> tuple[str, str] | None:
    """The prompt and the reply, if a text with no speakers marked opens with the scenario's prompt."""
    prompt = _words(scenario.prompt)
    for end in re.finditer(r"\n", text[: 2 * len(scenario.prompt) + 100]):
        if _words(text[: end.start()]) == prompt:
            return text[: end.start()].strip(), text[end.end() :].strip()
    return None
