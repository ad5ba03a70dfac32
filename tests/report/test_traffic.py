from routeval.report.traffic import Traffic
from tests.report.saved_run import line


def test_a_street_that_lines_share_is_one_stretch_in_either_direction():
    traffic = Traffic()
    numbers = [traffic.number(line(letters)) for letters in ("ABCF", "EBA", "ABCF")]

    stretches, lines = traffic.cut()

    assert numbers == [0, 1, 0]
    assert lines == [[0, 1], [2, 0]]
    assert [len(stretch) // 2 for stretch in stretches] == [2, 3, 2]
