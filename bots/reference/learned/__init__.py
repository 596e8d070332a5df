"""The parts of the `champion` that judge by its learned weights. Most import numpy."""
