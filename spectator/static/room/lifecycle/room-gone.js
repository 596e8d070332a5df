// Replaces the page of a room that has ceased to exist with the reason, and a way on.

import { get, sleep } from "../../lib/api.js";
import { byId, h, render } from "../../lib/dom.js";
import { errorMessage, showConnection } from "../../lib/notice.js";
import { setTitle } from "../../lib/startup.js";
import { closeDialog } from "../../widgets/dialog.js";

const POLL_MS = 3000;

/** Opens a tournament's game afresh once the tournament has resumed it. */
async function reloadWhenBack(id) {
  for (;;) {
    await sleep(POLL_MS);
    if (document.hidden) continue;
    try {
      if ((await get(`/api/rooms/${id}`)).id) return location.reload();
    } catch (error) {
      errorMessage(error); // it is not back yet
    }
  }
}

/** `room` is the last description of it, and `message` is the server's. */
export function showRoomGone({ id, name, tournament }, message) {
  const [href, onward] = tournament
    ? [`/tournaments/${tournament}`, "Go to the tournament"]
    : ["/", "Go to the home page"];
  const title = tournament ? "This game has stopped" : `${name} has been deleted`;
  if (tournament) reloadWhenBack(id);
  closeDialog();
  showConnection(true);
  setTitle(title);
  document.body.classList.add("room-gone");
  render(
    byId("page"),
    h(
      ".error-page.stack",
      { role: "alert" },
      h("h1", title),
      h("p.lede", message),
      h("p", h("a.button.primary", { href }, onward)),
    ),
  );
}
