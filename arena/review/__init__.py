"""Reviews a finished game: sets each decision beside a coach's, and plays both out."""
