// Says what a move is about without naming it, such as the auction that a bid is for, so that a
// press is never applied to a later one.

/** Returns the subject of a move that takes the turn a step on: the turn, as far as it has got. */
export function turnSubject({ turn, players }) {
  const { at, in_jail } = players.find(({ id }) => id === turn.seat);
  const key = [turn.number, turn.rolls, turn.roll_due, turn.for_sale, at, in_jail].join();
  return { key, gone: "The turn has moved on." };
}

const auction = (state) => ({
  key: state.auction && `${state.turn.number} ${state.auction.tile}`,
  gone: "That auction has closed.",
});

const choice = ({ turn, choice }) => ({
  key: choice && JSON.stringify([turn.number, turn.rolls, choice]),
  gone: "That choice has been made.",
});

const vote = ({ votes }, { corp }) => ({
  key: votes?.find((each) => each.corp === corp)?.id,
  gone: "That vote has closed.",
});

const offer = ({ offers }, { offer }) => ({
  key: offers.find(({ id }) => id === offer)?.id,
  gone: "That offer has closed.",
  named: true,
});

const SUBJECTS = {
  buy_property: turnSubject,
  end_turn: turnSubject,
  place_bid: auction,
  pass_auction: auction,
  choose: choice,
  vote,
  accept_trade: offer,
  decline_trade: offer,
};

/**
 * Returns {key, gone, named?} for a move in a public state, or undefined if its payload says all.
 * `key` changes when the subject does, and `gone` says so. A `named` one the server checks itself.
 */
export const subjectOf = (state, type, payload) => SUBJECTS[type]?.(state, payload);

/** Returns text that changes whenever a seat's move buttons may mean something else. */
export const situationOf = (state, seat) =>
  JSON.stringify([
    turnSubject(state).key,
    auction(state).key,
    state.auction?.min_bid,
    choice(state).key,
    state.offers.filter(({ answerer }) => answerer === seat).map(({ id }) => id),
    state.votes?.filter(({ waiting_for }) => waiting_for.includes(seat)).map(({ id }) => id),
  ]);
