// A room's page: the lobby until the game starts, then the live table, both fed by one stream.

import { get } from "../lib/api.js";
import { byId, h, render } from "../lib/dom.js";
import { isEmbedded } from "../lib/embedded.js";
import { startPage } from "../lib/startup.js";
import { STATUSES } from "../table/wording.js";
import { closeDialog } from "../widgets/dialog.js";
import { RoomEventStream } from "./event-stream.js";
import { showApprovals } from "./lifecycle/approvals.js";
import { resumeRequest } from "./lifecycle/rejoin.js";
import { followEndedRoom } from "./lifecycle/rematch.js";
import { showRoomGone } from "./lifecycle/room-gone.js";
import { LiveTable } from "./live/live-table.js";
import { EmbeddedLobby } from "./lobby/embedded-lobby.js";
import { Lobby } from "./lobby/lobby.js";

const api = `/api${location.pathname}`;

let lobby = null;
let live = null;

function onRoom(room) {
  if (isEmbedded && room.rematch)
    return location.replace(`/rooms/${room.rematch}${location.search}`);
  // The table was built for one seat, or for none.
  if (live && live.room.you.seat !== room.you.seat) return location.reload();
  render(
    byId("bar-title"),
    h("h1.truncate", room.name),
    h("span.muted.wide-only.truncate", room.game_name),
    h("span.badge", { class: room.status }, STATUSES[room.status]),
  );
  showApprovals(api, room.rejoins);
  if (live) live.update(room);
  else if (room.status === "waiting") lobby.update(room);
}

function onSnapshot(room) {
  // The stream starts afresh only if the server no longer has the steps that this page has.
  if (live) return location.reload();
  if (room.state) {
    if (lobby.room) closeDialog(); // one of the lobby's
    render(byId("page"));
    live = new LiveTable(api, room);
    startPage(() => live.open());
  }
  onRoom(room);
}

startPage(async () => {
  const room = await get(api);
  lobby = isEmbedded ? new EmbeddedLobby() : new Lobby(api, room);
  const gone = (why) => showRoomGone(live?.room ?? lobby.room ?? room, why.message);
  const handlers = {
    snapshot: onSnapshot,
    room: onRoom,
    step: (step) => live.step(step),
    end: () => room.tournament || followEndedRoom(api, handlers),
    closed: gone,
    refused: gone,
  };
  const stream = new RoomEventStream(`${api}/events`, handlers);
  stream.open();
  resumeRequest();
});
