"""The release has one number, wherever it is told."""

import tomllib
from pathlib import Path

import pytest
from mcp import Client

from arena.version import VERSION
from tests.cli.helpers import invoke

ROOT = Path(__file__).parents[2]


def test_the_command_prints_the_version_and_runs_nothing_else():
    for arguments in (["--version"], ["--version", "games", "list"]):
        result = invoke(*arguments)
        assert (result.exit_code, result.output) == (0, f"arena {VERSION}\n")


def test_the_package_takes_its_version_from_the_same_file():
    config = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    assert "version" not in config["project"]
    assert config["tool"]["hatch"]["version"]["path"] == "arena/version.py"


@pytest.mark.anyio
async def test_the_mcp_server_tells_it(server):
    async with Client(server.mcp_url) as client:
        assert client.server_info.version == VERSION
