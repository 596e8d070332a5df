// A tile's dialog, with the figures that the server works out for the position on show.

import { rentText } from "../board/rent-text.js";
import { sleep } from "../lib/api.js";
import { groupBy } from "../lib/collections.js";
import { h } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { errorMessage } from "../lib/notice.js";
import { dataTable } from "../widgets/data-table.js";
import { openDialog, refreshDialog } from "../widgets/dialog.js";
import { errorLine } from "../widgets/fields.js";
import { facts } from "./detail-dialogs.js";
import { buildingsAt, groupVars, partyLabel } from "./labels.js";
import { isPublished, loadFigures } from "./source.js";

const REFRESH_PAUSE_MS = 2000;

/** Returns what the board and the state say of a tile, for when no server can work out more. */
function plainSheet(table, tile) {
  const deed = table.state.deeds[tile.id];
  const figures = [
    tile.price && { label: "Price", value: money(tile.price) },
    deed && { label: "Rent now", value: rentText(table.reference, tile.id, deed.rent) },
  ];
  const about = table.reference.tile_types[tile.kind];
  return { name: tile.name, about, figures: figures.filter(Boolean), rents: [] };
}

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
    const shown = sheet ?? ((isPublished || problem) && plainSheet(table, tile));
    const waiting = h("p.muted", "Working out its figures…");
    return [
      tile.group && h("p.group-band", { vars: groupVars(table, tile) }),
      h(".stack", { key: "sheet" }, shown ? figuresView(table, tile, shown) : waiting),
      problem && errorLine(problem),
      here.length > 0 && h("p.muted", `Here now: ${here.map(({ name }) => name).join(", ")}`),
      extras?.(id),
    ];
  });
  while (!isPublished && isOpen()) {
    if (version !== table.state.version) {
      version = table.state.version;
      try {
        [sheet, problem] = [await loadFigures(table, `tiles/${encodeURIComponent(id)}`), null];
      } catch (error) {
        [sheet, problem] = [null, errorMessage(error)];
        if (error.transient) version = null;
      }
      if (isOpen()) refreshDialog();
    }
    await sleep(REFRESH_PAUSE_MS);
  }
}
