"""`routeval review`: serve the report on this machine, and save each ruling as it is made."""

import argparse
import signal
from contextlib import suppress
from pathlib import Path

from routeval.app.cli.options import Subparsers
from routeval.app.cli.output import note_if_slow
from routeval.app.cli.report import check_results, draw_report
from routeval.app.cli.serve import listen


def register(subparsers: Subparsers) -> None:
    about = "rule on doubtful answers in the browser"
    parser = subparsers.add_parser("review", help=about, description=about)
    parser.add_argument("results_dir", type=Path, metavar="RESULTS_DIR", help="a folder that `routeval grade` wrote")
    parser.add_argument("--port", type=int, default=0, help="default: a free one")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    import uvicorn

    from routeval.app.service.review import review_app
    from routeval.report.desk import Desk
    from routeval.report.folder import claim_folder, updating
    from routeval.report.html import REVIEW_FILE
    from routeval.results.store import read_results

    out = args.results_dir
    check_results(out)
    with listen("127.0.0.1", args.port) as listener:
        claim_folder(out, [], {result.scenario for result in read_results(out)})
        with updating(out) as draft:
            draw_report(draft, {})
        desk = Desk(out)
        server = uvicorn.Server(uvicorn.Config(review_app(desk), log_level="warning"))
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises the signal again as it ends
        with suppress(KeyboardInterrupt):
            address = f"http://127.0.0.1:{listener.getsockname()[1]}/{REVIEW_FILE}"
            print(f"Reviewing at {address} (each ruling is saved at once; Ctrl-C ends)", flush=True)
            server.run([listener])
    if desk.behind:
        with note_if_slow("the rulings are saved; drawing the report again"):
            desk.catch_up()
    return 0
