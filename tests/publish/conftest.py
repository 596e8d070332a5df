import pytest

from tests.export.conftest import sample  # noqa: F401


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"
