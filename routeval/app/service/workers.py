"""Worker processes that each take one task at a time, so a slow or fatal answer holds up no other."""

import asyncio
import multiprocessing
import queue
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from routeval.app.batch.local import become_worker
from routeval.app.batch.work import WorkerDied, WorkerError
from routeval.app.grader import Grader
from routeval.core.errors import RoutevalError
from routeval.core.scenario import Scenario

MAX_WAITING = 1024

Reply = tuple[str, str | None]  # JSON text, and the name of an error if it tells of one
Task = Callable[..., Reply]


class Overloaded(WorkerError):
    """Too many requests are waiting."""


class TookTooLong(WorkerError):
    """The worker was stopped."""


def _serve(connection: Connection, grader: Grader) -> None:
    become_worker()
    warm = False
    while True:
        try:
            task, scenario, argument = connection.recv()
        except EOFError:
            return
        try:
            warm = warm or grader.warm_up(scenario)
            connection.send(task(grader, scenario, argument))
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

    def run(self, request: tuple[Task, Scenario, Any], timeout_s: float) -> Reply | RoutevalError:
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
        self._waiting, self._closed = 0, False

    async def run(self, task: Task, scenario: Scenario, argument: Any) -> Reply:
        """Raises RoutevalError."""
        if self._waiting >= MAX_WAITING:
            raise Overloaded(f"{MAX_WAITING} requests are already waiting; try again shortly")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._threads, self._run, (task, scenario, argument)
            )
        finally:
            self._waiting -= 1

    def _run(self, request: tuple[Task, Scenario, Any]) -> Reply:
        with suppress(WorkerDied):  # it may have died before this request, so a new worker tries once more
            return self._attempt(request)
        return self._attempt(request)

    def _attempt(self, request: tuple[Task, Scenario, Any]) -> Reply:
        worker = self._idle.get()
        try:
            reply = worker.run(request, self._timeout_s)
        except WorkerError:
            worker.kill()
            if not self._closed:
                self._all.discard(worker)
                worker = _Worker(self._grader)
                self._all.add(worker)
            raise
        finally:
            self._idle.put(worker)
        if isinstance(reply, RoutevalError):
            raise reply
        return reply

    def close(self) -> None:
        self._closed = True
        for worker in list(self._all):
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
