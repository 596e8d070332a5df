// Zoom and pan by buttons, keys, wheel, drag and pinch.

import { clamp } from "./geometry.js";

const STEP = 1.6;
const DRAG_PX = 6;
const CLOSEST = 330; // the least width in view, about three tiles

export class Zoom {
  level = 1;
  #pointers = new Map();
  #dragged = false;

  /** `onChange` is given the part in view; `subject` gives the point most worth a closer look. */
  constructor(stage, whole, onChange, subject) {
    Object.assign(this, { stage, whole, onChange, subject, box: whole });
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    stage.addEventListener("pointerdown", (event) => this.#press(event));
    stage.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      stage.addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
    stage.addEventListener("click", (event) => this.#swallowDrag(event), { capture: true });
  }

  commands = [
    { sign: "−", keys: "-_", label: "Zoom out", run: () => this.#zoom(1 / STEP) },
    { sign: "+", keys: "+=", label: "Zoom in", run: () => this.#closeIn() },
    { sign: "Fit", keys: "0", label: "Fit the whole board", run: () => this.#zoom(0) },
  ];

  /** Pans as little as will bring a tile into view. */
  reveal({ x, y, width, height }) {
    const [left, top, across, down] = this.box;
    const reach = Math.min(Math.max(width, height), across, down) / 2;
    this.#place(
      clamp(left, x + reach - across, x - reach),
      clamp(top, y + reach - down, y - reach),
    );
  }

  /** Towards the subject while it is in view, since the middle of a board is empty. */
  #closeIn() {
    const [left, top, across, down] = this.box;
    const [x, y] = this.subject() ?? [];
    const point = [(x - left) / across, (y - top) / down];
    this.#zoom(STEP, point.every((part) => part >= 0 && part <= 1) ? point : undefined);
  }

  /** Keeps still the point that is this far across and down the stage. */
  #zoom(factor, [u, v] = [0.5, 0.5]) {
    const [left, top, across, down] = this.box;
    const [, , width, height] = this.whole;
    this.level = clamp(this.level * factor, 1, Math.max(1, width / CLOSEST));
    this.#place(left + u * (across - width / this.level), top + v * (down - height / this.level));
  }

  #place(x, y) {
    const [left, top, width, height] = this.whole;
    const [across, down] = [width / this.level, height / this.level];
    const corner = [clamp(x, left, left + width - across), clamp(y, top, top + height - down)];
    this.box = [...corner, across, down];
    this.onChange(this.box);
  }

  #within(event) {
    const { left, top, width, height } = this.stage.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height];
  }

  /** A plain wheel scrolls the page until the board has been zoomed. */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey && this.level === 1) return;
    event.preventDefault();
    this.#zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 120), this.#within(event));
  }

  #press(event) {
    if (event.button !== 0) return;
    if (!this.#pointers.size) this.#dragged = false;
    this.#pointers.set(event.pointerId, event);
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    const other = [...this.#pointers.values()].find((each) => each !== before);
    if (!before || (this.level === 1 && !other)) return;
    if (!this.#dragged && distance(before, event) < DRAG_PX) return;
    this.#dragged = true;
    this.#pointers.set(event.pointerId, event);
    const [[u0, v0], [u1, v1]] = [this.#within(before), this.#within(event)];
    if (other) {
      const spread = distance(event, other) / Math.max(1, distance(before, other));
      this.#zoom(spread, this.#within(other));
    } else {
      const [left, top, across, down] = this.box;
      this.#place(left - (u1 - u0) * across, top - (v1 - v0) * down);
    }
  }

  /** The end of a drag is not a tap on the tile under it. */
  #swallowDrag(event) {
    if (this.#dragged && event.detail) event.stopPropagation();
    this.#dragged = false;
  }
}

function distance(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
