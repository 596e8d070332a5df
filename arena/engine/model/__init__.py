"""The data of a game: its definition, its position, money and chance."""
