"""Plays a seat through the five tools, for any bot or model."""
