"""Runs a command: in this process, where a mistake is raised, or as a process of its own."""

from typer.testing import CliRunner

from arena.cli.main import app
from tests.forked import ForkedCommand
from tests.servers import PATIENCE


def invoke(*arguments, **more):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **more)


def running(*arguments):
    """Start the command, with all its output in one pipe. Leaving the `with` block kills it."""
    return ForkedCommand(*arguments)


def finished(process, status=0):
    output = process.communicate(timeout=PATIENCE)[0]
    assert process.returncode == status, output
    return output
