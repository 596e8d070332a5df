"""Schedules and runs a tournament, a gauntlet or a comparison. It is handed its entrants."""
