"""Standings, and the files that report them."""
