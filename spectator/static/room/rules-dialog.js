// The dialog that shows the rules of the room's game.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { openDialog } from "../widgets/dialog.js";

const FOR_PROGRAMS = ["options", "definition"];

const plainly = (line) =>
  line
    .replaceAll(/ \(`\w+`\)/g, "")
    .replaceAll("`", "")
    .replaceAll("_", " ");

const paragraphs = (lines) =>
  lines
    .filter((line) => line && !line.includes("take_action"))
    .map((line) => h("p", plainly(line)));

export async function showRules(api) {
  const { text } = await get(`${api}/rules`);
  const brief = text.split("\n\n")[0].split("\n");
  const listed = /^More topics: (.*)$/m.exec(text)?.[1].split(", ") ?? [];
  const topics = listed
    .map((name) => /^\w+/.exec(name)[0])
    .filter((n) => !FOR_PROGRAMS.includes(n));
  const texts = await Promise.all(topics.map((topic) => get(`${api}/rules?topic=${topic}`)));
  const section = (topic, at) =>
    h("details", h("summary", label(topic)), h(".stack", paragraphs(texts[at].text.split("\n"))));
  openDialog("Rules", () => [paragraphs(brief), h(".rows", topics.map(section))], { wide: true });
}
