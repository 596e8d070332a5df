"""Reads board.csv, in our words or in those that people and other programs use."""
