// Shows the requests for a seat that the viewer may approve, above whatever else is open.

import { post } from "../../lib/api.js";
import { button, byId, h, render } from "../../lib/dom.js";
import { attempt } from "../../lib/notice.js";

const requests = byId("rejoin-requests");
const dialog = byId("dialog");

// Nothing outside a modal dialog can be pressed, so the requests move in while it is open.
new MutationObserver(() => (dialog.open ? dialog : byId("main")).prepend(requests)).observe(
  dialog,
  { attributeFilter: ["open"] },
);

function requestCard(api, { id, name, check }) {
  const answer = (approve) => () => attempt(() => post(`${api}/rejoins/${id}`, { approve }));
  return h(
    ".panel.rejoin-request",
    { key: id },
    h("p", "Someone asks for the seat of ", h("strong", name), "."),
    h("p.muted", "Approve only if their screen shows ", h("b.numeric", check), "."),
    h(".buttons", button("Approve", answer(true), ".primary"), button("Refuse", answer(false))),
  );
}

export function showApprovals(api, rejoins) {
  const cards = rejoins.map((request) => requestCard(api, request));
  render(requests, cards);
}
