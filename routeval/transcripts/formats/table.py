"""Transcripts in a CSV file: a row for each answer, or a row for each message."""

import itertools
import json
from collections.abc import Iterable, Iterator

from routeval.core.errors import InputError
from routeval.core.tables import ScannedRow, records, sound_rows, title_and_header
from routeval.transcripts.chat import Record
from routeval.transcripts.formats.plain import (
    ANSWER_KEYS,
    ID_KEYS,
    MODEL_KEYS,
    PROMPT_KEYS,
    SCENARIO_KEYS,
    first,
    names,
)

KNOWN_COLUMNS = frozenset((*ID_KEYS, *SCENARIO_KEYS, *MODEL_KEYS, *PROMPT_KEYS, *ANSWER_KEYS, "role", "messages"))
REPLY_COLUMNS = (*ANSWER_KEYS, "messages")


class BrokenRow(InputError):
    """`record` holds the cells before the reply, which may still tell whose it is."""

    def __init__(self, problem: str, record: Record) -> None:
        super().__init__(problem)
        self.record = record


def read_table(rows: Iterator[ScannedRow], name: str) -> Iterator[tuple[int, Record | InputError]]:
    """Each transcript as the record that a JSONL file would hold, with its line."""
    header = title_and_header(sound_rows(rows, name), name, REPLY_COLUMNS, KNOWN_COLUMNS)
    found = _whole_records(rows, header)
    if "role" in header:
        if not set(header) & set(ID_KEYS):
            raise InputError(f'{name}: with a row for each message, an "id" column must tell the chats apart')
        yield from _by_message(found)
        return
    for line, record in found:
        if isinstance(record, dict) and "messages" in record:
            try:
                record["messages"] = json.loads(record["messages"])
            except (ValueError, RecursionError) as error:
                record = InputError(f'the "messages" cell is not valid JSON: {error}')
        yield line, record


def _whole_records(rows: Iterable[ScannedRow], header: list[str]) -> Iterator[tuple[int, Record | InputError]]:
    """A row whose text spills onto later lines is one error, so that its first line is never graded alone."""
    reply_at = min(header.index(key) for key in REPLY_COLUMNS if key in header)
    for row, last_line in _with_spills(rows, header, reply_at):
        for _, record in [(0, InputError(row.problem))] if row.problem else records([row[:2]], header, reply_at + 1):
            if last_line > row.line:
                cause = row.problem or "its text has line breaks, so put it in quotes"
                record = InputError(f"the row runs on to line {last_line}: {cause}")
            if isinstance(record, InputError) and len(row.cells) > reply_at:
                record = BrokenRow(str(record), dict(zip(header[:reply_at], row.cells, strict=False)))
            yield row.line, record


def _with_spills(rows: Iterable[ScannedRow], header: list[str], reply_at: int) -> Iterator[tuple[ScannedRow, int]]:
    """Each row, and the last line that its text spills onto."""
    held, last_line = None, 0
    for row in rows:
        if held and row.text.startswith("#") and len(row.cells) == 1:
            continue  # a comment, or a heading amid spilt text
        if held and _spills(held, row, header, reply_at):
            last_line = row.line
            continue
        if held:
            yield held, last_line
        held, last_line = row, row.line
    if held:
        yield held, last_line


def _spills(above: ScannedRow, row: ScannedRow, header: list[str], reply_at: int) -> bool:
    """Whether `row` is more of the text in the row above, and not a row of its own."""
    if above.text.rstrip().endswith('"') and not above.problem and f'{above.separator}"' in above.text:
        return False  # its quotes have closed
    shared = zip(header, above.cells, row.cells, strict=False)
    if any(key in (*SCENARIO_KEYS, *MODEL_KEYS) and mine and mine == theirs for key, theirs, mine in shared):
        return False
    if len(row.cells) <= reply_at:
        return True
    # A sentence with enough commas fills the columns, but it opens with several words and has a space after a comma.
    spaced, spaced_above = (each.text.partition(each.separator)[2].startswith(" ") for each in (row, above))
    wordy = " " in row.cells[0] and " " not in above.cells[0]
    return wordy and (len(row.cells) < len(header) or (spaced and not spaced_above))


def _by_message(found: Iterable[tuple[int, Record | InputError]]) -> Iterator[tuple[int, Record | InputError]]:
    id = None

    def chat_of(item: tuple[int, Record | InputError]) -> str | None:
        nonlocal id
        record = item[1].record if isinstance(item[1], BrokenRow) else item[1]
        id = (isinstance(record, dict) and names(record)[0]) or id  # people write the id on the first row only
        return id

    for _, group in itertools.groupby(found, chat_of):
        items = list(group)
        rows = [record for _, record in items if isinstance(record, dict)]
        if len(rows) < len(items):
            yield next(item for item in items if isinstance(item[1], InputError))
            continue
        shared = {key: value for row in reversed(rows) for key, value in row.items() if value}
        messages = [row | {"content": first(row, REPLY_COLUMNS)} for row in rows]
        naming = {key: shared[key] for key in (*ID_KEYS, *SCENARIO_KEYS, *MODEL_KEYS) if key in shared}
        yield items[0][0], naming | {"messages": messages}
