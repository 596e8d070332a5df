// The forms that ask before a move that may end a player's game.

import { button, h } from "../../lib/dom.js";
import { capitalize } from "../../lib/format.js";
import { closeDialog } from "../../widgets/dialog.js";
import { shortfallsFor } from "./shortfall.js";

// Opened only when money is lacking.
const end_turn = {
  title: "Before you end your turn",
  hint: "You can go back and raise money first. What happens next cannot be undone.",
  fields: ({ seat }) => seat.warnings.map((text) => h("p", h("strong", `${capitalize(text)}.`))),
  danger: true,
  submit: "End my turn anyway",
  otherButtons: ({ seat }) => [
    button("Go back", closeDialog),
    shortfallsFor(seat, "end_turn").some(({ ways }) => ways.length > 0) &&
      button("Raise money", () => seat.raiseMoney("end_turn")),
  ],
  payload: () => ({}),
};

const resign = {
  title: "Resign",
  hint: "You go bankrupt and leave the game for good.",
  submit: "Resign",
  danger: true,
  payload: () => ({}),
};

export const CONFIRMATION_FORMS = { end_turn, resign };
