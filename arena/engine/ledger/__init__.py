"""Moves cash, deeds and other holdings between parties, and values what they hold."""
