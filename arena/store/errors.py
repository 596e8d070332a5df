"""The two ways in which a write fails."""

from arena.engine.errors import ActionError

RETRY_SECONDS = 0.5  # after a StorageError, for the server's own writes


class StorageError(ActionError):
    """The database is full or away. Trying again later is right."""

    def __init__(self) -> None:
        super().__init__(
            "busy",
            "The server cannot use its database just now (its disk may be full). "
            "Try again shortly, with the same action_id if you sent one.",
        )


class ConflictError(Exception):
    """Something that must be unique was there already: another writer came first."""
