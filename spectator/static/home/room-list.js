// The paged list of the visitor's rooms.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { list } from "../lib/format.js";
import { attempt } from "../lib/notice.js";
import { confirmDelete, rowButton } from "../room/lifecycle/room-controls.js";
import { STATUSES } from "../table/wording.js";
import { pager } from "../widgets/pager.js";

const ROOMS_PER_PAGE = 10;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function whoPlays({ players, winners }) {
  const beaten = players.filter((name) => !winners.includes(name));
  if (winners.length === 0) return players.length ? list(players) : "Nobody yet";
  return [h("b", list(winners)), beaten.length ? ` beat ${list(beaten)}` : " tied"];
}

/** Holds one page of the list. `redraw()` draws whatever holds it. */
export class RoomList {
  #page = { offset: 0, total: 0, rooms: [] };

  constructor(redraw) {
    this.redraw = redraw;
  }

  /** Fetches the page from `offset`, or the last one if that is past the end. */
  async load(offset = this.#page.offset) {
    const page = await get(`/api/rooms?offset=${offset}&limit=${ROOMS_PER_PAGE}`);
    if (offset > 0 && page.rooms.length === 0) return this.load(offset - ROOMS_PER_PAGE);
    this.#page = { ...page, offset };
  }

  #show = (offset) => attempt(() => this.load(offset).then(this.redraw));

  #row(room) {
    return h(
      "li.row.listed-room",
      { key: room.id },
      h(
        "a.grow",
        { href: `/rooms/${room.id}` },
        room.name,
        h("small.players", whoPlays(room)),
        h("small.hint", `${room.game_name} · ${WHEN.format(room.created * 1000)}`),
      ),
      h(
        ".beside-room",
        room.your_turn
          ? h("span.badge.your-turn", "Your turn")
          : h("span.badge", { class: room.status }, STATUSES[room.status]),
        room.host && rowButton("Delete", room.name, () => confirmDelete(room, this.#show)),
      ),
    );
  }

  view() {
    const { offset, total, rooms } = this.#page;
    const rows = rooms.map((room) => this.#row(room));
    return (
      total > 0 &&
      h(
        "section.panel.stack",
        { key: "rooms" },
        h("h2", "Your rooms"),
        h("ul.rows", rows),
        total > ROOMS_PER_PAGE &&
          pager({ offset, size: ROOMS_PER_PAGE, total }, this.#show, ["Previous", "Next"]),
      )
    );
  }
}
