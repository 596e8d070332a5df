// Polls a tournament for as long as its page is open: through stops, restarts and its end.

import { sleep } from "../lib/api.js";
import { errorMessage, showConnection } from "../lib/notice.js";

const POLL_MS = 2000;
const QUIET_POLL_MS = 10_000; // one that has ended goes on only if its host adds games

export const tournamentPage = location.pathname.replace(/\/live$/, "");
export const tournamentApi = `/api${tournamentPage}`;

/**
 * Calls `load`, which resolves to the tournament, again and again. `missing(message)` is called while
 * the server has no such tournament, as it does not for a moment when the command line resumes one.
 */
export async function followTournament(load, missing) {
  for (;;) {
    let pause = POLL_MS;
    try {
      if ((await load()).status === "ended") pause = QUIET_POLL_MS;
      showConnection(true);
    } catch (error) {
      const message = errorMessage(error);
      const isMissing = error.code === "not_found";
      showConnection(isMissing);
      if (isMissing) missing(message);
      pause = error.retryMs;
    }
    await sleep(pause);
  }
}
