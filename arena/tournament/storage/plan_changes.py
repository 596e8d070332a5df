"""Names the differences between the tournament in a folder and the one asked for."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.play.game import RULES_VERSION
from arena.tournament.formats.registry import find_format
from arena.tournament.plan import Plan, Setup, game_digest
from arena.tournament.storage.header import ENDED_BY_TEST, FolderHeader, kind_of

# These cannot change a result, and a host may need to change them to go on.
FREE_TO_CHANGE = frozenset({"budget_usd", "pace", "api_key_env", "timeout_seconds", "transcripts"})
LONGEST_SHOWN = 60  # characters of a changed value
_COMMANDS = {"comparison": "compare"}  # by kind of folder, where that is not its own name


def check_kind(path: Path, old: Plan, new: Plan) -> None:
    """Raise ArenaError if the folder is that of another command."""
    if (kind := kind_of(old)) != kind_of(new):
        raise ArenaError(
            f"{path} holds {'an' if kind == 'exam' else 'a'} {kind}, which only "
            f"`arena {_COMMANDS.get(kind, kind)}` resumes. Choose another folder with --out."
        )


def plan_to_resume(
    path: Path, old: FolderHeader, games_played: int, setup: Setup, extend: bool
) -> Plan:
    """Return the plan to go on with, or raise ArenaError if the folder holds another tournament."""
    format, kind = find_format(old.plan.format), kind_of(old.plan)
    if kind in ENDED_BY_TEST:  # whose error rates hold however many deals it is allowed
        extended, stored = None, old.plan.model_copy(update={"deals": setup.plan.deals})
    else:
        extended = format.extended(old.plan, setup.plan)
        stored = extended if extend and extended is not None else old.plan
    kept = stored.model_dump(include={"extended_from", "duplicates_at_any_table"})
    plan = setup.plan.model_copy(update=kept | {"runs": stored.runs})
    changes = list(differences(stored, plan))
    changes += [
        f"{file} has been edited"
        for file, digest in old.files.items()
        if setup.files.get(file, digest) != digest
    ]
    changes += helper_differences(old.helpers, setup.helpers)
    has_games = kind in ENDED_BY_TEST or games_played < format.games_planned(stored)
    if not changes and is_another_game(old, setup, has_games):
        if old.is_from_release_1:
            raise _edited_or_misread(path, stored.game)
        changes.append(f"the game {stored.game} has been edited")
    changes += rules_changes(old, has_games)
    if changes:
        hint = " To add deals to it, use --extend." * (extended is not None and not extend)
        is_league = kind == "tournament" and stored.format == plan.format == "league"
        if is_league and set(stored.names) < set(plan.names):
            hint = (
                ' To add entrants once it has ended, set format = "leaderboard" and use --extend.'
            )
        raise ArenaError(
            f"{path} holds another {kind}: {'; '.join(changes)}. "
            f"Undo that to resume it, or choose a new folder with --out.{hint}"
        )
    return plan


def is_another_game(old: FolderHeader, setup: Setup, has_games: bool) -> bool:
    """Return whether the game has been edited in a way that matters.

    An upgrade may mend a shipped game. That is no reason to refuse finished results.
    """
    matters = has_games or Path(setup.game_source).is_absolute()
    return matters and old.game_digest != game_digest(setup.definition)


def rules_changes(old: FolderHeader, has_games: bool) -> list[str]:
    """Return a phrase if games are left to play, and the rules have changed."""
    phrase = f"the rules were version {old.rules_version} and are {RULES_VERSION}"
    return [phrase] if has_games and old.rules_version != RULES_VERSION else []


def _edited_or_misread(path: Path, game: str) -> ArenaError:
    return ArenaError(
        f"{path} holds another tournament: the game {game} has been edited, or release 1 misread "
        "its board, as by ignoring a Color or Position column. `arena games check` says how it is "
        "read. Choose a new folder with --out, or, to finish on the board as it was played, undo "
        "the edit or remove that column."
    )


def differences(old: Plan, new: Plan) -> Iterator[str]:
    """Yield a phrase for each change that could alter a result."""
    yield from changed(old.model_dump(exclude={"entrants"}), new.model_dump(exclude={"entrants"}))
    before = {entrant.name: entrant.model_dump() for entrant in old.entrants}
    after = {entrant.name: entrant.model_dump() for entrant in new.entrants}
    yield from (f"the entrant {name} is gone" for name in before if name not in after)
    yield from (f"the entrant {name} is new" for name in after if name not in before)
    for name in before:
        if name in after:
            yield from changed(before[name], after[name], f"{name}'s ")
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


def changed(old: Json, new: Json, within: str = "") -> Iterator[str]:
    """Yield a phrase for each value that differs, and is not free to change."""
    for key in old | new:
        was, now = old.get(key), new.get(key)
        if key in FREE_TO_CHANGE or was == now:
            continue
        if key == "price" and was is None:  # the table's may be wrong, or gone after an upgrade
            continue
        if key == "extra_body_digest":
            yield f"{within}extra_body has changed"
        elif isinstance(was, dict) and isinstance(now, dict):
            yield from changed(was, now, f"{within}{key}.")
        else:
            yield f"{within}{key} {_was_and_is(was, now)}"


def _was_and_is(was: object, now: object) -> str:
    """Word a change. Of long values, such as prompts, this shows where they first differ."""
    texts = [_written(was), _written(now)]
    is_long = max(map(len, texts)) > LONGEST_SHOWN
    alike = len(os.path.commonprefix(texts))  # noqa: RUF071
    start = max(0, alike - LONGEST_SHOWN // 3) if is_long else 0
    end = start + LONGEST_SHOWN
    old, new = ("..." * (start > 0) + text[start:end] + "..." * (len(text) > end) for text in texts)
    return f"was {old} and is now {new}"


def _written(value: object) -> str:
    """Return a value as a file has it, with what cannot be seen, like a no-break space, escaped."""
    text = "not set" if value is None else json.dumps(value, ensure_ascii=False)
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)


def clashing_helpers(helpers: Mapping[str, dict[str, str]]) -> list[str]:
    """Return the files that several bots import under one name, and that are not the same."""
    digests = defaultdict(set)
    for files in helpers.values():
        for name, digest in files.items():
            digests[name].add(digest)
    return sorted(name for name, found in digests.items() if len(found) > 1)
