"""Replies that were paid for. Each is on disk as soon as it comes, so that no request is made twice."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from routeval.core.errors import InputError
from routeval.core.files import parse_own_json
from routeval.core.records import from_record, record_line
from routeval.core.transcript import Message
from routeval.models.client import Chat, ChatModel, Turn

REPLIES_FILE = ".replies.jsonl"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class _Entry:
    request: str
    sample: str
    reply: Message
    format_version: int = FORMAT_VERSION


class ReplyLog:
    """Threads may share one. Failures are not kept, so a later run tries them again."""

    def __init__(self, file: IO[bytes]) -> None:
        self.asked = self.reused = 0
        self._file, self._lock = file, threading.Lock()
        self._replies: dict[tuple[str, str], Message] = {}
        file.seek(0)
        line = b"\n"
        for line in file:
            try:
                entry = from_record(parse_own_json(line), _Entry, "reply", FORMAT_VERSION)
            except ValueError:  # the run was killed in the middle of this line
                continue
            self._replies[entry.request, entry.sample] = entry.reply
        if not line.endswith(b"\n"):
            file.write(b"\n")

    def chat(self, model: ChatModel, sample: str) -> Chat:
        """The model, asked only for what the log lacks. `sample` tells apart the repeats of one question."""

        def reply_to(turns: Sequence[Turn]) -> Message:
            key = model.request_key(turns), sample
            with self._lock:
                if key in self._replies:
                    self.reused += 1
                    return self._replies[key]
            reply = model(turns)
            with self._lock:
                self._file.write(record_line(_Entry(*key, reply)).encode())
                self._file.flush()
                os.fsync(self._file.fileno())
                self._replies[key] = reply
                self.asked += 1
            return reply

        return reply_to


@contextmanager
def reply_log(folder: Path) -> Iterator[ReplyLog]:
    """The log of an output folder, which one run holds at a time. Raises InputError."""
    path = folder / REPLIES_FILE
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock"), timeout=1))
            log = ReplyLog(held.enter_context(path.open("a+b")))
        except Timeout:
            raise InputError(f"{folder}: another run is asking there; wait, or choose a folder with --out") from None
        except OSError as error:
            raise InputError(f"{folder}: cannot write there ({error.strerror}); choose a folder with --out") from error
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        yield log
