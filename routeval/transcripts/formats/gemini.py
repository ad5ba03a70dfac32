"""Gemini's bodies: whole responses, streams, and those of the Interactions API."""

from collections import defaultdict
from typing import Any

from routeval.core.transcript import Message
from routeval.transcripts.chat import Record, interrupted, reply, table, turn

_ANSWERED = (None, "FINISH_REASON_UNSPECIFIED", "STOP", "MAX_TOKENS")


def _either(record: Record, camel_case: str, snake_case: str) -> Any:
    """The API writes the first, and its Python SDK the second."""
    return record.get(camel_case) or record.get(snake_case)


def _finish_reason(candidate: object) -> Any:
    return _either(table(candidate), "finishReason", "finish_reason")


def response_id(body: Record) -> Any:
    return _either(body, "responseId", "response_id")


def replies(body: Record) -> list[Message]:
    if candidates := body.get("candidates"):
        return [_reply(candidate) for candidate in candidates]
    blocked = _either(table(_either(body, "promptFeedback", "prompt_feedback")), "blockReason", "block_reason")
    return [reply(None, error=f"the prompt was blocked: {blocked}" if blocked else "the response holds no reply")]


def _reply(candidate: Record) -> Message:
    reason = _finish_reason(candidate)
    message = reply(table(candidate.get("content")).get("parts"), reason)
    return message if reason in _ANSWERED or message.truncated else interrupted(message, reason)


def is_chunk(record: Record) -> bool:
    return isinstance(record.get("candidates"), list)


def continues(last: Record, following: Record, in_one_array: bool) -> bool:
    """Whether `following` is more of the same stream."""
    ids = response_id(last), response_id(following)
    if last.get("error") or (all(ids) and ids[0] != ids[1]):
        return False
    unfinished = is_chunk(last) and not all(map(_finish_reason, last["candidates"]))
    if all(ids):
        return unfinished or in_one_array
    if is_chunk(following) or following.get("error"):
        return unfinished and in_one_array
    return in_one_array and bool(_either(following, "usageMetadata", "usage_metadata"))


def joined(chunks: list[Record]) -> Record:
    """The response that a stream adds up to."""
    if len(chunks) == 1:
        return chunks[0]
    parts: dict[int, list[Record]] = defaultdict(list)
    reasons: dict[int, str] = {}
    for chunk in chunks:
        for position, candidate in enumerate(chunk.get("candidates") or ()):
            index = candidate.get("index") or position
            parts[index] += table(candidate.get("content")).get("parts") or ()
            reasons[index] = _finish_reason(candidate) or reasons.get(index, "the stream has no end")
    candidates = [{"content": {"parts": _merged(parts[index])}, "finishReason": reasons[index]} for index in parts]
    return chunks[0] | {"candidates": candidates, "error": chunks[-1].get("error")}


def _merged(parts: list[Record]) -> list[Record]:
    """A chunk may end in the middle of a word, so nothing goes between two."""
    text = "".join(part.get("text") or "" for part in parts if not part.get("thought"))
    return [{"text": text}, *(part for part in parts if not part.get("text"))]


def is_interaction(record: Record) -> bool:
    steps = record.get("steps") or record.get("outputs")
    typed = isinstance(steps, list) and all("type" in table(step) for step in steps)
    return record.get("object") == "interaction" or ("status" in record and typed)


def interaction_messages(body: Record) -> list[Message | None]:
    """An early version of the API gave `outputs` in place of `steps`."""
    steps = body.get("steps") or [{"type": "model_output", "content": body.get("outputs")}]
    roles = {"user_input": "user", "model_output": "assistant"}
    messages = [turn(roles.get(step["type"]), step.get("content"), error=step.get("error")) for step in steps]
    status = body.get("status")
    if status == "incomplete":
        messages.append(reply(None, "length"))
    elif status not in (None, "completed"):
        messages.append(reply(None, error=(body.get("errors") or [f"the interaction's status is {status}"])[0]))
    elif not (body.get("outputs") or any(step["type"] == "model_output" for step in body.get("steps") or ())):
        messages.append(reply(None, error="the interaction holds no reply"))
    return messages
