// The form for standing orders.

import { checkField, countField, moneyField, selectField } from "../../widgets/fields.js";

const OFF = "off";
const JAIL = [
  { value: OFF, text: "Ask me" },
  { value: "pay", text: "Use a card, or else pay" },
  { value: "roll", text: "Roll for doubles" },
];

const set_orders = {
  title: "Standing orders",
  hint: "The table makes these moves for you, and asks about the rest. Your orders are secret.",
  submit: "Save my orders",
  fields({ seat, table }) {
    const orders = seat.state.orders ?? {};
    return [
      checkField("auto_roll", "Roll for me", { checked: orders.auto_roll }),
      checkField("auto_end_turn", "End my turn for me", {
        checked: orders.auto_end_turn,
        hint: "Never into bankruptcy.",
      }),
      countField("check_in_every", "Turns between stops", {
        hint: "Rolling stops this often, so that you can do business. It is 3 until you set it.",
        value: orders.check_in_every,
      }),
      moneyField("buy_keeping", "Buy any deed I land on, if I am left with", {
        hint: "Leave it empty to be asked each time.",
        value: orders.buy_keeping,
      }),
      checkField("wake_for_trades", "Stop when one trade would give me a group", {
        checked: orders.wake_for_trades,
        hint: "Or a rival may ask for it first.",
      }),
      table.options.auctions !== OFF &&
        countField("bid_percent", "At auctions, bid up to this % of the price", {
          hint: "0 passes; empty asks. You are asked if the deed finishes anyone's group.",
          value: orders.bid_percent,
        }),
      countField("decline_below_percent", "Decline offers under this % of what I would give", {
        hint: "By book value; 100 is an even swap. Repeats of offers you declined go too.",
        value: orders.decline_below_percent,
      }),
      selectField("jail", "In jail", JAIL, { value: orders.jail ?? OFF }),
      table.options.loans &&
        checkField("auto_credit", "Borrow for me when I am short", {
          checked: orders.auto_credit,
          hint: "Just enough, at the lowest rate. It also renews a loan that I cannot repay.",
        }),
    ];
  },
  payload(form) {
    const settings = ["buy_keeping", "bid_percent", "decline_below_percent", "jail"].map((name) => [
      name,
      form.get(name) || OFF,
    ]);
    return {
      auto_roll: form.checked("auto_roll"),
      auto_end_turn: form.checked("auto_end_turn"),
      check_in_every: form.get("check_in_every") || null,
      auto_credit: form.checked("auto_credit"),
      wake_for_trades: form.checked("wake_for_trades"),
      ...Object.fromEntries(settings),
    };
  },
};

export const STANDING_ORDER_FORMS = { set_orders };
