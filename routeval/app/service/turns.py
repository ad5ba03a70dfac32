"""Who gets a worker next. Short answers pass long ones, and long ones never take the last worker."""

import asyncio
import re
import time
from dataclasses import dataclass, field

from routeval.core.transcript import Transcript

LONG_CLAUSES = 120
CLAUSE_CHARACTERS = 50  # for text with no punctuation
PATIENCE_S_PER_CLAUSE = 0.02  # how long an answer lets later, shorter ones pass

_CLAUSE_END = re.compile(r"[\n.,;>→]\s*")


def size_of(transcript: Transcript) -> int:
    """In clauses, which the time to trace it follows."""
    text = "\n".join(message.content for message in transcript.messages if message.role == "assistant")
    return max(len(_CLAUSE_END.findall(text[:50_000])), len(text) // CLAUSE_CHARACTERS)


@dataclass(eq=False)
class Turn:
    due: float
    is_bulk: bool
    begun: asyncio.Event = field(default_factory=asyncio.Event)


class Turns:
    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._running: set[Turn] = set()
        self.waiting: list[Turn] = []

    async def take(self, size: int, in_batch: bool = False) -> Turn:
        """Wait for a worker, and `end` the turn after. A wait that is cancelled gives up its place."""
        turn = Turn(time.monotonic() + min(size, 1000) * PATIENCE_S_PER_CLAUSE, in_batch or size > LONG_CLAUSES)
        self.waiting.append(turn)
        self._begin_next()
        try:
            await turn.begun.wait()
        except asyncio.CancelledError:
            self.end(turn)
            raise
        return turn

    def end(self, turn: Turn) -> None:
        self._running.discard(turn)
        if turn in self.waiting:
            self.waiting.remove(turn)
        self._begin_next()

    def _begin_next(self) -> None:
        while len(self._running) < self._workers:
            takes_bulk = sum(turn.is_bulk for turn in self._running) < max(1, self._workers - 1)
            if not (ready := [turn for turn in self.waiting if takes_bulk or not turn.is_bulk]):
                return
            turn = min(ready, key=lambda turn: turn.due)
            self.waiting.remove(turn)
            self._running.add(turn)
            turn.begun.set()
