"""Options that several commands share."""

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from routeval.core.errors import InputError

if TYPE_CHECKING:
    from routeval.scenarios.catalog import Catalog

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number of 1 or more, not {text!r}")
    return int(text)


def number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def add_prompts(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prompts", type=Path, metavar="DIR", help="the folder of scenarios (default: ./prompts)")


def add_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="DIR",
        help="where maps are kept (default: $ROUTEVAL_CACHE, else ./osm_cache if it exists, else your cache folder)",
    )


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("maps"), metavar="DIR", help="where to write (default: ./maps)"
    )


def add_router(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--router",
        default="builtin",
        help="who gives reference routes and loop prices: builtin (default), osrm, valhalla, osrm=URL or valhalla=URL",
    )


def add_overrides(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--overrides", type=Path, metavar="FILE", help="an editor's rulings (CSV or JSONL: id, score, refusals, note)"
    )


def add_json(parser: argparse.ArgumentParser, what: str = "print JSON") -> None:
    parser.add_argument("--json", action="store_true", help=what)


def add_transcripts(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "transcripts",
        nargs="+",
        type=Path,
        metavar="TRANSCRIPTS",
        help="files or folders of JSONL, chat exports, API responses, Inspect logs, CSV or text (-: standard input)",
    )
    parser.add_argument("--model", help="the model's name, where a file does not give it")
    parser.add_argument("--scenario", help="the scenario, where a file does not give it")


def prompts_of(args: argparse.Namespace) -> Path:
    return args.prompts or Path("prompts")


def catalog_of(args: argparse.Namespace) -> "Catalog":
    """The default folder may be absent; one that the user named may not."""
    from routeval.scenarios.catalog import Catalog

    if args.prompts and not args.prompts.is_dir():
        raise InputError(f"--prompts {args.prompts}: no such folder")
    return Catalog(prompts_of(args))


def cache_of(args: argparse.Namespace) -> Path:
    from routeval.network.cache import default_cache

    return args.cache or default_cache()
