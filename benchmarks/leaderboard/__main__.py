"""Runs all three checks. Each is also a module that can be run alone."""

import tempfile
from pathlib import Path

from benchmarks.leaderboard import played, rewriting, simulated

if __name__ == "__main__":
    simulated.main()
    with tempfile.TemporaryDirectory() as scratch:
        played.main(Path(scratch))
        rewriting.main(Path(scratch))
