"""Measures `arena review`: the blunders it finds, its false alarms, its time and its rollouts."""
