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
class Ticket:
    due: float
    is_bulk: bool
    begun: asyncio.Event = field(default_factory=asyncio.Event)


class WorkerQueue:
    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._running: set[Ticket] = set()
        self.waiting: list[Ticket] = []

    async def take(self, size: int, in_batch: bool = False) -> Ticket:
        """Wait for a worker, and `end` the ticket after. A wait that is cancelled gives up its place."""
        ticket = Ticket(time.monotonic() + min(size, 1000) * PATIENCE_S_PER_CLAUSE, in_batch or size > LONG_CLAUSES)
        self.waiting.append(ticket)
        self._begin_next()
        try:
            await ticket.begun.wait()
        except asyncio.CancelledError:
            self.end(ticket)
            raise
        return ticket

    def end(self, ticket: Ticket) -> None:
        self._running.discard(ticket)
        if ticket in self.waiting:
            self.waiting.remove(ticket)
        self._begin_next()

    def _begin_next(self) -> None:
        while len(self._running) < self._workers:
            takes_bulk = sum(ticket.is_bulk for ticket in self._running) < max(1, self._workers - 1)
            if not (ready := [ticket for ticket in self.waiting if takes_bulk or not ticket.is_bulk]):
                return
            ticket = min(ready, key=lambda ticket: ticket.due)
            self.waiting.remove(ticket)
            self._running.add(ticket)
            ticket.begun.set()
