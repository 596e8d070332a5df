// Draws one tile: a colour band for buildings, a face for its name, a strip for price or owner.

import { svg } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { CARDS, PLAIN_BUILDING } from "./decorations.js";
import { clamp, picture, scaled } from "./geometry.js";
import { groupColour } from "./group-colours.js";
import { monogram, partyColour, partyName, partyShape } from "./party-icons.js";
import { rentText } from "./rent-text.js";
import { fittedLine, fittedParagraph } from "./text-fitting.js";
import { TileFrame } from "./tile-frame.js";

const PAD = 5;

/** One tile's SVG. `paint` draws what is fixed, and `show` what depends on the state. */
export class TileView {
  #deed = svg("g");
  #title = svg("title");
  #shown;

  /** `board` holds what all tiles share: reference, decorations, hatch, shortNames and textSize. */
  constructor(tile, board) {
    const frame = new TileFrame(board.reference.look.frames[tile.id]);
    Object.assign(this, { tile, board, frame });
    this.band = tile.price ? board.textSize * 1.1 + 4 : 0;
    this.strip = tile.price ? board.textSize * 1.1 + 8 : 0;
    this.face = frame.upright(frame.top + this.band, frame.bottom - this.strip);
    this.element = svg("g", {
      class: `board-tile${tile.price ? " is-deed" : ""}`,
      transform: frame.transform,
      role: "button",
      tabindex: -1,
      "data-tile": tile.id,
    });
  }

  /** Draws the tile's shape as a path with that class. */
  outline(className) {
    const { frame } = this;
    return svg("path", { class: className, d: frame.slice(frame.top, frame.bottom) });
  }

  paint() {
    const { tile, frame, board } = this;
    const { drawn, icon, caption } = this.#decorate();
    this.element.replaceChildren(this.#title, this.outline("board-tile-background"), drawn);
    if (tile.price) {
      const fill = groupColour(board.reference, tile.group ?? tile.kind);
      this.element.append(svg("path", { d: frame.slice(frame.top, frame.top + this.band), fill }));
    }
    this.element.append(this.#deed, this.#nameAndIcon(icon, caption), this.outline("board-edge"));
  }

  /** Runs the decoration for the tile's kind, and returns its icon, caption and drawing. */
  #decorate() {
    const { tile, frame } = this;
    const { reference, decorations } = this.board;
    const found = { drawn: svg("g") };
    const face = {
      width: frame.width,
      height: frame.height,
      options: reference.options,
      money,
      icon(d) {
        found.icon = svg("path", { d, class: "board-icon" });
      },
      caption(text) {
        found.caption = text;
      },
      draw: (tag, attributes, ...text) => found.drawn.appendChild(svg(tag, attributes, ...text)),
    };
    if (Object.hasOwn(reference.decks, tile.kind)) face.icon(CARDS);
    try {
      decorations.tiles.get(tile.kind)?.(face, tile);
    } catch (error) {
      console.error(`The decoration of ${tile.id} failed.`, error);
    }
    found.icon = this.#art(tile.id) ?? this.#art(tile.kind) ?? found.icon;
    return found;
  }

  #art(name) {
    const art = this.board.reference.look.art ?? {};
    return Object.hasOwn(art, name) ? picture(art[name]) : undefined;
  }

