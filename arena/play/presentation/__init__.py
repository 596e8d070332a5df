"""What players are told: a seat's state, the log, the rulebook and dry runs."""
