"""Checks the leaderboard: its order, its intervals, and what it costs."""
