"""What a command will take in games, calls, tokens and dollars, before it runs."""
