"""How a game is drawn: the layout of its board, its colours and its art."""
