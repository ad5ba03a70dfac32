"""Chats copied into a text or Markdown file."""

import re

from routeval.core.transcript import Message
from routeval.transcripts.chat import Chat, conversation

_USER = r"user|human|you|me|prompt|question|q"
_ASSISTANT = r"assistant|ai|bot|model|chatgpt|gpt|claude|gemini|copilot|grok|deepseek|response|answer|reply|a"
_SPEAKER = re.compile(
    rf"""^[^\S\n]{{0,3}}(?P<mark>\#{{1,6}}[ ]|>[ ])?(?P<bold>\*\*|__|\[)?
    (?:(?P<user>{_USER})|(?P<system>system)|(?P<assistant>{_ASSISTANT}))
    (?:[ -]?[\d.]{{1,5}}o?|[ ]\([^()\n]{{1,40}}\))?(?P<said>[ ](?:said|asked|responded|wrote))?
    (?P<colon>[ ]?:)?(?(bold)(?:\*\*|__|\]))(?P<after>[ ]?:)?(?P<end>[^\S\n]*$)?""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_HEADER = re.compile(r"(?:[-*] )?\**(id|scenario|model)\**\s*:\**[ \t]*(\S.*?)\s*", re.IGNORECASE)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # of a chat that was saved from a terminal
_ONLY_A_SPEAKER = re.compile(r"assistant|chatgpt|claude|gemini|copilot|grok|deepseek", re.IGNORECASE)


def read_pasted(text: str) -> Chat:
    """A conversation with its speakers marked, or else one reply."""
    header, text = _split_header(_COLOUR_CODE.sub("", text))
    labels = [found for found in _SPEAKER.finditer(text) if _is_label(found)]
    asked = next((index for index, found in enumerate(labels) if found["user"]), len(labels))
    if any(found["assistant"] for found in labels[asked:]):
        labels = _speakers(labels[asked:])
    else:  # "Answer:" and "A:" are as likely to be part of a reply
        labels = [found for found in labels if _ONLY_A_SPEAKER.fullmatch(found["assistant"] or "")]
    messages = [] if labels else [Message("assistant", text)]
    if labels and labels[0]["assistant"]:
        messages.append(Message("user", text[: labels[0].start()].strip()))
    for found, following in zip(labels, [*labels[1:], None], strict=False):
        body = text[found.end() : following.start() if following else None].strip()
        if not found["system"]:
            messages.append(Message("user" if found["user"] else "assistant", re.sub(r"\n\n?[-*_]{3,}$", "", body)))
    thread = conversation(messages)
    bare = not any(message.role == "user" for message in thread)
    return Chat(thread, header.get("id"), header.get("scenario"), header.get("model"), bare=bare)


def _is_label(found: re.Match[str]) -> bool:
    if found["colon"] or found["after"]:
        return True
    word = found["user"] or found["system"] or found["assistant"]
    return (found["end"] is not None and len(word) > 1) or found["bold"] == "["


def _speakers(labels: list[re.Match[str]]) -> list[re.Match[str]]:
    """The first label of each side sets its word, so that an "A:" inside a reply from "Assistant:" stays text."""
    words: dict[str, str] = {}
    kept = []
    for found in labels:
        side = next(side for side in ("user", "system", "assistant") if found[side])
        word = found[side].lower()
        if words.setdefault(side, word) == word or word in ("user", "human") or _ONLY_A_SPEAKER.fullmatch(word):
            kept.append(found)
    return kept


def _split_header(text: str) -> tuple[dict[str, str], str]:
    """Front matter, or lines such as "model: x" at the very top."""
    if fenced := re.match(r"\s*---\n((?:[\w -]+:.*\n)+)---[ \t]*\n", text):
        lines, rest = fenced[1].split("\n"), text[fenced.end() :]
    else:
        lines = text.lstrip().split("\n", 3)
        count = next((index for index, line in enumerate(lines[:3]) if not _HEADER.fullmatch(line)), 3)
        lines, rest = lines[:count], "\n".join(lines[count:])
    header = {found[1].lower(): found[2].strip("\"'`") for found in map(_HEADER.fullmatch, lines) if found}
    return (header, rest.lstrip("\n")) if header else ({}, text)
