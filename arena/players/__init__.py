"""What any player has, whether bot or model: a protocol, settings, usage and a spending cap."""
