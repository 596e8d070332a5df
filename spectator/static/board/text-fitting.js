// Fits writing into the room that a tile has.

import { svg } from "../lib/dom.js";

const LEADING = 1.08;
const ruler = document.createElement("canvas").getContext("2d");

/** Call again once it resolves: writing is measured in the stand-in font until then. */
export function loadFont() {
  const page = getComputedStyle(document.documentElement);
  const font = `600 100px ${page.getPropertyValue("--font-narrow") || "sans-serif"}`;
  const measureWithIt = () => {
    ruler.font = font;
  };
  measureWithIt();
  return document.fonts.load(font).then(measureWithIt, measureWithIt);
}

function ems(text) {
  return ruler.measureText(text).width / 100;
}

/** One centred line, no larger than `size` and no wider than `width`. */
export function line(text, { x = 0, y = 0, width, size, className }) {
  const fitted = Math.min(size, width / ems(String(text)));
  return svg("text", { x, y: y + 0.35 * fitted, "font-size": fitted, class: className }, text);
}

/** The largest wrapping of `text` that fits the box, and the height that it takes. */
export function paragraph(text, { top, width, height, size, className }) {
  const words = text.split(" ");
  let lines = wrap(words, width / size);
  const fits = () =>
    lines.length * size * LEADING <= height && lines.every((each) => ems(each) * size <= width);
  while (!fits() && size > 2) {
    size *= 0.96;
    lines = wrap(words, width / size);
  }
  const rows = lines.map((each, i) =>
    svg("tspan", { x: 0, y: top + size * (0.85 + i * LEADING) }, `${each} `),
  );
  const element = svg("text", { "font-size": size, class: className }, ...rows);
  return { element, height: lines.length * size * LEADING };
}

function wrap(words, room) {
  const lines = [];
  for (const word of words) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && ems(longer) <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** A name as a stock symbol, for when the board is too small for the whole of it. */
export function symbolOf(name) {
  const words = name.split(" ");
  const telling = words.find((word) => word.length > 2 && !/^(the|\w+\.)$/i.test(word));
  return [...(telling ?? words[0])].slice(0, 4).join("").toUpperCase();
}
