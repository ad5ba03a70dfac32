"""Load a real `routeval serve` with good requests, mixed with malformed, oversized and abandoned ones.

    python -m benchmarks.service_load [CASES] [--clients 32] [--seconds 60]

CASES is a folder with answers.jsonl and prompts/; without it a drawn town is used. Exits 1 if a good request fails or
its result differs from that of `routeval grade`, or if a bad one gets anything but a JSON error.
"""

import argparse
import io
import json
import random
import socket
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path

import httpx

from routeval.app.cli import main as routeval
from tests.app.service.running import serving
from tests.workspace import REFUSAL, SOUND, WRONG_WAY, Workspace, chat, read_jsonl

BAD_BODIES = {
    "not JSON": (b'{"messages": [', 400),
    "not text": (b"\xff\xfe\x00\x80" * 50, 400),
    "too deep": (b"[" * 100_000, 400),
    "wrong shape": (b'{"scenario": "x", "messages": 3}', 422),
    "unknown scenario": (json.dumps(chat("a", SOUND, scenario="no-such-trip")).encode(), 404),
    "oversized": (b" " * 5_000_000, 413),
}


def graded_cases(cases, scratch):
    """The server's options, and each request with the result that it must get."""
    if cases:
        answers, options = cases / "answers.jsonl", ["--prompts", str(cases / "prompts")]
    else:
        workspace = Workspace(scratch)
        answers = workspace.jsonl([chat("a", SOUND), chat("b", WRONG_WAY), chat("c", REFUSAL, SOUND)])
        options = workspace.options
    with redirect_stdout(io.StringIO()):
        routeval(["grade", str(answers), "--out", str(scratch / "out"), "--no-maps", *options])
    pairs = zip(read_jsonl(answers), read_jsonl(scratch / "out" / "results.jsonl"), strict=True)
    return options, [(json.dumps(answer), result) for answer, result in pairs]


def run_client(url, cases, seed, end):
    rng, counts, seconds = random.Random(seed), Counter(), []
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
        while time.monotonic() < end:
            kind = "good" if rng.random() < 0.8 else rng.choice([*BAD_BODIES, "abandoned"])
            began = time.monotonic()
            try:
                as_expected = send(client, kind, rng.choice(cases))
            except (httpx.HTTPError, ValueError):
                as_expected = False
            counts[kind, as_expected] += 1
            seconds += [time.monotonic() - began] * (kind == "good")
    return counts, seconds


def send(client, kind, case):
    if kind == "good":
        return client.post("/v1/grade", content=case[0]).json() == case[1]
    if kind == "abandoned":
        with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
            connection.sendall(b"POST /v1/grade HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{")
        return True
    body, status = BAD_BODIES[kind]
    response = client.post("/v1/grade", content=body)
    return response.status_code == status and bool(response.json()["reason"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="?")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options, cases = graded_cases(args.cases, Path(scratch))
        with serving(*options) as server, ThreadPoolExecutor(args.clients) as threads:
            end = time.monotonic() + args.seconds
            runs = list(threads.map(lambda seed: run_client(server.base_url, cases, seed, end), range(args.clients)))
    counts = sum((each for each, _ in runs), Counter())
    for kind in ("good", *BAD_BODIES, "abandoned"):
        print(f"{kind:>17}: {counts[kind, True] + counts[kind, False]:>6,} sent, {counts[kind, False]} failed")
    cuts = statistics.quantiles([each for _, seconds in runs for each in seconds], n=100)
    print(f"good requests: median {cuts[49] * 1000:.0f} ms, 99th percentile {cuts[98] * 1000:.0f} ms, waiting included")
    return int(any(not as_expected for _, as_expected in counts))


if __name__ == "__main__":
    sys.exit(main())
