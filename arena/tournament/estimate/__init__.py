"""What a tournament or gauntlet will take in games, calls, tokens and dollars, before it runs."""