  /** Draws the face twice, in detail and simplified. CSS shows the one that is readable. */
  #nameAndIcon(icon, caption) {
    const { tile, face } = this;
    const size =
      this.board.textSize * (tile.price || face.width < 150 || face.height < 150 ? 1 : 1.2);
    const width = face.width - 2 * PAD;
    const top = -face.height / 2 + clamp(face.height * 0.1 - 7, 3, 12);
    const box = { top, width, size, height: face.height * 0.46 };
    const name = fittedParagraph(tile.name, { ...box, className: "board-name" });
    const detailed = svg("g", { class: "board-detailed" }, name.element);
    const simplified = svg("g", { class: "board-simplified" });
    let bottom = face.height / 2 - PAD;
    if (caption) {
      const y = bottom - size * 0.5;
      detailed.append(
        fittedLine(caption, { y, width: width - 4, size: size * 0.8, className: "board-caption" }),
      );
      bottom -= size;
    }
    if (icon) {
      const room = bottom - top - name.height;
      detailed.append(scaled(0, bottom - room / 2, Math.min(room - 4, width * 0.55), icon));
      simplified.append(scaled(0, 0, Math.min(face.width, face.height) * 0.7, icon.cloneNode()));
    } else {
      const place = { y: top + size * 0.8, width, size: size * 1.6, className: "board-name" };
      simplified.append(fittedLine(this.board.shortNames.get(tile.id), place));
    }
    return svg("g", { transform: face.transform }, detailed, simplified);
  }

  /** Shows the tile's owner, buildings and price. Skips an unchanged tile, unless `force`. */
  show(state, force = false) {
    const deed = state?.deeds?.[this.tile.id];
    const label = this.#label(deed, state);
    const icon = deed ? partyColour(deed.owner, state) + monogram(deed.owner, state) : "";
    const shown = label + icon;
    if (shown === this.#shown && !force) return;
    this.#shown = shown;
    this.#title.textContent = label;
    this.element.classList.toggle("is-mortgaged", Boolean(deed?.mortgaged));
    this.element.classList.toggle("is-visited", this.#visitors(state).length > 0);
    if (!this.tile.price) return;
    const price = {
      size: this.strip * 0.63,
      width: this.frame.width - 2 * PAD,
      className: "board-caption",
    };
    if (deed) this.#deed.replaceChildren(...this.#owner(deed, state), ...this.#buildings(deed));
    else this.#deed.replaceChildren(this.#inStrip(fittedLine(money(this.tile.price), price)));
  }

  #inStrip(...children) {
    const { frame } = this;
    const transform = `translate(0 ${frame.bottom - this.strip / 2}) rotate(${frame.uprightTurn(180)})`;
    return svg("g", { transform }, ...children);
  }

  /** Draws the owner's tag: not a full strip, so that its colour is never taken for a group's. */
  #owner({ owner, rent, mortgaged }, state) {
    const { frame, board } = this;
    const fill = partyColour(owner, state);
    const d = frame.slice(frame.top + this.band, frame.bottom);
    const [width, height] = [Math.min(frame.width - 8, board.textSize * 4.6), this.strip - 6];
    const tag = { x: -width / 2, y: -height / 2, width, height, rx: height / 3, fill };
    const transform = `translate(${(height - width) / 2 + 1} 0) scale(${height / 29})`;
    const icon = svg("g", { transform, vars: { owner: fill } }, partyShape(owner, state));
    const isPlayer = state.players.some((player) => player.id === owner);
    const charge = rentText(board.reference, this.tile.id, rent ?? 0, { short: true });
    const text = mortgaged ? "MTG" : isPlayer ? charge : owner;
    const place = { x: height / 2 - 2, width: width - height - 6, size: height * 0.78 };
    return [
      svg("path", mortgaged ? { d, fill: board.hatch } : { d, fill, opacity: 0.13 }),
      this.#inStrip(
        svg("rect", tag),
        icon,
        fittedLine(text, { ...place, className: "board-owner" }),
      ),
    ];
  }

  /** Returns the kind and number of buildings at a level. Lower kinds have gone back to stock. */
  #pieces(level) {
    const names = (this.board.reference.levels[this.tile.id] ?? []).slice(0, level);
    return { name: names.at(-1), count: names.filter((name) => name === names.at(-1)).length };
  }

  #buildings({ level }) {
    const { frame, board } = this;
    const { name, count } = this.#pieces(level);
    const y = frame.top + this.band / 2;
    const lowest = name === board.reference.levels[this.tile.id]?.[0];
    const size = Math.min(this.band * (lowest ? 0.86 : 1), (frame.widthAt(y) - PAD) / count);
    const d = board.decorations.buildings.get(name) ?? PLAIN_BUILDING;
    return Array.from({ length: count }, (_, i) => {
      const x = (i - (count - 1) / 2) * size;
      const transform = `translate(${x} ${y}) rotate(${frame.uprightTurn(90)})`;
      const piece = this.#art(name) ?? svg("path", { d, class: lowest ? "is-lowest" : "" });
      return svg("g", { class: "board-building", transform }, scaled(0, 0, size, piece));
    });
  }

  #visitors(state) {
    return (state?.players ?? []).filter(
      (player) => player.at === this.tile.id && !player.bankrupt,
    );
  }

  #label(deed, state) {
    const { tile } = this;
    const parts = [tile.name];
    if (deed) {
      const { name, count } = this.#pieces(deed.level);
      parts.push(`owned by ${partyName(deed.owner, state)}`);
      if (count) parts.push(`${name.replaceAll("_", " ")} × ${count}`);
      const rent = rentText(this.board.reference, tile.id, deed.rent ?? 0);
      parts.push(deed.mortgaged ? "mortgaged" : `rent ${rent}`);
    } else if (tile.price) parts.push(`unowned, ${money(tile.price)}`);
    for (const player of this.#visitors(state)) {
      parts.push(`${player.name} is ${player.in_jail ? "in jail" : "here"}`);
    }
    return parts.join(", ");
  }
}
