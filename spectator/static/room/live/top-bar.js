// The top bar's buttons during a game, and the Room dialog that one of them opens.

import { get } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { attempt } from "../../lib/notice.js";
import { copyField } from "../../widgets/copy-field.js";
import { openDialog } from "../../widgets/dialog.js";
import { rejoinButton } from "../lifecycle/rejoin.js";
import { roomButtons } from "../lifecycle/room-controls.js";
import { showRules } from "../rules-dialog.js";
import { confirmEnd, hostControls } from "./host-controls.js";
import { turnAlertsField } from "./turn-alerts.js";

const tournamentLink = ({ tournament }, classes = "") =>
  tournament &&
  h(`a.button${classes}`, { href: `/tournaments/${tournament}`, key: "tournament" }, "Tournament");

async function showRoom(live) {
  const { watch_url } = await get(live.api);
  openDialog(live.room.name, () => {
    const { room, api } = live;
    return [
      room.you.seat && room.status !== "ended" && turnAlertsField(),
      room.you.host && room.status !== "ended" && hostControls(live),
      rejoinButton(room),
      copyField("Watch link", watch_url),
      room.code && room.status !== "ended" && copyField("Code, to get a lost seat back", room.code),
      room.seed
        ? copyField("Seed of the dice", room.seed)
        : copyField("Hash of the seed, which is shown at the end", room.seed_hash),
      h(
        ".buttons",
        button(`Rules of ${room.game_name}`, () => attempt(() => showRules(api))),
        h("a.button", { href: `/rooms/${room.id}/replay` }, "Replay"),
        tournamentLink(room),
      ),
      room.you.host && roomButtons(room),
    ];
  });
}

export function topBarButtons(live) {
  const { you, status } = live.room;
  const [verb, command] = status === "paused" ? ["Resume", "resume"] : ["Pause", "pause"];
  return [
    // A phone has no room for it beside the host's buttons.
    tournamentLink(live.room, you.host ? ".small.wide-only" : ".small"),
    you.host &&
      status !== "ended" && [
        button(verb, () => live.command(command), ".small", { key: "pause" }),
        button("End", () => confirmEnd(live), ".small.wide-only", { key: "end" }),
      ],
    button("Room", () => attempt(() => showRoom(live)), ".small", { key: "room" }),
  ];
}
