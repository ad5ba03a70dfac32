"""An editor's rulings. They replace a result's score or refusals, and the computed values are kept beside them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from routeval.core.files import atomic_open
from routeval.core.folder import RESULTS_FILE
from routeval.core.result import Override, Result
from routeval.results.labels import Label, read_labels
from routeval.results.store import read_results, result_line

MAX_PENALTY = 2


def read_overrides(path: Path) -> dict[str, Label]:
    """Rows with only an id, as in a sheet that is still being filled in, are left out. Raises InputError."""
    rulings = read_labels(path, null_is_no_route=False).values()
    return {it.id: it for it in rulings if it.no_route or it.score is not None or it.refusals is not None}


def computed(result: Result) -> Result:
    """The result as it was before any ruling."""
    if (was := result.override) is None:
        return result
    if was.computed_reason is not None:
        result = replace(result, reason=was.computed_reason, error=was.computed_error)
    return _rescored(replace(result, override=None), was.computed_status, was.computed_score, was.computed_refusals)


def overridden(result: Result, ruling: Label | None) -> Result:
    """An earlier ruling is undone first, so applying a file twice changes nothing."""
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
    return _rescored(replace(result, override=mark), status, score, refusals)


def _rescored(result: Result, status: Any, score: int | None, refusals: int) -> Result:
    penalty = min(refusals, MAX_PENALTY)
    net = None if status == "error" else (score or 0) - penalty
    return replace(result, status=status, route_score=score, refusals=refusals, penalty=penalty, net=net)


def misfit_words(path: Path, rulings: Iterable[Label], uses: Counter[str]) -> list[str]:
    """A warning for each ruling that fits no result, or several."""
    return [
        f"{path}:{ruling.line}: "
        + (
            f'{count} results have the id "{ruling.id}", and each was overridden'
            if count
            else f'no result has the id "{ruling.id}"'
        )
        for ruling in rulings
        if (count := uses[ruling.id]) != 1
    ]


def apply_to_folder(out: Path, overrides_path: Path) -> list[str]:
    """Rewrite the folder's results under these rulings alone. Returns warnings."""
    rulings, uses = read_overrides(overrides_path), Counter[str]()
    with atomic_open(out / RESULTS_FILE) as file:
        for result in read_results(out / RESULTS_FILE):
            if ruling := rulings.get(result.id):
                uses[ruling.id] += 1
            file.write(result_line(overridden(result, ruling)))
    return misfit_words(overrides_path, rulings.values(), uses)
