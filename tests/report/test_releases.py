import pytest

from routeval.core.errors import InputError
from routeval.report.chart import release_chart
from routeval.report.releases import read_releases
from routeval.results.scoreboard import tally
from tests.report.saved_run import scored


def read(tmp_path, text):
    (tmp_path / "models.csv").write_text(text)
    return read_releases(tmp_path / "models.csv")


@pytest.mark.parametrize(
    "written",
    ["2025-03-14", "2025/3/14", "14.03.2025", "3/14/2025", "14th March 2025", "Mar 14, 2025", "2025-03-14 00:00"],
)
def test_dates_with_one_reading_are_read(tmp_path, written):
    assert read(tmp_path, f"Our models\n\nMaker;Model;Release date\nx;m;{written}\nx;undated;\n") == {"m": "2025-03-14"}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("m,01/02/2025", ":2: .*day first or month first"),
        ("m,45730", ":2: .*not a date"),
        ("m,2025-01\nm,2025-02", ":3: .*already has"),
    ],
)
def test_doubtful_dates_are_refused_with_their_line(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, f"model,released\n{rows}\n")


def test_the_chart_puts_later_to_the_right_and_better_higher_with_labels_apart():
    board = tally([scored("old", score=1), scored("new"), scored("twin"), scored("undated")])

    chart = release_chart(board, {"old": "2023-01-01", "new": "2025-06-01", "twin": "2025-06-01"})

    new, twin, old = chart.dots
    assert old.x < new.x
    assert old.y > new.y
    assert None not in (new.label, twin.label)
    assert new.label != twin.label
    assert release_chart(board, {}) is None
