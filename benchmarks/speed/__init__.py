"""The simulator's speed and memory."""
