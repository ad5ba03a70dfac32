"""The unit of work, and what any means of running it must offer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Protocol

from routeval.app.grader import Grader
from routeval.core.errors import RoutevalError
from routeval.core.result import Result
from routeval.core.scenario import Scenario
from routeval.core.transcript import Transcript
from routeval.results.store import result_line


class WorkerError(RoutevalError):
    """A worker process died, or a cluster cannot be used."""


class WorkerDied(WorkerError):
    """The work may succeed if it is tried again."""


@dataclass(frozen=True)
class Job:
    """The scenario's `map` is the very file that was hashed, so no worker looks for or downloads a map."""

    transcript: Transcript
    scenario: Scenario
    map_hash: str
    map_date: str | None


class Outcome(NamedTuple):
    """A result as its line of JSON: workers serialise, so that the one writer has little to do."""

    line: str
    error: str | None

    @classmethod
    def of(cls, result: Result) -> "Outcome":
        return cls(result_line(result), result.reason if result.status == "error" else None)


class Engine(Protocol):
    @property
    def width(self) -> int:
        """How many chunks it can grade at once."""

    def submit(self, jobs: list[Job]) -> Callable[[], list[Outcome]]:
        """Start the jobs. The function returned waits for them, and raises WorkerDied if their worker did."""

    def close(self) -> None: ...


def run_jobs(grader: Grader, jobs: list[Job]) -> list[Outcome]:
    outcomes = []
    for job in jobs:
        result = grader.grade(job.transcript, job.scenario)
        if result.map_hash and result.map_date != job.map_date:  # a download's date is in the sender's cache alone
            result = replace(result, map_date=job.map_date)
        outcomes.append(Outcome.of(result))
    return outcomes


def pinned(scenario: Scenario, map_path: Path) -> Scenario:
    return scenario if scenario.map == map_path else replace(scenario, map=map_path)
