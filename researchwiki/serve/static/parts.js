// Pieces that several views show.

import { item, withQuery } from "./api.js";
import { h, joined } from "./dom.js";
import * as format from "./format.js";

export const href = (path, parameters) => `#${withQuery(path, parameters)}`;
export const sourceHref = (id, parameters) => href(item("source", id), parameters);
export const evidenceHref = (id, evidence) => sourceHref(id, { quote: evidence[0]?.quote.slice(0, 120).toWellFormed() });

export function obsidianLink(selector, vault, path, label) {
  if (!path) return null;
  // A page that the reader moved out of our folder has a path that begins with `../`.
  const folders = vault.split(/[\\/]/);
  for (const part of path.split("/")) part === ".." ? folders.pop() : folders.push(part);
  return h(selector, { href: `obsidian://open?path=${encodeURIComponent(folders.join("/"))}` }, label);
}

export function webLink(selector, url, label) {
  return /^https?:\/\//i.test(url ?? "") && h(selector, { href: url, target: "_blank", rel: "noreferrer" }, label);
}

export function heading(eyebrow, title, ...more) {
  return h("header.heading", h("p.eyebrow", eyebrow), h("h1", title), more);
}

export function card(title, ...content) {
  return h("section.card", h("h2", title), content);
}

/** Commands stand between backticks, as in the server's hints. */
export function withCode(text) {
  return text.split("`").map((part, number) => (number % 2 ? h("code", part) : part));
}

export function empty(title, hint = "") {
  return h("div.empty", h("p.empty-title", title), h("p", withCode(hint)));
}

export function facts(pairs) {
  return h("dl.facts", pairs.map(([name, value]) => value && [h("dt", name), h("dd", value)]));
}

export function table(selector, label, columns, rows) {
  const head = h("tr", columns.map(([name, kind]) => h(kind ? `th.${kind}` : "th", { scope: "col" }, name)));
  const body = rows.map((cells) => h("tr", cells.map((cell, n) => h(columns[n][1] ? `td.${columns[n][1]}` : "td", cell))));
  const frame = { tabindex: 0, role: "group", "aria-label": label };
  return h("div.scrolls", frame, h(selector, h("thead", head), h("tbody", body)));
}

/** A table's row is shown under its column names. */
export function quotation({ quote, header }) {
  const cells = quote.split(" | ");
  if (header?.length !== cells.length) return h("blockquote", quote);
  return table("table.quoted", "The quoted row", header.map((name) => [name]), [cells]);
}

export function badges(source) {
  return [
    !["written", ""].includes(source.state) && h("span.badge.warning", format.sentence(source.state)),
    source.rating !== null && h("span.badge", `Rated ${source.rating}`),
    source.read && h("span.badge", "Read"),
  ];
}

export function why(source) {
  if (source.why.length) return h("p.why", h("b", "Picked for "), source.why.join("; "));
  return source.relevance_score === 1 && h("p.why.chosen", "You added this");
}

export function sourceRow(source, vault) {
  const about = [format.authors(source.authors), format.day(source.published_date), source.categories[0]];
  const passages = (source.passages ?? []).filter(({ text }) => !source.summary.includes(text)).slice(0, 2);
  return h(
    "li.source",
    h("h3", h("a", { href: sourceHref(source.id) }, source.title || source.id)),
    source.rank_score !== null && h("span.rank", { title: "The feed's score" }, source.rank_score.toFixed(0)),
    h("p.about", joined([...about, source.origin !== "arxiv" && format.origin(source.origin)], " · ")),
    h("p.summary", source.summary || h("i", "No summary yet.")),
    passages.map(({ text, page, link }) =>
      h("blockquote", h("span.clamped", text), obsidianLink("a.place", vault, link, page ? `p. ${page}` : "¶")),
    ),
    h("footer", why(source), badges(source), obsidianLink("a.outward", vault, source.uri_source_page, "Open in Obsidian")),
  );
}

export function pager(route, total, size, name = "offset") {
  const offset = Number(route.query[name] ?? 0);
  const step = (to, label) => h("a.button", { href: href(route.path, { ...route.query, [name]: to }) }, label);
  if (total <= size) return null;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    h("span", `${format.number(offset + 1)}–${format.number(Math.min(offset + size, total))} of ${format.number(total)}`),
    offset > 0 && step(Math.max(0, offset - size), "Previous"),
    offset + size < total && step(offset + size, "Next"),
  );
}

/** A control whose value lives in the address, so that Back and bookmarks keep it. */
export function control(selector, route, name, attributes, ...children) {
  const apply = () => {
    location.hash = href(route.path, { ...route.query, offset: null, [name]: element.value });
  };
  // A date changes with each digit that is typed, so typing waits for Enter.
  let isTyping = false;
  const listeners = {
    onkeydown: ({ key }) => (key === "Enter" && isTyping ? apply() : (isTyping = selector === "input")),
    onpointerdown: () => (isTyping = false),
    onchange: () => isTyping || apply(),
  };
  const element = h(selector, { id: `control-${name}`, ...listeners, ...attributes }, children);
  if (route.query[name]) element.value = route.query[name];
  return element;
}

export function choice(route, name, label, options) {
  const listed = options.map(([value, text]) => h("option", { value }, text));
  return control("select", route, name, { "aria-label": label }, listed);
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

export const OUTCOMES = { done: "Finished", partial: "Done in part", failed: "Failed", interrupted: "Interrupted", killed: "Cut short" };

export function lastRun(health) {
  const problems = health.last_run_problems;
  const verdict = health.unfinished_run && !problems.length ? "Not finished" : OUTCOMES[health.outcome];
  return card(
    "Last run",
    health.last_run ? h(problems.length ? "p.status.troubled" : "p.status", verdict) : h("p.muted", "There has been none."),
    facts([
      ["Started", health.last_run && format.moment(health.last_run)],
      ["Fell short", health.failed_run !== health.last_run && health.failed_run && format.moment(health.failed_run)],
      ["Added", health.last_run && format.count(health.last_run_added, "source")],
      ["Need attention", health.needs_attention && format.count(health.needs_attention, "source")],
    ]),
    health.unfinished_run &&
      h("p.notice", `A run that began on ${format.moment(health.unfinished_run)} has not finished.`),
    problems.slice(0, 3).map(({ subject, message, hint }) => h("p.notice", h("b", `${subject}: `), withCode(`${message} ${hint}`))),
    problems.length > 0 && h("p.footnote", withCode("`researchwiki status` lists every problem. Each stands until its work is done.")),
  );
}
