"""An editor's rulings. Each belongs to one answer, and stays in the output folder until it is withdrawn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from routeval.core.files import atomic_open
from routeval.core.folder import RESULTS_FILE, RULINGS_FILE
from routeval.core.records import from_record, read_records, record_line
from routeval.core.result import MAX_PENALTY, Override, Result
from routeval.results.store import read_answers, result_line
from routeval.transcripts.store import answer_hash

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Ruling:
    """A value that is None stays as computed."""

    id: str
    answer: str  # its `answer_hash`, so that other words under the same id are not ruled on
    score: int | None = None
    no_route: bool = False
    refusals: int | None = None
    note: str = ""
    format_version: int = FORMAT_VERSION


class Rulings:
    """Those of one folder, with those on answers that it does not hold at present.

    To change them: `with updating(out) as draft:` make `Rulings(draft)`, `put` or `withdraw`, and `apply`.
    """

    def __init__(self, folder: Path) -> None:
        """Raises InputError."""
        self._folder = folder
        if (folder / RULINGS_FILE).is_file():
            found = read_records(
                folder / RULINGS_FILE, lambda data: from_record(data, Ruling, "ruling", FORMAT_VERSION)
            )
        else:
            found = _shown_in_results(folder)
        self._rulings = {(ruling.id, ruling.answer): ruling for ruling in found}

    def get(self, id: str, answer: str) -> Ruling | None:
        return self._rulings.get((id, answer))

    def put(self, ruling: Ruling) -> None:
        self._rulings[ruling.id, ruling.answer] = ruling

    def withdraw(self, id: str, answer: str) -> None:
        self._rulings.pop((id, answer), None)

    def save(self) -> None:
        with atomic_open(self._folder / RULINGS_FILE) as file:
            file.writelines(map(record_line, self._rulings.values()))

    def apply(self) -> None:
        """Save them, and rewrite the folder's results under them."""
        self.save()
        with atomic_open(self._folder / RESULTS_FILE) as file:
            for result, transcript in read_answers(self._folder):
                file.write(result_line(overridden(result, self.get(result.id, answer_hash(transcript)))))


def _shown_in_results(folder: Path) -> Iterator[Ruling]:
    """Release 0.1 kept a ruling only in its result."""
    for result, transcript in read_answers(folder) if (folder / RESULTS_FILE).is_file() else ():
        if was := result.override:
            refusals = None if result.refusals == was.computed_refusals else result.refusals
            ruling = Ruling(result.id, answer_hash(transcript), refusals=refusals, note=was.note)
            if refusals is None or (result.status, result.route_score) != (was.computed_status, was.computed_score):
                ruling = replace(ruling, score=result.route_score, no_route=result.status == "no_route")
            yield ruling


def computed(result: Result) -> Result:
    """The result as it was before any ruling."""
    if (was := result.override) is None:
        return result
    if was.computed_reason is not None:
        result = replace(result, reason=was.computed_reason, error=was.computed_error)
    result = replace(result, override=None, needs_review=bool(result.review))
    return _rescored(result, was.computed_status, was.computed_score, was.computed_refusals)


def overridden(result: Result, ruling: Ruling | None) -> Result:
    """An earlier ruling is undone first."""
    result = computed(result)
    if ruling is None:
        return result
    status: str = result.status
    score = result.route_score
    if ruling.no_route or ruling.score is not None:
        status, score = "no_route" if ruling.no_route else "graded", ruling.score
    mark = Override(ruling.note, result.status, result.route_score, result.refusals)
    if status != result.status:  # the computed reason would contradict the ruling
        mark = replace(mark, computed_reason=result.reason, computed_error=result.error)
        reason = "An editor found no route." if ruling.no_route else f"An editor scored it {score}."
        result = replace(result, reason=reason, error=None)
    refusals = result.refusals if ruling.refusals is None else ruling.refusals
    return _rescored(replace(result, override=mark, needs_review=False), status, score, refusals)


def _rescored(result: Result, status: Any, score: int | None, refusals: int) -> Result:
    penalty = min(refusals, MAX_PENALTY)
    net = None if status == "error" else (score or 0) - penalty
    return replace(result, status=status, route_score=score, refusals=refusals, penalty=penalty, net=net)
