"""Trains the `champion` by self-play, and measures it."""
