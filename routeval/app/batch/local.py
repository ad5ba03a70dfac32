"""Grading on this machine's cores. Workers map the same index files, so the system keeps one copy of each."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from routeval.app.batch.work import Job, Outcome, WorkerDied, run_jobs
from routeval.app.grader import Grader

FORKS = sys.platform == "linux"

_worker_grader: Grader


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, 61) if sys.platform == "win32" else cores  # the most that Windows can wait on


def become_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _start_worker(grader: Grader) -> None:
    global _worker_grader
    become_worker()
    gc.freeze()  # or collecting garbage would copy every page that a fork shares
    _worker_grader = grader


def _work(jobs: list[Job]) -> list[Outcome]:
    return run_jobs(_worker_grader, jobs)


class LocalEngine:
    """With `jobs` None it grades in this process until the batch has proved long enough to repay starting workers."""

    def __init__(self, grader: Grader, jobs: int | None) -> None:
        self._grader, self._processes = grader, jobs or usable_cores()
        # A fork inherits imports and open maps, but a native router's threads would not survive it.
        self._forks = FORKS and grader.router == "builtin"
        self._alone_s = 0.0 if jobs else 0.5 if self._forks else 4.0
        self._pool: ProcessPoolExecutor | None = None

    @property
    def width(self) -> int:
        return self._processes if self._pool else 1

    def submit(self, jobs: list[Job]) -> Callable[[], list[Outcome]]:
        if self._processes == 1 or self._alone_s > 0:
            began = time.monotonic()
            outcomes = run_jobs(self._grader, jobs)
            self._alone_s -= time.monotonic() - began
            return lambda: outcomes
        pool = self._pool = self._pool or self._new_pool()
        try:
            future = pool.submit(_work, jobs)
        except BrokenProcessPool:
            self.close()
            return self.submit(jobs)

        def wait() -> list[Outcome]:
            try:
                return future.result()
            except BrokenProcessPool as error:
                if pool is self._pool:
                    self.close()
                raise WorkerDied("a worker process died; it may have run out of memory") from error

        return wait

    def _new_pool(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("fork" if self._forks else "spawn")
        return ProcessPoolExecutor(self._processes, context, _start_worker, (self._grader,))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
