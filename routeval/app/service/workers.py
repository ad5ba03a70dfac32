"""Worker processes that each take one task at a time, so a slow or fatal answer holds up no other."""

import asyncio
import multiprocessing
import queue
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any

from routeval.app.batch.local import become_worker
from routeval.app.batch.work import WorkerDied, WorkerError
from routeval.app.grader import Grader
from routeval.app.service.queue import WorkerQueue
from routeval.core.errors import RoutevalError

MAX_WAITING = 1024

Reply = tuple[str, str | None]  # JSON text, and the name of an error if it tells of one
Task = Callable[..., Reply]


class Overloaded(WorkerError):
    """Too many requests are waiting."""


class TookTooLong(WorkerError):
    """The worker was stopped."""


def _serve(connection: Connection, grader: Grader) -> None:
    become_worker()
    signal.signal(
        signal.SIGTERM, signal.SIG_IGN
    )  # a service manager sends it to all, and the server needs us to finish
    while True:
        try:
            task, subject, argument = connection.recv()
        except EOFError:
            return
        try:
            connection.send(task(grader, subject, argument))
        except RoutevalError as error:
            connection.send(error)
        except Exception as error:
            connection.send(WorkerError(f"a bug in routeval: {type(error).__name__}: {error}"))


class _Worker:
    def __init__(self, grader: Grader) -> None:
        context = multiprocessing.get_context("spawn")  # the server has threads, so it must not fork
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, grader), name="routeval-worker")
        self._process.start()
        theirs.close()

    def run(self, request: tuple[Task, Any, Any], timeout_s: float) -> Reply | RoutevalError:
        try:
            self._connection.send(request)
            if not self._connection.poll(timeout_s):
                raise TookTooLong(f"no result within {timeout_s:g} s; --timeout allows more")
            reply: Reply | RoutevalError = self._connection.recv()
        except (EOFError, OSError) as error:
            raise WorkerDied("a worker process died; it may have run out of memory") from error
        return reply

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


class Workers:
    def __init__(self, grader: Grader, count: int, timeout_s: float) -> None:
        self.count, self._grader, self._timeout_s = count, grader, timeout_s
        self._all = {_Worker(grader) for _ in range(count)}
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()  # the one used last is the warmest
        for worker in self._all:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(count)
        self._queue, self._closed = WorkerQueue(count), False

    async def run(self, task: Task, subject: Any, argument: Any, size: int = 0, in_batch: bool = False) -> Reply:
        """If it is cancelled while it waits, the task is never begun. Raises RoutevalError."""
        if len(self._queue.waiting) >= MAX_WAITING:
            raise Overloaded(f"{MAX_WAITING} requests are already waiting; try again shortly")
        ticket = await self._queue.take(size, in_batch)
        running = asyncio.get_running_loop().run_in_executor(self._threads, self._run, (task, subject, argument))
        running.add_done_callback(lambda _: self._queue.end(ticket))
        await asyncio.wait([running])  # unlike a bare await, it leaves the ticket taken until the worker is free
        reply = running.result()
        if isinstance(reply, RoutevalError):
            raise reply
        return reply

    def _run(self, request: tuple[Task, Any, Any]) -> Reply | RoutevalError:
        reply = self._attempt(request)
        # It may have died before this request, so a new worker tries once more.
        return self._attempt(request) if isinstance(reply, WorkerDied) else reply

    def _attempt(self, request: tuple[Task, Any, Any]) -> Reply | RoutevalError:
        worker = self._idle.get()
        try:
            return worker.run(request, self._timeout_s)
        except WorkerError as error:
            worker.kill()
            if not self._closed:
                self._all.discard(worker)
                worker = _Worker(self._grader)
                self._all.add(worker)
            return error
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        self._closed = True
        for worker in list(self._all):
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
