// Asks the server what accepting each open offer would do.

import { isPublished, isReplay, loadFigures } from "./source.js";

// Bots answer at once, and a replay that is playing moves on, so most offers need no request.
const LIVE_DELAY_MS = 250;
const REPLAY_DELAY_MS = 1200;
const RETRY_MS = 3000;

/** Returns a function to call at each drawing, which keeps `table.outlooks` up to date. */
export function outlookLoader(table, redraw) {
  let [asked, timer] = [];

  async function load() {
    const { version } = table.state;
    try {
      const { offers } = await loadFigures(table, "offers");
      if (version !== asked) return;
      table.outlooks = offers;
      redraw();
    } catch (error) {
      if (error.transient && version === asked) timer = setTimeout(load, RETRY_MS);
    }
  }

  return () => {
    const { version, offers } = table.state;
    if (isPublished || version === asked) return;
    asked = version;
    if (isReplay) table.outlooks = {};
    clearTimeout(timer);
    if (offers.length > 0) timer = setTimeout(load, isReplay ? REPLAY_DELAY_MS : LIVE_DELAY_MS);
  };
}
