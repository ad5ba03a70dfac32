import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

from routeval.app.batch import stream
from routeval.app.batch.run import run_batch
from routeval.app.grader import Grader
from routeval.core.folder import JOURNAL_FILE, transaction
from routeval.score.judge import judge
from routeval.transcripts.store import transcript_from_dict
from tests.workspace import REFUSAL, SOUND, WRONG_WAY, chat, start_command

LOOP = f"{SOUND}\n5. Turn right onto Fir Street to Grain Market.\n6. Right on Gum Avenue, right on Alder Street."


def many(count):
    for number in range(count):
        replies = [(SOUND,), (WRONG_WAY,), (REFUSAL, SOUND), (LOOP,), ("",)][number % 5]
        yield chat(str(number), *replies, scenario="errands" if replies == (LOOP,) else "museum")


def run(workspace, chats, **options):
    grader = Grader(workspace.prompts, workspace.cache)
    options.setdefault("jobs", 1)
    summary = run_batch(map(transcript_from_dict, chats), grader, workspace.out, scenery=False, **options)
    return summary, (workspace.out / "results.jsonl").read_bytes()


def afresh(workspace, chats, **options):
    (workspace.out / JOURNAL_FILE).unlink(missing_ok=True)
    return run(workspace, chats, **options)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("forks", {sys.platform == "linux", False})
def test_workers_give_the_same_bytes_as_one_process(workspace, monkeypatch, forks):
    _, alone = run(workspace, many(200))
    monkeypatch.setattr("routeval.app.batch.local.FORKS", forks)

    summary, shared = afresh(workspace, many(200), jobs=2)

    assert (summary.total, summary.errors, summary.reused) == (200, 0, 0)
    assert shared == alone


def test_a_small_batch_starts_no_workers_by_default(workspace, monkeypatch):
    monkeypatch.setattr("routeval.app.batch.local.ProcessPoolExecutor", None)

    assert run(workspace, many(20), jobs=None)[0].errors == 0


def test_only_what_changed_is_graded_again(workspace, monkeypatch):
    chats = list(many(10))

    def reused():
        return run(workspace, chats)[0].reused

    assert (reused(), reused()) == (0, 10)
    chats[0] = chat("0", WRONG_WAY)
    assert reused() == 9
    workspace.save(replace(workspace.trip, mode="walk"))
    assert reused() == 2
    workspace.map.write_text(workspace.map.read_text().replace("Gum", "Gorse"))
    assert (reused(), reused()) == (0, 10)
    monkeypatch.setattr(stream, "code_version", lambda: "9.9")
    assert reused() == 0


def test_errors_are_tried_again_and_a_damaged_journal_is_replaced(workspace, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("routeval.app.grader.judge", None)
        assert run(workspace, many(5))[0].errors == 5
    summary, results = run(workspace, many(5))
    (workspace.out / JOURNAL_FILE).write_bytes(b"rubbish" * 1000)

    assert summary.errors == 0
    assert run(workspace, many(5))[1] == results


def test_a_second_run_cannot_write_to_the_same_folder(workspace, capsys):
    with transaction(workspace.out):
        assert workspace.grade(workspace.jsonl(many(1))) == 2

    assert "another run" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_run_leaves_no_torn_file_or_worker_and_resumes(workspace, capsys):
    chats = list(many(500))
    _, whole = run(workspace, chats)
    _, earlier = afresh(workspace, [chat("earlier", SOUND)])
    arguments = workspace.grade_arguments(workspace.jsonl(chats), "--jobs", "2")

    with start_command(*arguments, stdout=subprocess.DEVNULL) as process:
        wait_until(lambda: any(path.stat().st_size > 50_000 for path in workspace.out.glob("*/.results.*")))
        workers = psutil.Process(process.pid).children()
        process.kill()

    assert len(workers) >= 2
    wait_until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers))
    assert (workspace.out / "results.jsonl").read_bytes() == earlier
    summary, resumed = run(workspace, chats)
    assert 0 < summary.reused < len(chats)
    assert resumed == whole
    assert not list(workspace.out.glob("*draft"))


@pytest.mark.skipif(sys.platform != "linux", reason="the fault reaches the workers by fork")
def test_a_transcript_that_kills_its_worker_costs_only_itself(workspace, monkeypatch):
    def fatal(transcript, *more):
        return os.kill(os.getpid(), signal.SIGKILL) if transcript.id == "40" else judge(transcript, *more)

    monkeypatch.setattr("routeval.app.grader.judge", fatal)

    run(workspace, many(100), jobs=2)

    assert {each["id"]: each["error"] for each in workspace.results() if each["error"]} == {"40": "WorkerDied"}
    assert [each["id"] for each in workspace.results()] == list(map(str, range(100)))


def test_transcripts_are_read_only_a_little_ahead_of_their_results(workspace):
    read = written = ahead = 0

    def counted():
        nonlocal read
        for record in many(600):
            read += 1
            yield record

    def advance(amount):
        nonlocal written, ahead
        written, ahead = written + amount, max(ahead, read - written)

    run(workspace, counted(), jobs=2, advance=advance)

    assert written == 600
    assert ahead <= (2 * stream.CHUNKS_PER_WORKER + 2) * stream.CHUNK_TRANSCRIPTS


def test_a_dask_cluster_survives_a_killed_worker_and_needs_no_shared_disk(workspace, tmp_path):
    distributed = pytest.importorskip("distributed")
    chats = list(many(500))
    _, alone = run(workspace, chats)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(local_directory=tmp_path / "dask", **options) as cluster,
        cluster.get_client() as client,
    ):
        first_pids, done = set(client.run(os.getpid).values()), 0

        def advance(amount):
            nonlocal done
            done += amount
            if done == 100:
                workspace.map.unlink()
                for pid in first_pids:  # both, so that the rest is graded by workers that never saw the map's file
                    psutil.Process(pid).kill()

        summary, clustered = afresh(workspace, chats, jobs=None, scheduler=cluster.scheduler_address, advance=advance)

        assert first_pids.isdisjoint(client.run(os.getpid).values())
    assert (summary.errors, summary.reused) == (0, 0)
    assert clustered == alone
