"""The menu from which a policy puts a move together: first an entry, then its arguments."""
