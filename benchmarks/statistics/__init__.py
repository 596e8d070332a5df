"""Checks that the intervals and the sequential tests are right as often as they say."""
