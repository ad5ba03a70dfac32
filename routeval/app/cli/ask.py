"""`routeval ask`: put the scenarios to models, and grade what they say."""

import argparse
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from routeval.app.cli import grade, options
from routeval.app.cli.output import caution, note_if_slow, one_line, progress, say, warn
from routeval.app.cli.report import report_choices
from routeval.core.errors import InputError, RoutevalError, ScenarioError

if TYPE_CHECKING:
    from routeval.app.grader import Grader
    from routeval.core.scenario import Scenario
    from routeval.core.transcript import Transcript
    from routeval.models.client import ChatModel


def register(subparsers: options.Subparsers) -> None:
    about = "ask models for directions, grade them, and write the report"
    epilog = (
        "The key is read from $OPENAI_API_KEY; a local server needs none. Replies are kept in the output folder: the"
        " same command again asks only for what is missing, and another model joins the same scoreboard."
    )
    parser = subparsers.add_parser("ask", help=about, description=about, epilog=epilog)
    parser.add_argument(
        "scenarios", nargs="*", metavar="SCENARIO", help='ids, .toml files or "austin-*" (default: all in --prompts)'
    )
    parser.add_argument("--model", action="append", required=True, metavar="NAME", help="repeat it for more models")
    add_model_options(parser)
    parser.add_argument("--repeats", type=options.positive, default=1, metavar="N", help="answers to each scenario")
    parser.add_argument(
        "--pushes", type=int, choices=range(3), default=2, help="how often to ask again after a refusal (default: 2)"
    )
    parser.add_argument("--system", metavar="TEXT", help="a system prompt")
    options.add_prompts(parser)
    grade.add_grading_options(parser)
    parser.set_defaults(run=run)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--base-url", metavar="URL", help="such as http://localhost:11434/v1 (default: $OPENAI_BASE_URL, else OpenAI)"
    )
    parser.add_argument(
        "--concurrency", type=options.positive, default=4, metavar="N", help="requests at a time (default: 4)"
    )
    parser.add_argument("--temperature", type=options.number, metavar="T", help="default: the server's")
    parser.add_argument("--max-tokens", type=options.positive, metavar="N", help="for a reply (default: the server's)")
    parser.add_argument(
        "--timeout", type=options.positive, default=600, metavar="SECONDS", help="for a request (default: 600)"
    )
    parser.add_argument(
        "--retries", type=int, choices=range(11), default=3, metavar="N", help="of a failed request (default: 3)"
    )


def model_of(name: str, args: argparse.Namespace) -> "ChatModel":
    from routeval.models.client import ChatModel

    if not name.strip():
        raise InputError("--model needs a name")
    settings = {"temperature": args.temperature, "max_tokens": args.max_tokens, "retries": args.retries}
    return ChatModel(name, args.base_url, timeout_s=args.timeout, **settings)


def run(args: argparse.Namespace) -> int:
    from routeval.app.grader import Grader
    from routeval.models.asking import Question, ask_all
    from routeval.models.replies import reply_log
    from routeval.report.folder import claim_folder

    models = [model_of(name, args) for name in dict.fromkeys(args.model)]
    grader = Grader(options.catalog_of(args), options.cache_of(args), args.router)
    scenarios = grader.catalog.chosen(args.scenarios)
    choices = report_choices(args)
    claim_folder(args.out, [args.models], grader.catalog.ids, maps=not args.no_maps)
    _open_maps(scenarios, grader)
    questions = [  # model by model, since a local server holds one at a time
        Question(model, scenario, repeat, args.pushes, args.system)
        for model in models
        for scenario in scenarios
        for repeat in range(1, args.repeats + 1)
    ]
    with reply_log(args.out) as log:
        with progress("Asking", len(questions)) as advance:
            waiting = "saving the replies that are on their way; the same command goes on from here"
            asked = ask_all(questions, log, args.concurrency, advance, lambda: warn(waiting))
        say(f"Replies: {log.asked:,} new, {log.reused:,} from an earlier run in {args.out}.")
        _tell_usage(asked)
        transcripts = [*_kept(args, grader, asked), *asked]
        return grade.grade_and_tell(transcripts, len(transcripts), grader, choices, args)


def _open_maps(scenarios: Sequence["Scenario"], grader: "Grader") -> None:
    """Before any token is paid for."""
    with note_if_slow("opening the maps; the first use of one also indexes it"):
        for scenario in scenarios:
            try:
                grader.setting(scenario)
            except RoutevalError as error:
                raise ScenarioError(f"nothing was asked, because {scenario.id} cannot be graded: {error}") from error


def _kept(args: argparse.Namespace, grader: "Grader", asked: Sequence["Transcript"]) -> Iterator["Transcript"]:
    """The folder's other answers to these scenarios, and to any that was asked here and is worded as it was then."""
    from routeval.core.folder import RESULTS_FILE
    from routeval.core.transcript import BASELINE_MODELS
    from routeval.results.store import read_answers
    from routeval.scenarios.files import scenario_digest

    anew = {(each.model, each.scenario) for each in asked}
    at_hand = {*grader.catalog.own_ids, *(each.scenario for each in asked)}
    for result, old in read_answers(args.out) if (args.out / RESULTS_FILE).is_file() else ():
        if not (old and old.messages) or (old.model, old.scenario) in anew or old.scenario not in grader.catalog:
            continue
        if args.baselines and old.model in BASELINE_MODELS:
            continue
        if old.scenario in at_hand or old.messages[-1].seconds is not None:
            scenario = grader.catalog.by_id(old.scenario)
            if old.messages[0].content == scenario.prompt or result.scenario_hash == scenario_digest(scenario):
                yield old


def _tell_usage(transcripts: Sequence["Transcript"]) -> None:
    for model in dict.fromkeys(each.model for each in transcripts):
        answers = [each.messages for each in transcripts if each.model == model and not each.messages[-1].error]
        if not answers:
            continue
        messages = [message for answer in answers for message in answer]
        sent, written = sum(m.input_tokens or 0 for m in messages), sum(m.output_tokens or 0 for m in messages)
        tokens = f"{sent:,} tokens in, {written:,} out" if sent or written else "the server counts no tokens"
        say(one_line(f"{model}: {tokens}; {sum(m.seconds or 0 for m in messages) / len(answers):.1f} s an answer."))
        if cut := sum(answer[-1].truncated for answer in answers):
            caution(f"{cut} of {len(answers)} answers of {model} were cut off, and are graded as far as they go")
