"""A square table of metres, read from CSV as spreadsheets save it."""

import math
import re
import unicodedata
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from routeval.core.errors import InputError
from routeval.core.tables import MAX_TITLE_ROWS, Row, read_rows
from routeval.routing.loops.orders import MOST_STOPS
from routeval.routing.protocol import Matrix

METRES_IN = {"": 1.0, "m": 1.0, "km": 1000.0, "mi": 1609.344}

_SHAPE = "expected a square table with the places' names in its first row and first column"
_SUMS = ("total", "sum", "average", "mean")
_NO_ROUTE = {"", "-", "null", "none", "nan", "na", "n/a", "#n/a", "inf", "infinity"}
_NUMBERS = {
    mark: re.compile(
        rf"\+?(?P<whole>[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}})+|\d+|(?=[{mark}]\d))"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<exponent>e[-+]?\d{{1,2}})? ?(?P<unit>m|km|mi|)"
    )
    for mark, grouping in (".,", ",.")
}


class _Cell(NamedTuple):
    line: int
    row: int
    column: int
    text: str


def read_matrix(path: Path, decimal: str | None = None) -> tuple[list[str], Matrix]:
    """The names, the start first, and the table. `decimal` is "." or ",", or None to tell from the numbers."""
    rows = list(islice(read_rows(path), MOST_STOPS + 3 * MAX_TITLE_ROWS))
    names, body = _table(path, rows)
    cells = [
        _Cell(line, row, column, unicodedata.normalize("NFKC", text).lower().removeprefix("'"))
        for row, (line, texts) in enumerate(body)
        for column, text in enumerate(texts)
        if column != row
    ]

    def bad(cell: _Cell, problem: str) -> InputError:
        return InputError(f"{path}:{cell.line}: from {names[cell.row]} to {names[cell.column]}: {problem}")

    readings = {mark: [_metres(cell.text, mark) for cell in cells] for mark in (decimal or ".,")}
    values = min(readings.values(), key=lambda reading: reading.count(None))
    table = np.zeros((len(names), len(names)))
    for cell, value in zip(cells, values, strict=True):
        if cell.text in _NO_ROUTE:
            raise bad(
                cell, f"{repr(cell.text) if cell.text else 'an empty cell'} gives no distance; every leg needs one"
            )
        if value is None:
            raise bad(cell, f"{cell.text[:40]!r} is not a length in metres, written like the others")
        if value == 0:
            raise bad(cell, "a leg of 0 m is a missing distance or a repeated place")
        table[cell.row, cell.column] = value
    if len(readings) == 2 and None not in readings["."] + readings[","]:
        for cell, as_point, as_comma in zip(cells, *readings.values(), strict=True):
            if as_point != as_comma:
                both = f"{as_point:.10g} or {as_comma:.10g}"
                raise bad(cell, f"{cell.text!r} may be {both}; choose with --decimal point or --decimal comma")
    return names, Matrix(table)


def _metres(text: str, decimal: str) -> float | None:
    if not (match := _NUMBERS[decimal].fullmatch(text)):
        return None
    whole = "".join(filter(str.isdecimal, match["whole"]))
    metres = float(f"0{whole}.{match['fraction'] or 0}{match['exponent'] or ''}") * METRES_IN[match["unit"]]
    return metres if math.isfinite(metres) and metres < 1e12 else None


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def _trimmed(cells: list[str]) -> list[str]:
    filled = [index for index, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1]


def _table(path: Path, rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The names, and each one's row of cells in the same order."""
    rows = _without_remarks(rows, _header(path, rows)[0])
    start, names = _header(path, rows)
    header_line, header = rows[start]
    keys = list(map(_key, names))
    if len(names) > MOST_STOPS + 1:
        raise InputError(f"{path}: {len(names) - 1:,} stops are more than the limit of {MOST_STOPS:,}")
    if len(names) < 2:
        raise InputError(f"{path}:{header_line}: a loop needs a start and at least one stop")
    if "" in keys:
        raise InputError(f"{path}:{header_line}: a column has no name")
    if twice := next((name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1), None):
        raise InputError(f'{path}:{header_line}: two columns are named "{twice[:60]}"')
    found: dict[str, Row] = {}
    for line, cells in rows[start + 1 :]:
        name, *values = _trimmed(cells)
        is_note = not values or name.startswith("#") or _key(name) in _SUMS
        if cells == header or (is_note and _key(name) not in keys):
            continue
        if _key(name) not in keys or _key(name) in found:
            problem = "comes twice" if _key(name) in found else "has no column of that name"
            raise InputError(f'{path}:{line}: the row "{name[:60]}" {problem}')
        if len(cells) >= len(header):
            values += [""] * (len(names) - len(values))
        if len(values) != len(names):
            hint = "; put numbers with commas in quotes" if len(values) > len(names) else ""
            raise InputError(f'{path}:{line}: "{name[:60]}" has {len(values)} distances for {len(names)} places{hint}')
        found[_key(name)] = line, values
    if missing := [name for name in names if _key(name) not in found]:
        raise InputError(f'{path}:{header_line}: the column "{missing[0][:60]}" has no row; the table must be square')
    if next(iter(found)) != keys[0]:
        raise InputError(f"{path}:{header_line}: the first row and the first column must both be the start")
    return names, [found[key] for key in keys]


def _without_remarks(rows: list[Row], start: int) -> list[Row]:
    """Drop each column that is no place's and holds sums, or no distances."""
    header, body = rows[start][1], [cells for _, cells in rows[start + 1 :]]
    labels = {_key(_trimmed(cells)[0]) for cells in body}
    first = next((index for index, cell in enumerate(header) if _key(cell) in labels.difference(_SUMS)), len(header))

    def is_remark(index: int) -> bool:
        if (key := _key(header[index])) in _SUMS or key in labels:
            return key in _SUMS
        return not any(cells[index][:1].isdigit() for cells in body if index < len(cells))

    dropped = set(filter(is_remark, range(first + 1, len(header))))
    kept = [(line, [cell for index, cell in enumerate(cells) if index not in dropped]) for line, cells in rows]
    return [(line, cells) for line, cells in kept if any(cells)]


def _header(path: Path, rows: list[Row]) -> tuple[int, list[str]]:
    """The row that best repeats the names in the first column below it. Its corner cell may be anything, or absent."""
    labels = [_key(_trimmed(cells)[0]) for _, cells in rows]

    def shared(index: int) -> int:
        return len(set(map(_key, rows[index][1])) & set(labels[index + 1 :]))

    best = max(range(min(len(rows), MAX_TITLE_ROWS)), key=shared, default=None)
    if best is None or not shared(best) or len(_trimmed(rows[best][1])) < 2:
        raise InputError(f"{path}: {_SHAPE}")
    names = _trimmed(rows[best][1])
    has_corner = _key(names[0]) not in labels[best + 1 :] and len(names) >= len(_trimmed(rows[best + 1][1]))
    if has_corner and _metres(names[0], ".") is not None:
        raise InputError(f"{path}: {_SHAPE}")  # a symmetric table of bare numbers repeats its first row too
    return best, names[has_corner:]
