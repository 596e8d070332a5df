// Fields and helpers that several action forms share.

import { h } from "../../lib/dom.js";
import { money } from "../../lib/format.js";
import { deedLabel } from "../../table/labels.js";
import { checkField, group, selectField } from "../../widgets/fields.js";

/** Draws the choice of who acts: the player, or a corporation they chair, if there is one. */
export function actorField(form, title = "Acting for") {
  const corps = form.seat.chaired();
  if (corps.length === 0) return null;
  const options = [
    { value: "", text: `Myself (${money(form.seat.player.cash)})` },
    ...corps.map(corpOption),
  ];
  // The server's first example is for a corporation only if the player cannot do it themselves.
  const given = Object.keys(form.preset).length > 0;
  const value = given ? form.preset.corp : form.seat.examples(form.type)[0]?.corp;
  return selectField("corp", title, options, { value });
}

/** Returns the id of the party chosen in `actorField`. */
export const actor = (form) => form.get("corp") || form.seat.id;

const corpOption = (corp) => ({
  value: corp.ticker,
  text: `${corp.ticker} (${money(corp.cash)} in treasury)`,
});

export const corpField = (corps) => selectField("corp", "Corporation", corps.map(corpOption));

export const partyOptions = (table, ids) => ids.map((id) => ({ value: id, text: table.name(id) }));

export const emptyNote = (text) => h("p.muted", text);

/** Draws a checkbox for each tile, with its book value. */
export function deedsField(form, name, title, tiles, chosen = []) {
  const { table } = form;
  const boxes = tiles.map((tile) => {
    const value = table.state.deeds[tile.id]?.book_value ?? tile.price;
    const text = [deedLabel(table, tile), value && h("span.numeric", money(value))];
    return checkField(name, text, { value: tile.id, checked: chosen.includes(tile.id) });
  });
  return group(
    `${title}, at book value`,
    boxes.length ? h(".rows", boxes) : emptyNote("No deeds."),
  );
}

/** Returns `payload` if the list or amount `given` is not empty, and otherwise null. */
export const ifGiven = (given, payload) =>
  given && Object.keys(given).length > 0 ? payload : null;
