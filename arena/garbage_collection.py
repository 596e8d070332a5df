"""Makes Python collect garbage seldom, wherever no caller is waiting for a short pause."""

import gc

# New objects between two collections. Python's 700 cost a seventh of a command's start.
YOUNG_OBJECTS = 50_000


def collect_seldom() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
