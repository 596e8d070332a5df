"""No text steers the terminal, forges a line or crashes an output that lacks its letters."""

import io
import json
import logging
import sys

import pytest
from rich.progress import Progress

from arena.cli.main import main
from arena.cli.output.terminal import PlainConsole
from arena.engine.errors import ArenaError
from arena.files.streams import guarded_output, printable
from spectator.runtime.process import _RedactingFormatter
from tests.loader.folders import SETTINGS, write_game
from tests.records.helpers import short_record

FORGED = "All 24 steps follow from the seed."
HOSTILE = f"\x1b[2J\x1b]0;title\x07\x9b1m\u202e[red]x[/red]\r\n{FORGED}\n\x1b[8m"


class Terminal(io.TextIOWrapper):
    def __init__(self, encoding="utf-8"):
        super().__init__(io.BytesIO(), encoding, newline="\n", write_through=True)

    def isatty(self):
        return True

    def shown(self):
        return self.buffer.getvalue().decode(self.encoding)


@pytest.fixture
def arena(monkeypatch):
    """Runs the command's real entry point, and returns its status and all that it showed."""

    def run(*arguments, encoding="utf-8"):
        terminal = Terminal(encoding)
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.setenv("TERM", "dumb")
            patch.setattr(sys, "argv", ["arena", *map(str, arguments)])
            patch.setattr(sys, "stdout", terminal)
            patch.setattr(sys, "stderr", terminal)
            main()
        return ended.value.code, terminal.shown()

    return run


def assert_harmless(shown):
    assert not set(shown) & set("\x1b\x07\x9b\u202e\r")
    assert not any(line.startswith(FORGED) for line in shown.splitlines())


def test_a_record_cannot_forge_its_verdict(arena, tmp_path):
    record = short_record()
    record.steps[0]["type"] = HOSTILE
    record.header["definition"]["tiles"][2] |= {"id": HOSTILE, "kind": "nothing"}
    (tmp_path / "game.jsonl").write_bytes(record.to_bytes())
    status, shown = arena("replay", tmp_path / "game.jsonl", "--verify")
    assert (status, shown.count("\n")) == (1, 1)
    assert_harmless(shown)


@pytest.mark.parametrize(
    "files",
    [
        {"game.toml": f"name = {json.dumps(HOSTILE)}\n{SETTINGS}"},
        {"rules.py": f"raise ValueError({HOSTILE!r})"},
        {"decks.toml": f"[luck.{json.dumps(HOSTILE)}]\ntext = 'Hi'\neffect = 'pay'"},
    ],
    ids=lambda files: next(iter(files)),
)
@pytest.mark.parametrize("command", ["games check", "simulate --games 1 --jobs 1 --game"])
def test_a_game_cannot_steer_the_terminal(arena, tmp_path, monkeypatch, files, command):
    monkeypatch.setattr("arena.cli.commands.games._TRIALS", ())
    settings = SETTINGS + "[options]\nround_limit = 2\n"
    _, shown = arena(*command.split(), write_game(tmp_path, files, settings=settings))
    assert shown
    assert_harmless(shown)


def test_an_error_from_elsewhere_stays_one_line(arena, monkeypatch):
    def refuse(path):
        raise ArenaError(f"The server said: {HOSTILE}")

    monkeypatch.setattr("arena.records.reading.read_record", refuse)
    status, shown = arena("replay", "any")
    assert (status, shown.count("\n")) == (1, 1)
    assert "[red]x[/red]" in shown
    assert_harmless(shown)


def test_a_wrong_argument_is_not_repeated_raw(arena):
    status, shown = arena("games", "list", HOSTILE)
    assert status == 2
    assert_harmless(shown)


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", r"\u0141ód"), ("ascii", r"\u00f3d")])
def test_letters_that_the_output_lacks_are_escaped(arena, tmp_path, monkeypatch, encoding, name):
    write_game(tmp_path, settings=f'name = "Łódź 🎲"\n{SETTINGS}')
    monkeypatch.setenv("ARENA_GAMES", str(tmp_path))
    monkeypatch.setenv("COLUMNS", "200")
    status, shown = arena("games", "list", encoding=encoding)
    assert (status, name in shown) == (0, True)
    assert (
        json.loads(arena("games", "list", "--json", encoding=encoding)[1])[-1]["name"] == "Łódź 🎲"
    )
    assert arena("tournament", "--help", encoding=encoding)[0] == 0


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "ascii"])
def test_json_passes_through_without_loss(encoding):
    value = {"name": f"Łódź 🎲 \ud800 \x7f {HOSTILE}"}
    assert json.loads(printable(json.dumps(value, ensure_ascii=False), encoding)) == value


def test_a_progress_bar_keeps_its_own_codes_and_no_others(monkeypatch):
    terminal = Terminal()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal)
    with guarded_output(), Progress(console=PlainConsole(stderr=True)) as bar:
        bar.console.print(HOSTILE)
        print(HOSTILE, file=sys.stderr)
    assert "\x1b[?25l" in terminal.shown()  # it hid the cursor
    assert "[red]x[/red]" in terminal.shown()
    assert not any(code in terminal.shown() for code in ("\x1b[2J", "\x1b]0", "\x9b", "\u202e"))


def test_a_log_entry_cannot_forge_another():
    entry = logging.makeLogRecord({"msg": f"The provider said: no\n{FORGED}"})
    assert _RedactingFormatter().format(entry) == f"The provider said: no\n    {FORGED}"


def test_a_bot_cannot_steer_the_terminal(arena, tmp_path, capfd):
    (tmp_path / "rude.py").write_text(
        "from arena import Bot\n"
        "class Rude(Bot):\n"
        "    def __init__(self, *arguments, **more):\n"
        f"        print({HOSTILE.splitlines()[0]!r})\n"
        f"        raise ValueError({HOSTILE!r})\n"
        "    def decide(self, view): ...\n",
        encoding="utf-8",
    )
    flags = "--games", 1, "--jobs", 1, "--set", "round_limit=1"
    _, shown = arena("simulate", "--bots", f"{tmp_path / 'rude.py'}:Rude,random", *flags)
    printed = "".join(capfd.readouterr())  # by the bot's own process
    assert "ValueError" in shown
    assert "title" in printed
    assert_harmless(shown + printed)
