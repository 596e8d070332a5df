// A room's page: the lobby until the game starts, then the live table, both fed by one stream.

import { get, post } from "../lib/api.js";
import { button, byId, h, render } from "../lib/dom.js";
import { attempt } from "../lib/notice.js";
import { startPage } from "../lib/startup.js";
import { STATUSES } from "../table/wording.js";
import { closeDialog } from "../widgets/dialog.js";
import { RoomEventStream } from "./event-stream.js";
import { LiveTable } from "./live/live-table.js";
import { Lobby } from "./lobby/lobby.js";

const api = `/api${location.pathname}`;

let lobby = null;
let live = null;

function rejoinRequest({ id, name, check }) {
  const answer = (approve) => () => attempt(() => post(`${api}/rejoins/${id}`, { approve }));
  return h(
    ".panel.rejoin-request",
    { key: id },
    h("p", "Someone asks for the seat of ", h("strong", name), "."),
    h("p.muted", "Approve only if their screen shows ", h("b.numeric", check), "."),
    h(".buttons", button("Approve", answer(true), ".primary"), button("Refuse", answer(false))),
  );
}

function onRoom(room) {
  render(
    byId("bar-title"),
    h("h1.truncate", room.name),
    h("span.muted.wide-only.truncate", room.game_name),
    h("span.badge", { class: room.status }, STATUSES[room.status]),
  );
  render(byId("rejoin-requests"), room.rejoins?.map(rejoinRequest));
  if (live) live.update(room);
  else if (room.status === "waiting") lobby.update(room);
}

function onSnapshot(room) {
  // The stream starts afresh only if the server no longer has the steps that this page has.
  if (live) return location.reload();
  if (room.state) {
    closeDialog();
    render(byId("page"));
    live = new LiveTable(api, room);
    startPage(() => live.open());
  }
  onRoom(room);
}

startPage(async () => {
  lobby = new Lobby(api, await get(api));
  const handlers = { snapshot: onSnapshot, room: onRoom, step: (step) => live.step(step) };
  const stream = new RoomEventStream(`${api}/events`, handlers);
  stream.open();
});
