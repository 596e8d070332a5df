"""docs/export.md lists the columns that are written, and its queries run."""

import json
import re

import duckdb
import pytest

from arena.export.columns import TABLES
from tests.docs.generated import ROOT, assert_current
from tests.export.helpers import export
from tests.export.sample import BOT, FIXTURES, MODEL

QUERIES = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/export.md").read_text("utf-8"), re.S)


@pytest.mark.parametrize("name", TABLES)
def test_the_columns(name):
    rows = [f"| `{column.name}` | {column.type} | {column.meaning} |" for column in TABLES[name]]
    text = "\n".join(["| Column | Type | Holds |", "|---|---|---|", *rows])
    assert_current("docs/export.md", name, text)


def test_the_queries(sample, out, monkeypatch):
    export(sample.folder, out, "--format", "parquet")
    monkeypatch.chdir(out)
    standings, by_round, blunders = (duckdb.sql(query).fetchall() for query in QUERIES)

    results = json.loads((sample.folder / "results.json").read_text("utf-8"))["entrants"]
    assert sorted(standings) == sorted(
        (e["name"], e["games"], e["wins"], pytest.approx(e["win_share"], abs=0.001), e["cost_usd"])
        for e in results
    )
    assert [row[:2] for row in by_round] == [(who, n) for who in (BOT, MODEL) for n in (1, 2, 3)]
    assert all(0 <= chance <= 1 and worth > 0 for _, _, worth, chance in by_round)
    assert blunders == [(BOT, "offering", 1, 0.12, "s1-d001-r1", 4)]


def test_the_first_query_reads_csv_with_no_luck_in_it(out, monkeypatch):
    export(FIXTURES / "release-1-stopped/league-results", out)
    monkeypatch.chdir(out)
    assert duckdb.sql("SELECT count(luck) FROM 'seats.csv'").fetchall() == [(0,)]
    standings = duckdb.sql(QUERIES[0].replace("parquet", "csv")).fetchall()
    assert len(standings) == 4
    assert all(share == round(wins / games, 3) for _, games, wins, share, _ in standings)
