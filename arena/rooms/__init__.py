"""Rooms: games with their seats, keys, clocks and waits. Start at `registry.Rooms`."""
