"""python -m benchmarks.files [WORD...|long]: the time and memory that refusing a bad file takes.

Words pick the cases. `long` checks instead that the record of a very long game still opens.
"""

import gzip
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from arena import Action, Game, load_game
from arena.files.bounded import MB
from arena.loader.catalog import SHIPPED
from arena.records.steps import Move, StepBuilder
from arena.records.writing import record_from_steps
from bots.reference.banker import Banker
from bots.runtime.bot_calls import new_bot

CAP_BYTES = 1000 * MB
ARENA = [sys.executable, "-c", "from arena.cli.main import main; main()"]
PLAN = 'deals = 1\nentrants = ["random", "hoarder"]\nrecords = true\n[options]\nround_limit = 2\n'
PLAY = "tournament plan.toml --out out --jobs 1"

Maker = Callable[[Path], object]
Case = tuple[str, str, str, Maker]  # its name, the file to spoil, the command, and how to spoil it


def _text(make: Callable[[], str]) -> Maker:
    return lambda path: path.write_text(make(), encoding="utf-8")


def _endless(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.symlink_to("/dev/zero")


def _huge(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(5000 * MB)  # sparse, so it takes no room


def _bomb(path: Path) -> None:
    path.write_bytes(gzip.compress(b" " * 10 * MB) * 400)


def _header(change: Callable[[Any], object]) -> Maker:
    def spoil(path: Path) -> None:
        first, rest = path.read_bytes().split(b"\n", 1)
        change((header := json.loads(first))["definition"])
        path.write_bytes(json.dumps(header).encode() + b"\n" + rest)

    return spoil


def _steps(payload: str, count: int, end: str = '{"result": 0}') -> Maker:
    """Fill a record with steps of the right shape, and give it an end that is not."""

    def spoil(path: Path) -> None:
        first, step, _ = path.read_text(encoding="utf-8").split("\n", 2)
        line = json.dumps(json.loads(step) | {"payload": "?"}).replace(
            '"?"', f'{{"a":[{payload}]}}'
        )
        with path.open("w", encoding="utf-8") as file:
            file.writelines([first + "\n", *[line + "\n"] * count, end])

    return spoil


def _cases() -> Iterator[Case]:
    deep = "[" * 400 + "]" * 400
    nests = ",".join(["[[[[[[[[]]]]]]]]"] * 10_000)
    check, verify = "games check game", "replay game.jsonl --verify"
    record: dict[str, Maker] = {
        "endless": _endless,
        "4 GB, gzipped": _bomb,
        "400,000,000 copies": _header(lambda d: d["decks"]["chance"][0].update(copies=4 * 10**8)),
        "400 deep": _header(lambda game: game.update(look=json.loads(deep))),
        "30,000,000 empty objects": _steps(",".join(["{}"] * 100_000), 300),
        "largest allowed, bad last line": _steps(nests, 88),
        "largest allowed, bad last step": _steps(nests, 88, '{}\n{"result": {}}'),
    }
    yield from ((f"record: {name}", "game.jsonl", verify, make) for name, make in record.items())
    board: dict[str, Maker] = {
        "endless": _endless,
        "240,000 rows": _text(lambda: "name,kind\n" + "a,b\n" * 240_000),
        "500,000 columns": _text(lambda: "name,kind" + ",a" * 499_000),
        "450,000 accents": _text(lambda: "name,kind\na" + "\u0301\u0323" * 225_000),
    }
    yield from ((f"board: {name}", "game/board.csv", check, make) for name, make in board.items())
    toml: dict[str, Maker] = {
        "endless": _endless,
        "a key of 490,000 parts": _text(lambda: "a." * 490_000 + "a = 1"),
        "400 deep": _text(lambda: f"a = {deep}"),
        "90,000 unknown keys": _text(lambda: "".join(f"k{i}=1\n" for i in range(90_000))),
    }
    for file in ("game/game.toml", "game/decks.toml", "game/theme.toml", "plan.toml", "seats.toml"):
        command = {"plan.toml": PLAY, "seats.toml": "serve --port 0"}.get(file, check)
        yield from ((f"{Path(file).name}: {name}", file, command, m) for name, m in toml.items())
    stored: dict[str, Maker] = {
        "endless": _endless,
        "5 GB": _huge,
        "400 deep": _text(lambda: f"{deep}\n"),
        "3,000,000 empty objects": _text(lambda: "{}\n" * 3 * MB),
    }
    for file in ("tournament.json", "played.jsonl", "unfinished/s0-d009-r0.jsonl"):
        for name, make in stored.items():
            yield f"{Path(file).parent.name or file}: {name}", f"out/{file}", PLAY, make


def _run(command: str, folder: Path) -> tuple[int, list[str], resource.struct_rusage]:
    """Run the command under the cap, and return its status, its lines and what it used."""

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))

    # Each thread of numpy's maths library would reserve address space, which the cap counts.
    settings = {"ARENA_DATA": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    settings |= {"ARENA_SEATS": "seats.toml"} if command.startswith("serve") else {}
    with subprocess.Popen(
        [*ARENA, *command.split()],
        cwd=folder,
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=cap,
    ) as process:
        assert process.stdout is not None
        lines = process.stdout.read().splitlines()
        _, status, used = os.wait4(process.pid, 0)
    return os.waitstatus_to_exitcode(status), lines, used


def _sound_files(folder: Path) -> None:
    shutil.copytree(SHIPPED / "classic", folder / "game")
    (folder / "plan.toml").write_text(PLAN)
    status, lines, _ = _run(PLAY, folder)
    assert status == 0, lines
    record = next(folder.glob("out/records/*")).read_bytes()
    (folder / "game.jsonl").write_bytes(gzip.decompress(record) if record[0] == 0x1F else record)
    (folder / "out/unfinished").mkdir(exist_ok=True)


def _write_long_record(path: Path) -> None:
    """Write 1,000 rounds among eight bots, too rich for any to go bankrupt."""
    options = {"round_limit": 1000, "starting_cash": 10**6, "salary": 10_000}
    options |= {"loans": True, "corporations": True}
    game = Game(load_game("ultimate"), list("ABCDEFGH"), 1, options)
    builder = StepBuilder(game)
    bots = {seat: new_bot(Banker, number) for number, seat in enumerate(game.seats)}
    while seats := game.to_act():
        action = bots[seats[0]].decide(game.view(seats[0]))
        assert isinstance(action, Action)
        builder.add([Move(seats[0], action.type, action.payload, time=time.time())])
    assert game.round == 1000 and not any(each["bankrupt"] for each in game.public()["players"])
    path.write_bytes(record_from_steps(builder, "Long").to_bytes())


def _long_record_opens(folder: Path) -> bool:
    path = folder / "long.jsonl"
    with ProcessPoolExecutor(1) as pool:  # or the command would start with our memory counted
        pool.submit(_write_long_record, path).result()
    status, lines, used = _run("replay long.jsonl --verify", folder)
    _show(f"long record, of {path.stat().st_size / MB:.0f} MB", used, " ".join(lines))
    return status == 0


def _show(name: str, used: resource.struct_rusage, said: str) -> None:
    seconds = used.ru_utime + used.ru_stime
    print(f"{name:<48}{seconds:>6.1f}{used.ru_maxrss / 1000:>6.0f}  {said}", flush=True)


def main() -> None:
    if sys.argv[1:] == ["long"]:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(not _long_record_opens(Path(scratch)))
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        sound, folder = Path(scratch, "sound"), Path(scratch, "spoilt")
        _sound_files(sound)
        print(f"{'File':<48}{'CPU s':>6}{'MB':>6}  Refusal")
        for name, file, command, spoil in _cases():
            if not all(word in name for word in sys.argv[1:]):
                continue
            shutil.copytree(sound, folder)
            spoil(folder / file)
            status, lines, used = _run(command, folder)
            causes = [line for line in lines if not line.startswith("The game in")]
            is_refused = status == 1 and len(causes) == 1 and "enough memory" not in causes[0]
            failures += not is_refused
            said = causes[0][:110] if is_refused else f"FAILED ({status}): {lines[-3:]}"
            _show(name, used, said)
            shutil.rmtree(folder)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
