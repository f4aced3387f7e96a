// Numbers, days and names in words.

const ORIGINS = { arxiv: "arXiv", pdf: "PDF", youtube: "YouTube", github: "GitHub", notebooklm: "NotebookLM" };

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const dollars = (value) => value.toLocaleString("en", { style: "currency", currency: "USD" });
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1).replaceAll("_", " ");
export const origin = (name) => ORIGINS[name] ?? sentence(name);

/** A day that is known only by its year or month is shown as it stands. */
export function day(text, parts = { day: "numeric", month: "short", year: "numeric" }) {
  const date = new Date(text);
  if (!/^\d{4}-\d\d-\d\d$/.test(text) || Number.isNaN(date.getTime())) return text;
  return date.toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });
}

export function moment(text) {
  return new Date(text).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

export function authors(names, most = 3) {
  return names.length > most ? `${names.slice(0, most).join(", ")} et al.` : names.join(", ");
}

/** `ReAct`, from `ReAct: Synergizing Reasoning and Acting`. */
export function shortTitle(title) {
  const [name] = title.split(": ");
  return name.split(" ").length <= 3 ? name : title;
}

export function isDay(text) {
  return /^[1-9]\d{3}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);
}

export const place = (page) => (page ? `p. ${page}` : "¶");
