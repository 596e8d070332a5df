import pytest

from tests.export.sample import play_sample


@pytest.fixture
def sample(tmp_path_factory):
    return play_sample(tmp_path_factory)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "tables"
