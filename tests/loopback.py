"""A scripted HTTP server on this machine."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None  # hang up after this many bytes
    stall_s: float = 0.0


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes


@contextmanager
def serving(*script):
    """Answers with each reply in turn, and then with the last. A reply may be a function of the request."""
    requests, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            url = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(Request(self.command, url.path, parse_qs(url.query), dict(self.headers), body))
            reply = script[min(len(requests), len(script)) - 1]
            reply = reply(requests[-1]) if callable(reply) else reply
            data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            closing.wait(reply.stall_s)
            with suppress(OSError):
                self.send_response(reply.status)
                for name, value in {"Content-Length": len(data), **reply.headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else data[: reply.cut_at])

        do_GET = do_POST = do_HEAD = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", requests
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            closing.set()
            server.shutdown()


@contextmanager
def refusing():
    """The URL of a port that is ours and that nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def free_port():
    with refusing() as url:
        return urlsplit(url).port
