"""Chat histories: ChatGPT, Claude, Open WebUI and Pi. Each gives the branch that the user last saw."""

import json
import re
from dataclasses import replace

from routeval.core.transcript import Message
from routeval.transcripts.chat import Chat, Record, branch, conversation, label, table, text_of, turn

_CHATGPT_MARKER = re.compile("\ue200([^\ue200\ue201]*)\ue201")
_CLAUDE_PLACEHOLDER = re.compile(r"(```\n)?This block is not supported on your current device yet\.(\n```)?\n*")
_WEBUI_DETAILS = re.compile(r'<details type="(?:reasoning|tool_calls|code_interpreter)".*?(?:</details>\s*|\Z)', re.S)


def read_chatgpt(record: Record) -> Chat:
    nodes = record["mapping"]
    leaf = record.get("current_node")
    if leaf not in nodes:
        parents = {node.get("parent") for node in nodes.values()}
        leaves = [key for key in reversed(nodes) if key not in parents]
        leaf = max(leaves, key=lambda key: table(nodes[key].get("message")).get("create_time") or 0, default=None)
    messages, model = [], record.get("default_model_slug")
    for node in branch(nodes, leaf, "parent"):
        if message := _chatgpt_message(table(node.get("message"))):
            messages.append(message)
            if message.role == "assistant":
                model = table(node["message"].get("metadata")).get("model_slug") or model
    id = label(record.get("id"), record.get("conversation_id"))
    return Chat(conversation(messages), id, model=label(model), personal=True)


def _chatgpt_message(message: Record) -> Message | None:
    content, metadata = table(message.get("content")), table(message.get("metadata"))
    hidden = metadata.get("is_visually_hidden_from_conversation") or message.get("recipient") not in (None, "all")
    if hidden or content.get("content_type") not in ("text", "multimodal_text"):
        return None
    parts = [part if isinstance(part, str) else table(part).get("text") for part in content.get("parts") or ()]
    text = _CHATGPT_MARKER.sub(_marker_text, "\n".join(filter(None, parts)))
    stop = table(metadata.get("finish_details")).get("type")
    stop = "interrupted" if message.get("status") == "finished_partial_completion" else stop
    return turn(table(message.get("author")).get("role"), re.sub("[\ue200-\ue206]", "", text), stop)


def _marker_text(marker: re.Match[str]) -> str:
    """An entity's marker holds the place's name, which the reader saw. Citations and the rest go."""
    kind, _, payload = marker[1].partition("\ue202")
    try:
        return str(json.loads(payload)[1]) if kind == "entity" else ""
    except (ValueError, LookupError, TypeError):
        return ""


def read_claude(record: Record) -> Chat:
    items = record["chat_messages"]
    if any(item.get("parent_message_uuid") for item in items):
        newest = max(reversed(items), key=lambda item: str(item.get("created_at") or ""))
        nodes = {item.get("uuid"): item for item in items}
        leaf = record.get("current_leaf_message_uuid")
        items = branch(nodes, leaf if leaf and leaf in nodes else newest.get("uuid"), "parent_message_uuid")
    messages = (
        turn(item.get("sender"), item.get("content") or _CLAUDE_PLACEHOLDER.sub("", item.get("text") or ""))
        for item in items
    )
    return Chat(conversation(messages), label(record.get("uuid")), model=label(record.get("model")), personal=True)


def is_claude_manifest(record: Record) -> bool:
    """Newer exports arrive as a list of links to the zip files."""
    lists = [str(value)[:10_000] for value in record.values() if isinstance(value, list | dict)]
    return any("https://" in text and "conversations" in text and ".zip" in text for text in lists)


def read_open_webui(record: Record) -> Chat:
    chat = record.get("chat") or record
    history = chat["history"]
    items = branch(history["messages"], history.get("currentId"), "parentId") or chat.get("messages") or []
    messages = []
    for item in items:
        outputs = [part.get("content") for part in item.get("output") or () if part.get("type") == "message"]
        text = _WEBUI_DETAILS.sub("", text_of(item.get("content"))) or "\n\n".join(map(text_of, outputs))
        stop = "interrupted" if item.get("done") is False else None
        messages.append(turn(item.get("role"), text, stop, item.get("error")))
    model = label(*(item.get("model") for item in reversed(items)), *chat.get("models") or ())
    return Chat(conversation(messages), label(record.get("id"), chat.get("id")), model=model, personal=True)


def read_pi(header: Record, entries: list[Record]) -> Chat:
    """A saved session, or the events that `pi --mode json` prints."""
    if ended := [entry for entry in entries if entry.get("type") == "message_end"]:
        entries = ended
    elif entries and "id" in entries[-1]:
        entries = branch({entry.get("id"): entry for entry in entries}, entries[-1]["id"], "parentId")
    items = [table(entry.get("message")) for entry in entries if entry.get("type") in ("message", "message_end")]
    messages = [turn(item.get("role"), item.get("content"), item.get("stopReason")) for item in items]
    for index, (item, message) in enumerate(zip(items, messages, strict=True)):
        if message and message.error:
            messages[index] = replace(message, error=label(item.get("errorMessage"), message.error))
    model = label(*(item.get("model") for item in reversed(items)))
    return Chat(conversation(messages), label(header.get("id")), model=model, personal=True)
