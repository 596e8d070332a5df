// The colour, shape and monogram that identify a party: a player or a corporation.

import { svg } from "../lib/dom.js";

// One outline a seat, within 24 by 24 about the origin, so that colour is never the only sign.
const SHAPES = [
  "M0-11a11 11 0 1 0 0 22a11 11 0 1 0 0-22Z",
  "M-10-10H10V10H-10Z",
  "M0-12.5L12.5 0L0 12.5L-12.5 0Z",
  "M-10-10.5H10V1Q10 8 0 12Q-10 8-10 1Z",
  "M-6-10.5H6L12 0L6 10.5H-6L-12 0Z",
  "M-4.5-11H4.5L12.5 10H-12.5Z",
  "M-6-6A6 6 0 0 1 6-6A6 6 0 0 1 6 6A6 6 0 0 1-6 6A6 6 0 0 1-6-6Z",
  "M-10-11H10V12L0 7L-10 12Z",
];
const CORPORATION = "M0-12L12-6V-4H10V8H12V11H-12V8H-10V-4H-12V-6Z";

/** Returns a player's seat number, or that of a corporation's chairman, or else 0. */
function seatNumber(party, state) {
  const seat = state?.corporations?.find((each) => each.ticker === party)?.chairman ?? party;
  return Number(/^p(\d)$/.exec(seat)?.[1] ?? 0);
}

export function partyName(party, state) {
  return state?.players?.find((player) => player.id === party)?.name ?? party;
}

/** Returns a party's CSS colour. A corporation has its chairman's, or grey if it has none. */
export function partyColour(party, state) {
  const number = seatNumber(party, state);
  return number ? `var(--player-${number})` : "var(--text-muted)";
}

const lettersOf = (name) => name.toUpperCase().match(/[\p{L}\p{N}]/gu) ?? [...name];

/** Returns the initial, and the first letter or digit that no namesake has in that place. */
function shortName(letters, namesakes) {
  const differs = (other) => letters.findIndex((letter, at) => letter !== other[at]);
  const places = namesakes.map(differs);
  return letters[0] + (places.includes(-1) ? "" : (letters[Math.max(...places)] ?? ""));
}

/** Returns the text in a party's icon: "B" for Banker, and "B2" for Banker 2 at the same table. */
export function monogram(party, state) {
  const peers = seatNumber(party)
    ? (state?.players ?? []).map(({ id }) => id)
    : (state?.corporations ?? []).map(({ ticker }) => ticker);
  const spelt = (id) => lettersOf(partyName(id, state));
  const [initial] = spelt(party);
  const alike = peers.filter((id) => spelt(id)[0] === initial);
  if (alike.length < 2 || !alike.includes(party)) return initial;
  const monograms = alike.map((id) =>
    shortName(spelt(id), alike.filter((other) => other !== id).map(spelt)),
  );
  const place = alike.indexOf(party);
  return new Set(monograms).size === monograms.length ? monograms[place] : `${initial}${place + 1}`;
}

/** Draws a party's shape and monogram as an SVG group, 24 wide about the origin. */
export function partyShape(party, state) {
  const d = SHAPES[seatNumber(party) - 1] ?? CORPORATION;
  const text = monogram(party, state);
  const size = [...text].length > 1 ? 12 : 13;
  // Two letters are narrowed to fit the smallest shape, the diamond.
  const narrowed = size < 13 && { textLength: 14.5, lengthAdjust: "spacingAndGlyphs" };
  const textStyle = {
    fill: "var(--on-player)",
    "font-size": size,
    "font-weight": 600,
    ...narrowed,
  };
  return svg(
    "g",
    { class: "board-party-icon" },
    svg("path", { d, fill: partyColour(party, state) }),
    svg("text", { y: size * 0.35, "text-anchor": "middle", ...textStyle }, text),
  );
}

/** Draws the same as an <svg> of its own, sized to sit in a line of text. */
export function partySvg(party, state) {
  const size = { viewBox: "-13 -13 26 26", width: "1.5em", height: "1.5em" };
  return svg("svg", { ...size, "aria-hidden": "true" }, partyShape(party, state));
}
