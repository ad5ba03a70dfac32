"""The results so far, by a hash of all that they depend on. It is what lets a killed run resume."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from routeval.core.errors import InputError
from routeval.core.folder import JOURNAL_FILE

FORMAT_VERSION = 1

_SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA temp_store = FILE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS results (key BLOB NOT NULL UNIQUE, line BLOB NOT NULL);
CREATE TEMP TABLE used (key BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE offsets (scenario TEXT, offset INTEGER, PRIMARY KEY (scenario, offset)) WITHOUT ROWID;
CREATE TEMP TABLE ids (id TEXT PRIMARY KEY, uses INTEGER) WITHOUT ROWID;
COMMIT;
"""


class Journal:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def find(self, key: bytes) -> str | None:
        self._db.execute("INSERT OR IGNORE INTO used VALUES (?)", (key,))
        row = self._db.execute("SELECT line FROM results WHERE key = ?", (key,)).fetchone()
        try:
            return zlib.decompress(row[0]).decode() if row else None
        except (zlib.error, TypeError):
            return None

    def save(self, lines: Iterable[tuple[bytes, str]]) -> None:
        rows = ((key, zlib.compress(line.encode(), 1)) for key, line in lines)
        self._db.executemany("REPLACE INTO results VALUES (?, ?)", rows)
        self._db.commit()

    def drop_unused(self) -> None:
        self._db.execute("DELETE FROM results WHERE rowid IN (SELECT rowid FROM results WHERE key NOT IN used)")
        self._db.commit()

    def own_id(self, id: str) -> str:
        """The id as given, the first time that this run meets it; then "id~2", "id~3" and so on."""
        count = "INSERT INTO ids VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET uses = uses + 1 RETURNING uses"
        [(uses,)] = self._db.execute(count, (ascii(id),)).fetchall()
        return id if uses == 1 else self.own_id(f"{id}~{uses}")

    def note_offset(self, scenario: str, offset: int) -> None:
        """Where a result of this scenario lies in the results file. It lasts for this run only."""
        self._db.execute("INSERT INTO offsets VALUES (?, ?)", (ascii(scenario), offset))

    def offsets(self, scenario: str) -> Iterator[int]:
        rows = self._db.execute("SELECT offset FROM offsets WHERE scenario = ? ORDER BY offset", (ascii(scenario),))
        return (offset for (offset,) in rows)


@contextmanager
def open_journal(out: Path) -> Iterator[Journal]:
    """A journal that is damaged, or of another version, only saves time, so it is begun afresh. Raises InputError."""
    path = out / JOURNAL_FILE
    try:
        out.mkdir(parents=True, exist_ok=True)
        db = _connect(path) or _connect(_removed(path))
    except OSError as error:
        raise InputError(f"{out}: cannot write there ({error.strerror}); choose a folder with --out") from error
    except sqlite3.Error as error:
        raise InputError(f"{out}: cannot write there ({error}); choose a folder with --out") from error
    assert db
    try:
        yield Journal(db)
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}; if the disk is not full, delete this file and run again") from error
    finally:
        db.close()


def _connect(path: Path) -> sqlite3.Connection | None:
    db = sqlite3.connect(path, timeout=1)
    try:
        db.executescript(_SETUP)
        if db.execute("PRAGMA user_version").fetchone()[0] in (0, FORMAT_VERSION):
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            return db
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            db.close()
            raise
    db.close()
    return None


def _removed(path: Path) -> Path:
    for suffix in ("", "-wal"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
    return path
