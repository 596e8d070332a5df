"""Checks that the intervals and the gauntlet's test are right as often as they say."""
