// Finds the control that a refusal is about, to name it in the form's own words and to mark it.

/** Returns the form's control for a refusal's `field`, such as ["loan_rates", "5"], if it has one. */
function controlFor(form, field = []) {
  const [first, ...rest] = field;
  const names = [field.join(":"), `${first}-${rest.join(":")}`, first];
  const controls = [...(form?.elements ?? [])].filter(({ name }) => name);
  return (
    names.map((wanted) => controls.find(({ name }) => name === wanted)).find(Boolean) ??
    controls.find(({ name }) => name.startsWith(`${first}:`))
  );
}

/** Returns what a control is called on its form, with the title of its group. */
export function titleOf(control) {
  const legend = control.closest("fieldset")?.querySelector("legend");
  const own = control.closest("label")?.querySelector(".field-title");
  return [legend, own]
    .map((title) => title?.textContent)
    .filter(Boolean)
    .join(", ");
}

/** Returns a function that gives the title of a refusal's field on this form, for `refusalText`. */
export const titlesIn = (form) => (field) => {
  const control = controlFor(form, field);
  return control && titleOf(control);
};

/** Marks the control at fault, if there is one, unfolds what hides it, and returns it. */
export function markFault(form, field) {
  const control = controlFor(form, field);
  control?.setAttribute("aria-invalid", "true");
  control?.closest("details")?.setAttribute("open", "");
  return control;
}

// The browser cannot point at an empty field that is folded away, and would say nothing.
addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), {
  capture: true,
});
