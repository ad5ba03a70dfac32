"""Dataclasses as JSON. Each is the only list of its fields: reading, writing and the schemas follow from it."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from routeval.core.errors import InputError
from routeval.core.files import parse_own_json, read_lines

T = TypeVar("T")

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


def _python_number(value: Any) -> Any:
    return value.tolist()  # NumPy's


def record_line(record: object) -> str:
    """One line of JSONL. It is ASCII, so that any text survives."""
    try:
        line = msgspec.json.encode(record, enc_hook=_python_number).decode()
    except UnicodeEncodeError:  # half of a surrogate pair, which a model can emit
        line = json.dumps(msgspec.to_builtins(record, enc_hook=_python_number), separators=(",", ":"))
    return (line if line.isascii() else _BEYOND_ASCII.sub(lambda run: json.dumps(run[0])[1:-1], line)) + "\n"


def without_defaults(value: Any, always: Collection[str] = ()) -> Any:
    """Plain values, less each field that has its default, so that a field added later changes no file and no hash."""
    if is_dataclass(value):
        given = ((field, getattr(value, field.name)) for field in fields(value) if field.compare)
        return {
            field.name: without_defaults(each, always)
            for field, each in given
            if each != field.default or field.name in always
        }
    return [without_defaults(item, always) for item in value] if isinstance(value, tuple | list) else value


def from_record(data: object, kind: type[T], noun: str, version: int = 1) -> T:
    """What routeval stored. Unknown keys are ignored. Raises InputError."""
    if isinstance(data, dict) and (found := data.get("format_version", version)) != version:
        raise InputError(f"this routeval reads {noun}s of format_version {version}, not {found!r}; upgrade it")
    try:
        return msgspec.convert(data, kind, strict=False)  # pandas writes 3 as 3.0
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"not a routeval {noun}: {error}") from error


def read_records(path: Path, read: Callable[[Any], T]) -> Iterator[T]:
    """Stream a JSONL file that routeval wrote, however long its lines. Raises InputError with the line."""
    for number, line in enumerate(read_lines(path, limit=None), 1):
        if line.strip():
            try:
                yield read(parse_own_json(line))
            except (ValueError, RecursionError) as error:
                raise InputError(f"{path}:{number}: not valid JSON: {error}") from error
            except InputError as error:
                raise InputError(f"{path}:{number}: {error}") from error


def digest(value: object) -> str:
    """The SHA-256 of plain values, whatever the layout of the file that they came from."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
