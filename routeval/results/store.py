"""Results as lines of JSON."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from routeval.core.errors import InputError, RoutevalError
from routeval.core.files import parse_own_json
from routeval.core.folder import RESULTS_FILE, TRANSCRIPTS_FILE
from routeval.core.records import from_record, read_records, record_line
from routeval.core.result import FORMAT_VERSION, Result
from routeval.core.transcript import Transcript
from routeval.core.version import code_version
from routeval.transcripts.store import read_saved_transcripts


def error_result(id: str, scenario: str, model: str, error: BaseException) -> Result:
    """Our failure or the provider's. It has no score, and no mean includes it."""
    name = type(error).__name__
    reason = str(error) if isinstance(error, RoutevalError) else f"a bug in routeval: {name}: {error}"
    name = name if isinstance(error, RoutevalError) else "InternalError"
    return Result(id, scenario, model, "error", " ".join(reason.split()), error=name, grader_version=code_version())


def result_line(result: Result) -> str:
    return record_line(result)


def result_to_dict(result: Result) -> dict[str, Any]:
    data: dict[str, Any] = parse_own_json(result_line(result))
    return data


def result_from_line(line: str | bytes) -> Result:
    """Raises InputError, or ValueError if it is not JSON."""
    return result_from_dict(parse_own_json(line))


def result_from_dict(data: object) -> Result:
    """Unknown keys are ignored. Raises InputError."""
    result = from_record(data, Result, "result", FORMAT_VERSION)
    if result.route_score not in ((0, 1, 2, 3) if result.status == "graded" else (None,)):
        raise InputError(f"not a routeval result: status {result.status} with route_score {result.route_score!r}")
    if result.net is None and result.status != "error":
        raise InputError(f"not a routeval result: status {result.status} with no net")
    # Release 0.1 left the mark on an answer that an editor had ruled on.
    return replace(result, needs_review=False) if result.override and result.needs_review else result


def read_results(path: Path | str) -> Iterator[Result]:
    """Stream a results file, or the one in an output folder. Raises InputError with the line."""
    path = Path(path)
    return read_records(path / RESULTS_FILE if path.is_dir() else path, result_from_dict)


def read_answers(folder: Path) -> Iterator[tuple[Result, Transcript | None]]:
    """Each result of an output folder with its transcript, where that was saved. Raises InputError."""
    saved = read_saved_transcripts(folder / TRANSCRIPTS_FILE) if (folder / TRANSCRIPTS_FILE).is_file() else iter(())
    for result in read_results(folder / RESULTS_FILE):
        transcript = next(saved, None)
        yield result, transcript if transcript and transcript.id == result.id else None
