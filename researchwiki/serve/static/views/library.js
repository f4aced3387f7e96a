// All sources, those of a concept, or those that a search finds.

import { get, item } from "../api.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { choice, empty, filters, heading, pager, sourceHref, sourceRow } from "../parts.js";

const PAGE = 25;
const DEEPEST_SEARCH = 200 + PAGE;

export async function library(route, health) {
  const { q, concept: conceptId } = route.query;
  const [found, stats, concept] = await Promise.all([
    get(q ? "/search" : "/sources", { ...route.query, limit: PAGE }),
    get("/stats", { weeks: 1 }),
    conceptId && get(item("concepts", conceptId)),
  ]);
  const aliases = concept?.aliases.length > 0 && ` Also called ${concept.aliases.join(", ")}.`;
  return h(
    "div.narrow",
    heading(
      q ? "Search" : concept ? format.sentence(concept.kind) : health.topic,
      q ?? concept?.name ?? "Library",
      h("p.muted", { role: "status" }, `${format.count(found.total, "source")}.`, aliases),
    ),
    h(
      "div.filters",
      filters(route, stats),
      choice(route, "min_rating", "Rating", [["", "Any rating"], ["0", "Rated"], ["5", "Rated 5 or more"]]),
      !q && choice(route, "sort", "Order", [["", "Newest first"], ["score", "Highest score"], ["rating", "Highest rating"]]),
    ),
    found.answer && !route.query.offset && answer(found),
    h("h2.unseen", "Sources"),
    found.items.length
      ? h("ol.sources", found.items.map((each) => sourceRow(each, health.vault)))
      : empty("Nothing matches", "Try other words, or fewer filters."),
    pager(route, q ? Math.min(found.total, DEEPEST_SEARCH) : found.total, PAGE),
  );
}

function answer({ answer: quote, answer_source: id, items }) {
  const title = items.find((each) => each.id === id)?.title ?? id;
  return h("figure.answer", h("blockquote", quote), h("figcaption", "From ", h("a", { href: sourceHref(id) }, title)));
}
