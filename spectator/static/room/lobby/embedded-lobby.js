// What a stream or a frame shows of a room whose game has not started: no code and no link.

import { byId, h, render } from "../../lib/dom.js";
import { list } from "../../lib/format.js";

export class EmbeddedLobby {
  update(room) {
    this.room = room;
    const names = room.seats.map(({ name }) => name);
    render(
      byId("page"),
      h(
        ".error-page.stack",
        h("h1", room.name),
        h("p.lede", "The game is about to begin."),
        names.length > 0 && h("p", `At the table: ${list(names)}.`),
      ),
    );
  }
}
