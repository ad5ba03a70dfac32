"""Whole commands, each in a process of its own."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from routeval.transcripts.store import transcript_line
from speed_rows.bench import Figure

ROUTEVAL = (sys.executable, "-m", "routeval")
REPEATS = 2


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


# Linux counts the memory of a process before its exec, so a small one starts the command and reports on it.
_METER = """
import os, subprocess, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print([time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss])
sys.exit(os.waitstatus_to_exitcode(status))
"""


def run(*command):
    meter = [sys.executable, "-S", "-c", _METER, *map(str, command)]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # an installed package has its bytecode
    done = subprocess.run(meter, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    wall_s, cpu_s, peak = json.loads(done.stdout)
    return Cost(wall_s, cpu_s, peak / (2**20 if sys.platform == "darwin" else 2**10))


def warm_check(bench):
    """The first judged answer on each map, with `import osmnx` timed between its runs."""
    rows, answer = [], bench.scratch / "answer.txt"
    for scenario, transcript in {pair[0].map: pair for pair in reversed(bench.sets["judged"])}.values():
        answer.write_text(transcript.messages[-1].content, encoding="utf-8")
        check = *ROUTEVAL, "check", scenario.id, answer, "--prompts", bench.cases / "judged" / "prompts"
        check += "--cache", bench.cache
        run(*check)
        runs = [(run(*check).cpu_s, run(sys.executable, "-c", "import osmnx").cpu_s) for _ in range(REPEATS)]
        ours, theirs = map(min, zip(*runs, strict=True))
        bench.note(f"{transcript.id}: {ours:.2f} s over {theirs:.2f} s")
        rows.append((ours / theirs, f"{ours:.2f} s, {theirs:.2f} s"))
    rows.sort()
    for word, (ratio, sides) in (("median", rows[len(rows) // 2]), ("worst", rows[-1])):
        yield Figure(f"a warm `routeval check` over `import osmnx`, {word} of {len(rows)} maps", ratio, 1, sides)


def first_demo(bench):
    """With an empty cache, as after installing."""
    demo = *ROUTEVAL, "demo", "--cache", bench.scratch / "new-cache", "--out"
    first, second = (run(*demo, bench.scratch / name).cpu_s for name in ("first", "second"))
    yield Figure("the first `demo` over the second", first / second, 4, f"{first:.1f} s, {second:.1f} s")


def two_processes(bench):
    one, two = (_graded(bench, bench.transcripts, jobs) for jobs in (1, 2))
    rates = ", ".join(f"{bench.transcripts / cost.wall_s:.0f}" for cost in (two, one))
    bench.note(f"one process: {one}; two: {two}")
    what = f"two processes over one, {bench.transcripts:,} transcripts"
    busy = f"{two.cpu_s / two.wall_s:.1f} cores busy"  # far below 2 means that the machine had other work
    yield Figure(what, one.wall_s / two.wall_s, 1.7, f"{rates} answers a second ({busy})", at_least=True)


def more_transcripts(bench):
    few, many = (_graded(bench, count, 1) for count in (bench.transcripts // 10, bench.transcripts))
    what = f"{bench.transcripts:,} transcripts over {bench.transcripts // 10:,}"
    yield Figure(f"{what}, time", many.cpu_s / few.cpu_s, 11, f"{many.cpu_s:.1f} s, {few.cpu_s:.1f} s")
    yield Figure(
        f"{what}, peak memory", many.peak_mb / few.peak_mb, 1.2, f"{many.peak_mb:.0f} MB, {few.peak_mb:.0f} MB"
    )


@cache
def _graded(bench, count, jobs):
    """The planted answers over and over, each under a new id, into a new folder."""
    planted = [transcript for _, transcript in bench.sets["planted"]]
    if count != len(planted):
        _graded(bench, len(planted), 1)  # fills the cache
    with tempfile.TemporaryDirectory(dir=bench.scratch) as out:
        with Path(out, "batch.jsonl").open("w", encoding="utf-8") as batch:
            for number, transcript in zip(range(count), itertools.cycle(planted)):
                batch.write(transcript_line(replace(transcript, id=f"{transcript.id}-{number}")))
        options = "--prompts", bench.cases / "planted" / "prompts", "--cache", bench.cache, "--out", out
        return run(*ROUTEVAL, "grade", batch.name, *options, "--no-maps", "--jobs", jobs)
