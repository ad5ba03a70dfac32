"""The prompts of a batch job, to be joined to its responses on `custom_id`, or Gemini's `key`."""

import itertools
import json
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from routeval.core.documents import json_values
from routeval.core.errors import InputError
from routeval.core.transcript import Message
from routeval.transcripts.chat import Chat, table
from routeval.transcripts.formats.responses import is_batch_request, read_batch_request
from routeval.transcripts.sources import Source, unpacked


class BatchRequests:
    """Kept in a temporary database, since responses come in any order and a batch may be large."""

    def __init__(self, files: Iterable[Source]) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE requests (id TEXT PRIMARY KEY, request TEXT)")
        for file in files:
            with suppress(InputError):  # it is reported when the file is read for its transcripts
                for source in unpacked(file):
                    if not source.inspect_header:
                        self._add(source)

    def _add(self, source: Source) -> None:
        if not any('"custom_id"' in piece or '"request"' in piece for piece in itertools.islice(source.pieces(), 5)):
            return
        for _, _, value in json_values(source.pieces()):
            if is_batch_request(table(value)):
                with suppress(InputError, AttributeError):
                    chat = read_batch_request(value)
                    request = [chat.model, [[message.role, message.content] for message in chat.messages]]
                    self._db.execute("REPLACE INTO requests VALUES (?, ?)", (json.dumps(chat.id), json.dumps(request)))
            elif isinstance(value, dict):
                return

    def joined(self, chat: Chat) -> Chat:
        """The response after its prompt, if there is a request with its id."""
        for id in (chat.id, (chat.id or "").rpartition("#")[0]):
            if row := self._db.execute("SELECT request FROM requests WHERE id = ?", (json.dumps(id),)).fetchone():
                model, messages = json.loads(row[0])
                prompt = tuple(Message(role, content) for role, content in messages)
                return replace(chat, messages=prompt + chat.messages, model=chat.model or model, bare=not prompt)
        return chat

    def close(self) -> None:
        self._db.close()
