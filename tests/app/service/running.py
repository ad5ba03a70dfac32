"""A real `routeval serve` or `review`, on a free loopback port."""

import subprocess
from contextlib import contextmanager

import httpx

from tests.workspace import start_command


@contextmanager
def serving(*options, stderr=None, command="serve"):
    """Yields a client, with the server's process as `client.server`."""
    with start_command(command, "--port", "0", *options, stdout=subprocess.PIPE, stderr=stderr) as process:
        try:
            url = process.stdout.readline().split()[2].removesuffix("/review~queue.html")
            with httpx.Client(base_url=url, timeout=180, trust_env=False) as client:
                client.server = process
                yield client
        finally:
            process.terminate()
