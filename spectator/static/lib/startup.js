// What every page does: the theme switch, the title, and a start that survives a bad connection.

import { sleep } from "./api.js";
import { byId, h, render } from "./dom.js";
import { explain, showConnection } from "./notice.js";
import { applyTheme, currentTheme, themeNames } from "./themes.js";

const RETRY_MS = 2000;

byId("theme").onclick = () => {
  const names = themeNames();
  applyTheme(names[(names.indexOf(currentTheme()) + 1) % names.length]);
};

export function setTitle(...parts) {
  document.title = [...parts.filter(Boolean), "Mortgage Arena"].join(" · ");
}

/** Repeats `load` until the server answers it, saying meanwhile that the connection is lost. */
export async function persist(load) {
  for (;;) {
    try {
      const answer = await load();
      showConnection(true);
      return answer;
    } catch (error) {
      if (!error.passing) throw error;
      showConnection(false);
      await sleep(RETRY_MS);
    }
  }
}

export async function start(load) {
  try {
    await persist(load);
  } catch (error) {
    const home = h("p", h("a.button.primary", { href: "/" }, "Go to the home page"));
    const reason = h("p.lede", explain(error));
    render(byId("main"), h(".page.dead-end.stack", h("h1", "Nothing to see here"), reason, home));
  }
}
