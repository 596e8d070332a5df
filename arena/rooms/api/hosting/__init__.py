"""What a room's host can do."""
