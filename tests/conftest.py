"""Fixtures for every test that needs a server (tests/servers.py) or a model's provider."""

import gc
import os
from contextlib import ExitStack, closing

import pytest

from arena.builds import is_compiled
from arena.garbage_collection import collect_seldom
from spectator.settings import Settings
from tests.bots.fake_provider import FakeProvider
from tests.servers import LiveServer, ServerProcess


def pytest_configure():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already fill the cores
    collect_seldom()


def pytest_collection_finish():
    gc.freeze()  # thousands of tests and every library, which each full collection would walk


def pytest_collection_modifyitems(config, items):
    if is_compiled():
        plain_only = [item for item in items if item.get_closest_marker("plain_build")]
        config.hook.pytest_deselected(items=plain_only)
        items[:] = [item for item in items if item not in plain_only]


def pytest_xdist_auto_num_workers():
    """Run two more workers than there are cores, since many tests wait on a page or a server."""
    return min((os.cpu_count() or 1) + 2, 12)


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session", autouse=True)
def _own_settings(tmp_path_factory):
    """No test may reach the database, games or data folder of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [
            *Settings.model_fields,
            "arena_games",
            "openai_base_url",
            "anthropic_base_url",
        ]:
            patch.delenv(name.upper(), raising=False)
        patch.setenv("ARENA_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with closing(LiveServer(tmp_path_factory.mktemp("server"))) as server:
        yield server


def _starter(kind, tmp_path_factory):
    with ExitStack() as started:
        yield lambda **settings: started.enter_context(
            closing(kind(tmp_path_factory.mktemp("server"), **settings))
        )


@pytest.fixture
def start_server(tmp_path_factory):
    """Takes settings by their field names, and `roster`."""
    yield from _starter(LiveServer, tmp_path_factory)


@pytest.fixture
def start_process(tmp_path_factory):
    """Takes `db` and `env`."""
    yield from _starter(ServerProcess, tmp_path_factory)


@pytest.fixture
def server_process(start_process):
    return start_process()


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("ARENA_LLM_PATIENCE", "2")
    with FakeProvider() as fake:
        yield fake
