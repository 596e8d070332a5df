"""Checks the statistics on real games (with the flags of `benchmarks.luck`) and made-up ones."""

from benchmarks.statistics import played, simulated

if __name__ == "__main__":
    played.main()
    simulated.main()
