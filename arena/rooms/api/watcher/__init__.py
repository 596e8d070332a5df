"""What anyone who knows a room's id can read of it."""
