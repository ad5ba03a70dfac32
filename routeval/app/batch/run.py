"""A whole batch: from transcripts to the files of an output folder."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from routeval.app.batch.journal import Journal, open_journal
from routeval.app.batch.local import LocalEngine
from routeval.app.batch.stream import Entry, Stream
from routeval.app.batch.work import Engine, Outcome, WorkerError
from routeval.app.grader import Grader
from routeval.core.errors import InputError, RoutevalError
from routeval.core.files import MOST_NAMED, atomic_open
from routeval.core.folder import RESULTS_FILE, TRANSCRIPTS_FILE
from routeval.core.result import Result
from routeval.core.scenario import Scenario
from routeval.core.transcript import Transcript
from routeval.results.labels import Label
from routeval.results.overrides import overridden
from routeval.results.store import result_from_line
from routeval.transcripts.chat import Unreadable

CAUSES_KEPT = 10


@dataclass
class Summary:
    total: int = 0
    reused: int = 0
    errors: int = 0
    causes: Counter[str] = field(default_factory=Counter)  # the first few reasons for an error
    origins: dict[str, str] = field(default_factory=dict)  # where each of those causes first arose
    repeats: int = 0  # transcripts with the id of an earlier one
    ruled: Counter[str] = field(default_factory=Counter)  # how many results each ruling changed
    warnings: list[str] = field(default_factory=list)


def run_batch(
    items: Iterable[Transcript | Unreadable],
    grader: Grader,
    out: Path,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    rulings: Mapping[str, Label] | None = None,
    scenery: bool = True,
    advance: Callable[[float], None] = lambda amount: None,
) -> Summary:
    """Write the results and transcripts, and with `scenery` all else that a report needs.

    Until the last transcript is graded, the files of an earlier run stay as they were. If there is nothing to grade,
    nothing is written; if nothing could even be read, InputError is raised too.
    """
    summary = Summary()
    items = _begun(iter(items))
    if not items:
        return summary
    with open_journal(out) as journal:
        for name in (RESULTS_FILE, TRANSCRIPTS_FILE):
            for draft in out.glob(f".{name}.*.draft"):  # left by a run that was killed
                draft.unlink()
        scenarios: dict[str, Scenario] = {}
        offset = 0
        with (
            atomic_open(out / RESULTS_FILE) as results,
            atomic_open(out / TRANSCRIPTS_FILE) as transcripts,
            closing(_engine(grader, jobs, scheduler)) as engine,
        ):
            for entry in Stream(grader, engine, journal).graded(items):
                line = _count(entry, rulings or {}, summary)
                _note_id(entry.transcript, journal, summary)
                results.write(line)
                transcripts.write(entry.transcript_line)
                if scenery and entry.job:
                    scenarios[entry.job.scenario.id] = entry.job.scenario
                    journal.note_offset(entry.job.scenario.id, offset)
                offset += len(line)
                advance(1)
        journal.drop_unused()
        if summary.repeats > MOST_NAMED:
            summary.warnings.append(f"{summary.repeats - MOST_NAMED:,} more transcripts repeat an id")
        for scenario in sorted(scenarios.values(), key=lambda scenario: str(scenario.map)):
            summary.warnings += _save_scenery(out, scenario, grader, journal)
    return summary


def _begun(items: Iterator[Transcript | Unreadable], patience: int = 1000) -> Iterable[Transcript | Unreadable]:
    """Read as far as the first transcript, so that naming the wrong file does not wipe out earlier results."""
    failures: list[Unreadable] = []
    for item in items:
        if isinstance(item, Transcript) or len(failures) == patience:
            return itertools.chain(failures, [item], items)
        failures.append(item)
    if failures:
        more = f" (and {len(failures) - 1} more like it)" if len(failures) > 1 else ""
        raise InputError(f"{failures[0].error}{more}")
    return []


def _engine(grader: Grader, jobs: int | None, scheduler: str | None) -> Engine:
    if not scheduler:
        return LocalEngine(grader, jobs)
    try:
        from routeval.app.batch.cluster import ClusterEngine
    except ImportError as error:
        raise WorkerError("--scheduler needs Dask: pip install 'routeval[dask]'") from error
    return ClusterEngine(grader, scheduler)


def _count(entry: Entry, rulings: Mapping[str, Label], summary: Summary) -> str:
    """Add the entry to the summary, and return its result's line under any ruling."""
    outcome = entry.outcome
    assert outcome
    if ruling := rulings.get(entry.transcript.id):
        summary.ruled[ruling.id] += 1
        outcome = Outcome.of(overridden(result_from_line(outcome.line), ruling))
    summary.total += 1
    summary.reused += entry.reused
    if outcome.error is not None:
        summary.errors += 1
        if outcome.error in summary.causes or len(summary.causes) < CAUSES_KEPT:
            summary.causes[outcome.error] += 1
            summary.origins.setdefault(outcome.error, entry.transcript.origin)
    return outcome.line


def _note_id(transcript: Transcript, journal: Journal, summary: Summary) -> None:
    if (earlier := journal.earlier_origin(transcript.id, transcript.origin)) is not None:
        summary.repeats += 1
        if summary.repeats <= MOST_NAMED:
            summary.warnings.append(
                f'{transcript.origin or "a baseline"}: the id "{transcript.id[:200]}" is also at {earlier};'
                " labels and overrides cannot tell them apart"
            )


def _save_scenery(out: Path, scenario: Scenario, grader: Grader, journal: Journal) -> list[str]:
    from routeval.report.bundle import save_scenery

    def results() -> Iterator[Result]:
        with (out / RESULTS_FILE).open("rb") as file:
            for offset in journal.offsets(scenario.id):
                file.seek(offset)
                yield result_from_line(file.readline())

    try:
        setting = grader.setting(scenario)
        save_scenery(out, setting.scenario, setting.ground.network, setting.reference, results())
    except RoutevalError as error:
        return [f"no map is drawn for {scenario.id}: {error}"]
    return []
