// The field in which a seated player types table talk.

import { h } from "../../lib/dom.js";
import { attempt } from "../../lib/notice.js";

/** Draws the field for a LiveTable, if the viewer may speak. */
export function talkBox({ seat, table }) {
  if (!seat || seat.player.bankrupt || table.state.ending || !table.options.table_talk) return;
  const onsubmit = (event) => {
    event.preventDefault();
    const { text } = event.target.elements;
    const said = text.value;
    attempt(async () => {
      await seat.act("say", { text: said });
      if (text.value === said) text.value = "";
    });
  };
  const props = { name: "text", required: true, autocomplete: "off" };
  return h(
    "form.talk",
    { onsubmit },
    h("input", { ...props, placeholder: "Say something", "aria-label": "Table talk" }),
    h("button", "Say"),
  );
}
