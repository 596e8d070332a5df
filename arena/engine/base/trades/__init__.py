"""Trades and payments between parties."""
