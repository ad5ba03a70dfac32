"""The manual is true: its examples run, its links lead somewhere, and it names every option."""

import argparse
import json
import re
import shlex
import shutil
from dataclasses import fields
from pathlib import Path

import pyrosm
import pytest

import routeval
from routeval.app.cli import build_parser, main
from tests import loopback
from tests.app.service.running import serving

CHECKOUT = Path(__file__).parents[1]
PAGES = {page.relative_to(CHECKOUT).as_posix(): page for page in [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]}
DEMO_ANSWERS = Path(routeval.__file__).parent / "data" / "demo" / "answers.jsonl"
ANSWER = "Head northeast on Bulevardi. Turn left onto Mannerheimintie."
MODEL_SERVER = "http://localhost:11434/v1"
# These need the internet, a cluster or an extra, or serve until stopped. Their arguments are still checked.
ONLY_PARSED = re.compile(r"map fetch|--scheduler|osrm|valhalla|logs/|routeval (serve|review)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    return [line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()]


def arguments_of(line):
    words = shlex.split(line, comments=True) if re.match(r"(\w+=\S+ )*routeval ", line) else []
    return words[words.index("routeval") + 1 :] if words else None


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def model_server(monkeypatch):
    choice = {"message": {"role": "assistant", "content": ANSWER}, "finish_reason": "stop"}
    with loopback.serving(loopback.Reply({"choices": [choice]})) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        yield f"{server.url}/v1"


@pytest.fixture
def readers_folder(tmp_path, cache, monkeypatch):
    """The files that the examples speak of as the reader's own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUTEVAL_CACHE", str(cache))
    monkeypatch.setenv("COLUMNS", "160")
    for name in ("helsinki.osm.pbf", "finland-latest.osm.pbf"):
        shutil.copy(pyrosm.get_data("helsinki_pbf"), name)
    shutil.copy(DEMO_ANSWERS, "rollouts.jsonl")
    first, second, *_ = DEMO_ANSWERS.read_text(encoding="utf-8").splitlines()
    Path("chats").mkdir()
    for name, text in {"answers.jsonl": first, "chats/one.json": second, "answer.txt": ANSWER}.items():
        Path(name).write_text(text, encoding="utf-8")
    Path("distances.csv").write_text(blocks("docs/loops.md", "csv")[0], encoding="utf-8")


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_command_has_valid_arguments(page):
    for arguments in filter(None, map(arguments_of, commands(page))):
        build_parser().parse_args(arguments)


@pytest.mark.usefixtures("readers_folder")
@pytest.mark.parametrize("name", ["README", "grading", "asking", "scenarios", "maps", "loops", "api"])
def test_the_examples_of_a_page_run_in_order(name, model_server, capsys):
    page = "README.md" if name == "README" else f"docs/{name}.md"
    printed = ""
    for line in commands(page):
        line = line.replace(MODEL_SERVER, model_server)
        if "ANNOUNCED_HASH" in line:
            line = line.replace("ANNOUNCED_HASH", re.findall(r"\b[0-9a-f]{64}\b", printed)[-1])
        if "last-week/" in line:
            shutil.copytree("today", "last-week")
        if saved := re.fullmatch(r'echo "(.*)" > (\S+)', line):
            Path(saved[2]).write_text(saved[1], encoding="utf-8")
        elif (arguments := arguments_of(line)) and not ONLY_PARSED.search(line):
            assert main(arguments) == 0, line
            printed += capsys.readouterr().out
    for code in blocks(page, "python"):
        if "from trl import" not in code:
            exec(code, {})

    if name == "README":
        for shown in blocks(page, "text")[0].splitlines():
            assert " ".join(shown.split()) in " ".join(printed.split())


@pytest.mark.usefixtures("readers_folder")
def test_the_requests_to_the_service_are_graded():
    requests = re.findall(r"curl -s localhost:8000(\S+) -d '(.*?)'", "".join(blocks("docs/api.md", "sh")), re.DOTALL)

    with serving("--map", "helsinki.osm.pbf", "--jobs", "1") as client:
        replies = [client.post(route, json=json.loads(body)).json() for route, body in requests]

    assert [reply.get("result", reply)["status"] for reply in replies] == ["graded", "graded"]


@pytest.mark.usefixtures("readers_folder")
def test_the_sample_files_are_read():
    Path("sample.toml").write_text(blocks("docs/scenarios.md", "toml")[0], encoding="utf-8")
    Path("sample.jsonl").write_text(blocks("docs/grading.md", "json")[0], encoding="utf-8")
    Path("sample.txt").write_text(blocks("docs/grading.md", "text")[0], encoding="utf-8")

    assert routeval.load_scenario("sample.toml").closures
    assert [each.model for each in routeval.read_transcripts("sample.jsonl", "sample.txt")] == ["m", "my-model"]


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page].read_text(encoding="utf-8")):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], path


def test_every_file_that_the_architecture_page_names_exists():
    named = re.findall(r"`(\w+/[\w/.]*|\w+\.py)`", PAGES["docs/architecture.md"].read_text(encoding="utf-8"))
    package = CHECKOUT / "routeval"

    assert [path for path in named if not ((CHECKOUT / path).exists() or any(package.rglob(path)))] == []


def options_of(parser):
    for action in parser._actions:
        yield from action.option_strings
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from options_of(command)


def test_every_option_and_public_name_is_in_the_manual():
    words = set(re.findall(r"[\w-]+", " ".join(page.read_text(encoding="utf-8") for page in PAGES.values())))

    assert {*options_of(build_parser()), *routeval.__all__} - words == {"-h", "--help"}


def test_every_field_of_a_result_is_in_the_manual():
    named = re.findall(r"`(\w+)`", PAGES["docs/grading.md"].read_text(encoding="utf-8"))

    assert {each.name for each in fields(routeval.Result)} <= set(named)
