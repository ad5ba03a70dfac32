"""A transcript cut into runs of text, each knowing the steps, findings and doubts that cover it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup

from routeval.core.result import Result, Span
from routeval.report.markdown import Tag, Text, formatted, plain
from routeval.report.saved import Answer

MAX_SHOWN = 20_000
MAX_MESSAGES = 40
MAX_QUOTED = 400

_SEVERITIES = ("note", "local", "break")


@dataclass(frozen=True)
class Run:
    text: str
    steps: list[int]
    findings: list[int]
    severity: str | None
    doubted: bool
    opens_step: bool  # the keyboard stops once at each step


@dataclass
class ShownMessage:
    role: str
    parts: list[Run | Markup]
    graded: bool
    truncated: bool
    error: str | None
    left_out: int  # characters from here to the next message that is shown


class _Spans:
    """Those of a result that point into one message."""

    def __init__(self, result: Result, index: int) -> None:
        graded = index == result.message_index
        self.steps = {n: step.span for n, step in enumerate(result.steps) if graded}
        self.findings = {n: each.span for n, each in enumerate(result.findings) if each.message_index == index}
        self.doubts = {n: doubt.span for n, doubt in enumerate(result.review) if graded and doubt.span}
        spans = (*self.steps.values(), *self.findings.values(), *self.doubts.values())
        self.edges = sorted({edge for span in spans for edge in span})

    @property
    def shown_to(self) -> int:
        return max([0, *self.edges[-1:]]) + MAX_SHOWN


def shown_messages(answer: Answer, prompt: str | None = None) -> list[ShownMessage]:
    """The first messages and the graded one, less the `prompt`. A long one is cut, but never before its last step."""
    shown: list[ShownMessage] = []
    for index, message in enumerate(answer.messages):
        graded = index == answer.result.message_index
        if message.role == "user" and message.content == prompt:
            continue
        if index < MAX_MESSAGES or graded or not shown:
            spans = _Spans(answer.result, index)
            parts = list(_parts(_pieces(answer, index, spans), spans, answer.result))
            left_out = max(0, len(message.content) - spans.shown_to)
            shown.append(ShownMessage(message.role, parts, graded, message.truncated, message.error, left_out))
        else:
            shown[-1].left_out += len(message.content)
    return shown


def _pieces(answer: Answer, index: int, spans: _Spans) -> tuple[Tag | Text, ...]:
    message = answer.messages[index]
    return (formatted if message.role == "assistant" else plain)(message.content[: spans.shown_to])


def _parts(pieces: tuple[Tag | Text, ...], spans: _Spans, result: Result) -> Iterator[Run | Markup]:
    opened = set[int]()
    for piece in pieces:
        if isinstance(piece, Tag):
            yield Markup(piece.html)
            continue
        first, end = piece.start, piece.start + len(piece.text)
        within = spans.edges[bisect_right(spans.edges, first) : bisect_left(spans.edges, end)]
        for start, stop in pairwise([first, *within, end]):
            text = piece.text[start - first : stop - first]
            steps, findings = _covering(spans.steps, start), _covering(spans.findings, start)
            severity = max((result.findings[n].severity for n in findings), key=_SEVERITIES.index, default=None)
            opens_step = bool(text.strip()) and not opened.issuperset(steps)
            opened.update(steps if opens_step else ())
            yield Run(text, steps, findings, severity, bool(_covering(spans.doubts, start)), opens_step)


def _covering(spans: dict[int, Span], position: int) -> list[int]:
    return [number for number, (start, end) in spans.items() if start <= position < end]


class Quoter:
    """Gives the words of a span on one line, without their Markdown; none where the transcript was not saved."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._texts: dict[int, list[str]] = {}

    def __call__(self, index: int | None, span: Span) -> str:
        if index is None or not 0 <= index < len(self._answer.messages):
            return ""
        if index not in self._texts:
            self._texts[index] = self._characters(index)
        words = " ".join("".join(self._texts[index][span[0] : span[1]]).split())
        return words if len(words) <= MAX_QUOTED else f"{words[: MAX_QUOTED - 1]}…"

    def _characters(self, index: int) -> list[str]:
        """What is shown at each offset of the message."""
        shown: list[str] = []
        parted = False
        for piece in _pieces(self._answer, index, _Spans(self._answer.result, index)):
            if isinstance(piece, Tag):
                parted |= piece.parts_words
            else:
                shown += [" " if parted else ""] * (piece.start - len(shown)) + list(piece.text)
                parted = False
        return shown
