"""Accounts, sign-ins, keys and tokens."""
