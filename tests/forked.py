"""Runs `arena` in a process of its own, forked from one that has already imported the libraries.

Those imports take longer than most tests. A test of how the command starts uses `ARENA` instead.
"""

import multiprocessing
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection

IMPORTED = [
    "arena.cli.main",
    "arena.cli.contest",
    "arena.tournament.results.exports",
    "arena.tournament.running.one_game",
    "bots.remote.client",
    "bots.roster",
    "spectator.server",
]
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(IMPORTED)


class ForkedCommand:
    """As much of subprocess.Popen as the tests use. With no file given, `stdout` is a pipe."""

    def __init__(self, *arguments, stdout=None, stderr=None, env=None):
        self.stdout = None
        if stdout is None:
            reading, writing = os.pipe()
            self.stdout = open(reading, encoding="utf-8")  # noqa: SIM115
        else:
            writing = os.dup(stdout.fileno())
        # A Connection carries its descriptor into the new process.
        with (
            Connection(writing) as out,
            Connection(os.dup(stderr.fileno() if stderr else writing)) as err,
        ):
            given = list(map(str, arguments)), os.environ | (env or {}), out, err
            self._process = _FORKS.Process(target=_run, args=given)
            self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.wait()
        if self.stdout:
            self.stdout.close()

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self.returncode is not None, "the command did not end"
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def communicate(self, timeout=None):
        with ThreadPoolExecutor(1) as thread:
            output = thread.submit(self.stdout.read)
            try:
                self.wait(timeout)
            finally:
                self.kill()
        return output.result(), None


def _run(arguments, environment, out, err):
    for connection, descriptor in ((out, 1), (err, 2)):
        with connection:
            os.dup2(connection.fileno(), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["arena", *arguments]
    from arena.cli.main import main

    main()
