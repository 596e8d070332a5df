// Scaling, rotating and clamping, for drawing the board.

import { svg } from "../lib/dom.js";

/** Draws 24 by 24 artwork `size` wide, centred on (x, y). */
export function scaled(x, y, size, ...children) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`;
  return svg("g", { transform }, ...children);
}

/** Draws an image as 24 by 24 artwork. */
export function picture(href) {
  return svg("image", { href, width: 24, height: 24 });
}

/** Returns the point (x, y) rotated about the origin. */
export function rotated(x, y, degrees) {
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  return [x * cos - y * sin, x * sin + y * cos];
}

export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}
