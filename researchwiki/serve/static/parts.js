// Pieces that several views show.

import { itemHref, sourceHref } from "./address.js";
import { h, joined } from "./dom.js";
import * as format from "./format.js";
import { rich } from "./text.js";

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

export function sourceLink(selector, id, titles) {
  const title = titles[id] ?? id;
  return h(selector, { href: sourceHref(id), title }, rich(format.shortTitle(title)));
}

export const conflictLink = ({ id, title }) => h("a", { href: itemHref("conflict", id) }, rich(title));

export function heading(eyebrow, title, ...more) {
  return h("header.heading", h("p.eyebrow", eyebrow), h("h1", rich(title)), more);
}

export function card(title, ...content) {
  return h("section.card", h("h2", title), content);
}

/** Commands stand between backticks, as in the server's hints. */
export function withCode(text) {
  return text.split("`").map((part, number) => (number % 2 ? h("code", part) : part));
}

export function empty(title, hint = "", ...more) {
  return h("div.empty", h("div.empty-title", title), h("p", withCode(hint)), more);
}

export function firstSteps() {
  return empty(
    h("h1", "Your wiki is empty"),
    "Run one of these in the workspace's folder. The papers will appear here.",
    facts([
      [h("code", "researchwiki ingest"), "Today's papers on your topic"],
      [h("code", "researchwiki ingest 2210.03629"), "One paper from arXiv"],
      [h("code", "researchwiki ingest FOLDER"), "Your own PDFs and notes"],
    ]),
  );
}

export function facts(pairs) {
  return h("dl.facts", pairs.map(([name, value]) => value && [h("dt", name), h("dd", value)]));
}

/** A column is its name, then its cells' class and the way that it is sorted, if it has those. */
export function table(selector, label, columns, rows) {
  const cell = (tag, kind, ...content) => h(kind ? `${tag}.${kind}` : tag, ...content);
  const head = columns.map(([name, kind, order]) => cell(name ? "th" : "td", kind, { scope: name ? "col" : null, "aria-sort": order }, name));
  const body = rows.map((cells) => h("tr", cells.map((content, number) => cell("td", columns[number][1], content))));
  return scrolling(label, h(selector, columns.some(([name]) => name) && h("thead", h("tr", head)), h("tbody", body)));
}

export const scrolling = (label, content) => h("div.scrolls", { tabindex: 0, role: "group", "aria-label": label }, content);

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

/** A search gives the `words` to mark, and its `passages`. */
export function sourceRow(source, vault, words = [], passages = []) {
  const about = [format.authors(source.authors), format.day(source.published_date), source.categories?.[0]];
  return h(
    "li.source",
    h("h3", h("a", { href: sourceHref(source.id) }, rich(source.title || source.id, words))),
    typeof source.rank_score === "number" && h("span.rank", { title: "The feed's score" }, source.rank_score.toFixed(0)),
    h("p.about", joined([...about, source.origin !== "arxiv" && format.origin(source.origin)], " · ")),
    h("p.summary", source.summary ? rich(source.summary, words) : h("i", "No summary yet.")),
    passages,
    h("footer", why(source), badges(source), obsidianLink("a.outward", vault, source.uri_source_page, "Open in Obsidian")),
  );
}
