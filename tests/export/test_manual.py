"""docs/export.md lists the columns that are written, and its queries run."""

import json
import re

import duckdb
import pytest

from arena.export.columns import TABLES
from tests.docs.generated import ROOT, assert_current
from tests.export.helpers import export
from tests.export.sample import BOT, MODEL


@pytest.mark.parametrize("name", TABLES)
def test_the_columns(name):
    rows = [f"| `{column.name}` | {column.type} | {column.meaning} |" for column in TABLES[name]]
    text = "\n".join(["| Column | Type | Holds |", "|---|---|---|", *rows])
    assert_current("docs/export.md", name, text)


def test_the_queries(sample, out, monkeypatch):
    export(sample.folder, out, "--format", "parquet")
    monkeypatch.chdir(out)
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/export.md").read_text("utf-8"), re.S)
    standings, by_round, blunders = (duckdb.sql(query).fetchall() for query in queries)

    results = json.loads((sample.folder / "results.json").read_text("utf-8"))["entrants"]
    assert sorted(standings) == sorted(
        (e["name"], e["games"], e["wins"], pytest.approx(e["win_share"], abs=0.001), e["cost_usd"])
        for e in results
    )
    assert [row[:2] for row in by_round] == [(who, n) for who in (BOT, MODEL) for n in (1, 2, 3)]
    assert all(0 <= chance <= 1 and worth > 0 for _, _, worth, chance in by_round)
    assert blunders == [(BOT, "offering", 1, 0.12, "s1-d001-r1", 4)]
