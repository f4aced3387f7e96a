// Controls whose value lives in the address.

import { changed } from "./address.js";
import { h } from "./dom.js";
import * as format from "./format.js";
import { table } from "./parts.js";

const WORDS = new Intl.Collator("en", { numeric: true, sensitivity: "base" });
const AMOUNT = /^[~≈<>$€£ ]*(-?\d[\d,]*(?:\.\d+)?)(?: ?([kKMBT])\b| (thousand|million|billion|trillion))?/;
const POWERS = { k: 3, K: 3, M: 6, B: 9, T: 12, thousand: 3, million: 6, billion: 9, trillion: 12 };

export const offsetOf = (route) => Math.max(0, Number.parseInt(route.query.offset) || 0);

export function pager(route, total, size) {
  const offset = offsetOf(route);
  const step = (to, label) => h("a.button", { href: changed(route, { offset: to }) }, label);
  if (total <= size) return null;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    h("span", `${format.number(offset + 1)}–${format.number(Math.min(offset + size, total))} of ${format.number(total)}`),
    offset > 0 && step(Math.max(0, offset - size), "Previous"),
    offset + size < total && step(offset + size, "Next"),
  );
}

export function choice(route, name, label, options) {
  const onchange = ({ target }) => (location.hash = changed(route, { [name]: target.value }));
  const listed = options.map(([value, text]) => h("option", { value, selected: value === route.query[name] }, text));
  return h("select", { id: `control-${name}`, "aria-label": label, onchange }, listed);
}

export function finder(route, label) {
  const onsearch = ({ target }) => (location.hash = changed(route, { find: target.value.trim() }));
  const onkeydown = (event) => event.key === "Enter" && onsearch(event);
  const attributes = { type: "search", value: route.query.find, placeholder: label, "aria-label": label, maxlength: 200 };
  return h("input", { id: "control-find", ...attributes, onsearch, onkeydown });
}

/** A date changes with each digit, so typing waits for Enter or for leaving the field. Half a date is undone. */
export function dayField(route, day) {
  let isTyping = false;
  const apply = () => {
    if (!format.isDay(field.value)) field.value = day;
    if (field.value !== day) location.hash = changed(route, { date: field.value });
  };
  const field = h("input", {
    id: "control-date",
    type: "date",
    value: day,
    "aria-label": "Day",
    onkeydown: ({ key }) => (key === "Enter" ? apply() : (isTyping = true)),
    onpointerdown: () => (isTyping = false),
    onchange: () => isTyping || apply(),
    onblur: ({ relatedTarget }) => relatedTarget && apply(),
  });
  return field;
}

export function filters(route, stats) {
  const categories = Object.keys(stats.categories).sort().map((name) => [name, name]);
  const origins = Object.keys(stats.origins).map((name) => [name, format.origin(name)]);
  return [
    categories.length > 0 && choice(route, "category", "Category", [["", "All categories"], ...categories]),
    origins.length > 1 && choice(route, "origin", "Origin", [["", "All origins"], ...origins]),
    choice(route, "read", "Read or unread", [["", "Read and unread"], ["false", "Unread"], ["true", "Read"]]),
  ];
}

function amountOf(value) {
  const [, digits, letter, word] = AMOUNT.exec(value) ?? [];
  return digits ? Number(digits.replaceAll(",", "")) * 10 ** (POWERS[letter ?? word] ?? 0) : null;
}

/** Amounts by size, and then words. */
function compare(first, second) {
  const [a, b] = [first, second].map(amountOf);
  return (a === null) - (b === null) || a - b || WORDS.compare(first, second);
}

/** A column is `{name, value, cell}`, the last two being functions of a row. Rows with no value stand last. */
export function sortable(route, selector, label, columns, rows, size) {
  const asked = Number(route.query.sort) || 0; // from 1, and negative for the greatest first
  const value = columns[Math.abs(asked) - 1]?.value ?? (() => "");
  const order = (a, b) => !value(a) - !value(b) || Math.sign(asked) * compare(value(a) || "", value(b) || "");
  const head = ({ name, title }, number) => {
    const link = { id: `sort-${number}`, title, href: changed(route, { sort: (number + 1) * (asked === number + 1 ? -1 : 1) }) };
    return [h("a.sort", link, name), null, Math.abs(asked) === number + 1 && (asked > 0 ? "ascending" : "descending")];
  };
  const shown = rows.toSorted(order).slice(offsetOf(route), offsetOf(route) + size);
  const cells = shown.map((row) => columns.map(({ cell }) => cell(row)));
  return [table(selector, label, columns.map(head), cells), pager(route, rows.length, size)];
}
