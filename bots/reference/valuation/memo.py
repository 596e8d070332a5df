"""The reference bots' one way to use `View.memo`."""

from collections.abc import Callable
from typing import TypeVar

from arena import View

T = TypeVar("T")


def cached(view: View, work: Callable[[View, str], T], owner: str) -> T:
    """Return `work(view, owner)`, which is called again only after a deed has changed hands."""
    memo = view.memo
    key = (work, owner)
    result: T | None = memo.get(key)
    if result is None:
        result = memo[key] = work(view, owner)
    return result
