"""Grading on a Dask cluster. Each map is sent to every worker, so they need no shared disk."""

import logging
import shutil
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from routeval.app.batch.work import Job, Outcome, WorkerDied, WorkerError, pinned, run_jobs
from routeval.app.grader import Grader
from routeval.core.version import code_version
from routeval.network.cache import index_folder
from routeval.scenarios.catalog import Catalog

CONNECT_S = 15
WAIT_FOR_WORKERS_S = 300

_graders: dict[Path, Grader] = {}  # on a worker, by the cache of the run
_graders_lock = threading.Lock()


def _run_cache(worker: Any, run: str) -> Path:
    return Path(worker.local_directory, f"routeval-{run}")


def _shipped_map(cache: Path, map_hash: str, name: str) -> Path:
    return cache / "shipped" / map_hash[:24] / name


class MapDelivery(WorkerPlugin):
    """As a plugin, a map also reaches workers that join later or replace one that died."""

    def __init__(self, run: str, files: dict[str, bytes]) -> None:
        self.run, self.files = run, files

    def setup(self, worker: Any) -> None:
        for name, content in self.files.items():
            path = _run_cache(worker, self.run) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self.files = {}

    def teardown(self, worker: Any) -> None:
        _graders.pop(_run_cache(worker, self.run), None)
        shutil.rmtree(_run_cache(worker, self.run), ignore_errors=True)


def _work(run: str, version: str, router: str, jobs: list[Job]) -> list[Outcome]:
    if version != code_version():
        raise WorkerError(f"a worker has routeval {code_version()} and this machine has {version}; install the same")
    cache = _run_cache(get_worker(), run)

    def local(job: Job) -> Job:
        path = _shipped_map(cache, job.map_hash, job.scenario.map.name if job.scenario.map else "")
        return replace(job, scenario=pinned(job.scenario, path))

    jobs = list(map(local, jobs))
    with _graders_lock:
        if cache not in _graders:
            _graders[cache] = Grader(Catalog(), cache, router)
    return run_jobs(_graders[cache], jobs)


class _Chunk:
    """Dask would otherwise search each job, field by field, for tasks of its own."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __call__(self) -> list[Outcome]:
        return _work(*self.arguments)


class ClusterEngine:
    def __init__(self, grader: Grader, address: str) -> None:
        self._grader, self._address, self._run = grader, address, uuid.uuid4().hex[:12]
        self._plugins: dict[tuple[str, str], str] = {}
        self._submitted, self._threads = 0, 1
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # we tell its failures, without tracebacks
        try:
            self._client = Client(address, timeout=CONNECT_S, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise WorkerError(f"--scheduler {address}: cannot connect to a Dask scheduler: {error}") from error
        try:
            self._client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_S)
        except TimeoutError as error:
            self.close()
            raise WorkerError(f"--scheduler {address}: no worker joined in {WAIT_FOR_WORKERS_S} s") from error

    @property
    def width(self) -> int:
        return self._threads

    def submit(self, jobs: list[Job]) -> Callable[[], list[Outcome]]:
        try:
            for job in jobs:
                self._deliver(job)
            if self._submitted % 100 == 0:  # clusters grow and shrink
                self._threads = max(1, sum(self._client.nthreads().values()))
            self._submitted += 1
            chunk = _Chunk(self._run, code_version(), self._grader.router, jobs)
            future = self._client.submit(chunk, key=f"routeval-{self._run}-{self._submitted}")
        except Exception as error:
            raise self._lost(error) from error

        def wait() -> list[Outcome]:
            try:
                outcomes: list[Outcome] = future.result()
            except KilledWorker as error:
                raise WorkerDied("each Dask worker that tried this transcript died") from error
            except WorkerError:
                raise
            except (Exception, CancelledError) as error:
                raise self._lost(error) from error
            return outcomes

        return wait

    def _lost(self, error: BaseException) -> WorkerError:
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        return WorkerError(f"--scheduler {self._address}: the cluster failed ({cause}); run again to resume")

    def _deliver(self, job: Job) -> None:
        source = job.scenario.map
        if source is None or (job.map_hash, source.name) in self._plugins:
            return
        files = {_shipped_map(Path(), job.map_hash, source.name).as_posix(): source.read_bytes()}
        for path in index_folder(self._grader.cache, job.map_hash).iterdir():
            files[path.relative_to(self._grader.cache).as_posix()] = path.read_bytes()
        name = self._plugins[job.map_hash, source.name] = f"routeval-{self._run}-{len(self._plugins)}"
        self._client.register_plugin(MapDelivery(self._run, files), name=name)

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone, and the error that says so is already on its way
            for name in self._plugins.values() if self._client.status == "running" else ():
                self._client.unregister_worker_plugin(name)
        with suppress(Exception):
            self._client.close()
