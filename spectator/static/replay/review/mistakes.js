// Draws a review's mistakes: in its list, and as a card on the board.

import { byId, h } from "../../lib/dom.js";
import { count, label } from "../../lib/format.js";
import { partyLabel } from "../../table/labels.js";
import { KINDS, momentIcon } from "../key-moments.js";

/** Formats a share of a win as points of win probability: 0.12 is "12". */
export const points = (share) => count(Math.round(100 * share) || 0);

const grade = (decision) =>
  h(
    "b.grade",
    { "data-moment": decision.grade },
    momentIcon(decision.grade),
    KINDS[decision.grade].name,
  );

/** Draws the decision's sentence, with the better move standing out in it. */
function sentenceOf({ sentence, better }) {
  const at = sentence.lastIndexOf(better);
  if (at < 0) return [sentence, " Better: ", h("strong.better", better)];
  return [sentence.slice(0, at), h("strong.better", better), sentence.slice(at + better.length)];
}

const cost = ({ loss, loss_interval: [low, high] }) =>
  h(
    "span.cost",
    h("b", `Cost ${points(loss)} points`),
    h("span.muted", ` (${points(low)} to ${points(high)})`),
  );

/** Draws the loss as a bar, and its interval as a line. `scale` is the loss that fills the row. */
function costBar({ loss, loss_interval: [low, high] }, scale) {
  const vars = { cost: loss / scale, low: Math.max(0, low) / scale, high: high / scale };
  return h("span.cost-bar", { vars, "aria-hidden": "true" });
}

/** Draws the list of graded decisions. Pressing one goes to the position that its player faced. */
export function mistakeList(table, decisions, playback) {
  const scale = Math.max(...decisions.map(({ loss_interval }) => loss_interval[1]));
  const goTo = ({ version }) => {
    playback.seek(version);
    byId("board").scrollIntoView({ block: "nearest" }); // on a phone it is above the list
  };
  const entry = (decision) =>
    h(
      "button.mistake-entry",
      {
        type: "button",
        "data-moment": decision.grade,
        "aria-current": decision.version === playback.move && "step",
        onclick: () => goTo(decision),
      },
      h(
        "span.spread",
        h("span.byline", grade(decision), partyLabel(table, decision.seat)),
        h("span.eyebrow", `${label(decision.kind)} · Round ${decision.round}`),
      ),
      h("span", sentenceOf(decision)),
      h("span.spread", cost(decision), costBar(decision, scale)),
    );
  return h(
    "ol.mistakes",
    decisions.map((decision) => h("li", entry(decision))),
  );
}

/** Draws the card for the decision that is about to be made, or nothing if there is none. */
export const mistakeCard = (table, decision) =>
  decision &&
  h(
    ".mistake-card",
    { key: `mistake ${decision.version}`, "data-moment": decision.grade },
    h("p.byline", grade(decision), h("span.muted", "next, by"), partyLabel(table, decision.seat)),
    h("p.sentence", sentenceOf(decision)),
    h("p", cost(decision)),
  );
