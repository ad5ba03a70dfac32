"""JSON values from a stream of text, one at a time: JSON lines, whole documents, or the items of an array.

Only one value is in memory at once, and a broken one costs no more than itself.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from routeval.core.errors import InputError
from routeval.core.files import MEGABYTE, size_words, unfenced

MAX_VALUE_BYTES = 256 * MEGABYTE

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,\x00\x1e]*")
_NO_RECORDS = re.compile(r"\[\s*[^\s{\[\]]")  # such as a log's "[INFO]" among the lines
_CUT_LINE = re.compile(r"\{[ \t]*\S.*\n+(\{|\Z)")
_LONGEST_TOKEN = 12  # a decoder that fails this near the end may only need more text


class _Window:
    """The part of the text that has been fetched and not yet used."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self.pieces = iter(pieces)
        self.text, self.at, self.line = "", 0, 1

    def grow(self) -> bool:
        """Fetch at least as much again, so that decoding a large value afresh each time stays linear."""
        fetched, size = [], 0
        for piece in self.pieces:
            fetched.append(piece)
            size += len(piece)
            if size > len(self.text) - self.at:
                break
        self.text, self.at = "".join([self.text[self.at :], *fetched]), 0
        return size > 0

    def move_to(self, at: int) -> None:
        self.line += self.text.count("\n", self.at, at)
        self.at = at

    def next_character(self) -> str:
        while True:
            self.move_to(_BETWEEN.match(self.text, self.at).end())  # type: ignore[union-attr]
            if self.at < len(self.text) or not self.grow():
                return self.text[self.at : self.at + 1]

    def skip_past(self, mark: str) -> None:
        """Move to the last character of the next `mark`, or to the end."""
        while (found := self.text.find(mark, self.at)) < 0:
            self.move_to(max(self.at, len(self.text) - len(mark)))
            if not self.grow():
                self.move_to(len(self.text))
                return
        self.move_to(found + len(mark) - 1)

    def decode(self, limit: int) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                cut = error.pos > len(self.text) - _LONGEST_TOKEN or error.msg.startswith("Unterminated")
                if len(self.text) - self.at > limit:
                    raise InputError(f"one record is larger than the limit of {size_words(limit)}") from None
                problem = self._describe(error)
                if not (cut and self.grow()):
                    raise InputError(problem) from None
            except (ValueError, RecursionError):
                raise InputError("not valid JSON: nested too deeply, or a number is too long") from None
            else:
                self.move_to(end)
                return value

    def _describe(self, error: json.JSONDecodeError) -> str:
        lines_on, character = self.text.count("\n", self.at, error.pos), self.text[error.pos : error.pos + 1]
        if lines_on and _CUT_LINE.match(self.text, self.at):  # the decoder has run on into the next record
            return "not valid JSON: the line ends before its record does; is it cut short?"
        place = f"line {self.line + lines_on}" if lines_on else f"character {error.pos - self.at + 1}"
        hint = "; JSON needs straight double quotes" if character and character in "“”„‘’'" else ""
        hint = "; is it cut short?" if character in ("", "\n") else hint
        return f"not valid JSON: {error.msg.removesuffix(' at')} at {place}{hint}"


def json_values(pieces: Iterable[str], limit: int = MAX_VALUE_BYTES) -> Iterator[tuple[int, int, Any]]:
    """Yield (line, array, value). `array` numbers the top-level array that the value is in, or is 0.

    A value that cannot be read is yielded as an InputError.
    """
    window, arrays, inside = _Window(unfenced(pieces)), 0, False
    while character := window.next_character():
        line = window.line
        if character == ("]" if inside else "[") and not _NO_RECORDS.match(window.text, window.at):
            arrays, inside = arrays + (not inside), not inside
            window.move_to(window.at + 1)
            continue
        if not inside and window.text.startswith(("#", "//"), window.at):
            window.skip_past("\n")
            continue
        indent = window.text[max(0, window.at - 17) : window.at].rpartition("\n")[2]
        try:
            value = window.decode(limit)
        except InputError as error:
            value = error
            spread = re.compile(r"\{[ \t]*\n").match(window.text, window.at)
            window.skip_past(f"\n{indent if indent.isspace() else ''}{{" if spread else "\n")
            if inside and not window.next_character():
                yield line, arrays, InputError(f"{error}; the rest of the file was not read")
                return
        yield line, arrays * inside, value
    if inside:
        yield window.line, arrays, InputError("not valid JSON: the file ends inside an array; is it cut short?")
