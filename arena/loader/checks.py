"""Checks that a game's parts fit one another and the kinds that its rules register."""

import re
from dataclasses import replace

from arena.engine.base.rent import rent_by_count, street_rent
from arena.engine.errors import ActionError, SetupError, closest, did_you_mean, quoted
from arena.engine.model.chance import Chance
from arena.engine.model.definition import Card, Definition, Tile
from arena.engine.model.messages import told_to_authors
from arena.engine.model.money import usd
from arena.engine.payloads import read_object
from arena.engine.registry.rules import Rules
from arena.engine.setup import empty_table, register_modules
from arena.files.problems import FileLine
from arena.files.toml_tables import TomlTable
from arena.loader.board.columns import report_absent
from arena.loader.board.reading import DraftBoard
from arena.loader.board.rows import Row
from arena.loader.board.vocabulary import kind_meant
from arena.loader.draft import DraftGame
from arena.loader.plugins import report_crash


def check_draft(draft: DraftGame) -> None:
    """Report each misfit at its line, except those that only follow from an unreadable file."""
    if not draft.rows:
        return
    _check_ids(draft)
    definition = replace(draft.definition, anchors=_anchors(draft), junctions=_junctions(draft))
    rules, complete = _rules(draft, definition)
    for tile, row in zip(definition.tiles, draft.rows, strict=True):
        if tile.kind in rules.tile_types:
            if not row.has_bad_cell:
                _check_figures(tile, rules, row, draft.board)
        elif tile.kind and complete and draft.decks_read:
            row.place.report(f"Unknown kind {quoted(tile.kind)}.", _kind_hint(tile.kind, rules))
    _check_ladder(draft, rules, complete)
    _check_decks(draft, rules, complete)
    if complete and rules.next_tile is None:
        _check_loops(draft, rules)


def _kind_hint(kind: str, rules: Rules) -> str:
    if meant := kind_meant(kind, rules.tile_types) or closest(kind, rules.tile_types):
        return f"Did you mean {meant}?"
    deck = f"If it draws cards, add a deck to decks.toml, with cards headed [{kind[:64]}.CARD-ID]."
    return f"{did_you_mean(kind, rules.tile_types)} {deck}"


def _check_ids(draft: DraftGame) -> None:
    first: dict[str, FileLine] = {}
    for row in draft.rows:
        if row.id and first.setdefault(row.id, row.place) is not row.place:
            other = first[row.id]
            cause = f"Duplicate id {row.id}: it is also on line {other.line} of {other.file.name}."
            row.place.report(cause, "Give each tile an id of its own.")


def _is_tile(draft: DraftGame, tile_id: str, place: FileLine, role: str) -> bool:
    ids = [row.id for row in draft.rows]
    if tile_id not in ids:
        cause = f"{role} is {quoted(tile_id)}, which is not on the board."
        _report(draft, place, cause, did_you_mean(tile_id, ids), "Set it in your own game.toml.")
    return tile_id in ids


def _report(draft: DraftGame, place: FileLine, cause: str, fix: str, if_inherited: str) -> None:
    """Report a problem, with other advice if its line is in a game that this one extends."""
    inherited = place.file.parent != draft.source.own.folder
    place.report(cause, f"{fix} This line is inherited. {if_inherited}" if inherited else fix)


def _anchors(draft: DraftGame) -> dict[str, str]:
    """Check the anchors and return the valid ones.

    Any tile stands in for a missing start, so that checking can go on.
    """
    game, tables = draft.definition, draft.source.merged("anchors")
    own = draft.source.own.settings
    own.table("anchors").allow(("start", "jail"))
    cards = [card for deck in game.decks.values() for card in deck]
    jails = "go_to_jail" in [*(t.kind for t in game.tiles), *(card.effect for card in cards)]
    for name, needed in (("start", True), ("jail", jails)):
        if needed and name not in game.anchors and draft.source.complete:
            fix = f'Under [anchors], name its tile: {name} = "TILE-ID"'
            own.at("anchors").report(f"The {name} anchor is missing.", fix)
    valid = {
        name: tile_id
        for name, tile_id in game.anchors.items()
        if _is_tile(draft, tile_id, tables[name].at(name), f"The {name} anchor")
    }
    return {"start": game.tiles[0].id} | valid


