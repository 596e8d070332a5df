// The middle of the board: whose turn it is, the dice, the card, and what just happened.

import { h, svg } from "../../lib/dom.js";
import { label, list, money } from "../../lib/format.js";
import { mark } from "../labels.js";
import { endingText } from "../wording.js";
import { briefly, isVoice, linesOf, voice } from "./feed.js";

const RECENT_STEPS = 12;
const CARD_STAYS = 2; // rolls
const SHOWN = ["rolled", "drew"]; // as dice and a card, so they need no line
const PASSING = ["moved", "for_sale"]; // old news once anything has followed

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

const winners = (table) => table.ranked().filter(({ rank }) => rank === 1);

export function verdict(table) {
  const names = winners(table).map(({ name }) => name);
  return names.length > 1 ? `${list(names)} share the win` : `${names[0]} wins`;
}

const finale = (table) => [
  h("p.eyebrow", "Closing bell"),
  h(
    "p.crown",
    winners(table).map(({ id }) => mark(table, id)),
  ),
  h("p.headline", verdict(table)),
  h("p.takings.figure", money(winners(table)[0].net_worth)),
  h("p.news.muted", endingText(table.state.ending)),
];

/** The last line of the log, for a phone whose board has no room for it in the middle. */
export function latest(table) {
  const lines = table.steps.slice(-RECENT_STEPS).flatMap(linesOf);
  const line = lines.findLast((each) => each.kind !== "turn" && !isVoice(each));
  return line && h("p.latest.clip", line.text);
}

const eventsOf = (steps, type) =>
  steps.flatMap(({ version, events }) =>
    events.filter((event) => event.type === type).map((event) => ({ ...event, version })),
  );

/** The last lines worth reading. They outlast their turn, since bots leave no time to read. */
function news(table, steps, count) {
  const all = steps.flatMap(linesOf).filter((line) => !isVoice(line));
  const thisTurn = all.slice(all.findLastIndex(({ kind }) => kind === "turn") + 1);
  const told = all.filter(({ kind, type }) => kind !== "turn" && !SHOWN.includes(type));
  const kept = told.filter(({ type }, at) => !PASSING.includes(type) || at === told.length - 1);
  const up = table.name(table.state.turn.seat);
  const text = (line) => (thisTurn.includes(line) ? briefly(line.text, up) : line.text);
  return kept.slice(-count).map((line) => h("p", { key: line.key }, text(line)));
}

function drawnCard(table, steps) {
  const since = eventsOf(steps, "rolled").at(-CARD_STAYS)?.version ?? 0;
  const card = eventsOf(steps, "drew").findLast(({ version }) => version >= since);
  if (!card) return null;
  const title = h("p.eyebrow.clip", `${label(card.deck)} · ${table.name(card.seat)}`);
  const { text } = table.reference.decks[card.deck].find(({ id }) => id === card.card);
  return h(".drawn", { key: `card ${card.version}` }, title, h("p", text));
}

/** `playing` is the step being animated, which the state does not hold yet. */
export function stage(table, playing) {
  if (table.state.ending) return finale(table);
  const steps = table.steps.slice(-RECENT_STEPS);
  // From every step, since a turn of much business would outlast its own dice.
  const roll = eventsOf(playing ? [...table.steps, playing] : table.steps, "rolled").at(-1);
  const card = drawnCard(table, steps);
  const spoken = !card && steps.flatMap(linesOf).findLast(isVoice);
  const { seat } = table.state.turn;
  const up = seat === table.you ? "Your turn" : table.name(seat);
  const dice = { key: `roll ${roll?.version}`, class: roll?.seat !== seat && "stale" };
  return [
    h("p.headline.party", mark(table, seat), h("span.clip", up)),
    h(".dice", dice, roll?.dice.map(die)),
    h(".news", card, news(table, steps, card ? 1 : 3)),
    h(".aside", spoken && voice(table, spoken)),
  ];
}
