"""Finds, reads and checks a game's folder."""