def _junctions(draft: DraftGame) -> tuple[tuple[str, str], ...]:
    place = draft.source.settings_for("junctions").at("junctions")
    valid: list[tuple[str, str]] = []
    for pair in draft.definition.junctions:
        if [half for half in pair if not _is_tile(draft, half, place, "Half of a junction")]:
            continue
        if pair[0] == pair[1] or any(half in other for other in valid for half in pair):
            place.report(f"The junction {list(pair)} uses a tile twice.", "Join two other tiles.")
        else:
            valid.append(pair)
    return tuple(valid)


def _rules(draft: DraftGame, definition: Definition) -> tuple[Rules, bool]:
    """Return the rules under the valid options, and whether all of the game's own code ran."""
    bare = replace(definition, options={})
    try:
        declared = register_modules(bare, {}).options
        options = {}
        for name, table in draft.options.items():
            if name in declared:
                try:
                    options[name] = declared[name].read(table.values[name], declared[name].default)
                except SetupError as error:
                    table.at(name).report(str(error), "Change the value.")
            elif draft.code_loaded and draft.source.complete:
                table.at(name).report(
                    f"Unknown option {quoted(name)}.", did_you_mean(name, declared)
                )
        return register_modules(bare, options), draft.code_loaded and draft.source.complete
    except Exception as error:
        report_crash(error, draft.source.code_place())
        return register_modules(replace(bare, plugins=(), ladder=(), junctions=()), {}), False


def _check_figures(tile: Tile, rules: Rules, row: Row, board: DraftBoard) -> None:
    def lacks(column: str, cause: str, fix: str) -> None:
        if board.columns is None or column in row.cells:
            place.report(cause, fix)
        else:
            report_absent(board.columns, column)

    place = row.place
    rent = rules.tile_types[tile.kind].rent
    if rent is None:
        if tile.price:
            place.report(f"A {tile.kind} tile cannot be owned.", "Empty its price.")
        is_start = tile is rules.board.start
        needs_amount = tile.kind == "tax" or (tile.kind == "go" and not is_start)
        if needs_amount and not tile.amounts and not tile.percent:
            lacks("amount", f"A {tile.kind} tile needs an amount.", "Fill in its amount.")
        elif tile.kind == "go" and not tile.amounts and not rules.values["salary"]:
            fix = "Fill in its amount (0 for none), or set salary under [options] in game.toml."
            place.report("The start pays no salary.", fix)
        return
    if not tile.price:
        lacks("price", f"A {tile.kind} tile needs a price.", "Give it one above 0.")
    steps = rules.board.ladder[tile.index]
    if not tile.building_cost and any(rung.cost is None for rung in steps):
        fix = "Fill in its building_cost, or give the building a cost in game.toml."
        lacks("building_cost", f"Building on {tile.id} has no cost.", fix)
    tiers = rules.board.tier(tile, len(steps))
    by_count = rent is rent_by_count or tile.kind == "utility"
    needed = tiers + (max(1, len(rules.board.group[tile.index])) if by_count else 1)
    if len(tile.rents) < needed and (tile.rents or by_count or rent is street_rent):
        meaning = "one for each number held of its group" if by_count else "one for the bare deed"
        cause = f"Too few rent tiers: {tile.id} has {len(tile.rents)} and needs {needed}."
        more = f" and {tiers} for its buildings" if tiers else ""
        if len(tile.rents) == 1 and re.search(r"\d[, ]\d", row.text("rents")):
            cause += f" {quoted(row.text('rents'))} is read as one amount, {usd(tile.rents[0])}."
        lacks("rents", cause, f"Give {meaning}{more}, separated by |.")


