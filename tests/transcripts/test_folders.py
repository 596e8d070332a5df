"""The transcripts of tournaments and gauntlets, through outages, kills and cuts."""

import gzip
import shutil
import threading

import pytest

from arena.files.durable import JsonLinesFile
from arena.records.reading import read_record
from arena.tournament.storage.folder import (
    TournamentFolder,
    UnfinishedGame,
    transcript_beside,
    transcript_path,
)
from arena.tournament.storage.game_transcript import GameTranscript
from arena.transcripts.lines import MAX_ATTEMPTS, new_line
from tests.bots.fake_provider import Answer, act
from tests.cli.helpers import running
from tests.servers import PATIENCE
from tests.tournament.helpers import arena, write_file
from tests.transcripts.helpers import PRICE, bodies, games_in, numbers, of_kind, totals


@pytest.fixture
def cup(tmp_path, provider):
    def write(**settings):
        entrants = [provider.spec(price=PRICE), "hoarder"]
        return write_file(tmp_path, entrants, luck=False, **settings)

    return write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "cup-results"


def finish(file, out):
    """Play to the end, check that the transcripts agree with the results, and return all lines."""
    row = arena("tournament", file, "--json", "--jobs", 1).entrant("fake")
    games = games_in(out)
    assert len(games) == 2
    for lines in games.values():
        assert numbers(lines) == list(range(1, len(numbers(lines)) + 1))
        assert len(of_kind("prefix", lines)) == 1
    lines = [line for game in games.values() for line in game]
    assert totals(lines).items() <= row.items()
    return lines


def set_aside(file, provider, calls):
    provider.script = [Answer(text="Hm."), *[Answer()] * (calls - 1), Answer(status=401)]
    arena("tournament", file, "--jobs", 1, code=1)


def test_a_game_that_is_set_aside_has_its_calls_and_goes_on(cup, out, provider):
    set_aside(cup(), provider, 2)
    [so_far] = games_in(out).values()
    assert [reply["number"] for reply in of_kind("reply", so_far)] == [1, 2, None]
    lines = finish(cup(), out)
    assert lines[: len(so_far)] == so_far
    assert bodies(lines) == [request.body for request in provider.requests]

    for record in (out / "records").iterdir():
        copy = shutil.copy(record, out / "worst.jsonl")
        expected = out / "transcripts" / f"{record.name}.gz"
        for path in (record, copy):
            assert transcript_beside(path, read_record(path).header) == expected


def test_killed_runs_leave_no_gap_and_no_double(cup, out, provider):
    file, asked = cup(rounds=6), threading.Event()
    for delay in (PATIENCE, 0):  # while the model thinks, and as its answer is handled
        asked.clear()
        provider.script = [Answer(), Answer(before=asked.set, delay=delay), Answer(delay=PATIENCE)]
        with running("tournament", file, "--jobs", 1):
            assert asked.wait(PATIENCE)
    provider.script = []
    lines = finish(file, out)
    sent, kept = [request.body for request in provider.requests], bodies(lines)
    assert len(kept) - len(sent) in (0, 1)  # the second kill may fall between writing and sending
    rest = iter(kept)
    assert all(body in rest for body in sent)
    assert len(kept) - len(of_kind("reply", lines)) in (1, 2)


def test_a_journal_cut_at_any_byte_has_as_many_calls_as_it_counts(cup, out, provider):
    set_aside(cup(), provider, 2)
    [journal] = (out / "unfinished").iterdir()
    whole = journal.read_bytes()
    ends = [n for n, byte in enumerate(whole) if byte == ord("\n")]
    counts = set()
    for size in (end + off for end in ends for off in (-20, 0, 1)):  # the rest fare as these do
        journal.write_bytes(whole[:size])
        [game] = TournamentFolder.read(out).unfinished.values()
        lines, usage = list(game.transcript_lines()), game.usages.get("fake")
        counted = (usage.calls, sum(usage.faults.values())) if usage else (0, 0)
        assert (len(numbers(lines)), len(of_kind("fault", lines))) == counted
        counts.add(counted)
    assert counts == {(0, 0), (1, 0), (1, 1), (2, 1)}


@pytest.mark.parametrize("lost", ["transcripts", "unfinished"])
@pytest.mark.parametrize("left", [0, 0.9])
def test_a_cut_file_is_made_to_agree_with_the_game(lost, left, cup, out, provider):
    set_aside(cup(rounds=3), provider, 2)
    [so_far] = games_in(out).values()
    [file] = (out / lost).iterdir()
    file.write_bytes(file.read_bytes()[: int(left * file.stat().st_size)])
    lines = finish(cup(rounds=3), out)
    assert (lines[: len(so_far)] == so_far) == (lost == "transcripts")


@pytest.mark.anyio
async def test_a_seats_attempts_are_limited_over_all_runs(tmp_path):
    path = transcript_path(tmp_path, "game")
    for _ in range(2):
        transcript = GameTranscript(path, UnfinishedGame(JsonLinesFile(tmp_path / "journal")), True)
        transcript.rewrite()
        for _ in range(MAX_ATTEMPTS - 1):
            await transcript.add_attempt(new_line("attempt", "p1", 0))
    [lines] = games_in(tmp_path).values()
    assert [line["number"] for line in lines] == list(range(1, MAX_ATTEMPTS + 1))
    assert lines[-1]["last_kept"]


@pytest.mark.anyio
async def test_an_attempt_is_reported_although_none_is_kept(tmp_path):
    game, seats = UnfinishedGame(JsonLinesFile(tmp_path / "journal")), []
    transcript = GameTranscript(tmp_path / "game.jsonl.gz", game, is_on=False)
    transcript.on_attempt = seats.append
    await transcript.add_attempt({"kind": "attempt", "seat": "p2"})
    assert (seats, list(tmp_path.iterdir())) == (["p2"], [])


def test_they_can_be_turned_off_and_on_again(cup, out, provider):
    set_aside(cup(transcripts=False), provider, 2)
    assert not (out / "transcripts").exists()
    assert "You are needed" not in next((out / "unfinished").iterdir()).read_text("utf-8")
    arena("tournament", cup(), "--jobs", 1)
    assert [numbers(lines)[0] for lines in games_in(out).values()] == [3, 1]


@pytest.mark.parametrize("flag", ["--transcripts", "--no-transcripts"])
def test_a_gauntlet_keeps_them_unless_told_not_to(flag, tmp_path, provider):
    provider.script = [Answer([act("fly")]), Answer(status=401)]
    arena("gauntlet", "openai:fake", *provider.flags(), "--out", tmp_path, flag, code=1)
    kept = [b"fly" in gzip.decompress(f.read_bytes()) for f in tmp_path.glob("transcripts/*")]
    assert kept == [True] * (flag == "--transcripts")
