// Measures, wraps and shrinks SVG text so that it fits on a tile.

import { svg } from "../lib/dom.js";

const LEADING = 1.08;
const canvas = document.createElement("canvas").getContext("2d");

/** Loads the board's font. Redraw once it resolves: until then a stand-in font is measured. */
export function loadFont() {
  const page = getComputedStyle(document.documentElement);
  const font = `600 100px ${page.getPropertyValue("--font-narrow") || "sans-serif"}`;
  const measureWithIt = () => {
    canvas.font = font;
  };
  measureWithIt();
  return document.fonts.load(font).then(measureWithIt, measureWithIt);
}

function widthInEms(text) {
  return canvas.measureText(text).width / 100;
}

/** Draws one centred line, no larger than `size` and no wider than `width`. */
export function fittedLine(text, { x = 0, y = 0, width, size, className }) {
  const fitted = Math.min(size, width / widthInEms(String(text)));
  return svg("text", { x, y: y + 0.35 * fitted, "font-size": fitted, class: className }, text);
}

/** Wraps `text` at the largest size that fits the box. Returns the element and its height. */
export function fittedParagraph(text, { top, width, height, size, className }) {
  const words = text.split(" ");
  let lines = wrap(words, width / size);
  const fits = () =>
    lines.length * size * LEADING <= height &&
    lines.every((each) => widthInEms(each) * size <= width);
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
    if (lines.length && widthInEms(longer) <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
