"""A game's rules as the pages show them, from the same declarations as the agents' rulebook."""

import re
from collections.abc import Mapping
from typing import Any

from arena.engine.model.definition import Definition, Json
from arena.engine.model.money import cents, usd
from arena.engine.registry.rules import Rules
from arena.engine.setup import build_rules
from arena.play.presentation.reference import reference_of


def rules_for_people(definition: Definition, options: Mapping[str, Any] | None = None) -> Json:
    """Return `summary`, a list of paragraphs, and `sections`, each a title and its paragraphs."""
    return build_rules(definition, dict(options or {})).once(_write)


def _write(rules: Rules) -> Json:
    reference = reference_of(rules)
    topics = {name: _paragraphs(text) for name, text in rules.topics.items()}
    summary = [f"This game: {rules.definition.name}", *topics.pop("brief")]
    topics |= {"board": _board(reference), "cards": _cards(reference), "items": _items(reference)}
    sections = [{"title": _label(name), "paragraphs": text} for name, text in topics.items()]
    return {"summary": summary, "sections": sections}


def _paragraphs(text: str) -> list[str]:
    """Split declared text into paragraphs, without its asides that name a field: "(`owes`)"."""
    plain = re.sub(r" \(`\w+`\)|`", "", text).replace("_", " ")
    return [line for line in plain.splitlines() if line]


def _label(name: str) -> str:
    words = re.sub("[_-]", " ", name)
    return words[:1].upper() + words[1:]


def _money(dollars: float) -> str:
    return usd(cents(dollars))


def _tile(tile: Json) -> str:
    facts = [_label(tile["group"])] if "group" in tile else []
    if "price" in tile:
        facts.append(_money(tile["price"]))
    if "building_cost" in tile:
        facts.append(f"{_money(tile['building_cost'])} to build")
    if "rents" in tile:
        facts.append(f"rents {' / '.join(map(str, tile['rents']))}")
    facts += map(_money, tile.get("amounts", ()))
    if "percent" in tile:
        facts.append(f"{tile['percent']}%")
    return f"{tile['name']}: {', '.join(facts)}" if facts else str(tile["name"])


def _board(reference: Json) -> list[str]:
    """Return what each kind of tile does, then the tiles in order, then the junctions."""
    kinds = reference["tile_types"].items()
    lines = [line for k, about in kinds if about for line in _paragraphs(f"{_label(k)}: {about}")]
    loops: dict[str, list[str]] = {}
    for tile in reference["tiles"]:
        loops.setdefault(tile["loop"], []).append(_tile(tile))
    for loop, tiles in loops.items():
        lines += [f"Loop {loop}, in order:" if len(loops) > 1 else "The tiles, in order:", *tiles]
    if reference["junctions"]:
        names = {tile["id"]: tile["name"] for tile in reference["tiles"]}
        pairs = "; ".join(" and ".join(names[id] for id in pair) for pair in reference["junctions"])
        lines.append(f"Junctions, each one space, where an even roll changes loop: {pairs}")
    return lines


def _cards(reference: Json) -> list[str]:
    lines = []
    for deck, cards in reference["decks"].items():
        for card in cards:
            copies = f" ({card['copies']} cards)" if card["copies"] > 1 else ""
            lines.append(f"{_label(deck)}: {card['text']}{copies}")
    return lines or ["This game has no cards."]


def _items(reference: Json) -> list[str]:
    return [
        line
        for name, item in reference["items"].items()
        for line in _paragraphs(
            f"{_label(name)} (worth {_money(item['value'])}): {item['description']}"
        )
    ]
