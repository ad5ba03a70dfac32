"""Tell a file's format from its content, and read the chats in it."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from routeval.core.documents import json_values
from routeval.core.errors import InputError
from routeval.core.files import MAX_LINE_BYTES, MAX_TEXT_BYTES, plain_key, size_words
from routeval.core.tables import NoSuchColumn, scan_csv
from routeval.transcripts.chat import Chat, Record, table
from routeval.transcripts.formats import evals, exports, gemini, plain, responses
from routeval.transcripts.formats.pasted import read_pasted
from routeval.transcripts.formats.table import KNOWN_COLUMNS, BrokenRow, read_table
from routeval.transcripts.sources import Source

Value = tuple[int, int, Any]  # as json_values yields them
Reader = Callable[[], Chat | Iterable[Chat]]

_JSON_START = re.compile(r'\s*(\{\s*(["“\'}]|$)|\[\s*(\{|\[\s*\{|\]\s*$|$))')
_SCORE_KEYS = frozenset({"score", "route_score", "label", "refusals", "net"})
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


class NotATranscript(InputError):
    """Results, labels or a table about something else. In a folder, such a file is passed over."""


class UnknownShape(InputError):
    """In a folder it is passed over only if it is all of a `.json` file, as settings are."""


@dataclass(frozen=True)
class Found:
    """A chat, or why one could not be read. `record` is what it came from, if that may tell its id."""

    line: int | None
    outcome: Chat | InputError
    record: Record | None = None


def chats_in(source: Source) -> Iterator[Found]:
    """Raises InputError if the rest of the file cannot be read."""
    pieces = source.pieces()
    head = list(itertools.islice(pieces, 40))
    pieces = itertools.chain(head, pieces)
    if not head and source.suffix in (".csv", ".tsv"):  # an empty text file, though, may be an empty reply
        return
    if source.inspect_header:
        header = _inspect_header(source.inspect_header)
        for _, _, sample in json_values(pieces):
            yield from _attempt(None, sample, partial(evals.read_inspect_sample, header, sample))
    elif is_json(source, head):
        yield from _read_json(json_values(pieces))
    elif source.suffix in (".csv", ".tsv") or _has_table_header(head):
        yield from _read_csv(source, pieces)
    elif source.suffix in (".html", ".htm", ".pdf", ".rtf", ".toml") or "".join(head[:1]).startswith(
        ("%PDF", "{\\rtf")
    ):
        raise InputError(f"{source.name}: not a format of transcripts; save the chat as plain text")
    else:
        yield Found(None, read_pasted(_whole(pieces, source.name)))


def is_json(source: Source, head: list[str]) -> bool:
    text = "".join(piece[:200] for piece in head if not piece.startswith(("#", "//", "```")))
    return source.suffix in _JSON_SUFFIXES or bool(_JSON_START.match(text))


def _has_table_header(head: list[str]) -> bool:
    rows = (re.split(r"[,;\t]", line) for line in head[:10] if len(line) < 1000)
    return any(sum(plain_key(cell) in KNOWN_COLUMNS for cell in cells) >= 2 for cells in rows)


def _whole(pieces: Iterable[str], name: str) -> str:
    kept, size = [], 0
    for piece in pieces:
        kept.append(piece)
        size += len(piece)
        if size > MAX_TEXT_BYTES:
            raise InputError(f"{name}: larger than the limit of {size_words(MAX_TEXT_BYTES)} for a pasted chat")
    return "".join(kept)


def _whole_lines(pieces: Iterable[str], name: str) -> Iterator[str]:
    line = ""
    for piece in pieces:
        line += piece
        if len(line) > MAX_LINE_BYTES:
            raise InputError(f"{name}: a line is longer than the limit of {size_words(MAX_LINE_BYTES)}")
        if line.endswith("\n"):
            yield line
            line = ""
    yield line


@lru_cache(maxsize=1)
def _inspect_header(source: Source) -> Record:
    return table(next(json_values(source.pieces()), (0, 0, None))[2])


def _read_csv(source: Source, pieces: Iterable[str]) -> Iterator[Found]:
    rows = scan_csv(_whole_lines(pieces, source.name), source.name, KNOWN_COLUMNS)
    try:
        for line, record in read_table(rows, source.name):
            if isinstance(record, InputError):
                yield Found(line, record, record.record if isinstance(record, BrokenRow) else None)
            else:
                reader = plain.read_plain if "messages" in record else plain.read_flat
                yield from _attempt(line, record, partial(reader, record))
    except NoSuchColumn as error:
        header = set(error.header)
        may_hold_answers = header & {*plain.SCENARIO_KEYS, *plain.PROMPT_KEYS} or {"id", "model"} <= header
        if header & _SCORE_KEYS or not (may_hold_answers or "did you mean" in str(error)):
            raise NotATranscript(str(error)) from error
        raise


def _attempt(line: int | None, record: object, reader: Reader) -> Iterator[Found]:
    if isinstance(record, InputError):
        yield Found(line, record)
        return
    try:
        read = reader()
        chats = [read] if isinstance(read, Chat) else list(read)
    except InputError as error:
        yield Found(line, error, table(record))
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        # The readers take the shape of others' formats on trust; this is where a wrong shape lands.
        problem = f"has no {error}" if isinstance(error, KeyError) else f"has a value of the wrong type ({error})"
        yield Found(line, InputError(f"the record {problem}"), table(record))
    else:
        yield from (Found(line, chat) for chat in chats)


def _read_json(values: Iterator[Value]) -> Iterator[Found]:
    """Most formats have a chat in each value. Where one runs over several, they are gathered first."""
    current = next(values, None)
    while current:
        line, _, value = current
        group, current = [current], None
        if _spans_values(table(value)):
            for current in values:
                if not _continues(group, current):
                    break
                group.append(current)
            else:
                current = None
        if damaged := next((item for item in group if isinstance(item[2], InputError)), None):
            yield Found(damaged[0], damaged[2])
        elif not isinstance(value, dict | list):
            yield Found(line, UnknownShape("not a transcript: expected a JSON object"))
        else:
            yield from _attempt(line, value, _reader([item[2] for item in group]))
        current = current or next(values, None)


def only_chat(record: Record) -> Chat:
    """The one chat in a record of any format. Raises InputError."""
    outcomes = [found.outcome for found in _attempt(None, record, partial(_read_record, record))]
    if len(outcomes) != 1:
        raise InputError(f"expected one transcript, but the record holds {len(outcomes)}")
    if isinstance(outcomes[0], InputError):
        raise InputError(str(outcomes[0]))
    return outcomes[0]


def _is_message(record: Record) -> bool:
    return "role" in record and "content" in record and "messages" not in record and not responses.is_response(record)


def _spans_values(record: Record) -> bool:
    streamed = responses.is_ollama(record) and not record["done"]
    return record.get("type") == "session" or _is_message(record) or streamed or gemini.is_chunk(record)


def _continues(group: list[Value], following: Value) -> bool:
    first, last, record = group[0][2], table(group[-1][2]), table(following[2])
    damaged = isinstance(following[2], InputError)
    if first.get("type") == "session":
        return damaged or record.get("type") not in (None, "session")
    if _is_message(first):
        return following[1] == group[0][1] and (damaged or _is_message(record))
    if gemini.is_chunk(first):
        return gemini.continues(last, record, 0 != following[1] == group[0][1])
    ended = last.get("done") or last.get("error")
    return not ended and (damaged or responses.is_ollama(record) or set(record) == {"error"})


def _reader(group: list[Any]) -> Reader:
    record = group[0]
    if isinstance(record, list):
        return partial(plain.read_plain, {"messages": record})
    if _is_message(record):
        return partial(plain.read_plain, {"messages": group})
    if record.get("type") == "session":
        return partial(exports.read_pi, record, group[1:])
    if responses.is_ollama(record):
        return partial(responses.read_ollama, group)
    if gemini.is_chunk(record):
        return lambda: _read_record(gemini.joined(group))
    return partial(_read_record, record)


def _read_record(record: Record) -> Chat | Iterable[Chat]:
    if "mapping" in record:
        return exports.read_chatgpt(record)
    if "chat_messages" in record:
        return exports.read_claude(record)
    if isinstance(table(record.get("chat") or record).get("history"), dict):
        return exports.read_open_webui(record)
    if "messages" in record:
        return plain.read_plain(record)
    if isinstance(record.get("eval"), dict):
        return (evals.read_inspect_sample(record, sample) for sample in record.get("samples") or ())
    if "results" in table(record.get("results")):
        return evals.read_promptfoo(record)
    if isinstance(record.get("conversations"), list):
        return evals.read_sharegpt(record)
    if responses.is_batch_request(record):
        return ()
    if responses.is_batch_result(record):
        return responses.read_batch_result(record)
    keys = plain.plain_keys(record)
    if "route_score" in keys:
        raise NotATranscript("a result, not a transcript")
    if responses.is_response(record) and not keys.keys() & {*plain.SCENARIO_KEYS, *plain.PROMPT_KEYS}:
        return responses.read_response(record)
    inner = record.get("response")
    if isinstance(inner, list) and inner and gemini.is_chunk(table(inner[0])):
        return _read_wrapped(record | {"response": gemini.joined(inner)})
    if responses.is_response(table(inner)):
        return _read_wrapped(record)
    if responses.is_body(record) and (inner is None or responses.is_ollama(record)):
        return _read_wrapped(record | {"response": record})
    if keys.keys() & set(plain.ANSWER_KEYS):
        return plain.read_flat(record)
    if responses.is_response(record):
        return _read_wrapped(record | {"response": record})
    if exports.is_claude_manifest(record):
        raise InputError(
            "only the manifest of a Claude export: download the conversations zip that it links to, and give that"
        )
    if "messages" in keys:
        return plain.read_plain(record)
    plain.refuse_misspelling(keys, "messages")
    kind = NotATranscript if keys.keys() & _SCORE_KEYS else UnknownShape
    raise kind(f'not a transcript: it has no "messages" or "response", only {", ".join(list(keys)[:6]) or "nothing"}')


def _read_wrapped(record: Record) -> Iterator[Chat]:
    """A provider's response that a user's script has saved with its own id, scenario or prompt."""
    outer = plain.read_flat(record | {"response": "", "error": None})
    chats = responses.read_response(record["response"])
    for number, chat in enumerate(chats, 1):
        id = f"{outer.id}#{number}" if outer.id and len(chats) > 1 else outer.id or chat.id
        prompt = outer.messages[:-1] if chat.bare else ()
        yield Chat(prompt + chat.messages, id, outer.scenario, outer.model or chat.model, bare=chat.bare and not prompt)
