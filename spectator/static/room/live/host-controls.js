// The host's controls during a game: the pace, the options, the seats and ending it.

import { patch } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { cost } from "../../lib/format.js";
import { attempt } from "../../lib/notice.js";
import { confirmDialog } from "../../widgets/dialog.js";
import { tabButtons } from "../../widgets/fields.js";
import { editOptions } from "../options-dialog.js";
import { seatControls } from "./seat-controls.js";

// Seconds between the rolls of AI seats.
const PACES = { Slow: 3, Normal: 1, Fast: 0.3, "Flat out": 0 };

/** Draws the buttons that set how fast AI seats play. */
export function paceControl({ room, api }) {
  const names = Object.fromEntries(Object.keys(PACES).map((name) => [name, name]));
  const now = Object.keys(PACES).find((name) => PACES[name] === room.options.pace);
  const choose = (name) => attempt(() => patch(api, { options: { pace: PACES[name] } }));
  return h(
    ".pace",
    { key: "pace", role: "group", "aria-label": "Pace" },
    h("span.eyebrow", "Pace"),
    h(".segments", tabButtons(names, now, choose)),
  );
}

export function confirmEnd(live) {
  const text = "The solvent players are ranked by net worth. This cannot be undone.";
  confirmDialog("End the game?", text, "End the game", () => live.command("end"));
}

/** Draws the host's part of the Room dialog. */
export function hostControls(live) {
  return [
    paceControl(live),
    h(
      ".buttons",
      button("Clock and notes", () => attempt(() => editOptions(live.room, live.api))),
      button("End game", () => confirmEnd(live)),
    ),
    live.room.spent_usd > 0 && h("p.muted", `Spent on models: ${cost(live.room.spent_usd)}`),
    seatControls(live),
  ];
}
