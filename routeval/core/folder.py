"""An output folder: the names of its files, and the one way to change them, which is all together or not at all."""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from routeval.core.errors import InputError
from routeval.core.files import json_line, write_text

RESULTS_FILE = "results.jsonl"
TRANSCRIPTS_FILE = "transcripts.jsonl"
EPISODES_FILE = "episodes.jsonl"
RULINGS_FILE = ".rulings.jsonl"
JOURNAL_FILE = ".resume.sqlite"
EARLIER_RUNS = ".earlier"

_LOCK_FILE = ".routeval.lock"
_DRAFT = ".routeval-draft"
_COMPLETE = ".routeval-complete"  # a draft that has only to be moved into place
_REMOVALS = ".removals.json"


@contextmanager
def transaction(out: Path, carried: Callable[[], Iterable[str]] = tuple) -> Iterator[Path]:
    """Yields a draft that holds the `carried` files of `out`. If the block ends well, `out` becomes like the draft.

    The carried files are links, so replace them (`atomic_open`, `write_text`) or delete them; never edit one in place.
    Raises InputError.
    """
    draft = out / _DRAFT
    try:
        with _locked(out):
            _move_into_place(out)  # after a run that was killed at its very end
            shutil.rmtree(draft, ignore_errors=True)
            try:
                draft.mkdir()
                names = [name for name in set(carried()) if (out / name).is_file()]
                for name in names:
                    link(out / name, draft / name)
                yield draft
                _check_room(draft, out)
                write_text(draft / _REMOVALS, json_line([name for name in names if not (draft / name).exists()]))
                draft.rename(out / _COMPLETE)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            _move_into_place(out)
    except InputError as error:
        raise InputError(str(error).replace(str(draft), str(out))) from error
    except OSError as error:
        raise InputError(
            f"{out}: cannot write there ({error.strerror or error}); choose a folder with --out"
        ) from error


def link(source: Path, target: Path) -> None:
    """A copy, which takes no room where the file system has hard links."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    out.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(out / _LOCK_FILE, timeout=1))
        except Timeout:
            raise InputError(f"{out}: another run is writing there; wait, or choose a folder with --out") from None
        yield


def _files(folder: Path) -> list[Path]:
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.name != _REMOVALS)


def _check_room(draft: Path, out: Path) -> None:
    """Whatever could stop the move half way must stop it before it starts."""
    for name in _files(draft):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        if (out / name).is_dir() or not os.access((out / name).parent, os.W_OK):
            raise InputError(f"{out / name}: cannot write it: a folder is in its place, or its folder is read-only")


def _move_into_place(out: Path) -> None:
    """It may be stopped and run again at any point."""
    complete, home = out / _COMPLETE, out.resolve()
    if complete.is_symlink() or not complete.is_dir():
        return
    for name in _files(complete):
        (complete / name).replace(out / name)
    with suppress(FileNotFoundError):
        for removed in json.loads((complete / _REMOVALS).read_bytes()):
            if (out / removed).resolve().is_relative_to(home):  # the folder may be someone else's
                (out / removed).unlink(missing_ok=True)
    shutil.rmtree(complete)
