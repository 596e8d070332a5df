// The field in which a seated player types table talk.

import { h } from "../../lib/dom.js";
import { attempt } from "../../lib/notice.js";
import { submitOnce } from "../../widgets/request-form.js";

/** Draws the field for a LiveTable, if the viewer may speak. */
export function talkBox({ seat, table }) {
  if (!seat || seat.player.bankrupt || table.state.ending || !table.options.table_talk) return;
  const say = async (input) => {
    const text = input.value;
    await seat.act("say", { text }, { name: seat.requestName("say", null, text) });
    if (input.value === text) input.value = "";
  };
  const props = { name: "text", required: true, autocomplete: "off" };
  return h(
    "form.talk",
    { onsubmit: submitOnce((event) => attempt(() => say(event.target.elements.text))) },
    h("input", { ...props, placeholder: "Say something", "aria-label": "Table talk" }),
    h("button", "Say"),
  );
}
