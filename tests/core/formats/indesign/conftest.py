import pytest

from tests.support.indesign import Layout


@pytest.fixture
def page():
    return Layout()
