"""Reads transcripts as another program would, and adds them up."""

import gzip
import json
from collections import Counter

import tomlkit

from arena.transcripts.lines import sent_requests

PRICE = {"input": 1.0, "output": 5.0}


def lines_in(data):
    return [json.loads(line) for line in data.splitlines()]


def games_in(folder):
    """Each game's lines, by plain gzip."""
    files = sorted(folder.glob("transcripts/*"))
    return {file.name: lines_in(gzip.decompress(file.read_bytes())) for file in files}


def of_kind(kind, lines):
    return [line for line in lines if line["kind"] == kind]


def bodies(lines):
    return [body for _, body in sent_requests(lines)]


def totals(lines):
    """The tokens, cost and faults, as the results would give them."""
    tokens = Counter()
    for reply in of_kind("reply", lines):
        tokens.update(reply["tokens"])
    cost = round(sum(reply["cost_usd"] for reply in of_kind("reply", lines)), 6)
    faults = Counter(line["fault"] for line in of_kind("fault", lines))
    return {"tokens_by_kind": tokens, "cost_usd": cost, "faults_by_kind": faults}


def numbers(lines):
    return [reply["number"] for reply in of_kind("reply", lines) if reply["number"]]


def seats_file(folder, provider, **settings):
    """An ARENA_SEATS file that offers everyone the model "fake"."""
    seat = provider.spec(price=PRICE, **settings)
    path = folder / "seats.toml"
    path.write_text(tomlkit.dumps({"accounts": ["*"], "seats": [seat]}), "utf-8")
    return path


def room_of_models(server, *bots, **options):
    """A host, and the path of their started room."""
    host = server.host()
    room = host.room(just_watch=True, options={"pace": 0, "round_limit": 2} | options)
    path = f"/api/rooms/{room['id']}"
    for bot in bots:
        host.post(f"{path}/bots", {"bot": bot})
    host.post(f"{path}/start")
    return host, path


def served(host, path):
    response = host.request("GET", f"{path}/transcript")
    assert response.status_code == 200, response.text
    return lines_in(response.content)
