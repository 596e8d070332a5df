"""Checks that a folder holds the exam that is asked for, and lets new players join it."""

from dataclasses import replace
from pathlib import Path

from arena.engine.errors import ArenaError
from arena.exam.sitting import players_of
from arena.tournament.plan import Setup
from arena.tournament.storage.folder import TournamentFolder, open_folder
from arena.tournament.storage.header import HEADER_FILE, kind_of


def prepare_to_resume(path: Path, setup: Setup, may_write: bool) -> None:
    """Raise ArenaError if the folder holds something else, and write in any change of players.

    Those who have begun must be named first, in their order. After them anyone may come or go.
    """
    if not (path / HEADER_FILE).exists():
        return
    folder, asked = TournamentFolder.read(path), setup.plan
    begun = folder.plan
    if begun.exam != asked.exam:
        other_exam = "an exam of other positions, from another --seed, game, --set or release"
        holds = other_exam if begun.exam else f"a {kind_of(begun)}"
        raise ArenaError(f"{path} holds {holds}. Choose another folder with --out.")
    usages, old = folder.usage_by_entrant(), players_of(begun)
    kept = old[: max((n for n, each in enumerate(old, 1) if usages[each.name]), default=0)]
    named_first = players_of(asked)[: len(kept)]
    if [each.player for each in named_first] != [each.player for each in kept]:
        raise ArenaError(
            f"{path} holds the answers of {', '.join(each.player for each in kept)}. "
            "Name those first, in that order, or choose another folder with --out."
        )
    entrants = (*kept, *asked.entrants[len(kept) :])
    if [each.model_dump() for each in entrants] == [each.model_dump() for each in begun.entrants]:
        return
    if not may_write:
        raise ArenaError(
            f"To estimate players who are new to {path}, name only those, and leave out --out."
        )
    as_begun = replace(setup, plan=asked.model_copy(update={"entrants": begun.entrants}))
    with open_folder(path, as_begun) as folder:  # which refuses any other change
        files = {each.file for each in kept}
        digests = {file: digest for file, digest in folder.header.files.items() if file in files}
        folder.header.files = {**setup.files, **digests}
        folder.store_plan(folder.plan.model_copy(update={"entrants": entrants}))
