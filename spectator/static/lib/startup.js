// Starts every page: wires the theme switch, sets the title, and loads despite a bad connection.

import { sleep } from "./api.js";
import { byId, h, render } from "./dom.js";
import { errorMessage, showConnection, toast } from "./notice.js";
import { guardPresses } from "./presses.js";
import { applyTheme, askedTheme, currentTheme, themeNames } from "./themes.js";
import { mentionUnanswered } from "./unanswered.js";

byId("theme").onclick = () => {
  const names = themeNames();
  applyTheme(names[(names.indexOf(currentTheme()) + 1) % names.length]);
};

if (askedTheme && !themeNames().includes(askedTheme)) {
  const known = themeNames().join(", ");
  toast(`The address names an unknown theme. Choose from ${known}.`, "bad about-address");
}

guardPresses();
mentionUnanswered();

export function setTitle(...parts) {
  document.title = [...parts.filter(Boolean), "Mortgage Arena"].join(" · ");
}

/** Repeats `load` until the server answers it, saying meanwhile that the connection is lost. */
export async function retryUntilAnswered(load) {
  for (;;) {
    try {
      const answer = await load();
      showConnection(true);
      return answer;
    } catch (error) {
      if (!error.transient) throw error;
      showConnection(false);
      await sleep(error.retryMs);
    }
  }
}

/** Runs a page's first load. If the server refuses it, shows the reason in place of the page. */
export async function startPage(load) {
  try {
    await retryUntilAnswered(load);
  } catch (error) {
    const { href } = document.querySelector(".brand");
    const home = h("p", h("a.button.primary", { href }, "Go to the home page"));
    const reason = h("p.lede", errorMessage(error));
    render(byId("main"), h(".page.error-page.stack", h("h1", "Nothing to see here"), reason, home));
  }
}
