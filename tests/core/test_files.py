import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from routeval.app.cli.output import printable
from routeval.core.documents import json_values
from routeval.core.errors import InputError
from routeval.core.files import atomic_open, read_text, safe_cell, safe_name
from routeval.core.tables import read_rows

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
json_like = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=3), max_leaves=5
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (path := tmp_path / "a.txt").write_bytes(f"Turn “left”{newline}onto Töölö{newline}".encode(encoding))

    assert read_text(path) == "Turn “left”\nonto Töölö\n"


@pytest.mark.parametrize(("data", "cause"), [(b"x" * 11, "limit"), (b"\x89PNG\0\0\0\r", "not a text file")])
def test_large_and_binary_files_are_refused(tmp_path, data, cause):
    (path := tmp_path / "a.txt").write_bytes(data)

    with pytest.raises(InputError, match=cause):
        read_text(path, limit=10)


@pytest.mark.parametrize(
    "text",
    [
        'a,b\n\n1,"x; y, z"\n',
        'a;b\n;\n1;"x; y, z"\n',
        "a\tb\n\n1\tx; y, z\n",
        '```csv\na,b\n1,"x; y, z"\n```\n\n',
        "sep=|\na|b\n1|x; y, z\n",
        ' a , b \n\n"1" , "x; y, z" \n',
    ],
)
def test_csv_rows_with_any_separator(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text)

    rows = list(read_rows(path))

    assert [cells for _, cells in rows] == [["a", "b"], ["1", "x; y, z"]]
    assert rows[1][0] == 3


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "a.txt").write_text("old")

    with pytest.raises(KeyError), atomic_open(path) as file:
        file.write("half")
        raise KeyError

    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.txt", "old")]


def test_file_names_are_safe_and_distinct():
    ids = ["a-1", "A-1", "a/1", "../a-1", "", ".", "index", "con", "ä" * 300, "\ud800"]

    names = [safe_name(id) for id in ids]

    assert names[0] == "a-1"
    assert len(set(names)) == len(ids)
    assert not any("/" in name or name[0] == "." or len(name) > 100 or name in ("index", "con") for name in names)


def test_users_text_stays_text_in_a_sheet_and_a_terminal():
    assert [safe_cell(value) for value in ("=1+1", " @x", "ok", -1, None)] == ["'=1+1", "' @x", "ok", "-1", ""]
    assert printable("a\x1b[2J\u202e\nb") == "a\ufffd[2J\ufffd\nb"


@seeded
@given(st.lists(st.dictionaries(st.text(), json_like, max_size=3), max_size=4), st.integers(1, 30), st.booleans())
def test_json_values_do_not_depend_on_layout_or_on_where_the_text_is_cut(records, size, indented):
    indent = 2 if indented else None
    for text in (json.dumps(records, indent=indent), "\n".join(json.dumps(each, indent=indent) for each in records)):
        pieces = [text[at : at + size] for at in range(0, len(text), size)]

        assert [value for _, _, value in json_values(pieces)] == records


def test_a_broken_item_of_an_indented_array_costs_only_itself():
    text = json.dumps([{"a": 1}, {"a": 2, "b": [{"c": 0}]}, {"a": 3}], indent=2).replace("2,", "2")

    first, (line, _, broken), last = json_values(text.splitlines(keepends=True))

    assert (first[2], last[2], line) == ({"a": 1}, {"a": 3}, 5)
    assert "line 7" in str(broken)


def test_an_oversized_record_is_refused_and_the_next_one_read():
    (_, _, large), (_, _, small) = json_values(['{"a": "', *["x" * 50] * 10, '"}\n', '{"b": 1}'], limit=100)

    assert "limit" in str(large)
    assert small == {"b": 1}
