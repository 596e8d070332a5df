"""What a room holds: its seats, options, clocks and game, and how a change is prepared."""
