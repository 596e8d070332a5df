// The form for standing orders.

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

export const STANDING_ORDER_FORMS = { set_orders };
