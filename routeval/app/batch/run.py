"""A whole batch: from transcripts to the files of an output folder."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from routeval.app.batch.earlier import earlier_run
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
from routeval.report.folder import updating
from routeval.results.overrides import Overrides
from routeval.results.rulings import Rulings, overridden
from routeval.results.scoreboard import plural
from routeval.results.store import result_from_line
from routeval.transcripts.chat import Unreadable
from routeval.transcripts.store import answer_hash

CAUSES_KEPT = 10


@dataclass
class Summary:
    total: int = 0
    reused: int = 0
    errors: int = 0
    causes: Counter[str] = field(default_factory=Counter)  # the first few reasons for an error
    origins: dict[str, str] = field(default_factory=dict)  # where each of those causes first arose
    renamed: int = 0  # transcripts with the id of an earlier one
    set_aside: Path | None = None  # where the folder's earlier run now is
    warnings: list[str] = field(default_factory=list)


def run_batch(
    items: Iterable[Transcript | Unreadable],
    grader: Grader,
    out: Path,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    overrides: Overrides | None = None,
    scenery: bool = True,
    advance: Callable[[float], None] = lambda amount: None,
    finish: Callable[[Path, Summary], None] = lambda draft, summary: None,
) -> Summary:
    """Write the results and transcripts, and with `scenery` all else that a report needs.

    `finish` is given the draft of the folder, to draw the report in; then all of it lands together. If there is nothing
    to grade, nothing is written. Raises InputError if nothing could be read, or if scores would turn into errors.
    """
    summary = Summary()
    items = _begun(iter(items))
    if not items:
        return summary
    with updating(out) as draft, open_journal(out) as journal, earlier_run(out) as earlier:
        rulings = Rulings(draft)
        scenarios: dict[str, Scenario] = {}
        offset = 0
        with (
            atomic_open(draft / RESULTS_FILE) as results,
            atomic_open(draft / TRANSCRIPTS_FILE) as transcripts,
            closing(_engine(grader, jobs, scheduler)) as engine,
        ):
            for entry in Stream(grader, engine, journal).graded(_with_own_ids(items, journal, summary)):
                earlier.meet(entry)
                line = _count(entry, _ruled(entry, rulings, overrides), summary)
                results.write(line)
                transcripts.write(entry.transcript_line)
                if scenery and entry.job:
                    scenarios[entry.job.scenario.id] = entry.job.scenario
                    journal.note_offset(entry.job.scenario.id, offset)
                offset += len(line)
                advance(1)
        if earlier.first_failure:
            raise InputError(
                f"{out} is unchanged, because {plural(earlier.spoilt, 'answer')} with a score there would now fail:"
                f" {earlier.first_failure.reason[:500]}. Mend that and run again, or choose another folder with --out"
            )
        rulings.save()
        if home := earlier.set_aside(draft):
            summary.set_aside = out / home
        for scenario in sorted(scenarios.values(), key=lambda scenario: str(scenario.map)):
            summary.warnings += _save_scenery(draft, scenario, grader, journal)
        finish(draft, summary)
        journal.drop_unused()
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


def _with_own_ids(
    items: Iterable[Transcript | Unreadable], journal: Journal, summary: Summary
) -> Iterator[Transcript | Unreadable]:
    for item in items:
        if (id := journal.own_id(item.id)) != item.id:
            summary.renamed += 1
            if summary.renamed <= MOST_NAMED:
                place = item.origin or "a baseline"
                summary.warnings.append(f'{place}: the id "{item.id[:200]}" is taken, so this one is "{id[:220]}"')
            item = replace(item, id=id)
        yield item
    if summary.renamed > MOST_NAMED:
        summary.warnings.append(f"{summary.renamed - MOST_NAMED:,} more repeated ids were numbered in the same way")


def _ruled(entry: Entry, rulings: Rulings, overrides: Overrides | None) -> Outcome:
    assert entry.outcome
    id, answer = entry.transcript.id, answer_hash(entry.transcript)
    if not (rulings.get(id, answer) or (overrides and overrides.row_for(id))):
        return entry.outcome
    result = result_from_line(entry.outcome.line)
    if overrides:
        overrides.record(overridden(result, rulings.get(id, answer)), answer, rulings)
    return Outcome.of(overridden(result, rulings.get(id, answer)))


def _count(entry: Entry, outcome: Outcome, summary: Summary) -> str:
    """Add the entry to the summary, and return its result's line."""
    summary.total += 1
    summary.reused += entry.reused
    if outcome.error is not None:
        summary.errors += 1
        if outcome.error in summary.causes or len(summary.causes) < CAUSES_KEPT:
            summary.causes[outcome.error] += 1
            summary.origins.setdefault(outcome.error, entry.transcript.origin)
    return outcome.line


def _save_scenery(out: Path, scenario: Scenario, grader: Grader, journal: Journal) -> list[str]:
    from routeval.report.bundle import save_scenery

    def results() -> Iterator[Result]:
        with (out / RESULTS_FILE).open("rb") as file:
            for offset in journal.offsets(scenario.id):
                file.seek(offset)
                yield result_from_line(file.readline())

    try:
        setting = grader.setting(scenario)
        save_scenery(out, setting.scenario, setting.mapped.network, setting.reference, results())
    except RoutevalError as error:
        return [f"no map is drawn for {scenario.id}: {error}"]
    return []
