"""What the importers find in a file, before it is tied to a scenario, and the parts that their formats share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from routeval.core.errors import InputError, RoutevalError
from routeval.core.transcript import Message

Record = dict[str, Any]

USER_ROLES = frozenset({"user", "human", "prompter"})
ASSISTANT_ROLES = frozenset({"assistant", "gpt", "model", "ai", "bot", "chatgpt"})

_TEXT_BLOCKS = ("text", "output_text", "input_text", "refusal")
_CUT_OFF = frozenset(
    {"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"}
    | {"aborted", "interrupted"}
)
_BLOCKED = frozenset({"content_filter", "safety", "recitation", "blocklist", "prohibited_content", "spii", "refusal"})
_INTERRUPTED = frozenset({"pause_turn", "schema_enforcement_failed", "other", "language", "malformed_function_call"})
_TOOL_CALLS = frozenset({"tool_use", "tooluse", "tool_calls", "function_call"})
_UNFINISHED = "the reply is unfinished"
_REASONING_BLOCKS = ("thinking", "redacted_thinking", "reasoning", "thought")
_PART_NOTES = ("text", "thought", "thoughtSignature", "thought_signature")


@dataclass(frozen=True)
class Chat:
    messages: tuple[Message, ...]
    id: str | None = None
    scenario: str | None = None
    model: str | None = None
    personal: bool = False  # from someone's whole history, so probably about something else
    bare: bool = False  # the format holds replies alone, so the prompt has to be put back


@dataclass(frozen=True)
class Unreadable:
    """Stands in the stream where a transcript could not be read, and becomes an error result."""

    id: str
    scenario: str
    model: str
    error: RoutevalError
    origin: str = ""


def label(*values: object) -> str | None:
    """The first of these that can serve as an id or a name."""
    for value in values:
        if isinstance(value, str) and value.strip():
            return value
        if isinstance(value, int | float) and not isinstance(value, bool):
            return str(value)
    return None


def table(value: object) -> Record:
    """An optional JSON object."""
    return value if isinstance(value, dict) else {}


def text_of(content: object) -> str:
    """The visible text of a string or a list of blocks. Reasoning, images and tool calls are left out."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, dict) and ("text" in content or "type" in content):
        content = [content]
    if not isinstance(content, list):
        raise InputError("a message's content must be text or a list of blocks")
    text, interrupted = "", False
    for block in content:
        if isinstance(block, dict) and (block.get("type", "text") not in _TEXT_BLOCKS or block.get("thought")):
            interrupted = True
            continue
        part = block.get("text") or block.get("refusal") or "" if isinstance(block, dict) else block
        if not isinstance(part, str):
            raise InputError("a block's text must be a string")
        # A citation splits one sentence over several blocks; anything else starts a paragraph.
        seamless = text[-1:].isspace() or part[:1] in " \n.,;:)!?" or not text
        text += part if seamless and not (interrupted and text) else f"\n\n{part}"
        interrupted = False
    return text


def error_of(error: object) -> str | None:
    """A provider's error as one message, from whichever of the usual shapes it has."""
    while isinstance(error, dict) and error:
        error = error.get("error") or error.get("message") or error.get("content") or error.get("code") or str(error)
    return str(error)[:500] if error else None


def reply(content: object, stop: object = None, error: object = None) -> Message:
    """An assistant's message, given its provider's word for why it stopped."""
    text, reason = text_of(content), str(stop).lower()
    if reason == "error" or (reason in _BLOCKED and not text.strip()):
        error = error or f"the provider stopped the reply: {stop}"
    message = Message("assistant", text, reason in _CUT_OFF or reason in _BLOCKED, error_of(error))
    if reason in _INTERRUPTED:
        return interrupted(message, stop)
    if reason in _TOOL_CALLS:
        return interrupted(message, "it waits for a tool call")
    if not (text.strip() or message.truncated) and (others := _other_blocks(content)):
        return interrupted(message, f"it holds no text, only {', '.join(others)[:100]}")
    return message


def interrupted(message: Message, cause: object) -> Message:
    """A turn that the model was not done with. Unless the chat goes on, there is no answer to judge."""
    return replace(message, truncated=True, error=message.error or f"{_UNFINISHED}: {cause}")


def is_interrupted(message: Message) -> bool:
    return (message.error or "").startswith(_UNFINISHED)


def _other_blocks(content: object) -> list[str]:
    """The kinds of block that are neither text nor reasoning. Gemini's have no type, and are known by their keys."""
    kinds: list[object] = []
    for block in map(table, content if isinstance(content, list) else [content]):
        if block.get("type") in _TEXT_BLOCKS and block.get("text") is None and block.get("refusal") is None:
            kinds.append(f"an empty {block['type']} block")
        kinds += [block["type"]] if "type" in block else [key for key in block if block[key] and key not in _PART_NOTES]
    return [kind for kind in dict.fromkeys(map(str, kinds)) if kind not in (*_TEXT_BLOCKS, *_REASONING_BLOCKS)]


def turn(role: object, content: object, stop: object = None, error: object = None) -> Message | None:
    """None for the system's and the tools' messages."""
    if str(role).lower() in ASSISTANT_ROLES:
        return reply(content, stop, error)
    return Message("user", text_of(content)) if str(role).lower() in USER_ROLES else None


def turns(messages: object) -> list[Message | None]:
    """A prompt given as text, or as messages in a provider's shape."""
    if isinstance(messages, list):
        return [turn(message.get("role"), message.get("content") or message.get("parts")) for message in messages]
    return [Message("user", text_of(messages))] if messages else []


def conversation(messages: Iterable[Message | None]) -> tuple[Message, ...]:
    """The messages as the user saw them: a reply in several parts is one reply, and a retry replaces its failure."""
    joined: list[Message] = []
    for message in messages:
        if message is None or (message.role == "user" and not message.content.strip()):
            continue
        if joined and joined[-1].role == message.role == "assistant":
            earlier = joined.pop()
            if not earlier.error or is_interrupted(earlier):
                message = replace(message, content="\n\n".join(filter(None, (earlier.content, message.content))))
        joined.append(message)
    return tuple(joined)


def branch(nodes: Mapping[Any, Record], leaf: object, parent_key: str) -> list[Record]:
    """The nodes from the root of a tree of messages down to `leaf`."""
    path: list[Record] = []
    while leaf in nodes:
        if len(path) == len(nodes):
            raise InputError("its messages are each other's parents")
        path.append(nodes[leaf])
        leaf = nodes[leaf].get(parent_key)
    return path[::-1]
