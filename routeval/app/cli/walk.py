"""`routeval walk`: let a model, a baseline or a person move through the streets."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from routeval.app.cli import options
from routeval.app.cli.ask import add_model_options, model_of
from routeval.app.cli.output import caution, note_if_slow, one_line, progress, say, warn
from routeval.core.errors import InputError, RoutevalError
from routeval.core.files import some_of
from routeval.walk.episode import KINDS, VIEWS

if TYPE_CHECKING:
    from routeval.app.grader import Grader
    from routeval.core.scenario import Scenario
    from routeval.walk.episode import Episode
    from routeval.walk.tasks import Task, Told
    from routeval.walk.world import Rules

AGENTS = "random", "wall", "dfs", "shortest", "reader", "scout"
_OBEYING = {"reader", "scout"}
LIVE_PACE_S = 0.3  # a round, so that the eye can follow
LAST_LOOK_S = 2.0  # for the live page to fetch the ending


def register(subparsers: options.Subparsers) -> None:
    about = "let a model find its way through the streets, junction by junction"
    epilog = (
        "The key is read from $OPENAI_API_KEY; a local server needs none. The same command again goes on where an"
        " interrupted run stopped, and other agents join the same folder."
    )
    parser = subparsers.add_parser("walk", help=about, description=about, epilog=epilog)
    add = parser.add_argument
    add("scenarios", nargs="*", metavar="SCENARIO", help="ids, files or patterns (default: --prompts, else the demo's)")
    who = parser.add_mutually_exclusive_group(required=True).add_argument
    who("--model", action="append", metavar="NAME", help="repeat it for more models")
    who("--agent", action="append", choices=AGENTS, help="a baseline that needs no model; repeat it for more")
    who("--play", action="store_true", help="try it yourself, in the browser")
    who("--rescore", type=Path, metavar="DIR", help="score saved episodes under --rounds, --moves or --collisions")
    add("--task", choices=KINDS, help="default: find")
    add(
        "--directions",
        type=Path,
        metavar="PATH",
        help="to follow: answers, or their results folder (default: a router's)",
    )
    add(
        "--context",
        action="append",
        metavar="POLICY",
        help="full (default), window, notes or FILE.py:CLASS; repeatable",
    )
    add("--view", choices=VIEWS, default="text", help="picture adds a drawing; blind shows nothing (default: text)")
    add("--look-gate", action="store_true", help="refuse a move until the agent has looked")
    add("--rounds", type=options.positive, metavar="N", help="default: 50 or more, by the length of the task")
    add("--moves", type=_count, metavar="N", help="with --rescore: the most that are allowed")
    add("--collisions", type=_count, metavar="N", help="with --rescore: the most that are allowed")
    add("--seed", type=int, default=0, metavar="N", help="of the errands and the random agent (default: 0)")
    add("--repeats", type=options.positive, default=1, metavar="N", help="episodes of each, with the seeds that follow")
    add("--live", action="store_true", help="show the run in the browser as it goes")
    add("--port", type=_count, default=0, help="for --live and --play (default: any free one)")
    add("--no-maps", action="store_true", help="write the episodes and their figures, and no replay")
    options.add_json(parser, "print a JSON line for each agent's figures")
    add_model_options(parser)
    for add_option in (options.add_prompts, options.add_out, options.add_cache):
        add_option(parser)
    parser.set_defaults(run=run)


def _count(text: str) -> int:
    return 0 if text == "0" else options.positive(text)


def run(args: argparse.Namespace) -> int:
    from routeval.app.cli.walk_board import show_board

    if args.rescore:
        from routeval.results.episodes import read_episodes
        from routeval.walk.episode import Budget, scored

        budget = Budget(args.rounds, args.moves, args.collisions)
        show_board([scored(each, budget) for each in read_episodes(args.rescore)], args.json)
        return 0
    from routeval.app.walking.running import saved_episodes
    from routeval.core.folder import EPISODES_FILE
    from routeval.report.walk import site
    from routeval.walk.world import Rules

    _check_usage(args)
    rules = Rules(args.view, args.look_gate, args.rounds)
    site.claim_walk_folder(args.out)
    tasks, left_out = _tasks(args)
    episodes = _play(args, tasks, rules) if args.play else _walk(args, tasks, rules)
    show_board(saved_episodes(args.out), args.json)
    errors = [each for each in episodes if each.status == "error"]
    for reason in dict.fromkeys(each.reason for each in errors):
        warn(one_line(f"{some_of([each.id for each in errors if each.reason == reason])}: {reason}"))
    if errors:
        warn("unfinished episodes are in no mean; the same command goes on from where they stopped")
    if not args.json:
        say(f"Saved in {args.out / EPISODES_FILE}." + f" Open {args.out / site.PAGE}" * (not args.no_maps))
    return int(bool(errors or left_out))


def _check_usage(args: argparse.Namespace) -> None:
    agents = set(args.agent or ())
    args.task = args.task or ("follow" if args.directions or agents & _OBEYING else "find")
    if args.moves is not None or args.collisions is not None:
        raise InputError("--moves and --collisions go with --rescore: walk first, then score under any such budget")
    if args.task != "follow" and (args.directions or agents & _OBEYING):
        raise InputError("--directions, and the agents reader and scout, are for --task follow")
    if args.view == "blind" and agents - {"shortest"}:
        raise InputError("a baseline acts on what it sees, so only --agent shortest can go with --view blind")


def _tasks(args: argparse.Namespace) -> tuple[list["Task"], int]:
    """With the count of those that cannot be set. Before any token is paid for."""
    from routeval.app.grader import Grader
    from routeval.app.walking.tasks import task_for

    grader = Grader(options.catalog_of(args), options.cache_of(args))
    tasks, problems = [], list[str]()
    with note_if_slow("setting the tasks; the first use of a map also indexes it"):
        if args.directions:
            wanted = list(_answers(args, grader, problems))
        else:
            names = args.scenarios or ([] if grader.catalog.own_ids or args.prompts else ["demo-*"])
            if not (names or grader.catalog.own_ids):
                raise InputError(f"--prompts {args.prompts} holds no scenario")
            wanted = [(scenario, None) for scenario in _at_hand(grader, names, is_default=not (names or args.prompts))]
        for scenario, told in wanted:
            try:
                seeds = range(args.seed, args.seed + args.repeats)
                tasks += [task_for(grader, scenario, args.task, seed, told) for seed in seeds]
            except RoutevalError as error:
                problems.append(f"{scenario.id} is left out: {error}")
    for problem in dict.fromkeys(problems):
        warn(one_line(problem))
    if not tasks:
        raise InputError("there is no task to walk")
    return tasks, len(problems)


def _at_hand(grader: "Grader", names: list[str], is_default: bool) -> list["Scenario"]:
    """The study's own trips, which a checkout has in ./prompts, give way to the demo's until their maps are fetched."""
    from routeval.network.sources.locate import local_map
    from routeval.scenarios.catalog import BUNDLED_FOLDERS

    chosen = grader.catalog.chosen(names)
    if is_default and all(
        (BUNDLED_FOLDERS[0] / f"{each.id}.toml").exists() and not local_map(each, grader.cache) for each in chosen
    ):
        caution(f"no map is at hand for {some_of([each.id for each in chosen])}, so this walks the demo's trips")
        return grader.catalog.chosen(["demo-*"])
    return chosen


def _answers(
    args: argparse.Namespace, grader: "Grader", problems: list[str]
) -> Iterator[tuple["Scenario", "Told | None"]]:
    from routeval.app.intake import Intake
    from routeval.app.walking.tasks import told_by
    from routeval.core.folder import TRANSCRIPTS_FILE
    from routeval.core.transcript import Transcript

    ids = {scenario.id for scenario in grader.catalog.chosen(args.scenarios)} if args.scenarios else None
    saved, routeless = args.directions / TRANSCRIPTS_FILE, []
    for answer in Intake([saved if saved.is_file() else args.directions], grader.catalog):
        if not isinstance(answer, Transcript):
            problems.append(str(answer.error))
        elif ids is None or answer.scenario in ids:
            result = grader.grade(answer)
            if result.status == "error":
                problems.append(f"{result.id} is left out: {result.reason}")
            elif told := told_by(answer, result):
                yield grader.catalog.by_id(answer.scenario), told
            else:
                routeless.append(result.id)
    if routeless:
        caution(f"no route to follow in {some_of(routeless)}")


def _walk(args: argparse.Namespace, tasks: list["Task"], rules: "Rules") -> list["Episode"]:
    from routeval.app.walking.running import Run, baseline, model_agent, save

    with ExitStack() as held:
        agents = [baseline(name) for name in dict.fromkeys(args.agent or ())]
        if args.model:
            from routeval.models.replies import reply_log

            models = [model_of(name, args) for name in dict.fromkeys(args.model)]
            log = held.enter_context(reply_log(args.out))
            agents = [
                model_agent(model, each, log) for model in models for each in dict.fromkeys(args.context or ["full"])
            ]
        walks = Run(agents, tasks, rules, LIVE_PACE_S * args.live)
        if args.live:
            from routeval.app.walking.server import live_app, serving

            _invite("Watch", held.enter_context(serving(live_app(walks, tasks), args.port)))
        try:
            with progress("Walking", len(agents) * len(tasks)) as advance:
                walks.finish(args.concurrency if args.model else 1, advance)
        finally:
            if walks.episodes:
                save(args.out, walks.episodes, tasks, maps=not args.no_maps)
        if args.model and not args.json:
            say(f"Replies: {log.asked:,} new, {log.reused:,} from an earlier run in {args.out}.")
        time.sleep(LAST_LOOK_S * args.live)
    return walks.episodes


def _play(args: argparse.Namespace, tasks: list["Task"], rules: "Rules") -> list["Episode"]:
    from routeval.app.walking.playing import Game
    from routeval.app.walking.server import play_app, serving

    game = Game(tasks, rules, args.out)
    with serving(play_app(game), args.port) as address:
        _invite("Play", address)
        try:
            game.ended.wait()
        finally:
            game.save()
    return game.episodes


def _invite(verb: str, address: str) -> None:
    print(f"{verb} at {address} (Ctrl-C stops)", file=sys.stderr, flush=True)
