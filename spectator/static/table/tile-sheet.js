// A tile's dialog, with the figures that the server works out for the position on show.

import { get, sleep } from "../lib/api.js";
import { groupBy } from "../lib/collections.js";
import { h } from "../lib/dom.js";
import { errorMessage } from "../lib/notice.js";
import { dataTable } from "../widgets/data-table.js";
import { openDialog, refreshDialog } from "../widgets/dialog.js";
import { errorLine } from "../widgets/fields.js";
import { facts } from "./detail-dialogs.js";
import { figuresPath } from "./figures-path.js";
import { buildingsAt, groupVars, partyLabel } from "./labels.js";

const REFRESH_PAUSE_MS = 2000;

function figuresView(table, tile, { name, about, figures, rents }) {
  const deed = table.state.deeds[tile.id];
  const plain = figures.filter(({ seat }) => !seat);
  const bySeat = groupBy(
    figures.filter(({ seat }) => seat),
    ({ label }) => label,
  );
  const seatRow = ({ seat, value }) => [partyLabel(table, seat), value];
  return [
    name !== tile.name && h("p.muted", name),
    h("p", about),
    facts([
      ...plain.map(({ label, value }) => [label, value]),
      deed?.level > 0 && ["Built", buildingsAt(table, tile, deed.level)],
      tile.price && ["Owner", deed ? partyLabel(table, deed.owner) : "For sale"],
    ]),
    [...bySeat].map(([label, rows]) => dataTable(["Player", label], rows.map(seatRow))),
    dataTable(
      ["With", "Rent"],
      rents.map(({ label, value }) => [label, value]),
      rents.findIndex(({ now }) => now),
    ),
  ];
}

/** Opens a tile's dialog. `extras(id)` adds what a seated player can do about the tile. */
export async function showTile(table, id, extras) {
  const tile = table.tile(id);
  let [sheet, problem, version] = [];
  const isOpen = openDialog(tile.name, () => {
    const here = table.solvent().filter((player) => player.at === id);
    const general = table.reference.tile_types[tile.kind];
    const waiting = h("p.muted", problem ? general : "Working out its figures…");
    return [
      tile.group && h("p.group-band", { vars: groupVars(table, tile) }),
      h(".stack", { key: "sheet" }, sheet ? figuresView(table, tile, sheet) : waiting),
      problem && errorLine(problem),
      here.length > 0 && h("p.muted", `Here now: ${here.map(({ name }) => name).join(", ")}`),
      extras?.(id),
    ];
  });
  while (isOpen()) {
    if (version !== table.state.version) {
      version = table.state.version;
      try {
        [sheet, problem] = [await get(figuresPath(table, `tiles/${encodeURIComponent(id)}`)), null];
      } catch (error) {
        [sheet, problem] = [null, errorMessage(error)];
        if (error.transient) version = null;
      }
      if (isOpen()) refreshDialog();
    }
    await sleep(REFRESH_PAUSE_MS);
  }
}
