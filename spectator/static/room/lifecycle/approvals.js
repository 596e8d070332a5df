// Shows the requests for a seat that the viewer may approve, above whatever else is open.

import { post } from "../../lib/api.js";
import { button, byId, h, render } from "../../lib/dom.js";
import { attempt } from "../../lib/notice.js";
import { DOUBLE_PRESS_MS } from "../../lib/presses.js";

const requests = byId("rejoin-requests");
const dialog = byId("dialog");
const shownAt = new Map(); // by request

// Nothing outside a modal dialog can be pressed, so the requests move in while it is open.
new MutationObserver(() => (dialog.open ? dialog : byId("main")).prepend(requests)).observe(
  dialog,
  { attributeFilter: ["open"] },
);

function requestCard(api, { id, name, check }) {
  const answer = (approve) => () => attempt(() => post(`${api}/rejoins/${id}`, { approve }));
  // It appears unasked, so a tap that was meant for what lay there must not give a seat away.
  const fresh = {
    "aria-disabled": performance.now() - shownAt.get(id) < DOUBLE_PRESS_MS && "true",
  };
  return h(
    ".panel.rejoin-request",
    { key: id },
    h("p", "Someone asks for the seat of ", h("strong", name), "."),
    h("p.muted", "Approve only if their screen shows ", h("b.numeric", check), "."),
    h(
      ".buttons",
      button("Approve", answer(true), ".primary", fresh),
      button("Refuse", answer(false)),
    ),
  );
}

let redrawTimer = 0;

export function showApprovals(api, rejoins) {
  for (const { id } of rejoins) if (!shownAt.has(id)) shownAt.set(id, performance.now());
  const cards = rejoins.map((request) => requestCard(api, request));
  render(requests, cards);
  clearTimeout(redrawTimer);
  if (requests.querySelector("[aria-disabled]")) {
    redrawTimer = setTimeout(showApprovals, DOUBLE_PRESS_MS, api, rejoins);
  }
}
