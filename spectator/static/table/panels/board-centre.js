// The middle of the board: whose turn it is, the dice, the card, and what just happened.

import { h, svg } from "../../lib/dom.js";
import { label, money } from "../../lib/format.js";
import { partyIcon, remarkView } from "../labels.js";
import { isRemark, logLinesOf, withoutSubject } from "../log-lines.js";
import { eventsOfType, rollOf } from "../model.js";
import { endingText, winnerText } from "../wording.js";

const RECENT_STEPS = 12;
const CARD_STAYS_ROLLS = 2;
const SHOWN_AS_PICTURES = ["rolled", "drew"]; // as dice and a card, so they need no line
const SHOWN_ONLY_WHILE_LAST = ["moved", "for_sale"]; // old news once anything has followed

// Pips on a grid of three by three, numbered in reading order.
const PIPS = { 1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568" };

function die(face) {
  const pip = (cell) =>
    svg("circle", { cx: 11 + 9 * (cell % 3), cy: 11 + 9 * Math.floor(cell / 3), r: 3.3 });
  const word = svg("text", { x: 20, y: 23.5 }, String(face).toUpperCase());
  return svg(
    "svg.die",
    { viewBox: "0 0 40 40", role: "img", "aria-label": `Die: ${face}` },
    svg("rect", { x: 1, y: 1, width: 38, height: 38, rx: 7 }),
    PIPS[face] ? [...PIPS[face]].map(pip) : word,
  );
}

const gameOver = (table) => [
  h("p.eyebrow", "Closing bell"),
  h(
    "p.winners",
    table.winners().map(({ id }) => partyIcon(table, id)),
  ),
  h("p.headline", winnerText(table)),
  h("p.winner-worth.numeric", money(table.winners()[0].net_worth)),
  h("p.news.muted", endingText(table.state.ending)),
];

/** Draws the last line of the log, for a phone whose board has no room for it in the middle. */
export function latestLine(table) {
  const lines = table.steps.slice(-RECENT_STEPS).flatMap(logLinesOf);
  const line = lines.findLast((each) => each.kind !== "turn" && !isRemark(each));
  return line && h("p.latest-line.truncate", line.text);
}

/** Draws the last lines worth reading. They outlast their turn, as bots leave no time to read. */
function recentLines(table, steps, count) {
  const all = steps.flatMap(logLinesOf).filter((line) => !isRemark(line));
  const thisTurn = all.slice(all.findLastIndex(({ kind }) => kind === "turn") + 1);
  const written = all.filter(
    ({ kind, type }) => kind !== "turn" && !SHOWN_AS_PICTURES.includes(type),
  );
  const kept = written.filter(
    ({ type }, at) => !SHOWN_ONLY_WHILE_LAST.includes(type) || at === written.length - 1,
  );
  const player = table.player(table.state.turn.seat);
  const text = (line) => (thisTurn.includes(line) ? withoutSubject(line, player) : line.text);
  return kept.slice(-count).map((line) => h("p", { key: line.key }, text(line)));
}

function drawnCard(table, steps) {
  const since = eventsOfType(steps, "rolled").at(-CARD_STAYS_ROLLS)?.version ?? 0;
  const card = eventsOfType(steps, "drew").findLast(({ version }) => version >= since);
  if (!card) return null;
  // The name is first, as a phone cuts the title short and the card outlasts its turn.
  const drawer = card.seat === table.you ? "You" : table.name(card.seat);
  const title = h("p.eyebrow.truncate", `${drawer} drew · ${label(card.deck)}`);
  const { text } = table.reference.decks[card.deck].find(({ id }) => id === card.card);
  const props = {
    key: `card ${card.version}`,
    class: card.seat !== table.state.turn.seat && "stale",
  };
  return h(".drawn-card", props, title, h("p", text));
}

/** Draws the centre. `playing` is the step being animated, which the state does not hold yet. */
export function boardCentre(table, playing) {
  if (table.state.ending) return gameOver(table);
  const steps = table.steps.slice(-RECENT_STEPS);
  const roll = (playing && rollOf(playing)) ?? table.lastRoll;
  const card = drawnCard(table, steps);
  const remark = !card && steps.flatMap(logLinesOf).findLast(isRemark);
  const { seat } = table.state.turn;
  const headline = seat === table.you ? "Your turn" : table.name(seat);
  const dice = { key: `roll ${roll?.version}`, class: roll?.seat !== seat && "stale" };
  return [
    h("p.headline.party", partyIcon(table, seat), h("span.truncate", headline)),
    h(".dice", dice, roll?.dice.map(die)),
    h(".news", card, recentLines(table, steps, card ? 1 : 3)),
    h(".last-remark", remark && remarkView(table, remark)),
  ];
}
