"""A request lasts only as long as its client and the server do."""

import asyncio

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

GRACE_S = 5.0  # for requests in flight when the server is told to stop

_STOPPING = {"status": "error", "error": "ShuttingDown", "reason": "the server is stopping; send the request again"}


class WhileWanted:
    """Drops a request whose client has gone, and answers 503 to any that is unanswered once `closed` is set."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self.closed = app, asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received: asyncio.Queue[Message] = asyncio.Queue(1)
        answering = False

        async def listen() -> None:
            while (message := await receive())["type"] != "http.disconnect":
                await received.put(message)

        async def answer(message: Message) -> None:
            nonlocal answering
            answering = True
            await send(message)

        work = asyncio.ensure_future(self._app(scope, received.get, answer))
        tasks = [work, asyncio.ensure_future(listen()), asyncio.ensure_future(self.closed.wait())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if answering or work.done():
                await work
            else:  # a client that has gone hears nothing
                work.cancel()
                await JSONResponse(_STOPPING, 503)(scope, receive, send)
        finally:
            for task in tasks:
                task.cancel()