def _check_ladder(draft: DraftGame, rules: Rules, complete: bool) -> None:
    ownable = [kind.name for kind in rules.tile_types.values() if kind.rent]
    names = [rung.name for rung in draft.definition.ladder]
    for i, (rung, table) in enumerate(zip(draft.definition.ladder, draft.rungs, strict=True)):
        if rung.name and rung.name in names[:i]:
            table.at("name").report(f"Duplicate building {rung.name}.", "Rename or remove it.")
        for kind in rung.on:
            if kind not in ownable and complete:
                cause = f"{quoted(kind)} is not a kind of tile that can be owned."
                table.at("on").report(cause, did_you_mean(kind, ownable))
        if rung.repairs_as and rung.repairs_as not in (*names, "house", "hotel"):
            cause = f"There is no building {quoted(rung.repairs_as)}."
            table.at("repairs_as").report(cause, did_you_mean(rung.repairs_as, names))


def _check_decks(draft: DraftGame, rules: Rules, complete: bool) -> None:
    bare = replace(rules.definition, decks={}, plugins=())
    standard_kinds = register_modules(bare, {}).tile_types
    for name, deck in draft.definition.decks.items():
        place = draft.decks[name]
        if name in standard_kinds:
            place.report(f"The deck {name} has the name of a tile type.", "Rename the deck.")
        if not deck:
            place.report(f"The deck {name} has no cards.", f"Add one, headed [{name}.CARD-ID].")
        for card in deck:
            table = draft.cards[name][card.id]
            if card.effect in rules.card_effects:
                for key, cause, fix in _card_problems(card, table, rules):
                    removal = f"Replace or remove it under [cards.{name}.{card.id}] in game.toml."
                    _report(draft, table.at(key), f"Card {card.id}: {cause}", fix, removal)
            elif card.effect and complete:
                hint = did_you_mean(card.effect, rules.card_effects)
                table.at("effect").report(f"Unknown effect {quoted(card.effect)}.", hint)


def _card_problems(card: Card, source: TomlTable, rules: Rules) -> list[tuple[str, str, str]]:
    """Return the key, cause and fix of each problem with a card's arguments."""
    fields = rules.card_effects[card.effect].fields
    table = empty_table(rules, [], Chance(""))
    problems = []
    for key, value in card.args.items():
        if key not in fields:
            fix = did_you_mean(key, [*fields, "copies"])
            problems.append((key, f"unknown key {quoted(key)}.", fix))
            continue
        try:
            read_object(table, {key: fields[key]}, {key: value})
        except ActionError as error:
            cause, fix = told_to_authors(error)
            problems.append((key, cause, fix or f"Change its {key}."))
    for key, field in fields.items():
        if field.required and key not in source:
            problems.append(
                (key, f"{card.effect} needs the key {key}.", f"Add a line: {key} = ...")
            )
    if card.effect == "repairs" and not problems:
        ladder, rates = rules.definition.ladder, card.args["per"]
        free = [rung.name for rung in ladder if not {rung.name, rung.repairs_as} & set(rates)]
        for name in rates if free else ():
            if not any(name in (rung.name, rung.repairs_as) for rung in ladder):
                problems.append(
                    ("per", f"there is no building {quoted(name)}.", did_you_mean(name, free))
                )
    return problems


def _check_loops(draft: DraftGame, rules: Rules) -> None:
    board, game = rules.board, rules.definition
    settings = draft.source.settings_for("entrances")
    written = settings.list_of("entrances", str, "a list of tile ids")
    listed = map(draft.board.id_meant, dict.fromkeys(written))
    entrances = [i for i in listed if _is_tile(draft, i, settings.at("entrances"), "An entrance")]
    waiting = [board.by_id[tile_id].loop for tile_id in (*game.anchors.values(), *entrances)]
    reached = set()
    while waiting:
        if (loop := waiting.pop()) not in reached:
            reached.add(loop)
            for tile in board.loops[loop]:
                waiting += [half.loop for half in board.halves[tile.index]]
    for name, tiles in board.loops.items():
        place = draft.rows[tiles[0].index].place
        if not tiles[0].kind:
            continue  # a stray row, such as a total, which has been reported
        if name not in reached and len(tiles) > 1:
            fix = "Join it by junctions in game.toml, or list the entrances that rules.py uses."
            place.report(f"Loop {quoted(name)} is unreachable.", fix)
        elif len(tiles) == 1:
            state = "has" if name in reached else "is unreachable, and has"
            hint = did_you_mean(name, [other for other in board.loops if other != name])
            place.report(f"Loop {quoted(name)} {state} only this tile.", hint)
