"""What a seat's player can do: the five tools."""
