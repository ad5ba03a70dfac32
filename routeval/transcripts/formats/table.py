"""Transcripts in a CSV file: a row for each answer, or a row for each message."""

import itertools
import json
from collections.abc import Iterable, Iterator

from routeval.errors import InputError
from routeval.files import Row
from routeval.tables import records, title_and_header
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


def read_table(rows: Iterable[Row], name: str) -> Iterator[tuple[int, Record | InputError]]:
    """Each transcript as the record that a JSONL file would hold, with its line."""
    rows = iter(rows)
    header = title_and_header(rows, name, REPLY_COLUMNS, KNOWN_COLUMNS)
    found = records(rows, header, least=1 + min(header.index(key) for key in REPLY_COLUMNS if key in header))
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


def _by_message(found: Iterable[tuple[int, Record | InputError]]) -> Iterator[tuple[int, Record | InputError]]:
    id = None

    def chat_of(item: tuple[int, Record | InputError]) -> str | None:
        nonlocal id
        id = (isinstance(item[1], dict) and names(item[1])[0]) or id  # people write the id on the first row only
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
