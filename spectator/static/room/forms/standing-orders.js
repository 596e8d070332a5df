// Standing orders, and the two ways out of a game.

import { button, h } from "../../lib/dom.js";
import { closeSheet } from "../../widgets/dialog.js";
import { checkField, countField } from "../../widgets/fields.js";

const set_orders = {
  title: "Standing orders",
  hint: "The table plays routine moves for you, and stops for any real decision.",
  submit: "Save my orders",
  fields({ seat }) {
    const orders = seat.state.orders ?? {};
    return [
      checkField("auto_roll", "Roll for me", { checked: orders.auto_roll }),
      checkField("auto_end_turn", "End my turn for me", {
        checked: orders.auto_end_turn,
        hint: "Never into bankruptcy.",
      }),
      countField("check_in_every", "Turns between stops", {
        hint: "It also stops this often, so that you can do business. Optional.",
        value: orders.check_in_every,
      }),
    ];
  },
  payload: (form) => ({
    auto_roll: form.checked("auto_roll"),
    auto_end_turn: form.checked("auto_end_turn"),
    check_in_every: form.get("check_in_every") || null,
  }),
};

// Opened only when there is a warning.
const end_turn = {
  title: "Before you end your turn",
  hint: "You can go back and raise money first. What happens next cannot be undone.",
  fields: ({ seat, table }) =>
    seat.state.warnings?.map((text) => h("p", h("strong", `${table.inWords(text)}.`))),
  danger: true,
  submit: "End my turn anyway",
  others: () => button("Go back", closeSheet),
  payload: () => ({}),
};

const resign = {
  title: "Resign",
  hint: "You go bankrupt and leave the game for good.",
  submit: "Resign",
  danger: true,
  payload: () => ({}),
};

export const SEAT_FORMS = { set_orders, end_turn, resign };
