"""The replay and the table of figures, from episodes and saved streets alone."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import resources
from pathlib import Path

from routeval.core.errors import InputError
from routeval.core.files import safe_name, write_text
from routeval.core.folder import EPISODES_FILE
from routeval.core.records import record_line
from routeval.core.scenario import Scenario
from routeval.network.index import Network
from routeval.report.folder import is_our_page
from routeval.report.streets import streets_near
from routeval.report.tables import write_csv
from routeval.results.episodes import read_episodes
from routeval.results.walk_board import FIGURES, Entrant, Row, board_of, is_uneven
from routeval.walk.episode import Episode

FOLDER = "walk"
PAGE = f"{FOLDER}/index.html"
BOARD_FILE = "episodes.csv"
STREETS_VERSION = 1
_LETTERS = {"moved": "m", "collision": "c", "arrived": "a"}  # all that the sliders need of an event


def claim_walk_folder(out: Path) -> None:
    """Call it before anything is asked or written. Raises InputError."""
    has_episodes = (out / EPISODES_FILE).is_file()
    if has_episodes:
        read_episodes(out)
    for path in (out / name for name in (BOARD_FILE, *(f"{FOLDER}/{name}" for name in (*assets(), "board.js")))):
        if path.is_file() and not (is_our_page(path) if path.suffix == ".html" else has_episodes):
            raise InputError(f"{path} was not written by routeval, and would be replaced; move it, or write elsewhere")


def assets(page: str = "replay") -> dict[str, str]:
    """The page as `index.html`, with its scripts and styles."""
    leaflet, own = resources.files("xstatic.pkg.leaflet") / "data", resources.files("routeval.report.walk")
    files = [resources.files("routeval.report") / "static" / "base.css", own / "walk.css"]
    if page == "replay":
        files += [leaflet / "leaflet.js", leaflet / "leaflet.css", own / "figures.js", own / "town.js"]
    named = {"index.html": own / f"{page}.html", **{file.name: file for file in (*files, own / f"{page}.js")}}
    return {name: file.read_text(encoding="utf-8") for name, file in named.items()}


def episode_path(id: str) -> str:
    return f"episodes/{safe_name(id)}.js"


def streets_path(scenario_id: str) -> str:
    return f"streets/{safe_name(scenario_id)}.js"


def script(kind: str, data: object) -> str:
    """Data as a script, since a page that is opened from disk may fetch nothing else."""
    return f"routevalWalk.{kind}({record_line(data).strip()});\n"


def streets_script(scenario: Scenario, network: Network, episodes: Iterable[Episode]) -> str:
    lines = [[list(place.lonlat)] for place in scenario.places]
    for episode in episodes:
        lines += [episode.shortest_line, *(event.line for each in episode.log for event in each.events)]
    streets = streets_near(network, filter(None, lines))
    data = {"format_version": STREETS_VERSION, "scenario": scenario.id, "title": scenario.title, "streets": streets}
    return script("streets", data)


def board_script(episodes: Sequence[Episode], is_live: bool = False) -> str:
    board = board_of(episodes)
    rows = [row for rows in board.values() for row in rows]
    numbers = {row.entrant: number for number, row in enumerate(rows)}
    summaries = [
        {
            **{key: getattr(each, key) for key in ("id", "scenario", "task", "status", "spl", "errands", "seed")},
            "directions": each.directions,
            "row": numbers[Entrant.of(each)],
            "file": episode_path(each.id),
            "streets": streets_path(each.scenario),
            "rounds": ["".join(_LETTERS.get(event.outcome, "") for event in played.events) for played in each.log],
        }
        for each in episodes
    ]
    entrants = [
        {"contest": r.contest, "name": r.entrant.name, "bound": r.lower_bound, "uneven": is_uneven(board[r.contest])}
        for r in rows
    ]
    return script("board", {"live": is_live, "rows": entrants, "episodes": summaries})


def write_board(folder: Path, episodes: Sequence[Episode]) -> None:
    def cells(row: Row) -> Iterator[object]:
        yield from (row.contest, row.rank, row.model, row.context, row.episodes, row.errors, row.lower_bound)
        yield from map(row.means.get, FIGURES)

    headings = ["task", "rank", "model", "context", "episodes", "errors", "lower_bound", *FIGURES]
    write_csv(folder / BOARD_FILE, headings, (cells(row) for rows in board_of(episodes).values() for row in rows))


def write_replay(folder: Path, episodes: Sequence[Episode]) -> None:
    for name, text in {**assets(), "board.js": board_script(episodes)}.items():
        write_text(folder / FOLDER / name, text)
    for episode in episodes:
        write_text(folder / FOLDER / episode_path(episode.id), script("episode", episode))
