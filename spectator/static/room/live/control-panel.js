// The panel that says what the table is waiting for, and holds the viewer's controls.

import { button, h } from "../../lib/dom.js";
import { money } from "../../lib/format.js";
import { partyName } from "../../table/labels.js";
import { verdict } from "../../table/panels/board-centre.js";
import { endingText } from "../../table/wording.js";
import { problemLine } from "../../widgets/fields.js";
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

function awaited({ table, clocks }) {
  const waits = clocks.latest.waiting.filter(
    (wait, at, all) => all.findIndex(({ seat }) => seat === wait.seat) === at,
  );
  const line = ({ seat, kind }) =>
    h(
      "li.spread",
      { key: seat },
      h("p.giver", partyName(table, seat), h("span.muted", AWAITED[kind])),
      clocks.of(seat),
    );
  const { choice } = table.state;
  return h("ul.awaited", waits.map(line), choice && h("li.muted", choice.question));
}

const ended = ({ table, room, api }) => [
  head("Game over"),
  h("p.verdict", verdict(table)),
  h("p.muted.roomy", endingText(table.state.ending)),
  h(
    ".buttons.moves",
    h("a.button.primary", { href: `/rooms/${room.id}/replay` }, "Watch the replay"),
    !room.withheld && h("a.button", { href: `${api}/record`, download: "" }, "Record"),
  ),
];

function paused(live) {
  const idle = live.room.paused_because === "idle";
  return [
    head("Paused"),
    h("p", idle ? "Nobody has played for a long while." : "The host has paused the game."),
    live.room.you.host && button("Resume the game", () => live.command("resume"), ".primary"),
  ];
}

function seated(live) {
  const { seat, prompt } = live;
  const cash = h("span.figure", money(seat.player.cash), h("span.muted.word", " cash"));
  return [
    head(
      prompt ? "Your move" : "Waiting for",
      h("span.purse", prompt && live.clocks.of(seat.id), cash),
    ),
    h("div", { key: "prompt", role: "status" }, prompt && h("p.prompt", prompt.text)),
    !prompt && awaited(live),
    prompt && seat.state.warnings?.map((warning) => h("p.warning", live.table.inWords(warning))),
    moveButtons(seat, prompt),
  ];
}

const troubles = ({ room }) =>
  room.seats
    .filter((seat) => seat.trouble)
    .map((seat) => problemLine(`${seat.name} has stopped: ${seat.trouble}`));

export function dock(live) {
  const { table, room, seat } = live;
  if (table.state.ending) return ended(live);
  if (room.status === "paused") return paused(live);
  if (seat?.state && !seat.player.bankrupt) return [seated(live), troubles(live)];
  return [
    head("Waiting for", seat?.player.bankrupt && h("span.badge.loss", "You are bankrupt")),
    awaited(live),
    troubles(live),
    room.you.host && paceControl(live),
  ];
}
