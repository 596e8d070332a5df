// The panel in which the host invites remote entrants, and replaces or revokes their keys.

import { remove } from "../lib/api.js";
import { button, h } from "../lib/dom.js";
import { attempt, toast } from "../lib/notice.js";
import { postOnce } from "../lib/unanswered.js";
import { confirmDialog } from "../widgets/dialog.js";
import { showInvite } from "../widgets/invite-dialog.js";
import { panel } from "./results.js";

function keyNews({ name, invited, revoked }, { status, waiting_for }) {
  if (revoked) return "Revoked: default moves are played for it";
  if (!invited) return "Not invited yet";
  if (status !== "running") return "Its key goes on working";
  return waiting_for.includes(name) ? "Invited, and yet to connect" : "Connected";
}

function entrantRow(remote, tournament, api, reload) {
  const { name, invited, revoked } = remote;
  const path = `${api}/entrants/${encodeURIComponent(name)}/key`;
  const giveKey = async () => {
    const { text, entrant_key } = await postOnce(path);
    showInvite(`${invited ? "New key" : "Invite"} for ${name}`, text, "Entrant key", entrant_key);
    await attempt(reload);
  };
  const revoke = async () => {
    await remove(path);
    toast(`The key of ${name} is revoked.`);
    await attempt(reload);
  };
  const askToReplace = () => {
    const text = "The old key stops working at once. Their next game waits for the new one.";
    confirmDialog(`Replace the key of ${name}?`, text, "Replace the key", giveKey);
  };
  const askToRevoke = () => {
    const text = "Their key stops working at once, and they play only defaults from then on.";
    confirmDialog(`Revoke ${name}?`, text, "Revoke", revoke);
  };
  const control = (text, run, spoken, classes = "") =>
    button(text, run, `.small${classes}`, { key: text, "aria-label": `${spoken} ${name}` });
  return h(
    "li.row",
    { key: name },
    h(".grow", name, h("small.hint", keyNews(remote, tournament))),
    invited
      ? control("New key", askToReplace, "New key for")
      : control("Invite", () => attempt(giveKey), "Invite", ".primary"),
    !revoked && control("Revoke", askToRevoke, "Revoke"),
  );
}

/** Draws the panel. Only the host's answer has `remotes`. `reload` draws the page afresh. */
export function remoteEntrants(tournament, api, reload) {
  const { remotes, status } = tournament;
  if (!remotes?.length || status === "ended") return null;
  const rows = remotes.map((remote) => entrantRow(remote, tournament, api, reload));
  return panel("Remote entrants", h("ul.rows", rows));
}
