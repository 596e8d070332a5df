"""Names the differences between the tournament in a folder and the one asked for."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping

from arena.engine.model.definition import Json
from arena.tournament.plan import Plan

# These cannot change a result, and a host may need to change them to go on.
FREE_TO_CHANGE = frozenset({"budget_usd", "pace", "api_key_env", "timeout_seconds", "transcripts"})


def differences(old: Plan, new: Plan) -> Iterator[str]:
    """Yield a phrase for each change that could alter a result."""
    yield from _changed(old.model_dump(exclude={"entrants"}), new.model_dump(exclude={"entrants"}))
    before = {entrant.name: entrant.model_dump() for entrant in old.entrants}
    after = {entrant.name: entrant.model_dump() for entrant in new.entrants}
    yield from (f"the entrant {name} is gone" for name in before if name not in after)
    yield from (f"the entrant {name} is new" for name in after if name not in before)
    for name in before:
        if name in after:
            yield from _changed(before[name], after[name], f"{name}'s ")
    if before.keys() == after.keys() and old.names != new.names:
        yield "the entrants are in another order"


def helper_differences(
    old: Mapping[str, dict[str, str]], new: Mapping[str, dict[str, str]]
) -> list[str]:
    """Return a phrase for each changed file among those that the bots' files import."""
    changes = []
    for file in filter(new.__contains__, old):
        was, now = old[file], new[file]
        for helper in was | now:
            if was.get(helper) != now.get(helper):
                how = "has been edited" if helper in now else "is gone or unused"
                path = os.path.normpath(os.path.join(os.path.dirname(file), helper))
                changes.append(f"{path} {how if helper in was else 'is new'}")
    return list(dict.fromkeys(changes))


def _changed(old: Json, new: Json, within: str = "") -> Iterator[str]:
    for key in old | new:
        was, now = old.get(key), new.get(key)
        if key in FREE_TO_CHANGE or was == now:
            continue
        if key == "price" and was is None:  # the table's may be wrong, or gone after an upgrade
            continue
        if key == "extra_body_digest":
            yield f"{within}extra_body has changed"
        elif isinstance(was, dict) and isinstance(now, dict):
            yield from _changed(was, now, f"{within}{key}.")
        else:
            yield f"{within}{key} was {_shown(was)} and is now {_shown(now)}"


def _shown(value: object) -> str:
    text = "not set" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:57]}..."


def clashing_helpers(helpers: Mapping[str, dict[str, str]]) -> list[str]:
    """Return the files that several bots import under one name, and that are not the same."""
    digests = defaultdict(set)
    for files in helpers.values():
        for name, digest in files.items():
            digests[name].add(digest)
    return sorted(name for name, found in digests.items() if len(found) > 1)
