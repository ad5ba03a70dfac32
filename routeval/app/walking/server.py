"""Pages for this machine alone: a run as it goes, and a task for a person."""

import mimetypes
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import uvicorn
from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from routeval.app.service.guards import check_host, json_body
from routeval.app.walking.playing import Game
from routeval.app.walking.running import Run
from routeval.core.errors import InputError, RoutevalError
from routeval.core.files import json_line
from routeval.report.walk import site
from routeval.walk.actions import MAX_REPLY_CHARACTERS
from routeval.walk.tasks import Task

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def live_app(run: Run, tasks: Sequence[Task]) -> FastAPI:
    assets, by_path = site.assets(), {site.streets_path(task.scenario.id): task for task in tasks}

    @cache
    def streets(name: str) -> str:
        task = by_path[name]
        own = (each for each in run.episodes if each.scenario == task.scenario.id)
        return site.streets_script(task.scenario, task.town.network, own)

    def file(name: str) -> str | None:
        if name == "board.js":
            return site.board_script(run.episodes, is_live=True)
        if name in assets or name in by_path:
            return assets.get(name) or streets(name)
        return next((site.script("episode", each) for each in run.episodes if site.episode_path(each.id) == name), None)

    return _app(file)


def play_app(game: Game) -> FastAPI:
    assets = site.assets("play")
    app = _app(lambda name: json_line(game.shown()) if name == "turn" else assets.get(name))

    @app.post("/turn")
    async def take_turn(request: Request) -> Response:
        body: Any = await json_body(request, MAX_REPLY_CHARACTERS)
        if not (isinstance(body, dict) and isinstance(body.get("plan"), str)):
            raise HTTPException(400, 'send {"plan": "...", "turn": N}')
        try:
            shown = await run_in_threadpool(game.play, body["plan"], body.get("turn"))
        except RoutevalError as error:
            raise HTTPException(500, str(error)) from error
        return Response(json_line(shown), headers=_HEADERS, media_type="application/json")

    return app


def _check_origin(request: Request) -> None:
    own = f"http://{request.headers.get('host')}"
    if request.headers.get("origin", own) != own:
        raise HTTPException(403, "this server answers only its own page")


def _app(file: Callable[[str], str | None]) -> FastAPI:
    app = FastAPI(openapi_url=None, dependencies=[Depends(check_host), Depends(_check_origin)])

    @app.get("/{name:path}")
    def get(name: str) -> Response:
        name = name or "index.html"
        if (text := file(name)) is None:
            raise HTTPException(404, "no such page")
        return Response(text, headers=_HEADERS, media_type=mimetypes.guess_type(name)[0] or "application/json")

    return app


@contextmanager
def serving(app: FastAPI, port: int) -> Iterator[str]:
    """Yields its address. Port 0 is any free one. Raises InputError."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {port} ({error}); choose another with --port") from error
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off", timeout_graceful_shutdown=2))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
