// The datasets that have results tables, and the conflicts between papers.

import { itemHref } from "../address.js";
import { get } from "../api.js";
import { finder, pager } from "../controls.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { card, conflictLink, empty, heading } from "../parts.js";
import { rich } from "../text.js";
import { disputes, statusBadge } from "./conflict.js";

const PAGE = 48;

export async function results(route, health) {
  const asked = { q: route.query.find, offset: route.query.offset, limit: PAGE };
  const [datasets, conflicts] = await Promise.all([get("/datasets", asked), get("/conflicts", asked)]);
  const none = asked.q ? "No dataset or metric has that name." : "One appears when papers report the same metric on a dataset.";
  return h(
    "div",
    heading(health.topic, "Results and conflicts", h("p.muted", "What papers report for the same test, and where they disagree.")),
    h("div.filters", finder(route, "Dataset or metric")),
    h(
      "div.with-rail",
      h("section", h("h2.unseen", "Datasets"), datasets.total ? h("ul.grid", datasets.items.map(tile)) : empty("No results table", none)),
      card(
        format.count(conflicts.total, "conflict"),
        conflicts.total ? h("ul.lines", conflicts.items.map(disagreement)) : h("p.muted", "None was found between these papers."),
      ),
    ),
    pager(route, Math.max(datasets.total, conflicts.total), PAGE),
  );
}

function tile({ id, name, metrics }) {
  const lines = metrics.map(({ metric, papers }) => h("small", rich(metric), ` · ${format.count(papers, "paper")}`));
  return h("li", h("a.tile", { href: itemHref("dataset", id) }, h("b", rich(name)), lines));
}

function disagreement(conflict) {
  const against = (places) => places.map((place) => conflict.sides[place].result?.value).filter(Boolean).join(" against ");
  return h("li", conflictLink(conflict), h("p", h("small", disputes(conflict).map(against).filter(Boolean).join(" · "), " "), statusBadge(conflict)));
}
