"""How far `--estimate` is from a real run: python -m benchmarks.estimate_error [--seeds A,B]"""

import argparse
import importlib
import io
import json
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import tomlkit

from arena.cli.main import main as arena_main
from arena.engine.model.definition import Json
from benchmarks.estimate_error.banker_provider import banker_provider

MODEL = "openai:banker"
LONG_PROMPT = "Keep a reserve for the dearest rent ahead, and never sell a whole group. " * 80
# A tournament's file, or a gauntlet's flags.
SETUPS: dict[str, Json | list[str]] = {
    "League with three `banker`s": {"entrants": [MODEL, *["banker"] * 3], "deals": 12},
    "League on `classic`, 30 rounds": {
        "entrants": [MODEL, "landlord", "hoarder", "random"],
        "game": "classic",
        "deals": 15,
        "options": {"round_limit": 30},
    },
    "Two models and two bots, tables of 2, a 6 KB `prompt`": {
        "entrants": [{"player": MODEL, "prompt": LONG_PROMPT}, MODEL, "landlord", "lowballer"],
        "table_size": 2,
        "deals": 10,
    },
    "Knockout of eight on `roundabout`": {
        "entrants": [MODEL, "banker", *["landlord", "hoarder", "random"] * 2],
        "game": "roundabout",
        "format": "knockout",
        "deals": 6,
    },
    "Gauntlet, `--max-deals 15`": ["--max-deals", "15"],
}


def arena(*arguments: object) -> Json:
    """Run a command in this process, and return what it prints with --json."""
    out = io.StringIO()
    with (
        mock.patch("sys.argv", ["arena", *map(str, arguments), "--json", "--jobs", "1"]),
        redirect_stdout(out),
        redirect_stderr(io.StringIO()),
        suppress(SystemExit),
    ):
        arena_main()
    printed: Json = json.loads(out.getvalue())
    return printed


def command(setup: Json | list[str], url: str, folder: Path) -> list[object]:
    if isinstance(setup, list):
        return ["gauntlet", MODEL, "--base-url", url, *setup]
    tables = [each if isinstance(each, dict) else {"player": each} for each in setup["entrants"]]
    entrants = [each | {"base_url": url} if each["player"] == MODEL else each for each in tables]
    (folder / "cup.toml").write_text(tomlkit.dumps(setup | {"luck": False, "entrants": entrants}))
    return ["tournament", folder / "cup.toml"]


def token_counter(file: str) -> Callable[[Json], int]:
    """Return a count of a request's tools and messages by a Hugging Face tokenizer.json."""
    tokenizer = importlib.import_module("tokenizers").Tokenizer.from_file(file)
    count = lru_cache(maxsize=256)(lambda text: len(tokenizer.encode(text).ids))

    def tokens(request: Json) -> int:
        texts = [json.dumps(request["tools"], separators=(",", ":"))]
        for message in request["messages"]:
            texts.append(message["content"])
            texts += [call["function"]["arguments"] for call in message.get("tool_calls", [])]
        return sum(map(count, texts))

    return tokens


def row(name: str, seed: str, tokenize: Callable[[Json], int] | None) -> str:
    counts: list[int] = []
    with (
        TemporaryDirectory() as folder,
        banker_provider(
            lambda request: counts.append(tokenize(request) if tokenize else 0)
        ) as true,
    ):
        given = [*command(SETUPS[name], true.url, Path(folder)), "--seed", seed]
        given += ["--out", Path(folder, "out")]
        began = time.process_time()
        found = arena(*given, "--estimate")
        seconds = time.process_time() - began
        assert arena(*given)["status"] == "ended"
        games = len(Path(folder, "out", "played.jsonl").read_bytes().splitlines())
    cells = [name, seed, f"{games} ({found['games']})", f"{true.calls:,} ({found['calls']:,})"]
    truths = [true.input_tokens, *[sum(counts)] * bool(tokenize)]
    cells += [f"{truth / found['input_tokens'] - 1:+.0%}" for truth in truths]
    return f"| {' | '.join(cells)} | {seconds:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default="cedar,dogwood")
    parser.add_argument("--only", default="", help="the start of a setup's name")
    parser.add_argument("--tokenizer", help="a tokenizer.json; needs the tokenizers library")
    given = parser.parse_args()
    tokenize = token_counter(given.tokenizer) if given.tokenizer else None
    header = ["Setup", "Seed", "Games (estimate)", "Calls (estimate)", "Input, at 4 bytes a token"]
    header += [*["Input, by the tokenizer"] * bool(tokenize), "CPU seconds to estimate"]
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for seed in given.seeds.split(","):
        for name in SETUPS:
            if name.startswith(given.only):
                print(row(name, seed, tokenize), flush=True)


if __name__ == "__main__":
    main()
