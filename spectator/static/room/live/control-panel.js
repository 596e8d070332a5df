// The panel that says whom the game is waiting for, and holds the viewer's move buttons.

import { button, h } from "../../lib/dom.js";
import { capitalize, money } from "../../lib/format.js";
import { bankruptcyText } from "../../table/bankruptcies.js";
import { partyLabel } from "../../table/labels.js";
import { endingText, winnerText } from "../../table/wording.js";
import { errorLine } from "../../widgets/fields.js";
import { ownSeatNews, standInOf } from "../lifecycle/own-seat.js";
import { rejoinButton } from "../lifecycle/rejoin.js";
import { rematchButton } from "../lifecycle/rematch.js";
import { paceControl } from "./host-controls.js";
import { moveButtons } from "./move-buttons.js";

const AWAITED = {
  turn: "to play",
  auction: "to bid",
  offer: "to answer",
  vote: "to vote",
  choice: "to choose",
};

const head = (title, ...rest) => h(".spread", { key: "head" }, h("h2.eyebrow", title), ...rest);

function awaitedSeats({ table, clocks }) {
  const waits = clocks.latest.waiting.filter(
    (wait, at, all) => all.findIndex(({ seat }) => seat === wait.seat) === at,
  );
  const line = ({ seat, kind }) =>
    h(
      "li.spread",
      { key: seat },
      h("p.byline", partyLabel(table, seat), h("span.muted", AWAITED[kind])),
      clocks.of(seat),
    );
  const { choice } = table.state;
  return h("ul.awaited", waits.map(line), choice && h("li.muted", choice.question));
}

const ended = ({ table, room, api }) => [
  head("Game over"),
  h("p.winner-line", winnerText(table)),
  h("p.muted.wide-only", endingText(table.state.ending)),
  h(
    ".buttons.moves",
    h("a.button", { href: `/rooms/${room.id}/replay` }, "Watch the replay"),
    !room.withheld && h("a.button", { href: `${api}/record`, download: "" }, "Save the record"),
  ),
  h(".buttons.moves", { role: "status" }, rematchButton({ room, api })),
];

/** Says what became of the viewer's seat, and offers it back if a guest's seat lacks its player. */
const seatNews = (room) => [
  ownSeatNews(room),
  (room.you.lost === "replaced" || room.seats.some((seat) => seat.guest && !seat.connected)) &&
    rejoinButton(room),
];

function paused(live) {
  const idle = live.room.paused_because === "idle";
  return [
    head("Paused"),
    h("p", idle ? "Nobody has played for a long while." : "The host has paused the game."),
    seatNews(live.room),
    live.room.you.host && button("Resume the game", () => live.command("resume"), ".primary"),
  ];
}

function ownControls(live) {
  const { seat, prompt } = live;
  const cash = h("span.numeric", money(seat.player.cash), h("span.muted.unit", " cash"));
  return [
    head(
      prompt ? "Your move" : "Waiting",
      h("span.clock-and-cash", prompt && live.clocks.of(seat.id), cash),
    ),
    h("div", { key: "prompt", role: "status" }, prompt && h("p.prompt", prompt.text)),
    !prompt && awaitedSeats(live),
    prompt && seat.warnings.map((warning) => h("p.warning", capitalize(warning))),
    moveButtons(seat, prompt),
  ];
}

const stoppedSeats = ({ room }) =>
  room.seats
    .filter((seat) => seat.trouble)
    .map((seat) => errorLine(`${seat.name} has stopped: ${seat.trouble}`));

/** Draws the panel for a LiveTable: game over, paused, a player's view or a watcher's. */
export function controlPanel(live) {
  const { table, room, seat } = live;
  if (table.state.ending) return ended(live);
  if (room.status === "paused") return paused(live);
  const playing = seat?.state && !seat.player.bankrupt && !standInOf(room);
  if (playing) return [ownControls(live), stoppedSeats(live)];
  return [
    seat?.player.bankrupt
      ? head("Watching", h("span.badge.loss", "You are bankrupt"))
      : head("Waiting for"),
    seat?.player.bankrupt && h("p.muted", `${bankruptcyText(table, seat.player)}.`),
    awaitedSeats(live),
    seatNews(room),
    stoppedSeats(live),
    room.you.host && paceControl(live),
  ];
}
