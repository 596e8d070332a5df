"""Optional rules that are written like a game's own `rules.py`."""
