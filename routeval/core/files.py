"""Reading files as people save them, and writing files that are whole or absent."""

import codecs
import hashlib
import io
import itertools
import json
import os
import re
import secrets
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import msgspec

from routeval.core.errors import InputError

MEGABYTE = 1 << 20
MAX_TEXT_BYTES = 64 * MEGABYTE
MAX_LINE_BYTES = 64 * MEGABYTE
MOST_NAMED = 5

_UNDECODED = re.compile("[\udc80-\udcff]")
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def size_words(size: int) -> str:
    return f"{size // MEGABYTE} MB" if size >= MEGABYTE else f"{size} bytes"


def some_of(names: Sequence[str], count: int = 0) -> str:
    """The first few names, out of `count` if they are not all here."""
    more = max(count, len(names)) - len(names[:MOST_NAMED])
    return ", ".join(name[:200] for name in names[:MOST_NAMED]) + (f" and {more:,} more" if more else "")


def open_binary(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: cannot open it: {error.strerror}") from error


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """A text file in UTF-8, UTF-16, UTF-32 or Windows-1252, with every line ending as "\\n". Raises InputError."""
    with open_binary(path) as file:
        return read_stream(file, str(path), limit)


def read_stream(file: IO[bytes], name: str, limit: int = MAX_TEXT_BYTES) -> str:
    data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name}: larger than the limit of {size_words(limit)}")
    return "".join(text_lines(io.BytesIO(data), name, limit))


def read_lines(path: Path, limit: int | None = MAX_LINE_BYTES) -> Iterator[str]:
    """Like `read_text`, a line at a time, so that the file may be of any size."""
    with open_binary(path) as file:
        yield from text_lines(file, str(path), limit) if limit else text_pieces(file, str(path), -1)


def text_lines(file: IO[bytes], name: str, limit: int = MAX_LINE_BYTES) -> Iterator[str]:
    for number, line in enumerate(text_pieces(file, name, limit + 1), 1):
        if len(line) > limit:
            raise InputError(f"{name}:{number}: the line is longer than the limit of {size_words(limit)}")
        yield line


def text_pieces(file: IO[bytes], name: str, size: int = MEGABYTE) -> Iterator[str]:
    """The file's lines, with any that is longer than `size` characters cut into pieces. The file is closed after."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    encoding = _encoding(buffered.peek(4096)[:4096], name)
    # Decoding never fails here: a line that is not UTF-8 is read again below, so one file may mix encodings.
    with io.TextIOWrapper(buffered, encoding, "surrogateescape" if encoding == "utf-8" else "replace") as text:
        while line := text.readline(size):
            if not line.isascii():
                line = line.removeprefix("\ufeff")  # files that were joined have a mark at each seam
                if _UNDECODED.search(line):
                    line = line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
            yield line.removesuffix("\x1a")  # the end-of-file mark of DOS tools


def _encoding(head: bytes, name: str) -> str:
    """Only UTF-16 and UTF-32 are detected, by their zero bytes: a guess among code pages would garble street names."""
    if b"\0" not in head.rstrip(b"\0") and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-8"
    from charset_normalizer import from_bytes

    whole = (head[: len(head) - cut] for cut in (0, 2))  # the head may end inside a surrogate pair
    found = (from_bytes(each, cp_isolation=_WIDE_ENCODINGS, threshold=1).best() for each in whole)
    if (best := next(filter(None, found), None)) and (best.bom or head.count(0) > len(head) / 4):
        return best.encoding
    if head.rstrip(b"\0").count(0) > 2:
        raise InputError(f"{name}: not a text file")
    return "utf-8"


def json_line(value: Any) -> str:
    """One line of JSONL. It is ASCII, so that any text survives, a lone surrogate included."""
    return json.dumps(value, separators=(",", ":")) + "\n"


def parse_own_json(text: str | bytes) -> Any:
    """Quickly read what routeval wrote. Raises ValueError."""
    try:
        return msgspec.json.decode(text)
    except (ValueError, msgspec.DecodeError):  # it refuses a lone surrogate
        return json.loads(text)


@contextmanager
def atomic_open(path: Path, mode: str = "w") -> Iterator[IO[Any]]:
    """Write beside `path` and rename at the end, so that nobody sees half a file. `mode` is "w" or "wb"."""
    draft = path.with_name(f".{path.name[:200]}.{secrets.token_hex(4)}.draft")
    options: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "errors": "replace", "newline": ""}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open(mode, **options) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with atomic_open(path) as file:
        file.write(text)


def spare_inputs(inputs: Iterable[Path | None], outputs: Iterable[Path]) -> None:
    """Raises InputError if an output is one of the inputs, under whatever name. "-" is standard input."""
    existing = {identity: path for path in outputs if (identity := _identity(path))}
    for path in filter(None, inputs) if existing else ():
        if output := existing.get(_identity(path) or (0, 0)):
            raise InputError(f"{output} is an input, and would be overwritten; move it, or write elsewhere")


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if str(path) == "-" else path.stat()
        return status.st_dev, status.st_ino
    return None


def safe_name(identifier: str) -> str:
    """A file name, valid on every system, that no other id shares. A plain lower-case id is kept as it is."""
    plain = unicodedata.normalize("NFKD", identifier).encode("ascii", "ignore").decode().lower()
    plain = re.sub(r"[^a-z0-9_.-]+", "-", plain)[:80].strip("-.")
    if plain == identifier and plain and plain != "index" and not _RESERVED_ON_WINDOWS.match(plain):
        return plain
    digest = hashlib.sha256(identifier.encode("utf-8", "surrogatepass")).hexdigest()[:10]
    return f"{plain.replace('.', '-') or 'id'}-{digest}"


def safe_cell(value: object) -> str:
    """Text that a spreadsheet will not run as a formula. Numbers stay numbers."""
    if value is None:
        return ""
    text = str(value)
    risky = isinstance(value, str) and (text.lstrip()[:1] in ("=", "+", "-", "@") or text[:1] in ("\t", "\r"))
    return f"'{text}" if risky else text


def unfenced(lines: Iterable[str]) -> Iterator[str]:
    """The lines without the Markdown code fence that data copied from a chat has. They keep their numbers."""
    lines = iter(lines)
    first = next(lines, "")
    if not re.fullmatch(r"```\w*\s*", first):
        yield from itertools.chain([first], lines)
        return
    tail = ["\n"]  # the last line with text on it, and the blank ones since
    for line in lines:
        if line.strip():
            yield from tail
            tail = []
        tail.append(line)
    yield from tail[tail[0].strip() == "```" :]


def plain_key(key: str) -> str:
    """A heading or key without its letter case and spacing: " Route Score " is "route_score"."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", key).casefold()).strip("_")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The words to add to a message about an unknown `word`; empty if no choice is near it."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(word[:200], list(choices), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=65)
    return f'; did you mean "{best[0]}"?' if best else ""
