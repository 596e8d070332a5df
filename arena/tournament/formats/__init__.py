"""The tournament formats."""
