// The forms for borrowing, repaying, refinancing and autopay.

import { groupBy, withoutBlanks } from "../../lib/collections.js";
import { h } from "../../lib/dom.js";
import { money, plural } from "../../lib/format.js";
import { cardsField, checkField, group, moneyField, selectField } from "../../widgets/fields.js";
import { actor, actorField, emptyNote, ifGiven } from "./shared-fields.js";

const AUTOPAY = "Pays an instalment at the end of each turn. Without it, all falls due at the end.";

/** Draws the term and autopay, which start as those of the loans to be `replaced`. */
function termFields(form, replaced = []) {
  const terms = Object.entries(form.table.options.loan_rates).map(([turns, rate]) => ({
    value: turns,
    text: `${turns} turns`,
    detail: `${rate}% a turn`,
  }));
  return [
    cardsField("term", "Term", terms, { value: replaced[0]?.term.toString() }),
    checkField("autopay", "Autopay", {
      checked: replaced.every((loan) => loan.autopay),
      hint: AUTOPAY,
    }),
  ];
}

const terms = (form) => ({
  amount: form.get("amount"),
  term: form.get("term"),
  autopay: form.checked("autopay"),
});

const limit = (form, party) => `Limit now: ${money(form.table.party(party).can_borrow ?? 0)} more.`;

const summary = (loan) =>
  `${money(loan.balance)} at ${loan.rate}%, ${plural(loan.turns_left, "turn")} left`;

const borrowerName = (form, id) => (id === form.seat.id ? "Myself" : id);

function loanField(form) {
  const options = form.seat.loans().map((loan) => ({
    value: loan.id,
    text: `${loan.id} · ${borrowerName(form, loan.borrower)}`,
    detail: `${summary(loan)}, autopay ${loan.autopay ? "on" : "off"}`,
  }));
  if (options.length === 0) return emptyNote("You have no loans.");
  return cardsField("loan", "Loan", options);
}

const chosenLoan = (form) => form.seat.loans().find((loan) => loan.id === form.get("loan"));

const take_loan = {
  title: "Borrow",
  submit: "Take the loan",
  fields: (form) => [
    actorField(form, "Borrower"),
    moneyField("amount", "Amount", { required: true, hint: limit(form, actor(form)) }),
    termFields(form),
  ],
  payload: (form) =>
    ifGiven(form.get("amount"), withoutBlanks({ ...terms(form), corp: form.get("corp") })),
};

const repay_loan = {
  title: "Repay a loan",
  submit: "Repay",
  fields: (form) => [
    loanField(form),
    moneyField("amount", "Amount", { hint: "Leave it empty to repay all of it." }),
  ],
  payload: (form) =>
    ifGiven(
      form.get("loan"),
      withoutBlanks({ loan: form.get("loan"), amount: form.get("amount") }),
    ),
};

const set_autopay = {
  title: "Autopay",
  hint: AUTOPAY,
  submit: (form) => `Turn autopay ${chosenLoan(form)?.autopay ? "off" : "on"}`,
  fields: loanField,
  payload(form) {
    const loan = chosenLoan(form);
    return loan ? { loan: loan.id, autopay: !loan.autopay } : null;
  },
};

const refinance = {
  title: "Refinance",
  submit: "Refinance",
  fields(form) {
    const byBorrower = groupBy(form.seat.loans(), (loan) => loan.borrower);
    const borrowers = [...byBorrower.keys()];
    if (borrowers.length === 0) return emptyNote("You have no loans.");
    const given = form.seat.loans().find(({ id }) => form.preset.loans?.includes(id))?.borrower;
    const borrower = [form.get("borrower"), given, borrowers[0]].find((id) => byBorrower.has(id));
    const loans = byBorrower.get(borrower);
    const replaced = loans.filter((loan) => form.all("loans").includes(loan.id));
    const owed = replaced.reduce((sum, loan) => sum + loan.balance, 0);
    const names = borrowers.map((id) => ({ value: id, text: borrowerName(form, id) }));
    const boxes = loans.map((loan) =>
      checkField("loans", `${loan.id}: ${summary(loan)}`, { value: loan.id, checked: true }),
    );
    return [
      borrowers.length > 1 && selectField("borrower", "Borrower", names, { value: borrower }),
      group("Loans to replace", h(".rows", boxes)),
      moneyField("amount", "New loan", {
        required: true,
        value: owed.toFixed(2),
        hint: `More than you owe is paid out; less is made up from cash. ${limit(form, borrower)}`,
      }),
      termFields(form, replaced),
    ];
  },
  payload: (form) => ifGiven(form.all("loans"), { loans: form.all("loans"), ...terms(form) }),
};

export const LOAN_FORMS = { take_loan, repay_loan, refinance, set_autopay };
