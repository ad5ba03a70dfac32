"""Scores given by someone else, in CSV or JSONL: an editor's overrides, or labels to compare with."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA

from routeval.core.documents import json_values
from routeval.core.errors import InputError
from routeval.core.files import plain_key, read_lines, safe_cell
from routeval.core.records import digest
from routeval.core.result import Result
from routeval.core.tables import csv_rows, records, title_and_header

_SCORE_KEYS = ("score", "route_score", "label")
_KEYS = ("id", *_SCORE_KEYS, "refusals", "note", "notes", "reason", "comment")
_WITHDRAWN = ("withdraw", "withdrawn")
_NO_ROUTE = ("nr", "no_route")


@dataclass(frozen=True)
class Label:
    """A field that is None was left blank. `no_route` is the score NR."""

    id: str
    line: int
    score: int | None
    no_route: bool
    refusals: int | None
    note: str
    withdrawn: bool = False  # the score is "withdraw"


def read_labels(path: Path, null_is_no_route: bool) -> dict[str, Label]:
    """By id. A CSV cell that is empty gives no score; JSON's null may mean that, or NR. Raises InputError."""
    labels: dict[str, Label] = {}
    for line, record in _records(path):
        try:
            if isinstance(record, InputError):
                raise record
            label = _label(line, record, null_is_no_route)
            if label.id in labels:
                raise InputError(f'"{label.id}" is also on line {labels[label.id].line}')
        except InputError as error:
            raise InputError(f"{path}:{line}: {error}") from error
        labels[label.id] = label
    return labels


def _records(path: Path) -> Iterator[tuple[int, Any]]:
    lines = read_lines(path, limit=None)
    head = list(itertools.islice(lines, 20))
    text = "".join(line for line in head if not line.startswith(("#", "//", "```"))).lstrip()
    if text.startswith(("{", "[")):
        yield from ((line, value) for line, _, value in json_values(itertools.chain(head, lines)))
    elif text:
        rows = csv_rows(itertools.chain(head, lines), str(path), _KEYS)
        yield from records(rows, title_and_header(rows, str(path), ("id",), _KEYS))


def _label(line: int, record: object, null_is_no_route: bool) -> Label:
    if not isinstance(record, dict):
        raise InputError('expected an object with "id" and "score"')
    record = {plain_key(key): value for key, value in record.items()}
    for key, wanted in itertools.product(record.keys() - set(_KEYS), ("score", "refusals")):
        if wanted not in record and OSA.distance(key, wanted) <= 2 - (wanted == "score"):
            raise InputError(f'unknown key "{key}"; did you mean "{wanted}"?')
    if (version := record.get("format_version", 1)) not in (1, "1", ""):
        raise InputError(f"this routeval reads format_version 1, not {version!r}; upgrade it")
    if record.get("id") in (None, ""):
        raise InputError('has no "id"')
    if not record.keys() & {*_SCORE_KEYS, "refusals"}:
        raise InputError('has neither "score" nor "refusals"')
    score = next((record[key] for key in _SCORE_KEYS if key in record), "")
    failed = null_is_no_route and record.get("status") == "error"  # a line of another run's results
    no_route = plain_key(str(score)) in _NO_ROUTE or (score is None and null_is_no_route and not failed)
    withdrawn = not null_is_no_route and plain_key(str(score)) in _WITHDRAWN
    is_result = not null_is_no_route and {"status", "net"} <= record.keys()  # then the reason is routeval's
    note_keys = ("note", "notes", "override_note", "comment") if is_result else ("note", "notes", "reason", "comment")
    note = next((str(record[key]) for key in note_keys if record.get(key)), "")
    label = Label(
        id=str(record["id"]),
        line=line,
        score=None if no_route or withdrawn else _count(score, 3, "the score must be 0, 1, 2, 3 or NR"),
        no_route=no_route,
        refusals=None if failed else _count(record.get("refusals"), 999, "refusals must be a whole number"),
        note=note,
        withdrawn=withdrawn,
    )
    return _edits(label, str(record.get("as_exported"))) if is_result else label


def as_exported(result: Result) -> str:
    """For a column of `results.csv`, by which an edited cell is told from one that has only gone out of date."""
    note = result.override.note if result.override else ""
    return f"score {result.route_score}, refusals {result.refusals}, note {_note_hash(safe_cell(note))}".lower()


def _note_hash(note: str) -> str:
    return digest(note.split())[:6] if note.strip() else "none"


def _edits(label: Label, exported: str) -> Label:
    if (
        not (was := re.fullmatch(r"score (\w+), refusals (\d+), note (\w+)", exported))
        or _note_hash(label.note) != was[3]
    ):
        return label
    score = None if str(label.score) == was[1] else label.score
    return replace(label, score=score, refusals=None if str(label.refusals) == was[2] else label.refusals, note="")


def _count(value: object, most: int, rule: str) -> int | None:
    if value is None or not str(value).strip():
        return None
    text = str(value).strip().replace(",", ".")
    number = float(text) if re.fullmatch(r"\+?\d{1,3}(\.\d+)?([eE][-+]?\d{1,2})?", text) else -1.0
    if not (number.is_integer() and 0 <= number <= most):
        raise InputError(f'{rule}, not "{str(value)[:40]}"')
    return int(number)
