"""Search indexes in the cache, by the content hash of their map. One that is damaged is built again."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from routeval.core.errors import InputError, MapError
from routeval.core.files import MEGABYTE, size_words, write_text
from routeval.network.index import Network
from routeval.network.storage import INDEX_VERSION, load_index

MAX_MAP_BYTES = 1024 * MEGABYTE
ALWAYS_HASHED_BYTES = 4 * MEGABYTE
SETTLED_S = 2.0  # a file changed more lately than this could change again and keep its time


def default_cache() -> Path:
    if chosen := os.environ.get("ROUTEVAL_CACHE"):
        return Path(chosen)
    return Path("osm_cache") if Path("osm_cache").is_dir() else platformdirs.user_cache_path("routeval")


def check_size(path: Path) -> None:
    if path.is_file() and path.stat().st_size > MAX_MAP_BYTES:
        raise MapError(
            f"{path}: larger than the limit of {size_words(MAX_MAP_BYTES)}. Cut the part that you need from a PBF with"
            " `routeval map import FILE --bbox WEST,SOUTH,EAST,NORTH`, or from any extract with `osmium extract --bbox`"
        )


def content_hash(path: Path, cache: Path) -> str:
    """A large file is read again only if it has been touched, moved or replaced."""
    try:
        with path.open("rb") as file:
            stat = os.fstat(file.fileno())
            note = (
                cache / "hashes" / f"{stat.st_dev}-{stat.st_ino}-{stat.st_size}-{stat.st_mtime_ns}-{stat.st_ctime_ns}"
            )
            is_noted = stat.st_size > ALWAYS_HASHED_BYTES and time.time() - stat.st_ctime > SETTLED_S
            with suppress(OSError, ValueError):
                if is_noted and len(noted := bytes.fromhex(note.read_text())) == hashlib.sha256().digest_size:
                    return noted.hex()
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise MapError(f"{path}: cannot open the map: {error.strerror}") from error
    if is_noted:
        with suppress(InputError, OSError):  # a read-only cache only costs time
            write_text(note, digest)
    return digest


def index_folder(cache: Path, map_hash: str) -> Path:
    return cache / "index" / f"{map_hash[:24]}-v{INDEX_VERSION}"


def open_network(path: Path, cache: Path) -> Network:
    """The index of a map file, built on first use. Raises MapError."""
    check_size(path)
    map_hash = content_hash(path, cache)
    folder = index_folder(cache, map_hash)
    with suppress(MapError):
        return load_index(folder)
    from routeval.network.importer import import_index  # a warm run needs none of its libraries

    import_index(path, map_hash, folder, cache / "importing")
    return load_index(folder)
