import numpy as np
import pytest

from routeval.core.files import json_line
from routeval.core.result import Result
from routeval.results.store import result_from_line, result_line, result_to_dict


@pytest.mark.parametrize("text", ["plain", 'Ħal "Far" \\é\n\u2028', "a 🚗 b", "half \ud83d of one"])
@pytest.mark.parametrize("number", [0.25, np.float64(0.25)])
def test_a_line_is_the_ascii_that_the_standard_library_writes(text, number):
    geometry = {"type": "MultiLineString", "coordinates": [[[-73.993977, 40.0], [0.1, 51.5]]]}
    result = Result(text, "trip", "model", "graded", text, route_score=3, net=3, progress=number, geometry=geometry)
    assert result_line(result) == json_line(result_to_dict(result))
    assert result_from_line(result_line(result)) == result
