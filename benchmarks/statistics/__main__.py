"""Checks the statistics on real games (with the flags of `benchmarks.luck`) and made-up ones.

Those of `arena compare` have flags of their own: run `benchmarks.statistics.compared`.
"""

from benchmarks.statistics import played, simulated

if __name__ == "__main__":
    played.main()
    simulated.main()
