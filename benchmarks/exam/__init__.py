"""Makes the exam's standard set, and measures how well it ranks players."""
