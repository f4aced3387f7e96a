// All sources, those of a concept, or those that a search finds.

import { changed } from "../address.js";
import { get, item } from "../api.js";
import { choice, filters, pager } from "../controls.js";
import { h } from "../dom.js";
import { Inspector } from "../evidence/inspector.js";
import * as format from "../format.js";
import { empty, heading, sourceLink, sourceRow } from "../parts.js";
import { rich } from "../text.js";

const PAGE = 25;
const DEEPEST_SEARCH = 200 + PAGE;
const PASSAGES = 2;

export async function library(route, health) {
  const { related, ...asked } = route.query;
  const { q } = asked;
  const [found, stats, concept] = await Promise.all([
    get(q ? "/search" : "/sources", { ...asked, every_word: q && !related, limit: PAGE }),
    get("/stats", { weeks: 1 }),
    asked.concept && get(item("concepts", asked.concept)),
  ]);
  const inspector = new Inspector(health);
  const row = (source) => sourceRow(source, health.vault, found.matched_words, passages(source, found.matched_words, inspector));
  const view = h(
    "div.narrow",
    heading(q ? "Search" : health.topic, q ?? concept?.name ?? "Library", h("p.muted", { role: "status" }, tally(route, found))),
    h(
      "div.filters",
      filters(route, stats),
      choice(route, "min_rating", "Rating", [["", "Any rating"], ["0", "Rated"], ["5", "Rated 5 or more"]]),
      !q && choice(route, "sort", "Order", [["", "Newest first"], ["score", "Highest score"], ["rating", "Highest rating"]]),
    ),
    found.is_question && !asked.offset && answer(found, inspector),
    h("h2.unseen", "Sources"),
    found.items.length ? h("ol.sources", found.items.map(row)) : empty("Nothing matches", q ? "Try other words, or fewer filters." : "Try fewer filters."),
    pager(route, q ? Math.min(found.total, DEEPEST_SEARCH) : found.total, PAGE),
  );
  return inspector.around(view);
}

function tally(route, { total, is_question: isQuestion }) {
  const { q, related } = route.query;
  const sources = format.count(total, "source");
  if (!q) return `${sources}.`;
  if (isQuestion || related) return total > 0 && "The nearest sources first.";
  return [`${sources} ${total === 1 ? "matches" : "match"}. `, h("a", { href: changed(route, { related: true }) }, "Show related sources too")];
}

function passages({ id, summary, passages: found = [] }, words = [], inspector) {
  const isMarked = words.some((word) => summary.includes(word));
  const further = found.filter(({ text }) => !summary.includes(text) && !(isMarked && text.includes(summary)));
  const prose = further.filter(({ excerpt }) => !excerpt.includes("\n")); // a table reads badly out of its page
  const shown = prose.length ? prose.slice(0, PASSAGES) : further.slice(0, 1);
  return shown.map(({ excerpt, page, link }, number) => {
    const content = [h("span.excerpt", rich(excerpt, words)), h("span.place", format.place(page))];
    const target = { source: id, evidence: [{ quote: excerpt, page, link }] };
    return link ? inspector.opener("button.statement.passage", `${id}.${number}`, target, content) : h("p.passage", content[0]);
  });
}

/** No model reads the question here, so the passage is not called an answer. */
function answer({ answer: quote, answer_source: source, answer_page: page, answer_link: link, titles, matched_words: words }, inspector) {
  if (!quote) return h("p.notice", "No passage was found that answers this.");
  const evidence = link && inspector.opener("button.cite", "answer", { source, evidence: [{ quote, page, link }] }, format.place(page));
  return h(
    "figure.answer",
    h("h2", "The passage that fits best"),
    h("blockquote", rich(quote, words)),
    h("figcaption", "From ", sourceLink("a", source, titles), " ", evidence),
  );
}
