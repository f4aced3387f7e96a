// One dataset: for each metric, its results over time and its ranked tables.

import { href } from "../address.js";
import { get, item } from "../api.js";
import { h, joined } from "../dom.js";
import { Inspector } from "../evidence/inspector.js";
import * as format from "../format.js";
import { heading, sourceLink, table } from "../parts.js";
import { rich } from "../text.js";
import { seriesColour, timePlot } from "./time_plot.js";

export async function dataset(route, health) {
  const { name, metrics } = await get(item("datasets", route.id));
  const comparisons = await Promise.all(metrics.map(({ id }) => get(item("comparisons", id))));
  const inspector = new Inspector(health, { docked: true });
  const note = h("p.muted", "Only rows of one table were measured alike. Press a number to see it in its paper.");
  const top = heading(h("a", { href: href("/results") }, "Results"), name, note);
  return inspector.around([top, comparisons.map((each) => comparison(each, inspector))]);
}

/** A row of an earlier release's export does not say which of its source's results it is. */
const keyOf = ({ source, result, method, value }) => `${source}.${result ?? `${method}.${value}`}`;

function comparison(found, inspector) {
  const month = ({ date }) => format.day(date.slice(0, 10), { month: "short", year: "numeric" });
  const cells = (ranked, largest, isOfOnePaper) => (row) => {
    const conditions = ranked ? row.further_conditions : row.setting;
    const repeats = row.repeated_by.length > 0 && `repeated by ${format.count(row.repeated_by.length, "paper")}`;
    return [
      [h(row.own ? "b" : "span", rich(row.method)), h("small", joined([conditions && rich(conditions), row.copied && "copied", repeats], " · "))],
      !isOfOnePaper && [sourceLink("a.clamped", row.source, found.titles), h("small", month(row))],
      [inspector.opener("button.number", keyOf(row), row, rich(row.value)), ranked && h("span.meter", { "--share": Math.abs(row.amount) / largest })],
    ].filter(Boolean);
  };
  const ranking = ({ setting, ranked, rows }, number) => {
    const name = ranked ? setting || "Measured alike" : "Not ranked: set-ups differ, or are not stated";
    const largest = Math.max(...rows.map(({ amount }) => Math.abs(amount)));
    const isOfOnePaper = rows.every(({ source }) => source === rows[0].source);
    const columns = [["Method"], !isOfOnePaper && ["Reported in"], ["Value", "figure"]].filter(Boolean);
    return h(
      "section.ranking",
      { "--series": seriesColour(ranked, number) },
      h("h3", rich(name)),
      isOfOnePaper && h("p.about", sourceLink("a", rows[0].source, found.titles), ` · ${month(rows[0])}`),
      table("table", name, columns, rows.map(cells(ranked, largest, isOfOnePaper))),
    );
  };
  return h(
    "article.card.comparison",
    h("h2.title", rich(found.metric)),
    h("p.muted", `${found.lower_is_better ? "Lower" : "Higher"} is better. A paper's own method is in bold.`),
    timePlot(found, keyOf, (key) => inspector.point(key)),
    found.tables.map(ranking),
    found.left_out > 0 && h("p.footnote", `${format.count(found.left_out, "older row")} left out.`),
  );
}
