// The host's list of seats during a game: who is there, stand-in bots, and agents' keys.

import { get, post, remove } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { attempt } from "../../lib/notice.js";
import { seatStatus } from "../../table/seat-status.js";
import { cardsField } from "../../widgets/fields.js";
import { formDialog } from "../../widgets/request-form.js";
import { newKeyButton, revokeButton } from "../lifecycle/room-controls.js";

export const USUAL_BOT = "landlord";

export const botChoices = (bots) =>
  bots.map(({ name, blurb }) => ({ value: name, text: name, detail: blurb }));

async function handToBot(path, name) {
  const bots = (await get("/api/bots")).bots.filter(({ is_llm }) => !is_llm);
  const fields = () => [
    h("p", `The bot plays for ${name} until you hand the seat back. The log will say so.`),
    cardsField("bot", "Bot", botChoices(bots), { value: USUAL_BOT }),
  ];
  const send = (data) => post(path, { bot: data.get("bot") });
  formDialog(`Hand ${name} to a bot`, fields, "Hand over", send, { wide: true });
}

function standInButton(api, { uid, name, stand_in }) {
  const path = `${api}/seats/${uid}/stand-in`;
  const [text, label, run] = stand_in
    ? ["Hand back", `Hand back to ${name}`, () => remove(path)]
    : ["Hand to a bot", `Hand to a bot: ${name}`, () => handToBot(path, name)];
  return button(text, () => attempt(run), ".small", { key: "stand-in", "aria-label": label });
}

function seatRow({ room, api, table }, seat) {
  const playing = !table.player(seat.id).bankrupt;
  const own = seatStatus({ ...seat, stand_in: null }) ?? "Here";
  const status = seat.stand_in ? `${own} · ${seat.stand_in} is playing` : own;
  return h(
    "li.row.seat-controls",
    { key: seat.uid },
    h(".grow", h("strong", seat.name), h("small.hint", playing ? status : "Bankrupt")),
    h(
      ".buttons",
      playing && !room.tournament && standInButton(api, seat),
      seat.invite && newKeyButton(room, seat.invite, seat.name),
      seat.invite && !seat.revoked && revokeButton(room, seat.invite, seat.name),
    ),
  );
}

export function seatControls(live) {
  const rows = live.room.seats.map((seat) => seatRow(live, seat));
  return h("div", { key: "seats" }, h("h3.field-title", "Seats"), h("ul.rows", rows));
}
