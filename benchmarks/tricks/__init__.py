"""Tricks: legal ways to milk a bot, and a search over deals that looks for more."""
