"""Plays and scores a tournament's games."""
