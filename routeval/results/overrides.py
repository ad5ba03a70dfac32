"""A file given as `--overrides`: only a row that changes something is a ruling, and it leaves the others standing."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from routeval.core.errors import InputError
from routeval.core.files import safe_cell
from routeval.core.result import Result
from routeval.results.labels import Label, read_labels
from routeval.results.rulings import Ruling, Rulings
from routeval.results.store import read_answers
from routeval.transcripts.store import answer_hash


class Overrides:
    def __init__(self, path: Path) -> None:
        """Raises InputError."""
        self.path, self.changes = path, 0
        self._rows = read_labels(path, null_is_no_route=False)
        self._uses = Counter[str]()

    def row_for(self, id: str) -> Label | None:
        return self._rows.get(id) or self._rows.get(safe_cell(id)) or self._rows.get(id.strip())

    def record(self, result: Result, answer: str, rulings: Rulings) -> None:
        """Put into `rulings` what the file changes in this result, which is under its present ruling."""
        if (row := self.row_for(result.id)) is None:
            return
        self._uses[row.id] += 1
        earlier = rulings.get(result.id, answer)
        if row.withdrawn:
            self.changes += earlier is not None
            rulings.withdraw(result.id, answer)
        elif ruling := _amended(earlier or Ruling(result.id, answer), row, result):
            self.changes += 1
            rulings.put(ruling)

    def apply_to(self, folder: Path) -> None:
        """Raises InputError if no row fits a result, or if one fits several."""
        rulings = Rulings(folder)
        for result, transcript in read_answers(folder):
            self.record(result, answer_hash(transcript), rulings)
        if self._rows and not self._uses:
            raise InputError(f"{self.misfits()[0]}, nor any other id in that file; nothing was changed")
        for id, count in self._uses.items():
            if count > 1:
                raise InputError(
                    f'{self.path}:{self._rows[id].line}: {count} results have the id "{id}"; grade them again, which'
                    " gives each an id of its own"
                )
        rulings.apply()

    def misfits(self) -> list[str]:
        unused = (row for row in self._rows.values() if not self._uses[row.id])
        return [f'{self.path}:{row.line}: no result has the id "{row.id}"' for row in unused]


def _amended(ruling: Ruling, row: Label, result: Result) -> Ruling | None:
    """None if the row says nothing new. A new note confirms the values beside it."""
    noted = bool(row.note) and row.note not in (
        " ".join(ruling.note.split()),
        ruling.note.strip(),
        safe_cell(ruling.note),
    )
    rescored = row.no_route or row.score is not None
    rescored &= noted or (row.score, row.no_route) != (result.route_score, result.status == "no_route")
    recounted = row.refusals is not None and (noted or row.refusals != result.refusals)
    if not (rescored or recounted or (noted and result.override)):
        return None
    if rescored:
        ruling = replace(ruling, score=row.score, no_route=row.no_route)
    return replace(
        ruling, refusals=row.refusals if recounted else ruling.refusals, note=row.note if noted else ruling.note
    )
