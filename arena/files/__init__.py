"""Reads files within limits, writes files that survive a crash, and guards standard output."""
