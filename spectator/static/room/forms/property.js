// The forms for buying, bidding, building and mortgaging.

import { withoutBlanks } from "../../lib/collections.js";
import { h } from "../../lib/dom.js";
import { money } from "../../lib/format.js";
import { deedLabel } from "../../table/labels.js";
import { cardsField, group, moneyField, stepper } from "../../widgets/fields.js";
import { actor, actorField, deedsField, emptyNote, ifGiven } from "./shared-fields.js";

/** Returns the actor's tiles that the server gives as examples of this action. */
function offered(form) {
  const ids = form.seat.examples(form.type).flatMap(({ properties }) => tileIds(properties));
  return form.table.tilesOf(actor(form)).filter((tile) => ids.includes(tile.id));
}

const tileIds = (properties) => (Array.isArray(properties) ? properties : Object.keys(properties));

const withActor = (form, properties) =>
  ifGiven(properties, withoutBlanks({ properties, corp: form.get("corp") }));

function levelsForm(most, words) {
  return {
    ...words,
    fields(form) {
      const { table } = form;
      // Whole groups, since one street's turn may come only once its neighbours have moved.
      const groups = offered(form).map((tile) => tile.group ?? tile.id);
      const tiles = table.tilesOf(actor(form)).filter((t) => groups.includes(t.group ?? t.id));
      const rows = tiles.map((tile) => {
        const { level, rent } = table.state.deeds[tile.id];
        const cost = tile.building_cost ? `, ${money(tile.building_cost)} to build` : "";
        return h(
          ".row",
          { key: tile.id },
          h("span", deedLabel(table, tile), h("small.hint", `Rent ${money(rent)}${cost}`)),
          stepper(`properties:${tile.id}`, tile.name, most(table.levels(tile).length, level)),
        );
      });
      return [
        actorField(form),
        group("Buildings", rows.length ? h(".rows", rows) : emptyNote("None for this owner.")),
      ];
    },
    payload: (form) => withActor(form, form.counts("properties")),
  };
}

const deedsForm = (words) => ({
  ...words,
  fields: (form) => [actorField(form), deedsField(form, "properties", "Deeds", offered(form))],
  payload: (form) => withActor(form, form.all("properties")),
});

const buy_property = {
  title: ({ table }) => `Buy ${table.tile(table.state.turn.for_sale).name}`,
  submit: "Buy it",
  fields: (form) => actorField(form, "Buyer"),
  payload: (form) => withoutBlanks({ corp: form.get("corp") }),
};

const place_bid = {
  title: ({ table }) => `Bid for ${table.tile(table.state.auction.tile).name}`,
  submit: "Place the bid",
  fields(form) {
    const { auction } = form.table.state;
    const high = auction.high_bidder
      ? `The high bid is ${money(auction.high_bid)}.`
      : "No bid yet.";
    return [
      cardsField("how", "Kind of bid", [
        { value: "amount", text: "Open bid", detail: "Bid exactly this." },
        { value: "up_to", text: "Secret ceiling", detail: "Bids the least it must, up to this." },
      ]),
      moneyField("amount", "Amount", {
        required: true,
        hint: `${high} You have ${money(form.seat.player.cash)}.`,
      }),
    ];
  },
  preset: ({ amount, up_to }) => (up_to ? { how: "up_to", amount: up_to } : { amount }),
  payload: (form) => ifGiven(form.get("amount"), { [form.get("how")]: form.get("amount") }),
};

export const PROPERTY_FORMS = {
  buy_property,
  place_bid,
  build: levelsForm((top, level) => top - level, { title: "Build", submit: "Build" }),
  sell_buildings: levelsForm((_top, level) => level, { title: "Sell buildings", submit: "Sell" }),
  mortgage: deedsForm({
    title: "Mortgage deeds",
    hint: "A mortgaged deed earns no rent.",
    submit: "Mortgage",
  }),
  unmortgage: deedsForm({
    title: "Lift mortgages",
    hint: "The deed earns rent again. Tick one to see what it costs.",
    submit: "Lift",
  }),
};
