"""The exam: puts a player in positions where the choice matters, and plays its answers out."""
