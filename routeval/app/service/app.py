"""The routes. A request names a scenario or a map by the name that the server has for it: never a file or a URL."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from routeval.app.grader import Grader
from routeval.app.service import checking, guards, tasks
from routeval.app.service.openapi import CHECK_EXAMPLE, EXAMPLE, components, list_of, named, operation
from routeval.app.service.queue import size_of
from routeval.app.service.workers import Reply, Task, Workers
from routeval.core.errors import InputError, RoutevalError, ScenarioError
from routeval.core.files import MEGABYTE, json_line, suggestion
from routeval.core.scenario import Scenario
from routeval.core.version import __version__
from routeval.report.html import assets
from routeval.results.store import error_result, result_line
from routeval.scenarios.catalog import Catalog
from routeval.transcripts.chat import table
from routeval.transcripts.formats.plain import names, plain_keys
from routeval.transcripts.store import UNKNOWN_MODEL, answer_transcript, transcript_from_dict

MAX_BATCH = 1000

_STATIC = Path(__file__).parent / "static"
_PAGE_POLICY = (
    "default-src 'self'; script-src 'self' blob:; style-src-attr 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)
# A provider's error is what the transcript says, so reporting it is a success.
_STATUS = {None: 200, "ProviderError": 200, "InputError": 422, "UnknownScenario": 404}
_STATUS |= {"UnknownMap": 404, "UnsettledPlace": 422, "UnreadLanguage": 200}
_STATUS |= {"Overloaded": 503, "MapError": 503, "RouterError": 503, "TookTooLong": 504}


class UnknownScenario(ScenarioError):
    """The request's fault, unlike a scenario that is broken."""


class UnknownMap(InputError):
    """The server was not given it."""


@dataclass(frozen=True)
class Settings:
    workers: int = 2
    token: str | None = None
    loopback: bool = True
    max_body_bytes: int = 4 * MEGABYTE
    timeout_s: float = 600.0
    maps: Mapping[str, Path] = field(default_factory=dict)  # by their names in lower case


@dataclass(frozen=True)
class _Service:
    catalog: Catalog
    workers: Workers
    settings: Settings

    def scenario(self, id: str) -> Scenario:
        try:
            return self.catalog.by_id(id)
        except ScenarioError as error:
            raise error if id in self.catalog else UnknownScenario(str(error)) from None

    def map(self, name: str) -> Path:
        maps = self.settings.maps
        if name.casefold() not in maps:
            raise UnknownMap(f'unknown map "{name[:200]}"{suggestion(name, maps) or "; GET /v1/maps lists them"}')
        return maps[name.casefold()]

    async def run(self, task: Task, body: Any, in_batch: bool = False) -> Reply:
        """Every failure is told as a result, so that a batch keeps one result for each transcript."""
        try:
            transcript = transcript_from_dict(body, lambda id: self.scenario(id).prompt)
            if not any(message.role == "assistant" for message in transcript.messages):
                raise InputError("no message is from the assistant")
            scenario = self.scenario(transcript.scenario)
            return await self.workers.run(task, scenario, transcript, size_of(transcript), in_batch)
        except RoutevalError as error:
            id, asked, model = names(plain_keys(table(body)))
            result = error_result(id or "answer", asked or "", model or UNKNOWN_MODEL, error)
            return result_line(result), result.error


async def _service(request: Request) -> _Service:
    service: _Service = request.app.state.service
    if service.settings.token:
        guards.check_token(request, service.settings.token)
    elif service.settings.loopback:
        guards.check_host(request)
    return service


Service = Annotated[_Service, Depends(_service)]
v1 = APIRouter(prefix="/v1")


def _json(text: str, error: str | None = None) -> Response:
    return Response(text, _STATUS.get(error, 500), media_type="application/json")


@v1.post("/grade", **operation(named("Result"), named("Transcript"), EXAMPLE))
async def grade(request: Request, service: Service) -> Response:
    """Grade one transcript."""
    return _json(*await service.run(tasks.grade, await guards.json_body(request, service.settings.max_body_bytes)))


@v1.post(
    "/grade/batch",
    **operation(list_of("results", "Result"), list_of("transcripts", "Transcript"), {"transcripts": [EXAMPLE]}),
)
async def grade_batch(request: Request, service: Service) -> Response:
    """Grade up to 1,000 transcripts. Results keep their order, and one that fails has status "error"."""
    body = await guards.json_body(request, service.settings.max_body_bytes)
    transcripts = body.get("transcripts") if isinstance(body, dict) else body
    if not isinstance(transcripts, list):
        raise InputError('expected {"transcripts": [...]}')
    if len(transcripts) > MAX_BATCH:
        raise HTTPException(413, f"{len(transcripts):,} transcripts are more than the limit of {MAX_BATCH:,}")

    at_once = asyncio.Semaphore(service.workers.count)

    async def one(transcript: Any) -> str:
        async with at_once:
            return (await service.run(tasks.grade, transcript, in_batch=True))[0].rstrip()

    return _json(f'{{"results":[{",".join(await asyncio.gather(*map(one, transcripts)))}]}}\n')


