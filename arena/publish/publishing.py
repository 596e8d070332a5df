"""Brings a site up to date with its folder: first the games, then the pages that link to them."""

from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from pathlib import Path

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.export.in_order import ShowProgress, run_in_order
from arena.export.omissions import Omission, Omissions
from arena.files.output_folder import OutputFolder, open_output
from arena.publish import pages, replay_page
from arena.publish.game_files import (
    GameFiles,
    Stamp,
    make_game_files,
    replay_file,
    stamp_of,
    transcript_file,
)
from arena.publish.gauntlet_results import read_gauntlet
from arena.publish.privacy import Redactor
from arena.review.files import folder_review, game_review_path, read_review
from arena.review.summary import worst_first
from arena.tournament.outcomes import Outcome
from arena.tournament.storage.folder import TournamentFolder, transcript_path
from arena.tournament.storage.header import HEADER_FILE
from arena.tournament.storage.reading import FolderReader
from bots.tournament_records import find_game


class Publication:
    """One run of `arena publish`, and afterwards what it came to."""

    def __init__(self, folder: Path, site: Path, with_transcripts: bool) -> None:
        """Raise ArenaError unless the folder can be published there."""
        self.site = site
        self.made = 0  # replays, as against those that were up to date
        self.replays: set[str] = set()  # the ids of the games that the site has
        self.transcripts: set[str] = set()  # and of those that have their transcript
        self.omissions = Omissions()
        self.missing_art: list[str] = []
        self.site_bytes = self.replay_bytes = 0
        self._reader = FolderReader(folder)
        if self._reader.kind == "comparison":
            raise ArenaError(
                f"{folder} holds a comparison, which has a verdict but no pages. Share its "
                "comparison.json, or publish an `arena tournament` of the same players."
            )
        self._folder = TournamentFolder.read(folder)  # as it is now, though a run may add to it
        self._with_transcripts = with_transcripts
        self._unreviewed: set[str] = set()  # whose review is of another game
        self._art: set[str] = set()
        _check_site(folder, site)
        self._gauntlet = read_gauntlet(folder) if self._reader.kind == "gauntlet" else None

    async def run(self, show_progress: ShowProgress, processes: int | None) -> None:
        files = replay_page.replay_page_files() | {"site.css": pages.stylesheet().encode()}
        with open_output(self.site, "publish") as out:
            out.check_free(pages.INDEX, *files)
            await self._write_games(out, replay_page.digest_of(files), show_progress, processes)
            kept = {*files, *self._write_art(out)}
            for name, data in files.items():
                out.write(name, data)
            for name, text in self._pages():
                out.write(name, text.encode())
                kept.add(name)
            replays = list(map(replay_file, self.replays))
            kept.update(replays, map(transcript_file, self.transcripts))
            out.remove_all_but(kept)
            self.replay_bytes = sum((self.site / name).stat().st_size for name in replays)
            self.site_bytes = sum((self.site / name).stat().st_size for name in kept)

    async def _write_games(
        self,
        out: OutputFolder,
        page_digest: str,
        show_progress: ShowProgress,
        processes: int | None,
    ) -> None:
        due = dict(self._games_due(out, page_digest))
        done = 0

        async def jobs() -> AsyncIterator[Callable[[], GameFiles]]:
            for game_id in due:
                game = self._folder.outcomes[game_id]
                yield partial(make_game_files, self._reader, game, self._has_transcript(game))

        def take(made: GameFiles) -> None:
            nonlocal done
            self._write_game(out, made, due[made.omissions.game])
            show(done := done + 1)

        with show_progress(len(due)) as show:
            await run_in_order(jobs(), len(due), take, processes)

    def _games_due(self, out: OutputFolder, page_digest: str) -> Iterator[tuple[str, Stamp]]:
        """Yield the games whose files must be made, and note those that the site already has.

        Those stay even if they are withheld again, as in a league that is being extended, or can no
        longer be made, as after an upgrade has changed a bot.
        """
        for game_id, game in self._folder.outcomes.items():
            has_transcript = self._has_transcript(game)
            stamp = stamp_of(self._reader, game, has_transcript, page_digest)
            was = out.stamp_of(replay_file(game_id))
            is_whole = not has_transcript or (self.site / transcript_file(game_id)).is_file()
            if was.startswith(stamp.game) and is_whole:
                self._note_replay(game_id, has_transcript)
            if not self._reader.is_withheld(game):
                if was != str(stamp) or not is_whole:
                    yield game_id, stamp
            elif game_id not in self.replays:
                why = "They are withheld until the run ends. Publish again then."
                self.omissions.add(Omission("No replay", game_id, why))

    def _write_game(self, out: OutputFolder, made: GameFiles, stamp: Stamp) -> None:
        game_id, omissions = made.omissions.game, made.omissions.found
        if replay_file(game_id) in made.files:
            for name, data in made.files.items():
                # With something left out it is made again next time, and that is said again.
                out.write(name, data, stamp.game if omissions else str(stamp))
            self.made += 1
            self._note_replay(game_id, transcript_file(game_id) in made.files)
            self._art.update(made.art)
        elif game_id in self.replays:
            omissions = [each._replace(what="The earlier replay stays") for each in omissions]
        if not made.has_review:
            self._unreviewed.add(game_id)
        for omission in omissions:
            self.omissions.add(omission)

    def _has_transcript(self, game: Outcome) -> bool:
        return self._with_transcripts and transcript_path(self._folder.path, game.match.id).exists()

    def _note_replay(self, game_id: str, has_transcript: bool) -> None:
        self.replays.add(game_id)
        (self.transcripts.add if has_transcript else self.transcripts.discard)(game_id)

    def _write_art(self, out: OutputFolder) -> Iterator[str]:
        """Copy the game's pictures and decorations, and yield the paths that the site has."""
        find_game(self._reader)  # which makes its folder known
        earlier = {name for name in out.names() if name.startswith(f"{replay_page.ART}/")}
        for name in sorted(self._art | earlier if self.replays else ()):
            if file := replay_page.find_art(name):
                out.write(name, file.read_bytes())
            if name in out.names() and (self.site / name).is_file():
                yield name
            else:
                self.missing_art.append(name)

    def _pages(self) -> Iterator[pages.Page]:
        games = list(map(self._listed, self._folder.outcomes.values()))
        review: Json | None = Redactor(self._reader).clean(folder_review(self._folder.path))
        site = pages.SitePages(self._folder, games, review)
        return site.of_gauntlet(self._gauntlet) if self._gauntlet else site.of_tournament()

    def _listed(self, game: Outcome) -> pages.ListedGame:
        game_id, review = game.match.id, None
        if game_id in self.replays and game_id not in self._unreviewed:
            review = read_review(game_review_path(self._folder.path, game_id))
        return pages.ListedGame(
            id=game_id,
            rounds=game.rounds,
            seats=sorted(game.finishes, key=lambda seat: seat.rank),
            is_withheld=self._reader.is_withheld(game),
            has_replay=game_id in self.replays,
            mistakes=worst_first(review["decisions"]) if review else [],
        )


def _check_site(folder: Path, site: Path) -> None:
    """Raise ArenaError if whoever uploads the site would upload a tournament's secrets with it."""
    if folder.resolve().is_relative_to(site.resolve()) or (site / HEADER_FILE).exists():
        raise ArenaError(
            f"{site} holds a tournament's own files, with its seeds, which must not be uploaded. "
            f"Choose another --out, such as {folder / 'site'}."
        )
