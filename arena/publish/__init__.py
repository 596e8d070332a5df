"""Writes a tournament's folder as a static site."""
