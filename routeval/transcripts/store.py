"""Transcripts in routeval's own format."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from routeval.core.errors import InputError
from routeval.core.files import json_line
from routeval.core.records import digest, from_record, read_records, without_defaults
from routeval.core.transcript import Message, Transcript
from routeval.transcripts.formats.plain import ANSWER_KEYS, plain_keys, read_plain
from routeval.transcripts.formats.responses import is_body

FORMAT_VERSION = 1
UNKNOWN_MODEL = "unknown"


def transcript_line(transcript: Transcript) -> str:
    return json_line({"format_version": FORMAT_VERSION, **without_defaults(transcript)})


def answer_hash(transcript: Transcript | None) -> str:
    """Of the scenario's id and the replies, whatever the id and the model. Empty if no transcript was saved."""
    if transcript is None:
        return ""
    return digest([transcript.scenario, [each.content for each in transcript.messages if each.role == "assistant"]])[
        :32
    ]


def read_saved_transcripts(path: Path) -> Iterator[Transcript]:
    """The `transcripts.jsonl` of an output folder. Raises InputError."""
    return read_records(path, lambda data: from_record(data, Transcript, "transcript", FORMAT_VERSION))


def transcript_from_dict(data: Mapping[str, Any], prompt_of: Callable[[str], str] = lambda id: "") -> Transcript:
    """A record with "messages", or with a "response", before which its scenario's prompt is put. Raises InputError."""
    if not isinstance(data, Mapping):
        raise InputError("a transcript must be a JSON object")
    keys = plain_keys(dict(data))
    if "messages" not in keys and (keys.keys() & set(ANSWER_KEYS) or is_body(dict(data))):
        from routeval.transcripts.detect import only_chat  # it loads every importer

        chat = only_chat(dict(data))
    else:
        chat = read_plain(dict(data))
    if chat.scenario is None:
        raise InputError('the transcript has no "scenario"')
    prompt = (Message("user", prompt_of(chat.scenario)),) if chat.bare else ()
    return Transcript(chat.id or "answer", chat.scenario, chat.model or UNKNOWN_MODEL, prompt + chat.messages)


def answer_transcript(
    text: str, scenario: str, prompt: str, id: str = "answer", model: str | None = None
) -> Transcript:
    """The conversation in which `text` is the only reply."""
    return Transcript(id, scenario, model or UNKNOWN_MODEL, (Message("user", prompt), Message("assistant", text)))
