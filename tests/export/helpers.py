"""Runs `arena export`, and reads its tables back as another program would."""

import csv

from arena.export.columns import TABLES
from tests.tournament.helpers import arena

_TYPES = {"text": str, "integer": int, "number": float}


def export(source, out, *flags, code=0):
    return arena("export", *([source] if source else []), "--out", out, *flags, code=code)


def table(out, name):
    types = {column.name: _TYPES[column.type] for column in TABLES[name]}
    with (out / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return [
            {key: types[key](cell) if cell else None for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


def visible(out):
    return sorted(file.name for file in out.glob("[!.]*"))
