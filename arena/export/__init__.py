"""Writes games as tidy tables, in CSV or Parquet."""
