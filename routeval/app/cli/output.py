"""Terminal output in which users' text stays text: no escape codes, and no markup."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from routeval.core.files import json_line

if TYPE_CHECKING:
    from rich.console import Console

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text without control codes. Newlines and tabs stay."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, width: int | None = None) -> str:
    line = printable(" ".join(text.split()))
    return line if width is None or len(line) <= width else f"{line[: width - 1]}…"


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(f"routeval: {printable(text)}", file=sys.stderr)


def caution(text: str) -> None:
    """For what does not stop the command, so that it is not taken for a failure."""
    warn(f"warning: {one_line(text)}")


def print_json(value: Any) -> None:
    sys.stdout.write(json_line(value))


def console(stderr: bool = False) -> "Console":
    """A console that reads no markup in strings. Pass users' text through `printable` first."""
    from rich.console import Console

    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=160 if piped else None)


@contextmanager
def progress(label: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """A progress bar on standard error, if that is a terminal. Yields a function that advances it by an amount."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich import progress as bars

    clock = bars.TimeElapsedColumn() if total is None else bars.TimeRemainingColumn()
    columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.MofNCompleteColumn(), clock)
    # No refreshing thread, since a batch forks its workers while the bar is up.
    bar = bars.Progress(
        *columns, console=console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    task, drawn = bar.add_task(one_line(label), total=total), 0.0

    def advance(amount: float) -> None:
        nonlocal drawn
        bar.advance(task, amount)
        if time.monotonic() > drawn + 0.1:
            drawn = time.monotonic()
            bar.refresh()

    with bar:
        yield advance


@contextmanager
def note_if_slow(text: str, seconds: float = 2.0) -> Iterator[None]:
    """Tell someone at a terminal why they are waiting."""
    timer = threading.Timer(seconds, warn if sys.stderr.isatty() else str, [text])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
