// Generates the form of any action that has none of its own, from the action's declaration.

import { withoutBlanks } from "../../lib/collections.js";
import { h } from "../../lib/dom.js";
import { label } from "../../lib/format.js";
import { deedLabel } from "../../table/labels.js";
import {
  checkField,
  countField,
  group,
  moneyField,
  selectField,
  stepper,
  textField,
} from "../../widgets/fields.js";
import { deedsField, partyOptions } from "./shared-fields.js";
import { bundle, sideFields } from "./trade.js";

const ids = (things) => things.map((thing) => thing.id ?? thing.ticker);
const plain = (values) => values.map((value) => ({ value, text: label(String(value)) }));
const typed = (form, { name }) => form.get(name);
const ticked = (form, { name }) => form.all(name);

const input = (control) => ({
  draw: (_form, { name, required }) => control(name, label(name), { required }),
  read: typed,
});

const pickOne = (optionsOf) => ({
  draw(form, field) {
    const options = field.required ? [] : [{ value: "", text: "None" }];
    options.push(...optionsOf(form, field));
    const value = form.seat.examples(form.type)[0]?.[field.name];
    return selectField(field.name, label(field.name), options, { value });
  },
  read: typed,
});

const parties = (find) => pickOne((form) => partyOptions(form.table, ids(find(form))));

/** How to draw and read each kind of field. */
const KINDS = {
  money: input(moneyField),
  count: input(countField),
  text: input(textField),
  flag: {
    draw: (_form, { name }) => checkField(name, label(name)),
    read: (form, { name }) => form.checked(name),
  },
  choice: pickOne((_form, field) => plain(field.choices)),
  tile: pickOne(({ table }) =>
    table.reference.tiles.map(({ id, name }) => ({ value: id, text: name })),
  ),
  player: parties(({ table }) => table.solvent()),
  party: parties(({ table }) => [...table.solvent(), ...table.corps()]),
  corp: parties(({ table }) => table.corps()),
  loan: pickOne(({ seat }) => plain(ids(seat.loans()))),
  offer: pickOne(({ table }) => plain(ids(table.state.offers))),
  tiles: {
    draw: (form, { name }) => deedsField(form, name, label(name), form.table.reference.tiles),
    read: ticked,
  },
  loans: {
    draw: ({ seat }, { name }) =>
      group(label(name), ...ids(seat.loans()).map((id) => checkField(name, id, { value: id }))),
    read: ticked,
  },
  levels: {
    draw({ table, seat }, { name }) {
      const row = (tile) =>
        h(
          ".row",
          { key: tile.id },
          deedLabel(table, tile),
          stepper(`${name}:${tile.id}`, tile.name),
        );
      return group(label(name), h(".rows", table.tilesOf(seat.id).map(row)));
    },
    read: (form, { name }) => form.counts(name),
  },
  bundle: {
    draw: (form, { name }) => sideFields(form, name, label(name), form.seat.id),
    read: (form, { name }) => bundle(form, name),
  },
};

const kindOf = (field) => KINDS[field.kind] ?? KINDS.text;

export function generatedForm({ type, description, fields }) {
  return {
    title: label(type),
    hint: description,
    submit: label(type),
    fields: (form) => fields.map((field) => kindOf(field).draw(form, field)),
    payload(form) {
      const values = fields.map((field) => [field.name, kindOf(field).read(form, field)]);
      const payload = withoutBlanks(Object.fromEntries(values));
      return fields.every(({ name, required }) => !required || name in payload) ? payload : null;
    },
  };
}
