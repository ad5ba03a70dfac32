"""The answers in an output folder, sorted by scenario through a scratch file so that few are in memory at once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from routeval.core.files import parse_own_json
from routeval.core.records import from_record, record_line
from routeval.core.result import Result
from routeval.core.transcript import Message
from routeval.results.store import read_answers
from routeval.transcripts.store import answer_hash


@dataclass(frozen=True)
class Answer:
    result: Result
    messages: list[Message]  # empty where no transcript was saved
    hash: str = ""  # its `answer_hash`, by which a ruling knows it


class Slot(NamedTuple):
    model: str
    offset: int


class Shelf:
    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self.slots: dict[str, list[Slot]] = defaultdict(list)  # by scenario

    def stock(self, out: Path) -> Iterator[Result]:
        """Shelve each saved answer, and pass its result on. Raises InputError."""
        for result, transcript in read_answers(out):
            self.slots[result.scenario].append(Slot(result.model, self._scratch.tell()))
            answer = Answer(result, list(transcript.messages if transcript else ()), answer_hash(transcript))
            self._scratch.write(record_line(answer).encode())
            yield result

    def take(self, slot: Slot) -> Answer:
        self._scratch.seek(slot.offset)
        return from_record(parse_own_json(self._scratch.readline()), Answer, "answer")
