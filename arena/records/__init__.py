"""Game records: their steps, and reading, writing and verifying them."""
