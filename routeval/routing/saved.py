"""Routes and matrices kept in the cache, so that grading again needs no router and gives the same scores."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from routeval.core.errors import InputError, RouterError
from routeval.core.files import write_text
from routeval.routing.protocol import Matrix, NoRouteError, Route

FORMAT_VERSION = 1

T = TypeVar("T")


@dataclass(frozen=True)
class SavedAnswers:
    """What one engine has answered about one map. `setting` is all else that its answers depend on."""

    folder: Path
    engine: str
    map_hash: str | None
    setting: object
    refresh: bool = False

    def path(self, question: object, suffix: str) -> Path:
        identity = json.dumps([self.engine, self.map_hash, self.setting, question])
        return self.folder / f"{self.engine}-{hashlib.sha256(identity.encode()).hexdigest()[:24]}.{suffix}"

    def get(self, question: object, read: Callable[[Any], T], compute: Callable[[], tuple[Any, str]]) -> tuple[T, str]:
        """The answer and the engine's version. `compute` gives both as JSON values; `read` checks the answer.

        That the map has no route is an answer too, and is raised again as NoRouteError.
        """
        path = self.path(question, "json")
        if not self.refresh:
            with suppress(OSError, ValueError, KeyError, TypeError):  # absent or damaged: compute it again
                return _opened(json.loads(path.read_bytes()), read, path)
        record: dict[str, Any] = {"format_version": FORMAT_VERSION, "engine": self.engine, "map_hash": self.map_hash}
        try:
            record["answer"], record["engine_version"] = compute()
        except NoRouteError as error:
            record["no_route"] = str(error)
        with suppress(InputError, OSError):  # a read-only cache only costs time
            write_text(path, json.dumps(record, separators=(",", ":")))
        return _opened(record, read, path)


def _opened(record: Any, read: Callable[[Any], T], path: Path) -> tuple[T, str]:
    if record["format_version"] > FORMAT_VERSION:
        raise RouterError(f"{path} was saved by a newer routeval: upgrade, or delete the file")
    if "no_route" in record:
        raise NoRouteError(str(record["no_route"]))
    return read(record["answer"]), str(record["engine_version"])


def route_to_json(route: Route) -> dict[str, Any]:
    return {"distance_m": round(route.distance_m, 1), "duration_s": round(route.duration_s, 1), "line": route.line}


def route_from_json(data: Any) -> Route:
    line = np.array(data["line"], np.float64)
    if line.ndim != 2 or line.shape[1] != 2 or not np.isfinite(line).all():
        raise ValueError("not a line")
    return Route(line.tolist(), float(data["distance_m"]), float(data["duration_s"]))


def matrix_to_json(matrix: Matrix) -> dict[str, Any]:
    durations = None if matrix.duration_s is None else matrix.duration_s.tolist()
    return {"distance_m": matrix.distance_m.tolist(), "duration_s": durations}


def matrix_from_json(data: Any, size: int) -> Matrix:
    tables = np.array([data["distance_m"], data["duration_s"]], np.float64)
    if tables.shape != (2, size, size) or not np.isfinite(tables).all():
        raise ValueError("not a full table")
    return Matrix(*tables)
