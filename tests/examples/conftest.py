import pytest

from adbook.timing import measure


@pytest.fixture(scope="module", autouse=True)
def _short_blocks():
    """Let a benchmark time single calls."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(measure, "BLOCK", 0)
        patch.setattr(measure, "ATTEMPTS", 1)
        yield
