"""The server of `routeval review`: a report's own files, and a route by which only its own page can rule."""

import threading
from typing import Annotated, Literal

import msgspec
from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse

from routeval.app.service import guards
from routeval.core.errors import RoutevalError
from routeval.core.files import MEGABYTE, json_line
from routeval.core.folder import RESULTS_FILE, TRANSCRIPTS_FILE
from routeval.report.desk import Desk
from routeval.report.folder import drawn_files
from routeval.report.html import REVIEW_FILE
from routeval.results.rulings import Ruling

# Another site may neither frame these pages, to steal a click, nor load their scripts, to read the data.
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class _Values(msgspec.Struct, forbid_unknown_fields=True):
    score: Literal[0, 1, 2, 3] | None  # None is no route
    refusals: Annotated[int, msgspec.Meta(ge=0, le=999)]
    note: Annotated[str, msgspec.Meta(max_length=2000)]


class _Posted(msgspec.Struct, forbid_unknown_fields=True):
    id: str
    hash: str
    ruling: _Values | None  # None withdraws


def review_app(desk: Desk) -> FastAPI:
    app = FastAPI(openapi_url=None, dependencies=[Depends(guards.check_host)])
    served = {*drawn_files(desk.out), RESULTS_FILE, TRANSCRIPTS_FILE, "scoreboard.csv"}
    made: dict[tuple[str, str], _Posted] = {}
    one_at_a_time = threading.Lock()

    def save(posted: _Posted) -> None:
        ruling = None
        if given := posted.ruling:
            ruling = Ruling(posted.id, posted.hash, given.score, given.score is None, given.refusals, given.note)
        with one_at_a_time:
            desk.rule(posted.id, posted.hash, ruling)
            made[posted.id, posted.hash] = posted

    @app.exception_handler(RoutevalError)
    async def explain(request: Request, error: RoutevalError) -> Response:
        return JSONResponse({"detail": str(error)}, 409)

    @app.post("/rulings", status_code=204)
    async def rule(request: Request) -> None:
        if request.headers.get("origin") != f"http://{request.headers.get('host')}":
            raise HTTPException(403, "only the review page itself may post a ruling")
        try:
            posted = msgspec.convert(await guards.json_body(request, MEGABYTE), _Posted)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise HTTPException(422, f"not a ruling: {error}") from None
        await run_in_threadpool(save, posted)

    @app.get("/")
    def front() -> Response:
        return RedirectResponse(REVIEW_FILE)

    @app.get("/assets/session.js")
    def session() -> Response:
        """In place of the report's own, which tells the page that no server is listening."""
        rulings = msgspec.to_builtins(list(made.values()))
        return Response(f"const sessionRulings = {json_line(rulings)}", media_type="text/javascript", headers=_HEADERS)

    @app.get("/{name:path}")
    def file(name: str, request: Request) -> Response:
        if name not in served or not (desk.out / name).is_file():
            raise HTTPException(404)
        # The queue knows the latest rulings and the answer in its frame shows no score, so neither waits for a drawing.
        is_current = name == REVIEW_FILE or name.endswith((".js", ".css", ".jsonl")) or "alone" in request.query_params
        if not is_current:
            with one_at_a_time:
                desk.catch_up()
        return FileResponse(desk.out / name, headers=_HEADERS)

    return app
