"""The answers in an output folder, sorted by scenario through a scratch file so that few are in memory at once."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path
from typing import IO, NamedTuple

from routeval.core.errors import InputError
from routeval.core.files import json_line, read_lines
from routeval.core.folder import RESULTS_FILE, TRANSCRIPTS_FILE
from routeval.core.result import Result
from routeval.core.transcript import Message
from routeval.results.store import read_results, result_from_dict, result_to_dict
from routeval.transcripts.store import FORMAT_VERSION


@dataclass(frozen=True)
class Answer:
    result: Result
    messages: list[Message]  # empty where no transcript was saved


class Slot(NamedTuple):
    model: str
    offset: int


class Shelf:
    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self.slots: dict[str, list[Slot]] = defaultdict(list)  # by scenario

    def stock(self, out: Path) -> Iterator[Result]:
        """Shelve each saved answer, and pass its result on. Raises InputError."""
        for result, transcript in zip(read_results(out / RESULTS_FILE), _transcripts(out), strict=False):
            messages = transcript[1] if transcript and transcript[0] == result.id else []
            self.slots[result.scenario].append(Slot(result.model, self._scratch.tell()))
            self._scratch.write(json_line([result_to_dict(result), [vars(each) for each in messages]]).encode())
            yield result

    def take(self, slot: Slot) -> Answer:
        self._scratch.seek(slot.offset)
        result, messages = json.loads(self._scratch.readline())
        return Answer(result_from_dict(result), [Message(**message) for message in messages])


def _transcripts(out: Path) -> Iterator[tuple[str, list[Message]] | None]:
    path = out / TRANSCRIPTS_FILE
    lines = enumerate(read_lines(path), 1) if path.is_file() else ()
    return chain((_transcript(line, f"{path}:{number}") for number, line in lines if line.strip()), repeat(None))


def _transcript(line: str, where: str) -> tuple[str, list[Message]]:
    try:
        data = json.loads(line)
        if (version := data.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
            raise InputError(
                f"{where}: this routeval reads format_version {FORMAT_VERSION}, not {version!r}; upgrade it"
            )
        return data.get("id"), [
            Message(str(each["role"]), str(each["content"]), bool(each.get("truncated")), each.get("error"))
            for each in data.get("messages", ())
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{where}: not a transcript that routeval saved: {error}") from error
