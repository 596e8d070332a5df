"""Reads what a host asks for, from a tournament file, flags or a request."""
