"""Transcripts in routeval's own format."""

from collections.abc import Mapping
from typing import Any

from routeval.errors import InputError
from routeval.files import json_line
from routeval.transcripts.formats.plain import read_plain
from routeval.transcripts.model import Message, Transcript

FORMAT_VERSION = 1
UNKNOWN_MODEL = "unknown"


def transcript_to_dict(transcript: Transcript) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "id": transcript.id,
        "scenario": transcript.scenario,
        "model": transcript.model,
        "messages": [_message_to_dict(message) for message in transcript.messages],
    }


def _message_to_dict(message: Message) -> dict[str, Any]:
    data: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.truncated:
        data["truncated"] = True
    if message.error:
        data["error"] = message.error
    return data


def transcript_line(transcript: Transcript) -> str:
    return json_line(transcript_to_dict(transcript))


def transcript_from_dict(data: Mapping[str, Any]) -> Transcript:
    """Raises InputError."""
    if not isinstance(data, Mapping):
        raise InputError("a transcript must be a JSON object")
    chat = read_plain(dict(data))
    if chat.scenario is None:
        raise InputError('the transcript has no "scenario"')
    return Transcript(chat.id or "answer", chat.scenario, chat.model or UNKNOWN_MODEL, chat.messages)


def answer_transcript(
    text: str, scenario: str, prompt: str, id: str = "answer", model: str | None = None
) -> Transcript:
    """The conversation in which `text` is the only reply."""
    return Transcript(id, scenario, model or UNKNOWN_MODEL, (Message("user", prompt), Message("assistant", text)))
