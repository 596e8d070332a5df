// The host's controls during a game, and the sheet about the room that everyone has.

import { get, patch, remove } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { cost } from "../../lib/format.js";
import { attempt } from "../../lib/notice.js";
import { copyField } from "../../widgets/copy-field.js";
import { confirmSheet, openSheet } from "../../widgets/dialog.js";
import { tabButtons } from "../../widgets/fields.js";
import { editOptions } from "../options-dialog.js";
import { showRules } from "../rules-dialog.js";

// Seconds between the rolls of AI seats.
const PACES = { Slow: 3, Normal: 1, Fast: 0.3, "Flat out": 0 };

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

function confirmEnd(live) {
  const text = "The solvent players are ranked by net worth. This cannot be undone.";
  confirmSheet("End the game?", text, "End the game", () => live.command("end"));
}

function agentRows({ room, api }) {
  const row = ({ name, invite }) => {
    const text = "Its key stops working at once, and the seat plays only defaults from then on.";
    const revoke = () => attempt(() => remove(`${api}/invites/${invite}`));
    const ask = () => confirmSheet(`Revoke ${name}?`, text, "Revoke", revoke);
    const props = { "aria-label": `Revoke ${name}` };
    return h("li.row", h("span.clip", name), button("Revoke", ask, ".small", props));
  };
  const agents = room.seats.filter((seat) => seat.invite && !seat.revoked);
  return (
    agents.length > 0 && h("div", h("h3.field-title", "Agents"), h("ul.rows", agents.map(row)))
  );
}

function hostTools(live) {
  return [
    paceControl(live),
    h(
      ".buttons",
      button("Clock and notes", () => attempt(() => editOptions(live.room, live.api))),
      button("End game", () => confirmEnd(live)),
    ),
    live.room.spent_usd > 0 && h("p.muted", `Spent on models: ${cost(live.room.spent_usd)}`),
    agentRows(live),
  ];
}

async function showRoom(live) {
  const { watch_url } = await get(live.api);
  openSheet(live.room.name, () => {
    const { room, api } = live;
    return [
      room.you.host && room.status !== "ended" && hostTools(live),
      copyField("Watch link", watch_url),
      room.code && room.status !== "ended" && copyField("Code, to get a lost seat back", room.code),
      room.seed
        ? copyField("Seed of the dice", room.seed)
        : copyField("Hash of the seed, which is shown at the end", room.seed_hash),
      h(
        ".buttons",
        button(`Rules of ${room.game_name}`, () => attempt(() => showRules(api))),
        h("a.button", { href: `/rooms/${room.id}/replay` }, "Replay"),
      ),
    ];
  });
}

export function barTools(live) {
  const { you, status } = live.room;
  const [verb, command] = status === "paused" ? ["Resume", "resume"] : ["Pause", "pause"];
  return [
    you.host &&
      status !== "ended" && [
        button(verb, () => live.command(command), ".small", { key: "pause" }),
        button("End", () => confirmEnd(live), ".small.roomy", { key: "end" }),
      ],
    button("Room", () => attempt(() => showRoom(live)), ".small", { key: "room" }),
  ];
}
