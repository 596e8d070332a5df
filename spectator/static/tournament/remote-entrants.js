// The panel in which the host replaces or revokes the keys of remote entrants.

import { remove } from "../lib/api.js";
import { button, h } from "../lib/dom.js";
import { toast } from "../lib/notice.js";
import { postOnce } from "../lib/unanswered.js";
import { confirmDialog } from "../widgets/dialog.js";
import { showInvite } from "../widgets/invite-dialog.js";
import { panel } from "./results.js";

function entrantRow(api, name) {
  const path = `${api}/entrants/${encodeURIComponent(name)}/key`;
  const replace = async () => {
    const { text, entrant_key } = await postOnce(path);
    showInvite(`New key for ${name}`, text, "Entrant key", entrant_key);
  };
  const revoke = async () => {
    await remove(path);
    toast(`The key of ${name} is revoked.`);
  };
  const askToReplace = () => {
    const text = "The old key stops working at once. Their next game waits for the new one.";
    confirmDialog(`Replace the key of ${name}?`, text, "Replace the key", replace);
  };
  const askToRevoke = () => {
    const text = "Their key stops working at once, and they play only defaults from then on.";
    confirmDialog(`Revoke ${name}?`, text, "Revoke", revoke);
  };
  return h(
    "li.row",
    h("span", name),
    button("New key", askToReplace, ".small", { "aria-label": `New key for ${name}` }),
    button("Revoke", askToRevoke, ".small", { "aria-label": `Revoke ${name}` }),
  );
}

export function remoteEntrants({ entrants, is_host, status }, api) {
  const names = entrants.filter(({ kind }) => kind === "remote").map(({ name }) => name);
  if (!is_host || status === "ended" || names.length === 0) return null;
  // By name and not by rank, so that a result cannot move a button from under the pointer.
  const rows = names.sort().map((name) => entrantRow(api, name));
  return panel("Remote entrants", h("ul.rows", rows));
}
