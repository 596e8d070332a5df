"""How the reference bots choose their moves, one subject a file."""
