"""The tricks themselves. Each is short, and they can be combined by inheritance."""
