"""CSV rows as records, whatever a spreadsheet has put round the table."""

import itertools
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from routeval.core.errors import InputError
from routeval.core.files import Row, plain_key, suggestion

MAX_TITLE_ROWS = 20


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
        widest = max(widest, (line, header), key=lambda row: sum(key in known for key in row[1]))
    hints = (f' There is "{key}"{hint}' for key in widest[1] if key not in known and (hint := suggestion(key, wanted)))
    raise InputError(f"{name}:{widest[0]}: no column is named {' or '.join(list(wanted)[:5])}.{next(hints, '')}")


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