@v1.post("/check", **operation(named("CheckReply"), named("CheckRequest"), CHECK_EXAMPLE))
async def check(request: Request, service: Service) -> Response:
    """Check directions, as text or as steps, between places of your own. If they fail, get sound ones."""
    asked = checking.read_request(await guards.json_body(request, service.settings.max_body_bytes))
    where = service.map(asked.map) if asked.map is not None else service.scenario(asked.scenario or "")
    size = len(asked.steps or ()) or size_of(answer_transcript(asked.text or "", "", ""))
    return _json(*await service.workers.run(checking.check, where, asked, size))


@v1.get("/maps", **operation({"type": "object"}))
async def list_maps(service: Service) -> Response:
    """The names of the maps on which a check may give its own places."""
    return _json(json_line({"maps": sorted(service.settings.maps)}))


@v1.post("/trace", include_in_schema=False)
async def trace(request: Request, service: Service) -> Response:
    return _json(*await service.run(tasks.trace, await guards.json_body(request, service.settings.max_body_bytes)))


@v1.get("/scenarios", **operation(list_of("scenarios", "Scenario")))
async def list_scenarios(service: Service) -> Response:
    """Every scenario that can be graded here, with its prompt."""
    return _json(json_line({"scenarios": [tasks.public_scenario(scenario) for scenario in service.catalog]}))


@v1.get("/scenarios/{id}", **operation(named("Scenario")))
async def get_scenario(id: str, service: Service) -> Response:
    """One scenario."""
    return _json(json_line(tasks.public_scenario(service.scenario(id))))


@v1.get("/loops/{id}", **operation({"type": "object"}))
async def loop_orders(id: str, service: Service, top: Annotated[int, Query(ge=1)] = 1000) -> Response:
    """The orders of a loop's stops, shortest first, as `routeval loop --json` gives them."""
    scenario = service.scenario(id)
    if not scenario.is_loop:
        raise InputError(f"{id} is a single trip, not a loop")
    return _json(*await service.workers.run(tasks.orders, scenario, top))


async def _error_response(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, reason, headers = error.status_code, error.detail, error.headers
        name = "TooLarge" if status == 413 else HTTPStatus(status).phrase.replace(" ", "")
    elif isinstance(error, RequestValidationError):
        status, name = 422, "InputError"
        reason = "; ".join(f"{problem['loc'][-1]}: {problem['msg']}" for problem in error.errors())
    else:
        result = error_result("", "", "", error)
        status, name, reason = _STATUS.get(result.error, 500), str(result.error), result.reason
    return Response(
        json_line({"status": "error", "error": name, "reason": reason}), status, headers, "application/json"
    )


def create_app(grader: Grader, settings: Settings) -> FastAPI:
    """`grader` is copied to each worker; this process opens no map."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        workers = Workers(grader, settings.workers, settings.timeout_s)
        app.state.service = _Service(grader.catalog, workers, settings)
        try:
            yield
        finally:
            workers.close()

    report_assets = assets()
    about = "Grade free-text directions on OpenStreetMap."
    app = FastAPI(title="routeval", version=__version__, description=about, lifespan=lifespan, redoc_url=None)
    for kind in (HTTPException, RequestValidationError, RoutevalError, Exception):
        app.add_exception_handler(kind, _error_response)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers without a token."""
        return {"status": "ok", "version": __version__}

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html", headers={"Content-Security-Policy": _PAGE_POLICY})

    @app.get("/assets/{name}", include_in_schema=False)
    async def asset(name: str) -> Response:
        """The report's scripts and styles, with which the page shows an answer."""
        if (text := report_assets.get(f"assets/{name}")) is None:
            raise HTTPException(404)
        return Response(text, media_type="text/css" if name.endswith(".css") else "text/javascript")

    # The bearer scheme only tells the docs page to offer a field for the token.
    app.include_router(v1, dependencies=[Depends(HTTPBearer(auto_error=False))] if settings.token else [])
    app.mount("/static", StaticFiles(directory=_STATIC))
    description = app.openapi()
    description.setdefault("components", {}).setdefault("schemas", {}).update(components())
    app.openapi = lambda: description  # type: ignore[method-assign]
    return app
