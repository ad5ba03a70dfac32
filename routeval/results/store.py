"""Results as lines of JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import orjson

from routeval.core.errors import InputError, RoutevalError
from routeval.core.files import json_line, parse_own_json, read_lines
from routeval.core.folder import RESULTS_FILE
from routeval.core.result import (
    FORMAT_VERSION,
    Comparison,
    Doubt,
    Finding,
    Leg,
    LoopPrice,
    Override,
    Result,
    TracedStep,
)

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_Part = TypeVar("_Part")
_LISTS: dict[str, type] = {"findings": Finding, "steps": TracedStep, "review": Doubt, "legs": Leg}
_SINGLES: dict[str, type] = {"price": LoopPrice, "reference": Comparison, "override": Override}


def error_result(id: str, scenario: str, model: str, error: BaseException) -> Result:
    """Our failure or the provider's. It has no score, and no mean includes it."""
    name = type(error).__name__
    reason = str(error) if isinstance(error, RoutevalError) else f"a bug in routeval: {name}: {error}"
    name = name if isinstance(error, RoutevalError) else "InternalError"
    return Result(id, scenario, model, "error", " ".join(reason.split()), error=name)


def result_to_dict(result: Result) -> dict[str, Any]:
    """Plain JSON values. Coordinate lists are shared with the result, not copied."""
    data = dict(vars(result))
    for key in _LISTS:
        data[key] = [_part_to_dict(part) for part in data[key]]
    for key in _SINGLES:
        data[key] = data[key] and _part_to_dict(data[key])
    return data


def _part_to_dict(part: object) -> dict[str, Any]:
    data = dict(vars(part))
    if data.get("span"):
        data["span"] = list(data["span"])
    return data


def result_line(result: Result) -> str:
    """ASCII, as from `json_line`, which takes ten times as long over the coordinates."""
    data = result_to_dict(result)
    try:
        line = orjson.dumps(data, option=orjson.OPT_APPEND_NEWLINE).decode()
    except TypeError:  # a lone surrogate, or one of NumPy's numbers
        return json_line(data)
    return line if line.isascii() else _BEYOND_ASCII.sub(lambda run: json.dumps(run[0])[1:-1], line)


def result_from_line(line: str | bytes) -> Result:
    """Raises InputError, or ValueError if it is not JSON."""
    return result_from_dict(parse_own_json(line))


def result_from_dict(data: Mapping[str, Any]) -> Result:
    """Unknown keys are ignored. Raises InputError."""
    if not isinstance(data, Mapping):
        raise InputError("not a routeval result: expected a JSON object")
    version = data.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise InputError(f"this routeval reads results of format_version {FORMAT_VERSION}, not {version!r}; upgrade it")
    try:
        values = dict(data)
        for key, kind in _LISTS.items():
            values[key] = [_build(kind, part) for part in data.get(key) or ()]
        for key, kind in _SINGLES.items():
            values[key] = _build(kind, data[key]) if data.get(key) else None
        result = _build(Result, values)
    except (TypeError, AttributeError) as error:
        raise InputError(f"not a routeval result: {error}") from error
    _check(result)
    return result


def _check(result: Result) -> None:
    if not all(isinstance(text, str) for text in (result.id, result.scenario, result.model, result.reason)):
        raise InputError("not a routeval result: id, scenario, model and reason must be text")
    if result.status not in ("graded", "no_route", "error"):
        raise InputError(f"not a routeval result: its status is {result.status!r}")
    if result.route_score not in ((0, 1, 2, 3) if result.status == "graded" else (None,)):
        raise InputError(f"not a routeval result: status {result.status} with route_score {result.route_score!r}")
    counts = (result.refusals, result.penalty, 0 if result.status == "error" else result.net)
    if not all(isinstance(count, int) for count in counts):
        raise InputError("not a routeval result: refusals, penalty and net must be whole numbers")


@cache
def _names(kind: type) -> frozenset[str]:
    return frozenset(field.name for field in fields(kind))


def _build(kind: type[_Part], data: Mapping[str, Any]) -> _Part:
    names = _names(kind)  # type: ignore[arg-type]
    values = {key: value for key, value in data.items() if key in names}
    if values.get("span"):
        values["span"] = tuple(values["span"])
    return kind(**values)


def read_results(path: Path | str) -> Iterator[Result]:
    """Stream a results file, or the one in an output folder. Raises InputError with the line."""
    path = Path(path)
    path = path / RESULTS_FILE if path.is_dir() else path
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                yield result_from_line(line)
            except (ValueError, RecursionError) as error:
                raise InputError(f"{path}:{number}: not valid JSON: {error}") from error
            except InputError as error:
                raise InputError(f"{path}:{number}: {error}") from error
