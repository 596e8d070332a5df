"""The reference bots' one way to use `View.memo`."""

from collections.abc import Callable
from typing import TypeVar

from arena import View

T = TypeVar("T")


def cached(view: View, work: Callable[[View, str], T], owner: str) -> T:
    """Return `work(view, owner)`, which is called again only after a deed has changed hands."""
    memo = view.memo
    by_owner: dict[str, T] | None = memo.get(work)  # a tuple as the key is slower when compiled
    if by_owner is None:
        by_owner = memo[work] = {}
    result = by_owner.get(owner)
    if result is None:
        result = by_owner[owner] = work(view, owner)
    return result
