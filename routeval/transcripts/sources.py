"""The files behind the paths that a user names: folders are walked, and archives opened."""

import gzip
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from routeval.core.errors import InputError
from routeval.core.files import MEGABYTE, open_binary, size_words, text_pieces
from routeval.core.folder import RESULTS_FILE

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:  # Inspect's logs are compressed with Zstandard
    from backports.zstd import ZstdError, zipfile

MAX_UNPACKED_BYTES = 16_384 * MEGABYTE
MAX_PACKING_RATIO = 1000  # real chats pack about ten to one
SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".md", ".markdown", ".eval", ".zip", ".gz")

_READ_ERRORS = (OSError, EOFError, zlib.error, zipfile.BadZipFile, ZstdError, RuntimeError, ValueError, OverflowError)
_CONVERSATIONS = re.compile(r"conversations(-\d+)?\.json")
_INSPECT_HEADERS = ("header.json", "_journal/start.json")


@dataclass(frozen=True)
class Source:
    name: str  # for messages
    short_name: str  # for ids: the path below what the user named, without its suffix
    open: Callable[[], IO[bytes]]
    named: bool  # the user asked for this very file, so it is an error if it holds no transcript
    size: int
    inspect_header: "Source | None" = None  # set if this is one sample of an Inspect log

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def pieces(self) -> Iterator[str]:
        """Its text, by lines or parts of a long line. Raises InputError."""
        try:
            with self.open() as file:
                unpacked, limit = 0, _unpacked_limit(self.size)
                for piece in text_pieces(file, self.name):
                    unpacked += len(piece)
                    if unpacked > limit and isinstance(file, gzip.GzipFile):
                        raise InputError(f"{self.name}: unpacks to more than the limit of {size_words(limit)}")
                    yield piece
        except _READ_ERRORS as error:
            raise InputError(f"{self.name}: cannot read it: {error}") from error


def _unpacked_limit(packed: int) -> int:
    return min(MAX_UNPACKED_BYTES, max(64 * MEGABYTE, packed * MAX_PACKING_RATIO))


@contextmanager
def files_under(paths: Sequence[Path]) -> Iterator[list[Source]]:
    """Raises InputError at once if a path does not exist. A pipe is saved aside, so that it can be read twice."""
    with tempfile.TemporaryDirectory(prefix="routeval-") as scratch:
        found = []
        for number, path in enumerate(paths):
            if str(path) != "-" and not path.exists():
                raise InputError(f"{path}: no such file or folder")
            if path.is_dir():
                found += [_file(file, str(file), file.relative_to(path).as_posix(), False) for file in _walk(path)]
            elif path.is_file():
                found.append(_file(path, str(path), path.name, True))
            else:
                with Path(scratch, str(number)).open("wb") as copy:
                    shutil.copyfileobj(sys.stdin.buffer if str(path) == "-" else open_binary(path), copy)
                found.append(_file(Path(copy.name), "stdin" if str(path) == "-" else str(path), "stdin", True))
        yield found


def file_paths(paths: Sequence[Path]) -> Iterator[Path]:
    """The paths, with each folder replaced by the files that are read from it."""
    for path in paths:
        yield from _walk(path) if path.is_dir() else [path]


def _file(path: Path, name: str, short_name: str, named: bool) -> Source:
    return Source(name, _stem(short_name), partial(open_binary, path), named, path.stat().st_size)


def _stem(name: str) -> str:
    return re.sub(r"(?<=.)\.[A-Za-z]+(\.gz)?$", "", name)


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _wanted(names: list[str]) -> list[str]:
    """The files of one folder or archive that may hold transcripts, in the order that a person would list them."""
    paths = [PurePosixPath(name) for name in sorted(names, key=_natural)]
    paths = [path for path in paths if not any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts)]
    exported = [path for path in paths if _CONVERSATIONS.fullmatch(path.name)]
    if exported and any(path.name in ("user.json", "users.json", "chat.html") for path in paths):
        return [str(path) for path in exported]  # the rest of an export is the account and its attachments
    return [str(path) for path in paths if path.suffix.lower() in SUFFIXES and path.stem.lower() != "readme"]


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top):
        wanted = _wanted(names)
        if RESULTS_FILE in names and "scoreboard.csv" in names:  # an output folder of ours
            wanted, subfolders[:] = [name for name in wanted if name == "transcripts.jsonl" and Path(folder) == top], []
        subfolders[:] = sorted((name for name in subfolders if not name.startswith((".", "__"))), key=_natural)
        yield from (path for name in wanted if (path := Path(folder, name)).is_file())


def unpacked(source: Source) -> Iterator[Source]:
    """The file itself, or what it holds if it is an archive. Raises InputError."""
    with source.open() as file:
        magic = file.read(4)
    if magic[:2] == b"\x1f\x8b":
        yield Source(source.name, source.short_name, partial(_gunzip, source), source.named, source.size)
    elif magic in (b"PK\x03\x04", b"PK\x05\x06"):
        with source.open() as file:
            try:
                archive = zipfile.ZipFile(file)
            except _READ_ERRORS as error:
                raise InputError(f"{source.name}: a damaged zip archive ({error}); download it again") from error
            yield from _members(archive, source)
    else:
        yield source


def _gunzip(source: Source) -> IO[bytes]:
    file = gzip.GzipFile(fileobj=source.open(), mode="rb")
    file.myfileobj = file.fileobj  # type: ignore[assignment]  # so that closing it closes the file beneath
    return file  # type: ignore[return-value]


def _members(archive: zipfile.ZipFile, source: Source) -> Iterator[Source]:
    infos = {str(PurePosixPath(info.filename)): info for info in archive.infolist()}
    if "[Content_Types].xml" in infos or "mimetype" in infos:
        raise InputError(f"{source.name}: an office document; save it as CSV or as plain text")
    header_name = next((name for name in _INSPECT_HEADERS if name in infos), None)
    names = [name for name in _wanted(list(infos)) if not name.lower().endswith((".zip", ".gz", ".eval"))]
    if sum(infos[name].file_size for name in names) > (limit := _unpacked_limit(source.size)):
        raise InputError(f"{source.name}: unpacks to more than the limit of {size_words(limit)}")

    def member(name: str, header: Source | None = None) -> Source:
        named = header is not None or bool(_CONVERSATIONS.fullmatch(PurePosixPath(name).name))
        opener = partial(archive.open, infos[name])
        return Source(f"{source.name}/{name}", _stem(name), opener, named, infos[name].file_size, header)

    if header_name and any(name.startswith("samples/") for name in names):
        header = member(header_name)
        yield from (member(name, header) for name in names if name.startswith("samples/"))
    else:
        yield from map(member, names)
