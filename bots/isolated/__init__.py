"""Runs a bot's file in a process of its own, so that whatever it does, only it suffers."""
