// Zooms and pans the board by buttons, keys, wheel, drag and pinch.

import { clamp } from "./geometry.js";

const STEP = 1.6;
const DRAG_PX = 6;
const NARROWEST_VIEW = 330; // the least width in view, about three tiles

/** Keeps `box`, the part of the board in view, as [left, top, width, height]. */
export class Zoom {
  level = 1;
  #pointers = new Map();
  #dragged = false;

  /** `onChange` is given each new box. `focusPoint()` returns the point to zoom in on. */
  constructor(viewport, whole, onChange, focusPoint) {
    Object.assign(this, { viewport, whole, onChange, focusPoint, box: whole });
    viewport.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    viewport.addEventListener("pointerdown", (event) => this.#press(event));
    viewport.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      viewport.addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
    viewport.addEventListener("click", (event) => this.#swallowDrag(event), { capture: true });
  }

  commands = [
    { sign: "−", keys: "-_", label: "Zoom out", run: () => this.#zoom(1 / STEP) },
    { sign: "+", keys: "+=", label: "Zoom in", run: () => this.#zoomIn() },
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

  /** Zooms towards the focus point while it is in view, since the middle of a board is empty. */
  #zoomIn() {
    const [left, top, across, down] = this.box;
    const [x, y] = this.focusPoint() ?? [];
    const point = [(x - left) / across, (y - top) / down];
    this.#zoom(STEP, point.every((part) => part >= 0 && part <= 1) ? point : undefined);
  }

  /** Zooms by `factor`, keeping still the point this far across and down the viewport. */
  #zoom(factor, [u, v] = [0.5, 0.5]) {
    const [left, top, across, down] = this.box;
    const [, , width, height] = this.whole;
    this.level = clamp(this.level * factor, 1, Math.max(1, width / NARROWEST_VIEW));
    this.#place(left + u * (across - width / this.level), top + v * (down - height / this.level));
  }

  #place(x, y) {
    const [left, top, width, height] = this.whole;
    const [across, down] = [width / this.level, height / this.level];
    const corner = [clamp(x, left, left + width - across), clamp(y, top, top + height - down)];
    this.box = [...corner, across, down];
    this.onChange(this.box);
  }

  #pointerPosition(event) {
    const { left, top, width, height } = this.viewport.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height];
  }

  /** Zooms by the wheel. A plain wheel scrolls the page until the board has been zoomed. */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey && this.level === 1) return;
    event.preventDefault();
    this.#zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 120), this.#pointerPosition(event));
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
    const [[u0, v0], [u1, v1]] = [this.#pointerPosition(before), this.#pointerPosition(event)];
    if (other) {
      const spread = distance(event, other) / Math.max(1, distance(before, other));
      this.#zoom(spread, this.#pointerPosition(other));
    } else {
      const [left, top, across, down] = this.box;
      this.#place(left - (u1 - u0) * across, top - (v1 - v0) * down);
    }
  }

  /** Stops the end of a drag from counting as a tap on the tile under it. */
  #swallowDrag(event) {
    if (this.#dragged && event.detail) event.stopPropagation();
    this.#dragged = false;
  }
}

function distance(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
