// The panel for joining a room by its code.

import { h } from "../lib/dom.js";
import { postOnce } from "../lib/unanswered.js";
import { chooseSeat, enter } from "../room/lifecycle/rejoin.js";
import { openDialog } from "../widgets/dialog.js";
import { textField } from "../widgets/fields.js";
import { RequestForm } from "../widgets/request-form.js";

const linkedCode = /^\/join\/([\w-]+)/.exec(location.pathname)?.[1];

let form = null;

async function join(data) {
  const { code, name } = Object.fromEntries(data);
  try {
    const joined = await postOnce("/api/rooms/join", { code, name, second_seat: false });
    if (joined.kept_name) sayAlreadySeated(joined);
    else enter(joined.room);
  } catch (error) {
    const why = {
      already_started: "That game has started. If you had a seat, you can get it back.",
      name_taken: `${name} already has a seat. If that is not you, join under another name.`,
    }[error.code];
    if (!why) throw error;
    await chooseSeat({ code }, why, name);
  }
}

function sayAlreadySeated({ room, name }) {
  openDialog("You have a seat already", () => [
    h("p", "This browser plays as ", h("strong", name), ". Another player needs their own device."),
    h(".buttons.dialog-foot", h("a.button.primary", { href: `/rooms/${room}` }, "Go to the table")),
  ]);
}

export function joinPanel(user, redraw) {
  form ??= new RequestForm(join, redraw);
  const fields = h(
    ".join-fields",
    textField("code", "Room code", {
      required: true,
      value: linkedCode,
      class: "code-input",
      autocapitalize: "characters",
      spellcheck: "false",
    }),
    textField("name", "Your name", { required: true, value: user?.username }),
  );
  return [
    h("h2", "Take a seat"),
    form.view(fields, h("button", { class: (!user || linkedCode) && "primary" }, "Join")),
    h("small.hint", "Lost your seat? Join again with the same code."),
  ];
}
