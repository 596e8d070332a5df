// Sends a move so that it is made at most once, and only on what the player was looking at.

import { get, post, RequestError } from "../../lib/api.js";
import { toast } from "../../lib/notice.js";
import { ALREADY_DONE, sendOnce } from "../../lib/unanswered.js";

const MOST_TRIES = 8;
const DONE_OTHERWISE =
  "Your earlier try went through, with the values that it had. This one was not done as well.";

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * Sends a move, and resolves to the seat's new state. Throws a RequestError if it was not made.
 *
 * `name` is what its action_id is kept under until it has an answer. `shown`, for a move with a
 * subject, is {version, check}: the version on show, and an async function that is asked if the
 * game is past it, and returns a later version at which the press still holds, or throws.
 */
export function sendMove(api, name, move, shown) {
  const send = async (action_id, earlier) => {
    const before = earlier && (await get(`${api}/state?detail=brief`)).state_version;
    const { state, for_people } = await sendWhileItHolds(
      api,
      { ...move, action_id, detail: "full" },
      shown,
    );
    // A repeat is answered with the state that the first try left.
    if (earlier && state.state_version <= before) {
      if (!same(earlier, move.payload)) throw new RequestError(DONE_OTHERWISE, 409, "already_done");
      toast(ALREADY_DONE);
    } else if (for_people?.warnings?.length > 0) toast(for_people.warnings.join(" "));
    return state;
  };
  return sendOnce(name, send, move.payload);
}

async function sendWhileItHolds(api, body, shown) {
  let expected_version = shown?.version;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    try {
      return await post(`${api}/actions`, { ...body, expected_version });
    } catch (error) {
      if (error.code !== "stale_version") throw error;
    }
    expected_version = await shown.check();
  }
  throw tooLate("The game kept changing.");
}

/** Returns the error for a press that reached the server after its subject had gone. */
export const tooLate = (reason) =>
  new RequestError(`${reason} Your press did nothing.`, 409, "stale_version");
