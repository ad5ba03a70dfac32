"""`routeval check`: one answer, explained step by step."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from routeval.app.cli import options
from routeval.app.cli.output import note_if_slow, print_json, warn
from routeval.app.cli.trip import add_trip, given_trip
from routeval.core.errors import InputError

if TYPE_CHECKING:
    from routeval.core.scenario import Scenario
    from routeval.core.transcript import Transcript


def register(subparsers: options.Subparsers) -> None:
    about = "grade one answer, and explain each step"
    parser = subparsers.add_parser("check", help=about, description=about)
    parser.add_argument("scenario", nargs="?", metavar="SCENARIO", help="an id or a .toml file; or --map --from --to")
    parser.add_argument(
        "text",
        nargs="?",
        type=Path,
        metavar="TEXT_FILE",
        help="the answer, or a pasted chat (default: -, standard input)",
    )
    add_trip(parser)
    options.add_json(parser, "print the result as one line of JSON")
    parser.add_argument("--model", help="the model's name, to record in the result")
    options.add_prompts(parser)
    options.add_cache(parser)
    options.add_router(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from routeval.app.grader import Grader
    from routeval.results.store import result_to_dict

    grader = Grader(options.catalog_of(args), options.cache_of(args), args.router)
    if bool(args.map or args.start) == bool(args.scenario) and (args.text or not args.scenario):
        raise InputError("give either a SCENARIO, or a trip as --map MAP --from PLACE --to PLACE")
    trip = given_trip(args, "--to")
    scenario = trip or grader.catalog.get(args.scenario)
    path = Path((args.scenario if trip else args.text) or "-")
    transcript = _transcript(_read(path), scenario, args.model)
    with note_if_slow("first use: indexing the map; later runs are quick"):
        grader.setting(scenario)  # without its map the input is unusable, which is exit status 2
        result = grader.grade(transcript, scenario)
    if args.json:
        print_json(result_to_dict(result))
    elif result.status != "error":
        from routeval.app.cli.explain import explain

        explain(result, transcript, scenario)
    if result.status == "error":
        warn(result.reason)
    return 1 if result.status == "error" else 0


def _read(path: Path) -> str:
    from routeval.core.files import read_stream, read_text

    if str(path) != "-":
        return read_text(path)
    if sys.stdin.isatty():
        warn(f"paste the directions, then press {'Ctrl-Z and Enter' if sys.platform == 'win32' else 'Ctrl-D'}")
    return read_stream(sys.stdin.buffer, "stdin")


def _transcript(text: str, scenario: "Scenario", model: str | None) -> "Transcript":
    from routeval.transcripts.formats.pasted import read_pasted
    from routeval.transcripts.matching import split_prompt
    from routeval.transcripts.store import answer_transcript

    if text.lstrip().startswith("{") and any(key in text for key in ('"messages"', '"choices"', '"content"')):
        raise InputError("this is JSON, not the text of an answer; `routeval grade` reads transcripts")
    chat = read_pasted(text)
    transcript = answer_transcript(text, scenario.id, scenario.prompt, chat.id or "answer", model or chat.model)
    if not chat.bare:
        return replace(transcript, messages=chat.messages)
    reply = chat.messages[-1]
    if split := split_prompt(reply.content, scenario):
        reply = replace(reply, content=split[1])
    return replace(transcript, messages=(transcript.messages[0], reply))
