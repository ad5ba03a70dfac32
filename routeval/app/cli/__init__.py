"""The `routeval` command.

Each command is a module here with `register(subparsers)`, which adds its parser and calls `set_defaults(run=...)`.
`run(args)` returns the exit status. A module imports anything heavy only when it runs.
"""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from routeval.core.errors import RoutevalError
from routeval.core.version import __version__

COMMANDS: list[str] = [
    "demo",
    "ask",
    "grade",
    "walk",
    "compare",
    "check",
    "parse",
    "agree",
    "report",
    "review",
    "loop",
    "scenario",
    "map",
    "serve",
]


def build_parser(commands: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="routeval",
        description="Grade free-text directions on OpenStreetMap.",
        epilog="Exit status: 0 done, 1 some transcripts could not be graded, 2 wrong usage or unusable input,"
        " 3 a gate failed.",
    )
    parser.add_argument("--version", action="version", version=f"routeval {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in commands:
        importlib.import_module(f"routeval.app.cli.{command}").register(subparsers)
    return parser


def _tune_process() -> None:
    """Before NumPy is imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    gc.set_threshold(20_000, 10, 10)
    atexit.register(gc.freeze)  # or Python walks every object on its way out


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # the process is ours
        argv = sys.argv[1:]
        _tune_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    args = build_parser(argv[:1] if argv and argv[0] in COMMANDS else COMMANDS).parse_args(argv)
    try:
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (RoutevalError, OSError) as error:
        from routeval.app.cli.output import warn

        named = isinstance(error, OSError) and error.filename
        warn(f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and named else str(error))
        return 2
    except KeyboardInterrupt:
        print("routeval: interrupted", file=sys.stderr)
        return 130
