"""Where a room's state and steps are kept: in memory, in a record or in the database."""
