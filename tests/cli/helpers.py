"""Runs a command: in this process, where a mistake is raised, or as a process of its own."""

import subprocess
from contextlib import contextmanager

from typer.testing import CliRunner

from arena.cli.main import app
from tests.servers import ARENA, PATIENCE


def invoke(*arguments, **more):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **more)


@contextmanager
def running(*arguments):
    command = [*ARENA, *map(str, arguments)]
    with subprocess.Popen(command, stdout=-1, stderr=subprocess.STDOUT, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(process, status=0):
    output = process.communicate(timeout=PATIENCE)[0]
    assert process.returncode == status, output
    return output
