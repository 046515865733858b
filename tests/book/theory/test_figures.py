import html
import json
import re

import numpy as np
import pytest

from adbook.book.theory import adjoint, diagrams


def test_both_passes_reach_the_derivative_that_the_text_states():
    values, dots, bars = diagrams.passes(3.0)
    assert values == [3, 9, 5, 25]
    assert dots == [1, 6, 12, 120]
    assert bars == [120, 20, 10, 1]


def test_the_player_gets_the_jacobian_and_can_reach_its_start():
    markup = adjoint.play([[1, 2], [3, 4]], (5, 0), np.ones(2), "fig").data
    scene = json.loads(html.unescape(re.search('scene="(.*)"', markup)[1]))
    assert scene["jacobian"] == [[1, 2], [3, 4]]
    assert (scene["tangent"], scene["reach"]) == ([5, 0], 5)


def test_a_jacobian_that_fits_no_plane_is_refused():
    with pytest.raises(ValueError, match="2 × 2"):
        adjoint.draw(np.ones((2, 3)), np.ones(3), np.ones(2))
