// The buttons by which a seated player moves, and the All moves dialog.

import { button, h } from "../../lib/dom.js";
import { label } from "../../lib/format.js";
import { openDialog } from "../../widgets/dialog.js";
import { actionName, isCustomAction, MENU } from "../forms/catalog.js";

const SHORTCUTS = ["build", "propose_trade", "take_loan", "mortgage"];

function menu(seat) {
  const closed = new Map(seat.state.for_people?.closed_moves?.map(({ type, why }) => [type, why]));
  const own = [...seat.legalTypes(), ...closed.keys()].filter(isCustomAction);
  const entries = own.map((type) => [type, [label(type), seat.table.action(type).description]]);
  const entry = ([type, [name, use]]) => {
    const why = closed.get(type);
    const text = [h("strong", name), h("small.hint", why ?? use)];
    const props = { key: type, "aria-disabled": why && "true" };
    return button(text, () => seat.open(type), ".menu-entry", props);
  };
  const sections = Object.entries({ "This game": Object.fromEntries(entries), ...MENU });
  return sections.map(([heading, moves]) => {
    const listed = Object.entries(moves).filter(([type]) => seat.may(type) || closed.has(type));
    if (listed.length === 0) return null;
    return h(
      "section",
      { key: heading },
      h("h3.field-title", heading),
      h(".menu", listed.map(entry)),
    );
  });
}

const hasOrders = ({ state }) =>
  Object.entries(state.orders ?? {}).some(
    ([name, value]) => name !== "check_in_every" && value !== false,
  );

const showMoves = (seat) => openDialog("Your moves", () => menu(seat), { wide: true });

/**
 * Draws the prompt's moves and the shortcuts. They stay while the seat waits, to keep the focus.
 */
export function moveButtons(seat, prompt) {
  const moves = prompt?.moves.filter(Boolean) ?? [];
  const [[text, run] = ["Waiting…"], ...others] = moves;
  const idle = !run || !seat.ready;
  const props = { "aria-disabled": String(idle) };
  const shortcuts = [...seat.legalTypes().filter(isCustomAction), ...SHORTCUTS.filter(seat.may)];
  const shortcut = (type) =>
    button(actionName(type), () => seat.open(type), ".small", { key: type });
  return [
    h(
      ".buttons.moves",
      { key: "moves" },
      button(text, run, ".primary", { id: "next-move", ...props }),
      others.map(([name, action]) => button(name, action, "", { key: name, ...props })),
    ),
    h(
      ".buttons.shortcuts",
      { key: "shortcuts" },
      shortcuts.slice(0, 3).map(shortcut),
      hasOrders(seat) &&
        button("Orders on", () => seat.open("set_orders"), ".small", { key: "orders" }),
      button("All moves", () => showMoves(seat), ".small", { key: "all" }),
    ),
  ];
}
