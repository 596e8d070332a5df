// Replaces the page of a room that has ceased to exist with the reason, and a way on.

import { byId, h, render } from "../../lib/dom.js";
import { showConnection } from "../../lib/notice.js";
import { setTitle } from "../../lib/startup.js";
import { closeDialog } from "../../widgets/dialog.js";

/** `room` is the last description of it, and `message` is the server's. */
export function showRoomGone({ name, tournament }, message) {
  const [href, onward] = tournament
    ? [`/tournaments/${tournament}`, "Go to the tournament"]
    : ["/", "Go to the home page"];
  const title = tournament ? "This game has stopped" : `${name} has been deleted`;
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
