// Small helpers for drawing.

import { svg } from "../lib/dom.js";

/** Draws 24 by 24 artwork `size` wide, centred on (x, y). */
export function scaled(x, y, size, ...children) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`;
  return svg("g", { transform }, ...children);
}

export function picture(href) {
  return svg("image", { href, width: 24, height: 24 });
}

export function turned(x, y, degrees) {
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  return [x * cos - y * sin, x * sin + y * cos];
}

export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}
