"""A transcript cut into runs of text, each knowing the steps and findings that cover it."""

from dataclasses import dataclass
from itertools import pairwise

from routeval.core.result import Result, Span
from routeval.report.saved import Answer

MAX_SHOWN = 20_000
MAX_MESSAGES = 40

_SEVERITIES = ("note", "local", "break")


@dataclass(frozen=True)
class Run:
    text: str
    steps: list[int]
    findings: list[int]
    severity: str | None
    opens_step: bool  # the keyboard stops once at each step


@dataclass
class ShownMessage:
    role: str
    runs: list[Run]
    graded: bool
    truncated: bool
    error: str | None
    left_out: int  # characters from here to the next message that is shown


def shown_messages(answer: Answer) -> list[ShownMessage]:
    """The first messages and the graded one. A long message is cut short, though never before its last step."""
    result = answer.result
    shown: list[ShownMessage] = []
    for index, message in enumerate(answer.messages):
        graded = index == result.message_index
        if index < MAX_MESSAGES or graded:
            runs, left_out = _runs(message.content, index, result)
            shown.append(ShownMessage(message.role, runs, graded, message.truncated, message.error, left_out))
        else:
            shown[-1].left_out += len(message.content)
    return shown


def _runs(text: str, index: int, result: Result) -> tuple[list[Run], int]:
    steps = {n: step.span for n, step in enumerate(result.steps) if index == result.message_index}
    findings = {n: finding.span for n, finding in enumerate(result.findings) if finding.message_index == index}
    edges = {min(max(edge, 0), len(text)) for span in (*steps.values(), *findings.values()) for edge in span}
    end = min(len(text), max(edges, default=0) + MAX_SHOWN)
    runs, opened = [], set[int]()
    for start, stop in pairwise(sorted(edges | {0, end})):
        its_steps, its_findings = _covering(steps, start), _covering(findings, start)
        severity = max((result.findings[n].severity for n in its_findings), key=_SEVERITIES.index, default=None)
        runs.append(Run(text[start:stop], its_steps, its_findings, severity, not opened.issuperset(its_steps)))
        opened.update(its_steps)
    return runs, len(text) - end


def _covering(spans: dict[int, Span], position: int) -> list[int]:
    return [number for number, (start, end) in spans.items() if start <= position < end]


def quoted(answer: Answer, message_index: int | None, span: Span, limit: int = 400) -> str:
    """The words of a span on one line; empty where the transcript was not saved."""
    if message_index is None or not 0 <= message_index < len(answer.messages):
        return ""
    words = " ".join(answer.messages[message_index].content[span[0] : span[1]].split())
    return words if len(words) <= limit else f"{words[: limit - 1]}…"
