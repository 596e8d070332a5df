// The dialog that opens a new room at the position on show, with each seat given to someone.

import { accountPanel } from "../home/account.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { attempt } from "../lib/notice.js";
import { postOnce } from "../lib/unanswered.js";
import { partyLabel } from "../table/labels.js";
import { roomId } from "../table/source.js";
import { openDialog, refreshDialog } from "../widgets/dialog.js";
import { selectField } from "../widgets/fields.js";
import { formDialog } from "../widgets/request-form.js";

const USUAL_BOT = "banker";
const BOT = "bot:";
const SITTERS = [
  { value: "me", text: "Me" },
  { value: "person", text: "A person, who joins by code" },
  { value: "agent", text: "An agent, which I invite" },
];

/** Pauses, and opens the form for the move on show. A visitor with no account signs in first. */
export function playFromHere(game, playback) {
  playback.seek(playback.move);
  const { move, table } = playback;
  const title = `Play from move ${count(move)}`;
  if (table.state.ending) {
    openDialog(title, () => h("p", "The game is over at this move. Go back to an earlier one."));
    return;
  }
  const open = async () => {
    const [me, { bots }] = await Promise.all([get("/api/me"), get("/api/bots")]);
    if (playback.move !== move) return;
    if (me.user) seatForm(title, game, playback, bots);
    else openDialog(title, () => accountPanel(me.shortest_password, open, refreshDialog));
  };
  return attempt(open);
}

function seatForm(title, game, { move, table, moments }, bots) {
  const { players, to_act, round } = table.state;
  const own = moments.mistakeAt(move)?.seat ?? to_act[0];
  const botOptions = bots.map(({ name }) => ({ value: BOT + name, text: `Bot: ${name}` }));

  /** Returns the bot that played a seat, or else the usual one. A model is never a default. */
  function usualFor(id) {
    const { bot, name } = game.seats.find((seat) => seat.id === id);
    const free = bots.filter(({ is_llm }) => !is_llm).map((each) => each.name);
    const found = [bot, name, USUAL_BOT].find((wanted) => free.includes(wanted));
    return found ? BOT + found : "person";
  }

  function leaveOtherSeat({ target }) {
    for (const other of target.form.querySelectorAll("select")) {
      const isTwice = other !== target && other.value === "me" && target.value === "me";
      if (isTwice) other.value = usualFor(other.name);
    }
  }

  const seatField = ({ id }) =>
    selectField(id, partyLabel(table, id), [...SITTERS, ...botOptions], {
      value: id === own ? "me" : usualFor(id),
      onchange: leaveOtherSeat,
    });
  const fields = () => [
    h("p", `A new room starts from this position in round ${round}, with fresh dice. Who plays?`),
    h(".columns.seat-choices", players.filter(({ bankrupt }) => !bankrupt).map(seatField)),
  ];

  formDialog(title, fields, "Create room", async (data) => {
    const seats = players.map(({ id }) => {
      const kind = data.get(id);
      return kind?.startsWith(BOT)
        ? { kind: "bot", bot: kind.slice(BOT.length) }
        : kind && { kind };
    });
    const room = await postOnce("/api/rooms", { from: { room: roomId, version: move }, seats });
    location.assign(`/rooms/${room.id}`);
  });
}
