"""Episodes as lines of JSON."""

from collections.abc import Iterable
from pathlib import Path

from routeval.core.errors import InputError
from routeval.core.files import atomic_open
from routeval.core.folder import EPISODES_FILE
from routeval.core.records import from_record, read_records, record_line
from routeval.walk.episode import FORMAT_VERSION, Episode


def read_episodes(path: Path) -> list[Episode]:
    """A file of them, or the one in an output folder. Raises InputError with the line."""
    path = path / EPISODES_FILE if path.is_dir() else path
    if not path.is_file():
        raise InputError(f"{path}: no such file; give the folder that `routeval walk --out` wrote")
    return list(read_records(path, lambda data: from_record(data, Episode, "episode", FORMAT_VERSION)))


def write_episodes(path: Path, episodes: Iterable[Episode]) -> None:
    with atomic_open(path) as file:
        file.writelines(map(record_line, episodes))


def merged(old: Iterable[Episode], new: Iterable[Episode]) -> list[Episode]:
    """A new episode takes the place of the one with its id, unless it was interrupted and that one was not."""
    episodes = {each.id: each for each in old}
    for each in new:
        if each.status != "error" or episodes.get(each.id, each).status == "error":
            episodes[each.id] = each
    return list(episodes.values())
