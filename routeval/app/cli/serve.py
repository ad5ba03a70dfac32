"""`routeval serve`: the grader over HTTP."""

import argparse
import os
import socket
from pathlib import Path

from routeval.app.cli import options
from routeval.app.cli.output import warn
from routeval.core.errors import InputError
from routeval.core.files import MEGABYTE

TOKEN_VARIABLE = "ROUTEVAL_TOKEN"


def register(subparsers: options.Subparsers) -> None:
    about = "grade over HTTP, with a page where you can paste directions"
    parser = subparsers.add_parser("serve", help=about, description=about)
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, which only this machine can reach")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")
    parser.add_argument(
        "--token", help=f"require this bearer token (${TOKEN_VARIABLE} keeps it out of the process list)"
    )
    for name, default, words in (
        ("--jobs", None, "worker processes (default: one for each core, and at least two)"),
        ("--max-maps", 12, "maps that each worker keeps open (default: 12)"),
        ("--max-body-mb", 4, "the largest request (default: 4)"),
        ("--timeout", 600, "seconds before a worker is stopped; first use may download a map (default: 600)"),
    ):
        parser.add_argument(name, type=options.positive, metavar="N", default=default, help=words)
    parser.add_argument(
        "--map", type=Path, action="append", default=[], metavar="FILE", help="one more map for /v1/check"
    )
    options.add_prompts(parser)
    options.add_cache(parser)
    options.add_router(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    import asyncio

    import uvicorn

    from routeval.app.batch.local import usable_cores
    from routeval.app.grader import Grader
    from routeval.app.service.app import Settings, create_app
    from routeval.app.service.checking import served_maps
    from routeval.app.service.guards import is_loopback
    from routeval.app.service.lifetime import GRACE_S, WhileWanted

    token = os.environ.get(TOKEN_VARIABLE) if args.token is None else args.token
    if token is not None and not token.strip():  # an unset shell variable must not open the server
        raise InputError(f"the token is empty; give one, or leave out --token and ${TOKEN_VARIABLE}")
    grader = Grader(options.catalog_of(args), options.cache_of(args), args.router, args.max_maps)
    for problem in grader.catalog.problems():
        warn(str(problem))
    maps = served_maps(grader, args.map)
    with listen(args.host, args.port) as listener:
        address, port = listener.getsockname()[:2]
        jobs, loopback = args.jobs or max(2, usable_cores()), is_loopback(address)
        settings = Settings(jobs, token and token.strip(), loopback, args.max_body_mb * MEGABYTE, args.timeout, maps)
        if not (loopback or token):
            warn(f"anyone who can reach this machine can use the server; set ${TOKEN_VARIABLE} to require a token")
        app = WhileWanted(create_app(grader, settings))

        class Server(uvicorn.Server):
            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                asyncio.get_running_loop().call_later(GRACE_S, app.closed.set)
                await super().shutdown(sockets)

        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=int(2 * GRACE_S))
        print(f"Serving on http://{f'[{address}]' if ':' in address else address}:{port} (API: /docs)", flush=True)
        Server(config).run([listener])
    return 0


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(f"cannot listen on {host}:{port}: {error}; choose another with --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an acknowledgement
    return listener
