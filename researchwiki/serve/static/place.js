// Where the reader was in a view: how far down, on which control, and what they had typed or unfolded.

const main = document.querySelector("main");

/** A link is known by its address, and any other control by its id. */
export function currentPlace(focused = document.activeElement) {
  const link = focused.getAttribute("href");
  const selector = focused.id ? `#${CSS.escape(focused.id)}` : link && `[href="${CSS.escape(link)}"]`;
  const focus = selector && main.contains(focused) ? [selector, [...main.querySelectorAll(selector)].indexOf(focused)] : null;
  return { top: scrollY, focus, unfolded: [...main.querySelectorAll("details")].map(({ open }) => open) };
}

export function returnTo({ top, focus, unfolded = [] }) {
  main.querySelectorAll("details").forEach((details, number) => (details.open = unfolded[number] ?? details.open));
  scrollTo(0, top);
  if (focus) main.querySelectorAll(focus[0])[focus[1]]?.focus({ preventScroll: true });
}

/** The fields themselves move into the new drawing of a view, since half a date has no value to copy. */
export function keepTyping(content) {
  for (const field of main.querySelectorAll("input[id]")) {
    if (field.value !== field.defaultValue) content.querySelector(`#${field.id}`)?.replaceWith(field);
  }
}
