"""Compiles the simulator's hot modules with mypyc, for a wheel or for this checkout."""
