// The small labels for a party, a deed, an amount or a remark, which look alike in every panel.

import { groupColour } from "../board/group-colours.js";
import { monogram, partyColour, partySvg } from "../board/party-icons.js";
import { groupBy } from "../lib/collections.js";
import { h } from "../lib/dom.js";
import { label, money, plural, signed } from "../lib/format.js";

export const colourOf = (table, id) => partyColour(id, table.state);

export const partyIcon = (table, id) =>
  table.party(id) &&
  h(
    "span.party-icon",
    { key: id + colourOf(table, id) + monogram(id, table.state) },
    partySvg(id, table.state),
  );

/** Draws a party's icon and name. */
export const partyLabel = (table, id) =>
  h(
    "span.party",
    partyIcon(table, id),
    h("span.truncate", { title: table.name(id) }, table.name(id)),
  );

/** Draws the same, but with "You" for the viewer. */
export const partyOrYou = (table, id) =>
  id === table.you ? h("span.party", partyIcon(table, id), "You") : partyLabel(table, id);

export const aiBadge = () => h("span.badge", "AI");

/** Draws a gain or a loss with its sign and colour. */
export const signedAmount = (amount, show = money) =>
  h("span", { class: amount > 0 ? "gain" : amount < 0 ? "loss" : "muted" }, [
    amount ? signed(amount, show) : "–",
  ]);

/** Returns the `vars` that give an element the colour of a tile's group. */
export const groupVars = (table, tile) => ({ group: groupColour(table.reference, tile.group) });

/** Returns what stands on a deed at `level`, such as "3 houses" or "Hotel". */
export function buildingsAt(table, tile, level) {
  const names = table.levels(tile).slice(0, level);
  const top = names.at(-1);
  const repeats = table.levels(tile).filter((name) => name === top).length > 1;
  const standing = names.filter((name) => name === top).length;
  return repeats ? plural(standing, label(top).toLowerCase()) : label(top);
}

/** Draws a deed's colour and name, with its buildings or mortgage. */
export function deedLabel(table, tile) {
  const deed = table.state.deeds[tile.id];
  const note = deed?.mortgaged ? "mortgaged" : deed?.level && buildingsAt(table, tile, deed.level);
  return h(
    "span.deed",
    h("i.swatch", { vars: groupVars(table, tile) }),
    h("span", tile.name, note ? h("small.muted", ` ${note}`) : null),
  );
}

/** Draws a party's deeds as a strip of colours, a group to a cluster. */
export function deedStrip(table, id) {
  const chip = (tile) => {
    const { level, mortgaged } = table.state.deeds[tile.id];
    const state = mortgaged ? "mortgaged" : level > 0 && "built";
    return h("i.chip", { class: state, title: tile.name, vars: groupVars(table, tile) });
  };
  const groups = groupBy(table.tilesOf(id), (tile) => tile.group ?? tile.kind);
  const clusters = [...groups.values()].map((tiles) => h("span", tiles.map(chip)));
  return h("span.deed-strip", { "aria-hidden": "true" }, clusters);
}

/** Draws table talk or an agent's note as a quotation. */
export function remarkView(table, { key, kind, seat, text }) {
  return h(
    "blockquote",
    { key, class: kind, vars: { party: colourOf(table, seat) } },
    h("p.byline", partyLabel(table, seat), h("span.muted", kind === "said" ? "says" : "thinks")),
    h("p.remark-text", text),
  );
}
