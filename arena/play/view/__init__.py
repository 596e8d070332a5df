"""The read-only view of a game that a bot is given."""
