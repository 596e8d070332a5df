"""What can be wrong with a record."""

from arena.engine.errors import ArenaError


class RecordError(ArenaError):
    """A file is not a whole record, or a record cannot give what was asked of it."""


class OtherRulesError(RecordError):
    """A record can be shown but not played again, since its rules are not the installed ones."""
