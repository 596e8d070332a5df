"""Reads and copies a release's fixtures, and compares them with what they give today."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.promises.shapes import losses

RELEASE_2 = Path(__file__).parents[2] / "fixtures/release-2"
MADE = RELEASE_2 / "made"
# What the fixtures hold in place of the fake provider's address, whose port is never the same.
NO_ADDRESS = "http://model.invalid/v1"


def copy_with(source, target, old, new):
    """Copy a folder, with one address in place of another in its settings and results."""
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__", "*.lock"))
    for file in Path(target).rglob("*"):
        if file.suffix in (".toml", ".json", ".jsonl"):
            file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    return target


def read(path):
    """The text of a file that may be gzipped."""
    data = Path(path).read_bytes()
    return (gzip.decompress(data) if str(path).endswith(".gz") else data).decode()


def lines_of(path):
    return [json.loads(line) for line in read(path).splitlines()]


def saved(name):
    return json.loads(read(MADE / name))


def assert_holds(old, new):
    """Assert that `new` is `old`, but for fields that it has gained."""
    new = cut_like(old, json.loads(json.dumps(new)))
    assert new == old, list(losses(old, new))[:3]


def cut_like(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: cut_like(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_like, old, new))
    return new


def restore_database(dump, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(read(dump))
        database.executescript("UPDATE sign_ins SET expires = 1e12")  # or they would lapse
