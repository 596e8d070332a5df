// Choosing among tiles: the marks on the board, the list, and the button in a tile's dialog.

import { button, h } from "../../lib/dom.js";
import { money } from "../../lib/format.js";
import { groupVars } from "../../table/labels.js";
import { closeDialog, openDialog, refreshDialog } from "../../widgets/dialog.js";
import { textField } from "../../widgets/fields.js";

const WORTH_SEARCHING = 12; // options

/** Returns the options of the seat's open choice, each with any tile, price and owner. */
export function optionsOf(seat) {
  const asked = seat?.state?.choice;
  return asked && asked.question === seat.table.state.choice?.question ? asked.options : [];
}

/** Returns the ids of the tiles that the seat may choose now. */
export const choosableTiles = (seat) => optionsOf(seat).flatMap(({ tile }) => tile ?? []);

/** Returns an option's price and owner, such as "$60, Bob's", or "" if it leads to no deed. */
export function deedNote({ table }, { price, owner }) {
  if (!price) return "";
  const whose = owner === table.you ? "yours" : `${table.name(owner)}'s`;
  return `${money(price)}, ${owner ? whose : "for sale"}`;
}

const choose = (seat, id) => () => {
  closeDialog();
  return seat.play("choose", { option: id });
};

/** Opens the list of the options, with a search field if it is long. */
export function showOptions(seat) {
  const { table } = seat;
  const { question, default: usual } = table.state.choice;
  let wanted = "";
  const search = ({ target }) => {
    wanted = target.value.trim().toLowerCase();
    refreshDialog();
  };
  const row = (option) => {
    const tile = table.tile(option.tile);
    const swatch = tile?.price && h("i.swatch", { vars: groupVars(table, tile) });
    const name = h("span.deed", swatch || null, h("span", option.label));
    const note = h("small.hint", deedNote(seat, option));
    return button([name, note], choose(seat, option.id), ".option-row", { key: option.id });
  };
  openDialog(question, () => {
    const options = optionsOf(seat).toSorted((a, b) => (b.id === usual) - (a.id === usual));
    if (table.state.choice?.question !== question) return h("p", "This choice has closed.");
    const matches = (option) =>
      `${option.label} ${deedNote(seat, option)}`.toLowerCase().includes(wanted);
    const rows = options.filter(matches).map(row);
    return [
      options.length > WORTH_SEARCHING &&
        h("div", { key: "search", oninput: search }, textField("search", "Search")),
      h(".option-rows", { key: "rows" }, rows.length > 0 ? rows : h("p.muted", "Nothing matches.")),
    ];
  });
}

/** Draws the button in a tile's dialog that picks it, if a choice among tiles is open. */
export function chooseTileButton(seat, id) {
  const option = optionsOf(seat).find(({ tile }) => tile === id);
  const text = option?.id === id ? `Choose ${option.label}` : option?.label;
  return option && h(".buttons.dialog-foot", button(text, choose(seat, option.id), ".primary"));
}
