// Papers, topics and spending by week, and the runs.

import { get } from "../api.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { OUTCOMES, card, choice, heading, href, lastRun, pager, table } from "../parts.js";

const RUNS = 10;
const LABELS = 4; // on an axis of weeks

const weekName = ({ monday }) => format.day(monday, { day: "numeric", month: "short" });

export async function activity(route, health) {
  const { weeks, offset } = route.query;
  const [stats, runs] = await Promise.all([get("/stats", { weeks }), get("/runs", { offset, limit: RUNS })]);
  const tile = (name, value, note) => h("div.card", h("dt", name), h("dd.amount", value), h("dd.muted", note));
  return h(
    "div.activity",
    heading(health.topic, "Activity"),
    h(
      "dl.tiles",
      tile("Sources", format.number(health.total_sources), `${format.number(health.total_papers)} from arXiv`),
      tile("This week", format.number(stats.weeks.at(-1).sources), `since ${weekName(stats.weeks.at(-1))}`),
      tile("Spent this month", format.dollars(stats.month_cost_usd), `of ${format.dollars(stats.month_cap_usd)}`),
      tile("Open conflicts", format.number(health.open_conflicts), h("a", { href: href("/results") }, "See results")),
    ),
    h("div.filters", choice(route, "weeks", "Period", [["", "12 weeks"], ["26", "26 weeks"], ["52", "52 weeks"]])),
    h(
      "div.halves",
      card("Sources by week", bars(stats.weeks, "sources", format.number, "Nothing was added in these weeks.")),
      card("Spend by week", bars(stats.weeks, "cost_usd", format.dollars, "Nothing was spent in these weeks.")),
    ),
    card("Topics by week", stats.topics.length ? heatMap(stats) : h("p.muted", "A topic appears when two sources share it.")),
    h("div.with-rail", card("Runs", runTable(runs), pager(route, runs.total, RUNS)), lastRun(health)),
  );
}

function axis(weeks) {
  const every = Math.ceil(weeks.length / LABELS);
  const isLabelled = (number) => (weeks.length - 1 - number) % every === 0;
  return h("div.axis", { "aria-hidden": "true" }, weeks.map((week, n) => h("span", isLabelled(n) && h("span", weekName(week)))));
}

/** The nearest round number above, whose half is round too. */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 2, 4, 6, 8, 10].find((step) => step * unit >= value);
}

function bars(weeks, key, written, none) {
  const largest = Math.max(...weeks.map((week) => week[key]));
  const top = largest && ceiling(Math.max(largest, key === "sources" ? 2 : 0.02));
  const bar = (week) => {
    const text = `Week of ${weekName(week)}: ${written(week[key])}`;
    return h("li", { title: text, "--share": week[key] / top }, h("span.unseen", text));
  };
  return h(
    key === "sources" ? "div.chart" : "div.chart.spend",
    h("div.scale", { "aria-hidden": "true" }, top && [top, top / 2, 0].map((value) => h("span", written(value)))),
    top ? h("ol.bars", weeks.map(bar)) : h("p.bars.muted", none),
    axis(weeks),
  );
}

function heatMap({ weeks, topics }) {
  const largest = Math.max(...topics.flatMap(({ sources }) => sources));
  const cell = (sources, number) => {
    const title = `Week of ${weekName(weeks[number])}: ${format.count(sources, "source")}`;
    return h("li", { title, "--share": sources / largest }, h("span", sources && String(sources)));
  };
  return h(
    weeks.length > 26 ? "div.heat.dense" : "div.heat",
    topics.map(({ id, name, sources }) => [
      h("a", { href: href("/library", { concept: id }), title: name }, name),
      h("ol", { "aria-label": name }, sources.map(cell)),
    ]),
    axis(weeks),
  );
}

function runTable({ items }) {
  if (!items.length) return h("p.muted", "No run has added a source or failed yet.");
  const columns = [["Started"], ["Command"], ["Outcome"], ...["Added", "Updated", "Problems", "Cost"].map((name) => [name, "figure"])];
  const cells = (run) => [
    h("a", { href: href("/", { date: run.id.slice(0, 10) }) }, format.moment(run.started)),
    run.command,
    h("span", { title: run.problems.map(({ message, hint }) => `${message} ${hint}`).join("\n") }, OUTCOMES[run.outcome]),
    ...[run.added, run.updated, run.problems].map(({ length }) => (length ? format.number(length) : h("span.muted", "–"))),
    format.dollars(run.cost_usd),
  ];
  return table("table.runs", "Runs", columns, items.map(cells));
}
