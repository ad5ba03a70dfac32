"""Transcripts to results, in order, with only a few chunks in memory at a time."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from routeval.app.batch.journal import Journal
from routeval.app.batch.work import Engine, Job, Outcome, WorkerDied, pinned
from routeval.app.grader import Grader
from routeval.core.errors import ScenarioError
from routeval.core.records import digest
from routeval.core.scenario import Scenario
from routeval.core.transcript import Transcript
from routeval.core.version import code_version
from routeval.results.store import error_result
from routeval.scenarios.files import scenario_digest
from routeval.transcripts.chat import Unreadable
from routeval.transcripts.store import transcript_line

CHUNK_TRANSCRIPTS = 32
CHUNK_CHARACTERS = 200_000
CHUNKS_PER_WORKER = 4


@dataclass
class Entry:
    transcript: Transcript
    transcript_line: str
    outcome: Outcome | None = None
    job: Job | None = None  # None if it could not be graded
    key: bytes = b""
    reused: bool = False
    basis: str = ""  # the hashes of its scenario and its map


@dataclass(frozen=True)
class _Plan:
    scenario: Scenario
    map_hash: str
    map_date: str | None
    basis: str
    fingerprint: bytes  # of everything but the transcript that a result depends on


class Stream:
    def __init__(self, grader: Grader, engine: Engine, journal: Journal) -> None:
        self._grader, self._engine, self._journal = grader, engine, journal
        self._plans: dict[str, _Plan | Exception] = {}

    def graded(self, items: Iterable[Transcript | Unreadable]) -> Iterator[Entry]:
        running: deque[tuple[list[Entry], Callable[[], list[Outcome]]]] = deque()
        for chunk in _chunks(map(self._entry, items)):
            jobs = _jobs(chunk)
            running.append((chunk, self._engine.submit(jobs) if jobs else list))
            while len(running) > CHUNKS_PER_WORKER * self._engine.width * (self._engine.width > 1) + 1:
                yield from self._finish(*running.popleft())
        while running:
            yield from self._finish(*running.popleft())

    def _entry(self, item: Transcript | Unreadable) -> Entry:
        transcript = (
            item if isinstance(item, Transcript) else Transcript(item.id, item.scenario, item.model, (), item.origin)
        )
        entry = Entry(transcript, transcript_line(transcript))
        plan = item.error if isinstance(item, Unreadable) else self._plan(item.scenario)
        if isinstance(plan, Exception):
            entry.outcome = _failure(transcript, plan)
            return entry
        entry.job = Job(transcript, plan.scenario, plan.map_hash, plan.map_date)
        entry.basis = plan.basis
        entry.key = hashlib.sha256(plan.fingerprint + entry.transcript_line.encode()).digest()[:16]
        if line := self._journal.find(entry.key):
            entry.outcome, entry.reused = Outcome(line, None), True
        return entry

    def _plan(self, id: str) -> _Plan | Exception:
        """A map is found, fetched and indexed here, once, before any worker needs it."""
        if id not in self._plans:
            try:
                scenario = self._grader.catalog.by_id(id)
                path, network = self._grader.open_map(scenario)
            except Exception as error:
                if isinstance(error, ScenarioError) and id not in self._grader.catalog:
                    return error  # not kept: there is no bound on unknown ids
                self._plans[id] = error
            else:
                basis = f"{scenario_digest(scenario)} {network.hash}"
                fingerprint = digest([code_version(), self._grader.router, network.date, basis]).encode()
                self._plans[id] = _Plan(pinned(scenario, path), network.hash, network.date, basis, fingerprint)
        return self._plans[id]

    def _finish(self, chunk: list[Entry], wait: Callable[[], list[Outcome]]) -> list[Entry]:
        try:
            outcomes = wait()
        except WorkerDied:
            outcomes = [self._alone(job) for job in _jobs(chunk)]
        fresh = list(zip([entry for entry in chunk if entry.outcome is None], outcomes, strict=True))
        for entry, outcome in fresh:
            entry.outcome = outcome
        self._journal.save((entry.key, outcome.line) for entry, outcome in fresh if outcome.error is None)
        return chunk

    def _alone(self, job: Job, tries: int = 3) -> Outcome:
        """After a worker has died, find the transcript that kills it, if one does, and spare the others."""
        try:
            return self._engine.submit([job])()[0]
        except WorkerDied as error:
            return self._alone(job, tries - 1) if tries > 1 else _failure(job.transcript, error)


def _failure(transcript: Transcript, error: Exception) -> Outcome:
    return Outcome.of(error_result(transcript.id, transcript.scenario, transcript.model, error))


def _jobs(chunk: list[Entry]) -> list[Job]:
    return [entry.job for entry in chunk if entry.job and entry.outcome is None]


def _chunks(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    chunk, size = [], 0
    for entry in entries:
        chunk.append(entry)
        size += len(entry.transcript_line)
        if len(chunk) == CHUNK_TRANSCRIPTS or size > CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
