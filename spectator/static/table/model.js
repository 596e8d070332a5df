// The data behind the table, which is the screen that the live page and the replay share.

import { inWholePercents } from "./chances.js";
import { logLinesOf, noticeLine } from "./log-lines.js";

export const KEPT_STEPS = 400;

/** Applies a step's `changes` to the public state, in place. */
export function applyChanges(state, changes) {
  for (const change of changes) {
    const [path, value] = change;
    const parent = path.slice(0, -1).reduce((node, key) => node[key], state);
    const key = path.at(-1);
    if (change.length > 1) parent[key] = typeof value === "object" ? structuredClone(value) : value;
    else if (Array.isArray(parent)) parent.splice(key, 1);
    else delete parent[key];
  }
}

/** Returns a step's last "rolled" event, with the step's version, or null if it has none. */
export function rollOf({ version, events }) {
  const roll = events.findLast(({ type }) => type === "rolled");
  return roll ? { ...roll, version } : null;
}

/** Returns the steps' events of one type, each with its step's version. */
export const eventsOfType = (steps, type) =>
  steps.flatMap(({ version, events }) =>
    events.filter((event) => event.type === type).map((event) => ({ ...event, version })),
  );

/** Holds a game's reference, public state and latest steps, with look-ups. It knows no rules. */
export class Table {
  outlooks = {}; // what accepting each open offer would do, by its id, once the server has said
  #tiles;
  /** The public state. */
  state = null;
  /** The latest steps, oldest first. */
  steps = [];
  /** The log lines of those steps. */
  lines = [];
  /** The latest roll of the dice, as `rollOf` gives it. */
  lastRoll = null;
  /** Net worth and win probability, one point a round. */
  points = [];
  /** In a replay, each seat's thousandths of a win after every move, as far as they have come. */
  chances = null;
  /** In a replay, the whole game's "bankrupt" events. */
  falls = null;
  /** The public state before the first step, if the page has it. */
  start = null;
  /** The viewer's own seat id, if they play. */
  you = null;
  /** What the host did between moves, as the room describes it. */
  notices = [];
  /** Whether this is the game as it is now, and not a replay. */
  live = false;

  constructor(reference, seats) {
    this.reference = reference;
    this.options = reference.options;
    this.seats = seats;
    this.#tiles = new Map(reference.tiles.map((tile) => [tile.id, tile]));
  }

  /** Applies the next step to the state, and keeps it. */
  advance(step) {
    applyChanges(this.state, step.changes);
    this.#keep(step);
  }

  /** Replaces the kept steps with those that lead up to the state. */
  setSteps(steps) {
    Object.assign(this, { steps: [], lines: [], lastRoll: null });
    for (const step of steps.slice(-KEPT_STEPS)) this.#keep(step);
  }

  #keep(step) {
    this.steps.push(step);
    this.lines.push(...logLinesOf(step));
    this.lastRoll = rollOf(step) ?? this.lastRoll;
    if (this.steps.length <= KEPT_STEPS) return;
    const { version } = this.steps.shift();
    while (this.lines[0]?.version === version) this.lines.shift();
  }

  /** Returns the log lines with the notices among them, each after the step that it followed. */
  linesAndNotices() {
    const first = (this.steps[0]?.version ?? 1) - 1;
    const notices = this.notices
      .filter(({ version }) => version >= first && version <= this.state.version)
      .map(noticeLine);
    return [...this.lines, ...notices].sort((a, b) => a.version - b.version);
  }

  tile = (id) => this.#tiles.get(id);
  levels = (tile) => this.reference.levels[tile.id] ?? [];
  action = (type) => this.reference.actions.find((action) => action.type === type);
  player = (id) => this.state.players.find((player) => player.id === id);
  corp = (ticker) => this.state.corporations?.find((corp) => corp.ticker === ticker);
  party = (id) => this.player(id) ?? this.corp(id);
  name = (id) => this.player(id)?.name ?? { bank: "The bank", pool: "The pool" }[id] ?? id;
  solvent = () => this.state.players.filter((player) => !player.bankrupt);
  corps = () => (this.state.corporations ?? []).filter((corp) => !corp.insolvent);
  chairedBy = (id) => this.corps().filter((corp) => corp.chairman === id);
  loansOf = (id) => (this.state.loans ?? []).filter((loan) => loan.borrower === id);
  claimsOn = (id) => this.state.claims.filter((claim) => claim.debtor === id);
  tilesOf = (id) => this.reference.tiles.filter((tile) => this.state.deeds[tile.id]?.owner === id);
  isAi = (id) => this.seats.some((seat) => seat.id === id && seat.ai);

  /** Returns the players, best first: by the final standings once there are any. */
  ranked() {
    const { standings, players } = this.state;
    if (standings?.length) return standings.map(({ id, rank }) => ({ ...this.player(id), rank }));
    return players
      .toSorted((a, b) => a.bankrupt - b.bankrupt || b.fell - a.fell || b.net_worth - a.net_worth)
      .map((player, place) => ({ ...player, rank: place + 1 }));
  }

  winners = () => this.ranked().filter(({ rank }) => rank === 1);

  /** Returns each seat's chance of winning after a move of a replay, or {} if it is not known. */
  chancesAt(move) {
    const row = this.chances[move] ?? [];
    return inWholePercents(
      Object.fromEntries(row.map((part, at) => [this.state.players[at].id, part])),
    );
  }

  /** Returns the latest chances that the server gave, shared among those who can still win. */
  #chancesNow(latest = {}) {
    const { players, ending, version } = this.state;
    if (this.chances) return this.chancesAt(version);
    if (Object.keys(latest).length === 0) return {};
    const winners = ending && this.winners().map(({ id }) => id);
    const weight = ({ id, bankrupt }) =>
      winners ? Number(winners.includes(id)) : bankrupt ? 0 : latest[id] + Number.EPSILON;
    return inWholePercents(Object.fromEntries(players.map((each) => [each.id, weight(each)])));
  }

  /**
   * Returns the charts' points: each round's start, then the state on show with the latest odds.
   */
  pointsSoFar() {
    const { version, round, players } = this.state;
    const known = this.points.filter((point) => point.version <= version);
    const starts = known.filter((point, at) => point.round !== known[at - 1]?.round);
    const net_worth = Object.fromEntries(players.map((player) => [player.id, player.net_worth]));
    return [...starts, { version, round, net_worth, win: this.#chancesNow(known.at(-1)?.win) }];
  }
}
