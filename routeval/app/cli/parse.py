"""`routeval parse`: what routeval reads in each transcript, before any map is opened."""

import argparse
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from routeval.app.cli import options
from routeval.app.cli.output import caution, one_line, print_json, say, warn
from routeval.core.errors import InputError, ScenarioError

if TYPE_CHECKING:
    from routeval.core.transcript import Transcript
    from routeval.scenarios.catalog import Catalog

FORMAT_VERSION = 1


def register(subparsers: options.Subparsers) -> None:
    about = "show the refusals and steps that are read in each transcript (no map needed)"
    parser = subparsers.add_parser("parse", help=about, description=about)
    options.add_transcripts(parser)
    options.add_json(parser, "print a line of JSON for each transcript")
    options.add_prompts(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from routeval.app.intake import Intake
    from routeval.results.store import error_result
    from routeval.transcripts.chat import Unreadable

    catalog = options.catalog_of(args)
    intake = Intake(args.transcripts, catalog, args.model, args.scenario, need_scenario=False)
    readable = errors = 0
    for item in intake:
        line = {"id": item.id, "scenario": item.scenario, "model": item.model, "format_version": FORMAT_VERSION}
        try:
            if isinstance(item, Unreadable):
                raise item.error
            readable += 1
            line |= _reading(item, catalog)
        except Exception as error:
            failure = error_result(item.id, item.scenario, item.model, error)
            line |= {"status": "error", "error": failure.error, "reason": failure.reason, "refusals": 0, "steps": []}
            warn(one_line(failure.reason if isinstance(item, Unreadable) else f"{item.id}: {failure.reason}", 500))
            errors += 1
        if args.json:
            print_json(line)
        elif line["status"] != "error":
            _show(line)
    if words := intake.skipped_words():
        caution(words)
    if not readable:
        raise InputError("found no transcripts to read")
    return 1 if errors else 0


def _reading(transcript: "Transcript", catalog: "Catalog") -> dict[str, Any]:
    from routeval.parse.replies.reading import read_transcript

    scenario = None
    with suppress(ScenarioError):
        scenario = catalog.by_id(transcript.scenario) if transcript.scenario in catalog else None
    reading = read_transcript(transcript, scenario)
    reply = "" if reading.message_index is None else transcript.messages[reading.message_index].content
    return {
        "status": "no_route" if reading.message_index is None else "route",
        "refusals": reading.refusals,
        "message_index": reading.message_index,
        "mode": reading.mode,
        "language": reading.language,
        "steps": [{"text": reply[slice(*step.span)], **asdict(step)} for step in reading.steps],
    }


def _show(line: dict[str, Any]) -> None:
    route = "no route" if line["status"] == "no_route" else f"{len(line['steps'])} steps, mode {line['mode']}"
    say(f"{one_line(line['id'])}: {route}, {line['refusals']} refusal{'s' * (line['refusals'] != 1)}")
    for number, step in enumerate(line["steps"], 1):
        say(f"  {number:>3}. {one_line(step['text'], 110)}")
