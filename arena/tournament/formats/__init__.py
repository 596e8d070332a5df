"""The tournament formats: one file each, listed in registry.py, behind interface.py."""
