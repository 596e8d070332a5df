"""Reads the text and TOML files that people write, and writes files that survive a crash."""
