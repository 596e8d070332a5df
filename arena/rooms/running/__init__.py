"""What goes on with no caller: timed moves, bots, leases, and following other servers."""
