"""Tournaments that a server runs or shows."""
