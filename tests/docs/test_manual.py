"""The manual's examples run, its tables are current and its links lead somewhere."""

import json
import re
import shlex

import pytest
import typer

from arena.cli.main import app
from arena.play.options import option_specs, resolve_options
from arena.play.view import values
from tests.docs.examples import code_blocks
from tests.docs.generated import ROOT, assert_current
from tests.engine.helpers import game_called, scenario

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def table(*rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def test_the_table_of_actions():
    modules = ("loans", "corporations", "mortgages", "sell_buildings", "speed_die")
    rows = [
        (
            f"`{action['type']}`" + (", any time" if action["any_time"] else ""),
            ", ".join(f"`{f['name']}{'' if f['required'] else '?'}`" for f in action["fields"]),
            re.sub(r"(\{.*\})", r"`\1`", action["description"]),
        )
        for action in scenario(options=dict.fromkeys(modules, True)).reference()["actions"]
    ]
    assert_current("docs/rules.md", "actions", table(("Action", "Payload", "Does"), *rows))


def test_the_table_of_options():
    def shown(value):
        return ("on" if value else "off") if isinstance(value, bool) else f"`{json.dumps(value)}`"

    games = [resolve_options(game_called(name)) for name in ("mortgage", "classic")]
    rows = [
        (f"`{spec['name']}`", *[shown(game[spec["name"]]) for game in games], spec["description"])
        for spec in option_specs(game_called("mortgage"))
    ]
    head = ("Option", "`mortgage`", "`classic`", "Meaning")
    assert_current("docs/rules.md", "options", table(head, *rows))


def test_the_table_of_a_views_values():
    kinds = {
        "`me`, `rivals`": values.PlayerInfo,
        "`for_sale`, `deed(tile)`, `deeds(owner)`": values.DeedInfo,
        "`auction`": values.AuctionInfo,
        "`offers`": values.OfferInfo,
        "`choice`": values.ChoiceInfo,
        "`votes`": values.VoteInfo,
        "`loans`": values.LoanInfo,
        "`corporations`": values.CorporationInfo,
    }
    rows = [(name, ", ".join(f"`{f}`" for f in kind._fields)) for name, kind in kinds.items()]
    assert_current("docs/bot-reference.md", "values", table(("From", "Each has"), *rows))


def test_the_python_examples_run():
    examples = code_blocks("docs/python.md")
    assert len(examples) == 6
    for example in examples:
        exec(example, {})


def test_every_command_shown_has_only_flags_that_exist():
    shown = [
        shlex.split(line, comments=True)
        for page in PAGES
        for block in code_blocks(page, "sh")
        for line in re.findall(r"^arena (.*)", block, re.M)
    ]
    arena, unknown = typer.main.get_command(app), []
    for words in shown:
        command = arena
        for word in words:
            command = getattr(command, "commands", {}).get(word, command)
        flags = {flag for each in command.params for flag in each.opts + each.secondary_opts}
        unknown += [words for word in words if word.startswith("--") and word not in flags]
    assert len(shown) > 50 and unknown == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_map_names_only_paths_that_exist():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    named = re.findall(r"`((?:[\w-]+/)+(?:[\w-]+\.\w+)?)`", page)
    starts = [ROOT, *ROOT.glob("arena/*/")]  # some paths start inside a package
    assert len(named) > 50
    assert [path for path in named if not any((at / path).exists() for at in starts)] == []
