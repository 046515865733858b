import pytest

from tests.examples.contract.subjects import Subject


@pytest.fixture
def subject(framework, request):
    return Subject(framework, *request.param)
