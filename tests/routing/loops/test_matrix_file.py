from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from routeval.core.errors import InputError
from routeval.routing.loops.matrix_file import read_matrix

CLEAN = ",Home,Café,Zoo\nHome,0,1200.5,3400\nCafé,1300,0,950\nZoo,13500,980.25,0\n"
TABLE = [[0, 1200.5, 3400], [1300, 0, 950], [13500, 980.25, 0]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(tmp_path, content, **options):
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    names, matrix = read_matrix(path, **options)
    return names, matrix.distance_m.tolist()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        EUROPEAN.encode("cp1252"),
        "Entfernungen, in Metern;;;\n;;;\n" + EUROPEAN.replace("13500", "13.500").replace("1200", "1.200"),
        "Distances from Home,,,\n\nfrom/to" + CLEAN + "\nSource: a router,,,\n",
        CLEAN.replace("13500", '"13,500"').replace("1200.5", '"1,200.5"'),
        CLEAN.replace("13500", "13\u202f500").replace("3400", "3.4 km").replace("1300", "1.3E+03"),
        CLEAN.removeprefix(","),
        CLEAN.replace("\n", ",checked\n") + "Total,14800,2180.75,4350\n",
        CLEAN.replace(",0,", ",,").replace(",0\n", ",\n"),
        CLEAN.replace(",0,", ",-,").replace("\nZoo", "\n ZOO "),
        "".join(f",{line},,\n" for line in CLEAN.splitlines()),
        ",Home,Café,Zoo\nHome,0,1200.5,3400\nZoo,13500,980.25,0\nCafé,1300,0,950\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == (["Home", "Café", "Zoo"], TABLE)


def test_places_may_be_numbered(tmp_path):
    assert read(tmp_path, ",0,1,2\n0,0,1,2\n1,2,0,1\n2,1,2,0\n") == (["0", "1", "2"], [[0, 1, 2], [2, 0, 1], [1, 2, 0]])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace(",950", ""), ':3: "Café" has 2 distances for 3 places'),
        (CLEAN.replace(",950", ",950,7"), ':3: "Café" has 4 distances'),
        (CLEAN.replace("980.25,", ""), ':4: "Zoo" has 2 distances'),
        (CLEAN.replace("950", "far"), ":3: from Café to Zoo: 'far' is not a length"),
        (CLEAN.replace("950", "-950"), "'-950' is not a length"),
        (CLEAN.replace("950", "null"), ":3: from Café to Zoo: 'null' gives no distance"),
        (CLEAN.replace("950", ""), ":3: from Café to Zoo: an empty cell"),
        (CLEAN.replace("950", "0"), "a leg of 0 m"),
        (CLEAN.replace("\nZoo", "\nPier"), 'the row "Pier" has no column'),
        (CLEAN.rpartition("Zoo")[0], 'the column "Zoo" has no row'),
        (CLEAN.replace("Zoo", "Café"), 'two columns are named "Café"'),
        (",Home,Zoo\nZoo,5,0\nHome,0,6\n", "must both be the start"),
        ("0,15,25\n15,0,35\n25,35,0\n", "names in its first row"),
        ("", "names in its first row"),
    ],
)
def test_a_bad_table_is_refused_with_its_line_and_cause(tmp_path, content, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, content)


def test_a_number_that_reads_two_ways_is_not_guessed(tmp_path):
    content = ";A;B\nA;0;1,250\nB;950;0\n"
    with pytest.raises(InputError, match=r":2: .* may be 1250 or 1\.25; choose with --decimal"):
        read(tmp_path, content)
    assert read(tmp_path, content, decimal=".")[1][0][1] == 1250
    assert read(tmp_path, content, decimal=",")[1][0][1] == 1.25


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(0, len(CLEAN)), st.integers(0, 25), st.text(',;"\n 0.eZ²-', max_size=5))
def test_a_damaged_table_is_refused_or_whole(tmp_path_factory, start, removed, inserted):
    with suppress(InputError):
        names, table = read(tmp_path_factory.getbasetemp(), CLEAN[:start] + inserted + CLEAN[start + removed :])
        assert len(names) == len(table) > 1
        assert all((cell > 0) == (i != j) for i, row in enumerate(table) for j, cell in enumerate(row))
