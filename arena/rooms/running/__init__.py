"""What a room does by itself: it fires its clocks and runs its bots."""
