"""CSV rows as records, whatever a spreadsheet has put round the table."""

import csv
import itertools
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from routeval.core.errors import InputError
from routeval.core.files import MAX_LINE_BYTES, plain_key, read_lines, suggestion, unfenced

MAX_TITLE_ROWS = 20
MAX_HEADER_CHARACTERS = 2000

Row = tuple[int, list[str]]  # the line on which a CSV row starts, and its cells

_SEPARATORS = "\t;|,"  # a comma last, since a heading may hold one
_CELL = re.compile(rf' *"[^"]*"|[^{_SEPARATORS}]+')
_PADDING = re.compile(r'(?<=[^"]") +(?=[,;\t|]|$)')  # between a closing quote and its separator


class ScannedRow(NamedTuple):
    line: int
    cells: list[str]
    text: str  # as written
    separator: str
    problem: str = ""  # why it is not valid CSV


class NoSuchColumn(InputError):
    """`header` is the row that came nearest."""

    def __init__(self, problem: str, header: list[str]) -> None:
        super().__init__(problem)
        self.header = header


def read_rows(path: Path, known: Collection[str] = ()) -> Iterator[Row]:
    """The rows of a CSV file that are not empty, with their cells stripped. `known` headings find its header."""
    return csv_rows(read_lines(path), str(path), known)


def csv_rows(lines: Iterable[str], name: str, known: Collection[str] = ()) -> Iterator[Row]:
    return sound_rows(scan_csv(lines, name, known), name)


def sound_rows(rows: Iterable[ScannedRow], name: str) -> Iterator[Row]:
    """Raises InputError at a broken row."""
    for row in rows:
        if row.problem:
            raise InputError(f"{name}:{row.line}: {row.problem}")
        yield row.line, row.cells


def scan_csv(lines: Iterable[str], name: str, known: Collection[str] = ()) -> Iterator[ScannedRow]:
    """A row whose quotes do not match is cut to its first line, and the lines that it swallowed are read again."""
    lines = unfenced(lines)
    ahead = deque(itertools.islice(lines, MAX_TITLE_ROWS))
    if ahead and (declared := re.fullmatch(r'"?sep=(.)"?[ \n]*', ahead[0], re.IGNORECASE)):
        separator, ahead[0] = declared[1], "\n"
    else:
        separator = _separator(ahead, known)
    csv.field_size_limit(MAX_LINE_BYTES)
    taken: list[str] = []

    def take() -> str | None:
        if (line := ahead.popleft() if ahead else next(lines, None)) is None:
            return None
        taken.append(line)
        return _PADDING.sub("", line)

    start, read_again = 1, 0
    while True:
        try:
            # Strict, since a quote left open would silently swallow every row after it.
            for row in csv.reader(iter(take, None), delimiter=separator, skipinitialspace=True, strict=True):
                if any(cells := [cell.strip() for cell in row]):
                    yield ScannedRow(start, cells, "".join(taken), separator)
                start += len(taken)
                taken.clear()
            return
        except (csv.Error, ValueError) as error:
            problem = f"not valid CSV ({error}); is a quotation mark missing?"
            if not taken or read_again > 100 * start + 1_000_000:  # each row must not cost a pass over the whole file
                raise InputError(f"{name}:{start}: {problem} The rest of the file was not read") from error
        yield ScannedRow(
            start, [cell.strip('" \t\n') for cell in taken[0].split(separator)], taken[0], separator, problem
        )
        ahead.extendleft(reversed(taken[1:]))
        start, read_again = start + 1, read_again + len(taken)
        taken.clear()


def _separator(lines: Iterable[str], known: Collection[str]) -> str:
    """From the header alone: the rows below may be prose, full of commas and Markdown tables."""

    def likeness(line: str) -> tuple[int, int]:
        words = [plain_key(cell) for cell in _CELL.findall(line) if re.search(r"[^\W\d_]", cell)]
        named = sum(word in known for word in words)
        return (2, 0) if named > 1 else (named, len(words))

    heads = (line[:MAX_HEADER_CHARACTERS] for line in lines if not line.startswith("# "))
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(max(heads, key=likeness, default="").strip(" \n"), _SEPARATORS).delimiter
    except csv.Error:  # one column
        return ","


def title_and_header(rows: Iterator[Row], name: str, wanted: Collection[str], known: Collection[str]) -> list[str]:
    """Read up to the first row that names a `wanted` column, and return its headings as plain keys."""
    widest: Row = (1, [])
    for line, cells in itertools.islice(rows, MAX_TITLE_ROWS):
        header = [plain_key(cell[:100]) for cell in cells]
        # A title such as "Score" stands alone in a row that is padded to the table's width.
        lone = len(header) > 1 and sum(map(bool, header)) == 1
        if any(key in wanted for key in header) and not lone:
            if twice := next((key for key in header if key in known and header.count(key) > 1), None):
                raise InputError(f'{name}:{line}: two columns are named "{twice}"')
            return header
        widest = max(widest, (line, header), key=lambda row: (sum(key in known for key in row[1]), bool(row[1])))
    hints = (f' There is "{key}"{hint}' for key in widest[1] if key not in known and (hint := suggestion(key, wanted)))
    problem = f"{name}:{widest[0]}: no column is named {' or '.join(list(wanted)[:5])}.{next(hints, '')}"
    raise NoSuchColumn(problem, widest[1])


def records(
    rows: Iterable[Row], header: list[str], least: int = 0
) -> Iterator[tuple[int, dict[str, Any] | InputError]]:
    """A row with more cells than headings, or fewer than `least`, is an error: its text has been cut in two."""
    width = max(index for index, key in enumerate(header) if key) + 1
    for line, cells in rows:
        if len(cells) >= width and all(plain_key(cell[:100]) == key for cell, key in zip(cells, header, strict=False)):
            continue  # the header again, where two files were joined
        if sum(map(bool, cells)) == 1 and cells[0].startswith("#") and width > 1:
            continue
        if any(cells[width:]) or len(cells) < least:
            advice = "put text with separators or line breaks in quotes"
            yield line, InputError(f"{len(cells)} cells under {width} headings; {advice}")
        else:
            yield line, {key: cell for key, cell in itertools.zip_longest(header, cells, fillvalue="") if key}
