"""routeval's own transcripts, and flat records with a prompt and an answer (a CSV row, AlpacaEval)."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from routeval.core.errors import InputError
from routeval.core.files import plain_key, suggestion
from routeval.core.transcript import Message
from routeval.transcripts.chat import (
    ASSISTANT_ROLES,
    USER_ROLES,
    Chat,
    Record,
    error_of,
    interrupted,
    is_interrupted,
    label,
    reply,
    text_of,
    turns,
)

NEWEST_VERSION = 1

ID_KEYS = ("id", "transcript_id", "custom_id", "conversation_id", "sample_id")
SCENARIO_KEYS = ("scenario", "scenario_id")
MODEL_KEYS = ("model", "model_name", "model_id", "generator")
PROMPT_KEYS = ("prompt", "question", "instruction", "input", "user")
ANSWER_KEYS = ("response", "reply", "completion", "output", "answer", "directions", "assistant", "text", "content")

_OTHER_ROLES = frozenset({"system", "developer", "tool", "function"})
_TRUE, _FALSE = ("true", "yes", "y", "1", "1.0"), ("false", "no", "n", "0", "0.0", "", "none", "null")
_plain_key = lru_cache(maxsize=256)(plain_key)


def plain_keys(record: Record) -> Record:
    return {_plain_key(str(key)[:100]): value for key, value in record.items()}


def first(record: Record, keys: Iterable[str]) -> object:
    return next((record[key] for key in keys if record.get(key) not in (None, "")), None)


def names(record: Record) -> tuple[str | None, str | None, str | None]:
    """The id, scenario and model of a record with plain keys."""
    id, scenario, model = (label(first(record, keys)) for keys in (ID_KEYS, SCENARIO_KEYS, MODEL_KEYS))
    return id, scenario and scenario.strip(), model


def _named(record: Record, messages: Iterable[Message], bare: bool = False) -> Chat:
    id, scenario, model = names(record)
    for wanted, keys in ((scenario, SCENARIO_KEYS), (model, MODEL_KEYS), (id, ID_KEYS)):
        if wanted is None:
            if isinstance(first(record, keys), bool | list | dict):
                raise InputError(f'"{keys[0]}" must be text')
            refuse_misspelling(record, keys[0])
    return Chat(tuple(messages), id, scenario, model, bare=bare)


def refuse_misspelling(record: Record, wanted: str) -> None:
    from rapidfuzz.distance import OSA

    for key in record:
        if key not in (wanted, "mode") and len(wanted) > 2 and OSA.distance(key, wanted) <= len(wanted) // 4:
            raise InputError(f'unknown key "{key}"; did you mean "{wanted}"?')


def read_plain(record: Record) -> Chat:
    """Every message keeps its place and its text, since findings point into them."""
    record = plain_keys(record)
    if (version := record.get("format_version", NEWEST_VERSION)) != NEWEST_VERSION:
        raise InputError(f"this routeval reads transcripts of format_version 1, not {version!r}; upgrade it")
    if "messages" not in record:
        refuse_misspelling(record, "messages")
    if not isinstance(record.get("messages"), list):
        raise InputError('"messages" must be a list of {"role": ..., "content": ...}')
    messages = []
    for index, item in enumerate(record["messages"]):
        try:
            messages.append(read_message(item))
        except InputError as error:
            raise InputError(f"messages[{index}]: {error}") from error
    last = max((index for index, message in enumerate(messages) if message.role == "assistant"), default=0)
    messages[:last] = [replace(each, error=None) if is_interrupted(each) else each for each in messages[:last]]
    if not any(message.role == "assistant" for message in messages) and first(record, ANSWER_KEYS) is not None:
        messages.append(_answer(record))
    elif failure := error_of(record.get("error")):
        messages.append(Message("assistant", "", error=failure))
    return _named(record, messages)


def read_message(item: object) -> Message:
    if not isinstance(item, dict):
        raise InputError('must be an object with "role" and "content"')
    item = plain_keys(item)
    for key in ("role", "content"):
        if key not in item:
            refuse_misspelling(item, key)
    role = str(item.get("role") or "").strip().lower()
    if role not in ASSISTANT_ROLES | USER_ROLES | _OTHER_ROLES:
        hint = suggestion(role, ("user", "assistant", "system")) or '; it must be "user", "assistant" or "system"'
        raise InputError(f'the role is "{role[:40]}"{hint}' if role else 'has no "role"')
    if not item.keys() & {"content", "text", "parts", "error", "refusal", "tool_calls", "function_call"}:
        raise InputError('has no "content"')
    content = first(item, ("content", "text", "parts", "refusal"))
    if role not in ASSISTANT_ROLES:
        return Message("user" if role in USER_ROLES else role, text_of(content))
    return _assistant(item, content)


def _assistant(record: Record, content: object) -> Message:
    message = reply(content, first(record, ("finish_reason", "stop_reason")), record.get("error"))
    if not message.content.strip() and (record.get("tool_calls") or record.get("function_call")):
        message = interrupted(message, "it waits for a tool call")
    truncated = str(record.get("truncated")).strip().lower()
    if truncated not in _TRUE + _FALSE:
        raise InputError(f'"truncated" must be true or false, not "{truncated[:40]}"')
    return replace(message, truncated=True) if truncated in _TRUE else message


def _answer(record: Record) -> Message:
    return _assistant(record, first(record, ANSWER_KEYS))


def read_flat(record: Record) -> Chat:
    record = plain_keys(record)
    prompt = [message for message in turns(first(record, PROMPT_KEYS)) if message]
    given = [key for key in ANSWER_KEYS if key in record]
    if len(given) > 1 and given[0] not in ("response", "reply", "completion", "output"):
        raise InputError(f'both "{given[0]}" and "{given[1]}" could be the reply; name the right one "response"')
    answer = _assistant(record, record[given[0]])
    if record[given[0]] is None and not (answer.error or answer.truncated):  # as a script saves a call that failed
        answer = replace(answer, error=f'"{given[0]}" is null')
    return _named(record, [*prompt, answer], bare=not prompt)
