import pytest

from tests.bots.fake_provider import FakeProvider
from tests.promises.stored.copies import NO_ADDRESS, RELEASE_2, copy_with


@pytest.fixture(scope="module")
def model():
    with FakeProvider() as fake:
        yield fake


@pytest.fixture(scope="module")
def in_a_copy(model, tmp_path_factory):
    """Makes a copy of release 2's fixtures the current folder."""
    copy = copy_with(RELEASE_2, tmp_path_factory.mktemp("release") / "2", NO_ADDRESS, model.url)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(copy)
        yield
