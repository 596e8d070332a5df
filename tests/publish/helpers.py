"""Runs `arena publish`, and reads a site back."""

import gzip
import html
import json
import re
from urllib.parse import parse_qs, urlsplit

from tests.tournament.helpers import arena


def publish(folder, site, *flags, code=0):
    return arena("publish", folder, "--out", site, *flags, code=code)


def files_of(site):
    """Every file's bytes by its path, hidden ones too, unpacked if it is gzipped."""
    found = {f.relative_to(site).as_posix(): f.read_bytes() for f in site.rglob("*") if f.is_file()}
    return {name: gzip.decompress(d) if name.endswith(".gz") else d for name, d in found.items()}


def replay_of(site, game):
    return json.loads(gzip.decompress((site / f"games/{game}/replay.json.gz").read_bytes()))


def replays_in(site):
    return sorted(file.parent.name for file in site.glob("games/*/replay.json.gz"))


def words_of(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.read_text("utf-8"))).split())


def assert_links_lead_somewhere(site):
    """Assert that every link is relative and has its file, and that every page has a link to it."""
    reached = set()
    for page in site.rglob("*.html"):
        for link in re.findall(r'(?:href|src)="([^"]*)"', page.read_text("utf-8")):
            parts = urlsplit(html.unescape(link))
            assert not parts.scheme and not parts.path.startswith("/"), link
            target = (page.parent / parts.path).resolve()
            assert target.is_file() and target.is_relative_to(site.resolve()), (page, link)
            reached.add(target)
            for game in parse_qs(parts.query).get("game", ()):
                assert (site / f"games/{game}/replay.json.gz").is_file(), link
    assert {page.name for page in site.rglob("*.html") if page.resolve() not in reached} <= (
        set() if replays_in(site) else {"replay.html"}
    )
