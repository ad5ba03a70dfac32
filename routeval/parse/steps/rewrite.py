"""Rules that rewrite a sentence's cues into the plain order that the grammar reads. rules.toml has the notation."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from routeval.languages.language import Language
from routeval.parse.steps.cue import Cue

Row = tuple[
    tuple[str, int], ...
]  # each kind, with the index of its cue, or the inverted index of the cue that it stands before

_TERM = re.compile(r"(?P<no>!?)(?P<kinds>[^?*>]+)(?P<repeat>[?*]?)(?:(?P<edit>>)(?P<into>.*))?")


@cache
def _shared() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("rules.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class _Term:
    kinds: frozenset[str]  # kinds, and tags that stand for all of theirs
    negated: bool = False
    repeat: str = ""
    into: str | None = None  # "" deletes


class _Rule:
    def __init__(self, text: str, groups: dict[str, str]) -> None:
        self.terms: list[_Term | str] = []  # a string is a kind to put in
        for word in text.split():
            if word.startswith("+"):
                self.terms.append(word[1:])
            elif term := _TERM.fullmatch(word):
                kinds = frozenset(_members(term["kinds"], groups))
                self.terms.append(_Term(kinds, bool(term["no"]), term["repeat"], term["into"]))
            else:
                raise ValueError(f"cannot read {word!r} in the rule {text!r}")
        terms = [term for term in self.terms if isinstance(term, _Term)]
        self.needs = sorted((term.kinds for term in terms if not term.negated and not term.repeat), key=len)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Over kinds that each end with a space. It looks ahead, so that matches may overlap."""

        def group(term: _Term | str) -> str:
            if isinstance(term, str):
                return "()"
            one = rf"(?{'!' if term.negated else '='}(?:{'|'.join(map(re.escape, sorted(term.kinds)))})[. ])\S+ "
            return f"((?:{one}){term.repeat.replace('*', '*?')})"

        return re.compile(rf" (?={''.join(map(group, self.terms))})")

    def apply(self, row: Row, text: str) -> Row:
        edits: dict[int, str] = {}
        additions: dict[int, dict[str, None]] = {}
        for found in self.pattern.finditer(text):
            for number, term in enumerate(self.terms, 1):
                first = text.count(" ", 1, found.start(number))
                if isinstance(term, str):
                    additions.setdefault(first, {})[term] = None
                elif term.into is not None:
                    edits |= dict.fromkeys(range(first, first + found[number].count(" ")), term.into)
        if not edits and not additions:
            return row
        rewritten = []
        for at, (kind, source) in enumerate(row):
            rewritten += [(added, ~source if source >= 0 else source) for added in additions.get(at, ())]
            if into := edits.get(at, kind):
                rewritten.append((into.replace("*", kind.partition(".")[2]), source))
        return tuple(rewritten)


def _members(kinds: str, groups: dict[str, str]) -> Iterable[str]:
    for kind in kinds.split("|"):
        yield from _members(groups[kind], groups) if kind.isupper() else [kind]


@cache
def _rules(language: Language) -> list[_Rule]:
    """A language's own rules run on either side of the shared ones that clear away asides."""
    shared = _shared()
    own = language.grammar
    stages = own.get("early_rules", ""), shared["rules"]["clearing"], own.get("rules", ""), shared["rules"]["reading"]
    lines = (line.partition("#")[0].strip() for stage in stages for line in stage.splitlines())
    return [_Rule(line, shared["groups"]) for line in lines if line]


@lru_cache(maxsize=8192)
def _rewritten(language: Language, kinds: tuple[str, ...]) -> Row:
    row: Row = ()
    latest: Row = tuple((kind, at) for at, kind in enumerate(kinds))
    text, present = "", set[str]()
    for rule in _rules(language):
        if latest is not row:
            row, text = latest, " " + "".join(f"{kind} " for kind, _ in latest)
            present = {part for kind, _ in row for part in (kind, kind.partition(".")[0])}
        for needed in rule.needs:
            if present.isdisjoint(needed):
                break
        else:
            latest = rule.apply(row, text)
    return latest


def rewrite(language: Language, sentence: list[Cue], *, terse: bool, asks: bool = False) -> list[list[Cue]]:
    """`terse` says that a bare name may be a road here, as in a list, and `asks` that the sentence is a question."""
    start, end = sentence[0].start, sentence[-1].end
    cues = [Cue("^.terse" if terse else "^", start, start), *sentence, Cue("$.asks" if asks else "$", end, end)]
    row = []
    for kind, source in _rewritten(language, tuple([cue.kind for cue in cues]))[1:-1]:
        cue = cues[source if source >= 0 else ~source]
        row.append(
            Cue(kind, cue.start, cue.start)
            if source < 0
            else cue
            if kind == cue.kind
            else Cue(kind, cue.start, cue.end, cue.value)
        )
    cut = next((at for at, cue in enumerate(row) if cue.kind == "earlier"), None)  # what follows happens first
    return [row] if cut is None else [row[cut + 1 :], row[:cut]]
