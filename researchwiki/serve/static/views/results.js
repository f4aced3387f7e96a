// Results tables, beside the conflicts between papers.

import { get, item } from "../api.js";
import { h, joined } from "../dom.js";
import * as format from "../format.js";
import { choice, control, empty, evidenceHref, heading, href, pager, table } from "../parts.js";

const MOST_TABLES = 200;
const CONFLICTS = 5;

export async function results(route, health) {
  const { find, table: asked, conflict, offset } = route.query;
  const [listed, conflicts] = await Promise.all([
    get("/comparisons", { q: find, limit: MOST_TABLES }),
    conflict
      ? get(item("conflicts", conflict)).then((one) => ({ total: 1, items: [one] }))
      : get("/conflicts", { q: find, offset, limit: CONFLICTS }),
  ]);
  const dataset = conflict && conflicts.items[0].sides[0].result?.dataset;
  const chosen = [({ id }) => id === asked, (each) => each.dataset === dataset, Boolean].map((test) => listed.items.find(test)).find(Boolean);
  const options = listed.items.map((each) => [each.id, `${each.dataset}: ${each.metric} (${format.count(each.papers, "paper")})`]);
  const shown = { ...route, query: { ...route.query, table: chosen?.id } };
  return h(
    "div",
    heading(health.topic, "Results and conflicts", h("p.muted", "What papers report for the same test, and where they disagree.")),
    h(
      "div.filters",
      control("input", route, "find", { type: "search", placeholder: "Dataset or metric", "aria-label": "Dataset or metric" }),
      chosen && choice(shown, "table", "Results table", options),
      conflict && h("a.button", { href: href("/results") }, "Show all conflicts"),
    ),
    h(
      conflict ? "div.halves.second-first" : "div.halves",
      h(
        "section",
        h("h2.column", format.count(listed.total, "results table")),
        chosen
          ? comparison(await get(item("comparisons", chosen.id)))
          : empty("No results table", "One appears when two papers report the same metric on a dataset."),
      ),
      h(
        "section",
        h("h2.column", format.count(conflicts.total, "conflict")),
        conflicts.total ? conflicts.items.map(disagreement) : empty("No conflict", "None was found between these papers."),
        pager(route, conflicts.total, CONFLICTS),
      ),
    ),
  );
}

function comparison(found) {
  const largest = Math.max(...found.tables.flatMap(({ rows }) => rows.map(({ amount }) => Math.abs(amount))));
  const cells = (ranked) => (row) => [
    [row.own ? h("b", row.method) : row.method, !ranked && row.setting && h("small", row.setting)],
    [
      h("a.clamped", { href: evidenceHref(row.source, row.evidence) }, format.shortTitle(found.titles[row.source] ?? row.source)),
      row.repeated_by.length > 0 && h("small", `repeated by ${format.count(row.repeated_by.length, "paper")}`),
    ],
    [row.value, ranked && h("span.meter", { "--share": Math.abs(row.amount) / largest })],
  ];
  return h(
    "article.card",
    h("h3.title", `${found.dataset}: ${found.metric}`),
    h("p.muted", `${found.lower_is_better ? "Lower" : "Higher"} is better. A paper's own method is in bold.`),
    found.tables.map(({ setting, ranked, rows }) => [
      h("h4", ranked ? format.sentence(setting) : "Not ranked: settings differ, or are not stated"),
      table("table", setting || "Other rows", [["Method"], ["Reported in"], ["Value", "figure"]], rows.map(cells(ranked))),
    ]),
    found.left_out > 0 && h("p.footnote", `${format.count(found.left_out, "older row")} left out.`),
  );
}

function disagreement(conflict) {
  const name = (id) => format.shortTitle(conflict.titles[id] ?? id);
  const side = ({ source, result, text, evidence }) =>
    h(
      "li",
      h("b.clamped", name(source)),
      result ? [h("p.amount", result.value), h("small", joined([result.metric, result.setting], " · "))] : h("p", text),
      evidence.slice(0, 1).map(({ quote, page }) => [
        // A row of a table says little without its column names, which the paper's own view has.
        quote !== text && !quote.includes(" | ") && h("blockquote", quote),
        h("a.place", { href: evidenceHref(source, evidence) }, page ? `Evidence on p. ${page}` : "Evidence"),
      ]),
      conflict.differences.map(({ aspect, values }) => h("p.aspect", h("small", aspect), values[source])),
    );
  return h(
    "article.card.conflict",
    h("h3.title", conflict.title, h(conflict.status === "open" ? "span.badge.warning" : "span.badge", format.sentence(conflict.status))),
    h("p.muted", `Since ${format.day(conflict.since)}`),
    h("ul.sides", conflict.sides.map(side)),
  );
}
