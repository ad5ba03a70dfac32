"""Rulings made one at a time. Each lands at once, with its result; the pages, which are slow to draw, catch up."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from routeval.core.errors import InputError
from routeval.core.files import atomic_open, read_lines
from routeval.core.folder import RESULTS_FILE, RULINGS_FILE, TRANSCRIPTS_FILE, transaction
from routeval.report.folder import updating
from routeval.report.site import write_report
from routeval.results.rulings import Ruling, Rulings, computed, overridden
from routeval.results.store import read_answers, result_from_line, result_line
from routeval.transcripts.store import answer_hash


class Desk:
    """For one thread at a time. Every method raises InputError."""

    def __init__(self, out: Path) -> None:
        self.out, self.behind = out, False
        self._positions: dict[tuple[str, str], set[int]] = {}
        self._indexed: tuple[int, ...] | None = None
        self._index(out)

    def rule(self, id: str, answer: str, ruling: Ruling | None) -> None:
        """`answer` is its `answer_hash`. None withdraws."""
        with transaction(self.out, lambda: (RESULTS_FILE, TRANSCRIPTS_FILE, RULINGS_FILE)) as draft:
            self._index(self.out)
            if not (positions := self._positions.get((id, answer))):
                raise InputError("that answer has changed or gone since the page was opened; reload it")
            rulings = Rulings(draft)
            with atomic_open(draft / RESULTS_FILE) as file:
                lines = (line for line in read_lines(self.out / RESULTS_FILE, limit=None) if not line.isspace())
                for position, line in enumerate(lines):
                    if position in positions:
                        result = computed(result_from_line(line))
                        if ruling and ruling.refusals == result.refusals:  # so that a later count still shows
                            ruling = replace(ruling, refusals=None)
                        line = result_line(overridden(result, ruling))
                    file.write(line)
            if ruling:
                rulings.put(ruling)
            else:
                rulings.withdraw(id, answer)
            rulings.save()
        self._indexed, self.behind = _stamp(self.out), True

    def catch_up(self) -> None:
        if self.behind:
            with updating(self.out) as draft:
                write_report(draft)
            self.behind = False

    def _index(self, folder: Path) -> None:
        """Again only if another run has written the results meanwhile."""
        if (stamp := _stamp(folder)) != self._indexed:
            self._positions = defaultdict(set)
            for position, (result, transcript) in enumerate(read_answers(folder)):
                self._positions[result.id, answer_hash(transcript)].add(position)
            self._indexed = stamp


def _stamp(folder: Path) -> tuple[int, ...]:
    status = (folder / RESULTS_FILE).stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
