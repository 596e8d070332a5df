// What a host can do to a room at any stage: rename it, delete it, and replace or revoke a key.

import { patch, remove } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { attempt } from "../../lib/notice.js";
import { postOnce } from "../../lib/unanswered.js";
import { confirmDialog } from "../../widgets/dialog.js";
import { textField } from "../../widgets/fields.js";
import { showInvite } from "../../widgets/invite-dialog.js";
import { formDialog } from "../../widgets/request-form.js";

const NAME_LENGTH = 80;

const apiOf = (room) => `/api/rooms/${room.id}`;

/** Builds a small button for one row of a list. Its name for a screen reader says whose it is. */
export const rowButton = (verb, name, run) =>
  button(verb, run, ".small", { key: verb, "aria-label": `${verb} ${name}` });

function rename(room) {
  const props = { required: true, value: room.name, maxlength: NAME_LENGTH };
  const send = (data) => patch(apiOf(room), { name: data.get("name") });
  formDialog("Rename the room", () => textField("name", "Room name", props), "Rename", send);
}

/** Asks whether to delete the room, and calls `done` once it is gone. */
export function confirmDelete(room, done) {
  const loss = room.status === "waiting" ? "Its seats go" : "Its game, replay and record go";
  const text = `${loss} with it, and its links, code and keys stop working. This cannot be undone.`;
  const erase = async () => {
    await remove(apiOf(room)).catch((error) => {
      if (error.code !== "not_found") throw error; // or an earlier press has done it
    });
    await done();
  };
  confirmDialog(`Delete ${room.name}?`, text, "Delete the room", erase);
}

export const roomButtons = (room) =>
  !room.tournament &&
  h(
    ".buttons",
    { key: "room-buttons" },
    button("Rename room", () => rename(room)),
    button("Delete room", () => confirmDelete(room, () => location.replace("/"))),
  );

/** Builds the button that invites an agent to a seat which was held for one, and has no key. */
export function firstKeyButton(room, invite) {
  const make = async () => {
    const { text, agent_key } = await postOnce(`${apiOf(room)}/invites/${invite}/key`);
    showInvite("Invite ready", text, "Agent key", agent_key);
  };
  return button("Get its invite", () => attempt(make), ".small.primary", { key: "first-key" });
}

export function newKeyButton(room, invite, name) {
  const fields = () =>
    h("p", "Any key that it has stops working at once. The seat stays as it is.");
  const replace = async () => {
    const { text, agent_key } = await postOnce(`${apiOf(room)}/invites/${invite}/key`);
    return () => showInvite(`New key for ${name}`, text, "Agent key", agent_key);
  };
  const ask = () => formDialog(`Replace the key of ${name}?`, fields, "Replace the key", replace);
  const props = { key: "new-key", "aria-label": `New key for ${name}` };
  return !room.tournament && button("New key", ask, ".small", props);
}

export function revokeButton(room, invite, name) {
  const then =
    room.status === "waiting"
      ? "and its seat is freed."
      : "and default moves are played for it, unless a bot has the seat.";
  const text = `Its key stops working at once, ${then}`;
  const revoke = () => remove(`${apiOf(room)}/invites/${invite}`);
  return rowButton("Revoke", name, () => confirmDialog(`Revoke ${name}?`, text, "Revoke", revoke));
}
