// The buttons by which a seated player moves, and the All moves dialog.

import { button, h } from "../../lib/dom.js";
import { label } from "../../lib/format.js";
import { closeDialog, openDialog } from "../../widgets/dialog.js";
import { isCustomAction, MENU } from "../forms/catalog.js";

const SHORTCUTS = ["build", "propose_trade", "take_loan", "mortgage"];
const MENU_NAMES = Object.assign({}, ...Object.values(MENU));

function menu(seat) {
  const own = seat.legalTypes().filter(isCustomAction);
  const entries = own.map((type) => [type, [label(type), seat.table.action(type).description]]);
  const entry = ([type, [name, use]]) =>
    button([h("strong", name), h("small.hint", use)], () => seat.open(type), ".menu-entry", {
      key: type,
    });
  const sections = Object.entries({ "This game": Object.fromEntries(entries), ...MENU });
  return sections.map(([heading, moves]) => {
    const open = Object.entries(moves).filter(([type]) => seat.may(type));
    if (open.length === 0) return null;
    return h(
      "section",
      { key: heading },
      h("h3.field-title", heading),
      h(".menu", open.map(entry)),
    );
  });
}

export const showMoves = (seat) => openDialog("Your moves", () => menu(seat), { wide: true });

/**
 * Draws the prompt's moves and the shortcuts. They stay while the seat waits, to keep the focus.
 */
export function moveButtons(seat, prompt) {
  const moves = prompt?.moves.filter(Boolean) ?? [];
  const [[text, run] = ["Waiting…"], ...others] = moves;
  const idle = !run || !seat.ready;
  // The second click of a double click would land on the move that follows.
  const guarded = (action) => (event) => idle || event.detail > 1 || action();
  const shortcuts = [...seat.legalTypes().filter(isCustomAction), ...SHORTCUTS.filter(seat.may)];
  const shortcut = (type) =>
    button(MENU_NAMES[type]?.[0] ?? label(type), () => seat.open(type), ".small", { key: type });
  return [
    h(
      ".buttons.moves",
      { key: "moves" },
      button(text, guarded(run), ".primary", { id: "next-move", "aria-disabled": String(idle) }),
      others.map(([name, action]) => button(name, guarded(action), "", { key: name })),
    ),
    h(
      ".buttons.shortcuts",
      { key: "shortcuts" },
      shortcuts.slice(0, 3).map(shortcut),
      button("All moves", () => showMoves(seat), ".small", { key: "all" }),
    ),
  ];
}

/** Draws the button in a tile's dialog that picks it, if a choice among tiles is open. */
export function chooseTileButton(seat, id) {
  const option = seat.may("choose") && seat.table.state.choice?.options.find((o) => o.id === id);
  const choose = () => {
    closeDialog();
    seat.play("choose", { option: id });
  };
  return option && button(`Choose ${option.label}`, choose, ".primary");
}
