"""Make a map's index, so that nobody ever sees half of one."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from routeval.core.errors import MapError
from routeval.core.files import MEGABYTE
from routeval.network.build import build_network
from routeval.network.formats import opened_extract
from routeval.network.sources.settings import tell
from routeval.network.storage import load_index, save_index

LONG_WORK_BYTES = 20 * MEGABYTE
TELL_EVERY_S = 5.0


def import_index(path: Path, map_hash: str, folder: Path, workshop: Path) -> None:
    """Imports take turns, since each may need gigabytes and several often want the same map. Raises MapError.

    Large maps have a queue of their own, so that they hold up no small one. Any working files that an import finds were
    left by one that was killed.
    """
    scratch = workshop / ("large" if path.stat().st_size > LONG_WORK_BYTES else "small")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        workshop.mkdir(exist_ok=True)
        with FileLock(scratch.with_suffix(".lock")):
            with suppress(MapError):
                load_index(folder)
                return
            shutil.rmtree(scratch, ignore_errors=True)
            try:
                (scratch / "index").mkdir(parents=True)
                progress = _Progress(path)
                with opened_extract(path, scratch) as extract:
                    save_index(build_network(extract, map_hash, progress), scratch / "index")
                shutil.rmtree(folder, ignore_errors=True)
                (scratch / "index").rename(folder)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        cause = error.strerror or error
        raise MapError(f"{folder.parent}: cannot write the cache ({cause}); choose one with --cache") from error


class _Progress:
    def __init__(self, path: Path) -> None:
        self._name, self._told_at = path.name, time.monotonic()
        if (size := path.stat().st_size) > LONG_WORK_BYTES:
            tell(f"indexing {path.name} ({size // MEGABYTE} MB), which is done only once")

    def __call__(self, share: float) -> None:
        if time.monotonic() - self._told_at > TELL_EVERY_S:
            self._told_at = time.monotonic()
            tell(f"indexing {self._name}: {share:.0%}")
