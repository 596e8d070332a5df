"""Makes the files that the replay page reads for one game, and tells when they are out of date."""

import gzip
import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.export.omissions import GameOmissions
from arena.export.players import public_label
from arena.publish.privacy import Redactor
from arena.publish.replay_page import art_of
from arena.records.steps import encode
from arena.review.files import game_review_path, read_review
from arena.rooms.published_replay import published_replay
from arena.tournament.outcomes import Outcome
from arena.tournament.storage.folder import transcript_path
from arena.tournament.storage.reading import FolderReader
from arena.transcripts.files import read_transcript
from bots.tournament_records import find_game, record_of


def replay_file(game_id: str) -> str:
    """Return the path in the site at which spectator/static/table/source.js looks for a game."""
    return f"games/{game_id}/replay.json.gz"


def transcript_file(game_id: str) -> str:
    return f"games/{game_id}/transcript.jsonl.gz"


class Stamp(NamedTuple):
    """Two hashes of what a game's files are made from. They are published, so they have no seed."""

    game: str  # which game it is, and whether its transcript is shown
    sources: str  # the folder's files, and the page that reads them

    def __str__(self) -> str:
        return f"{self.game} {self.sources}"


def stamp_of(folder: FolderReader, game: Outcome, has_transcript: bool, page_digest: str) -> Stamp:
    game_id = game.match.id
    play = [[seat.name, seat.rank, seat.net_worth, seat.actions] for seat in game.finishes]
    files = [folder.path / game.record] if game.record else []
    files += [game_review_path(folder.path, game_id), transcript_path(folder.path, game_id)]
    return Stamp(
        _digest([folder.header.game_digest, game.rounds, play, has_transcript]),
        _digest(
            [page_digest, folder.plan.name, _labels(folder, game), *map(_size_and_time, files)]
        ),
    )


def _labels(folder: FolderReader, game: Outcome) -> list[str]:
    """Return what the site's pages call the game's players, in seat order."""
    labels, entrants = folder.plan.labels, {each.name: each for each in folder.plan.entrants}
    return [public_label(labels[name], entrants[name]) for name in game.match.players]


def _size_and_time(file: Path) -> tuple[int, int] | None:
    return (file.stat().st_size, file.stat().st_mtime_ns) if file.exists() else None


def _digest(value: object) -> str:
    return hashlib.blake2b(encode(value), digest_size=8).hexdigest()


@dataclass(slots=True)
class GameFiles:
    """What could be made of one game."""

    omissions: GameOmissions
    files: dict[str, bytes] = field(default_factory=dict)  # by path in the site, the replay last
    art: list[str] = field(default_factory=list)  # likewise
    has_review: bool = False


def make_game_files(folder: FolderReader, game: Outcome, has_transcript: bool) -> GameFiles:
    """Return a game's replay, with its review and transcript. Call it outside any event loop."""
    game_id, redactor = game.match.id, Redactor(folder, game.seed)
    made = GameFiles(omissions := GameOmissions(game_id))
    with omissions.omitting("No replay", "record"):
        find_game(folder)  # which installs its own rules, if it has any
        record = record_of(folder, game)
        review = None
        if (file := game_review_path(folder.path, game_id)).exists():
            if (review := read_review(file, record.digest())) is None:
                omissions.omit("No review", f"{file} is damaged or of another game.")
            else:
                del review["record"]  # a hash of the seed, among other things
                made.has_review = True
        replay = published_replay(record, review)
        for seat, label in zip(replay["seats"], _labels(folder, game), strict=True):
            seat["label"] = label
        for part in ("steps", "notices", "review"):
            replay[part] = redactor.clean(replay[part])
        if has_transcript:
            with omissions.omitting("No transcript", "transcript"):
                lines = redactor.transcript(read_transcript(transcript_path(folder.path, game_id)))
                text = b"".join(encode(line) + b"\n" for line in lines)
                made.files[transcript_file(game_id)] = _packed(text)
                replay["has_transcript"] = True
        made.art = art_of(replay["reference"]["look"])
        made.files[replay_file(game_id)] = _packed(encode(replay))
    return made


def _packed(data: bytes) -> bytes:
    return gzip.compress(
        data, compresslevel=6, mtime=0
    )  # with no time, the same game is the same file
