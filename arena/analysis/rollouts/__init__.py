"""Values a position by having bots play on from it many times."""
