// A tile's own coordinate system: origin at its centre, top towards the middle of the board.

import { rotated } from "./geometry.js";

const WIDE = 1.35; // a tile this much wider than deep keeps its writing along the track

/** Places a tile on the board. `radius` is given only for a tile that lies on a ring. */
export class TileFrame {
  constructor([x, y, width, height, angle, radius]) {
    Object.assign(this, { x, y, width, height, angle, radius });
    this.transform = `translate(${x} ${y}) rotate(${angle})`;
    this.top = -height / 2;
    this.bottom = height / 2;
  }

  /** Returns the SVG path of the part between two heights, bent if the tile lies on a ring. */
  slice(from, to) {
    const { width, radius } = this;
    if (!radius) return `M${-width / 2} ${from}H${width / 2}V${to}H${-width / 2}Z`;
    const [near, far] = [radius + from, radius + to];
    const half = Math.min(179.9, (width / radius) * (90 / Math.PI));
    const large = Number(half > 90);
    const at = (r, degrees) => {
      const [x, y] = rotated(0, r, degrees);
      return `${x} ${y - radius}`;
    };
    const inside = `M${at(near, half)}A${near} ${near} 0 ${large} 0 ${at(near, -half)}`;
    return `${inside}L${at(far, -half)}A${far} ${far} 0 ${large} 1 ${at(far, half)}Z`;
  }

  /** Returns how much straight text fits across the tile at a height. */
  widthAt(y) {
    if (!this.radius) return this.width;
    return Math.min(this.height * 1.3, (this.width * (this.radius + y)) / this.radius);
  }

  /** Returns the rotation, in steps of `step` degrees, that brings text nearest to upright. */
  uprightTurn(step) {
    return -Math.round(this.angle / step) * step;
  }

  /** Returns the box between two heights, rotated so that text in it is never upside down. */
  upright(from, to) {
    const middle = (from + to) / 2;
    const [across, down] = [this.widthAt((from + middle) / 2), to - from];
    const turn = this.uprightTurn(this.radius && this.width > WIDE * this.height ? 180 : 90);
    const [width, height] = turn % 180 ? [down, across] : [across, down];
    const onBoard = (x, y) => {
      const [u, v] = rotated(x, y, turn);
      const [dx, dy] = rotated(u, v + middle, this.angle);
      return [this.x + dx, this.y + dy];
    };
    return { width, height, transform: `translate(0 ${middle}) rotate(${turn})`, onBoard };
  }
}
