// The dialog that shows the rules of the room's game.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { openDialog } from "../widgets/dialog.js";

const asParagraphs = (texts) => texts.map((text) => h("p", text));

const section = ({ title, paragraphs }) =>
  h("details", h("summary", title), h(".stack", asParagraphs(paragraphs)));

export async function showRules(api) {
  const { summary, sections } = await get(`${api}/rules`);
  const view = () => [asParagraphs(summary), h(".rows", sections.map(section))];
  openDialog("Rules", view, { wide: true });
}
