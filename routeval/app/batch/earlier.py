"""The run that an output folder holds already. A new batch may repeat it or set it aside, but never destroy it."""

import itertools
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from routeval.app.batch.stream import Entry
from routeval.core.errors import InputError
from routeval.core.folder import EARLIER_RUNS, RESULTS_FILE, link
from routeval.core.records import digest
from routeval.core.result import Result
from routeval.core.transcript import Transcript
from routeval.report.folder import stored_files
from routeval.results.rulings import computed
from routeval.results.store import read_answers, result_from_line

_FAULTS_OF_THE_ANSWER = ("ProviderError", "UnreadLanguage")  # no rerun mends these


class EarlierRun:
    """Its answers are listed in a temporary database, since there may be millions."""

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db, self._folder = db, folder
        self.spoilt = 0  # answers that had a score, and now fail
        self.first_failure: Result | None = None
        db.execute("CREATE TABLE answers (key TEXT PRIMARY KEY, basis TEXT, repeated) WITHOUT ROWID")
        if (folder / RESULTS_FILE).is_file():
            db.executemany("REPLACE INTO answers VALUES (?, ?, 0)", self._rows())

    def _rows(self) -> Iterator[tuple[str, str | None]]:
        try:
            for result, transcript in read_answers(self._folder):
                replies = [each for each in (transcript.messages if transcript else ()) if each.role == "assistant"]
                if (failed := computed(result).status == "error") and not any(each.content for each in replies):
                    continue  # a line that could not be read, or a request that failed: there is nothing to keep
                key = _key(transcript or Transcript(result.id, result.scenario, result.model, ()))
                yield key, None if failed else f"{result.scenario_hash} {result.map_hash}"
        except InputError:
            yield "damaged", None  # never repeated, so the run is kept

    def meet(self, entry: Entry) -> None:
        """Note one answer of the new batch."""
        key = _key(entry.transcript)
        if not (row := self._db.execute("SELECT basis FROM answers WHERE key = ?", (key,)).fetchone()):
            return
        assert entry.outcome
        if row[0] is None or (entry.outcome.error is None and row[0] == entry.basis):
            self._db.execute("UPDATE answers SET repeated = 1 WHERE key = ?", (key,))
        elif entry.outcome.error is not None:
            failure = result_from_line(entry.outcome.line)
            if failure.error not in _FAULTS_OF_THE_ANSWER:
                self.spoilt, self.first_failure = self.spoilt + 1, self.first_failure or failure

    def set_aside(self, draft: Path) -> str | None:
        """Unless each of its answers was graded again on the same scenario and map. Returns where it will be."""
        if not self._db.execute("SELECT 1 FROM answers WHERE NOT repeated").fetchone():
            return None
        homes = (f"{EARLIER_RUNS}/{number}" for number in itertools.count(1))
        home = next(home for home in homes if not (self._folder / home).exists())
        for name in stored_files(self._folder):
            link(self._folder / name, draft / home / name)
            if name.startswith("scenery/"):
                (draft / name).unlink()
        return home


def _key(transcript: Transcript) -> str:
    return digest(
        [transcript.id, transcript.scenario, transcript.model, [each.content for each in transcript.messages]]
    )


@contextmanager
def earlier_run(folder: Path) -> Iterator[EarlierRun]:
    with closing(sqlite3.connect("")) as db:
        yield EarlierRun(db, folder)
