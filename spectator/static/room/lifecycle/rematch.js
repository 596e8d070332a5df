// What follows the end of a game: offering a rematch, hearing of one, and going to it.

import { get, post, sleep } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { attempt } from "../../lib/notice.js";
import { enter } from "./rejoin.js";

const POLL_MS = 2500;
const SLOW_AFTER_POLLS = 240; // ten minutes, after which a rematch is unlikely
const SLOW_POLL_MS = 30_000;

/** Draws the host's Play again, or for anyone the way to a rematch that has been opened. */
export function rematchButton({ room, api }) {
  if (room.rematch) {
    const verb = room.you.seat || room.you.host ? "Join" : "Watch";
    const props = { key: "rematch", href: `/rooms/${room.rematch}` };
    return h("a.button.primary", props, `${verb} the rematch`);
  }
  const open = () => attempt(async () => enter((await post(`${api}/rematch`)).id));
  return room.you.host && !room.tournament && button("Play again", open, ".primary");
}

/** Passes on the ended room as it changes, since its stream has closed, until it is deleted. */
export async function followEndedRoom(api, { room, refused }) {
  for (let polls = 0; ; polls++) {
    await sleep(polls < SLOW_AFTER_POLLS ? POLL_MS : SLOW_POLL_MS);
    if (document.hidden) continue;
    try {
      room(await get(api));
    } catch (error) {
      if (error.code === "not_found") return refused(error);
      if (!error.transient) throw error;
    }
  }
}
