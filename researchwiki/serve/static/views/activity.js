// Papers, topics and spending by week, and the runs.

import { href, itemHref } from "../address.js";
import { get } from "../api.js";
import { choice, pager } from "../controls.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { OUTCOMES, lastRun, overdue, problem } from "../health.js";
import { card, heading, withCode } from "../parts.js";

const RUNS = 10;
const PROBLEMS = 3;
const LABELS = 4; // on an axis of weeks

const weekName = ({ monday }) => format.day(monday, { day: "numeric", month: "short" });

export async function activity(route, health) {
  const { weeks, offset } = route.query;
  const [stats, runs] = await Promise.all([get("/stats", { weeks }), get("/runs", { offset, limit: RUNS })]);
  const tile = (name, value, note) => h("div.card", h("dt", name), h("dd.amount", value), h("dd.muted", note));
  return h(
    "div.activity",
    overdue(health),
    heading(health.topic, "Activity"),
    h(
      "dl.tiles",
      tile("Sources", format.number(health.total_sources), `${format.number(health.total_papers)} from arXiv`),
      tile("This week", format.number(stats.weeks.at(-1).sources), `since ${weekName(stats.weeks.at(-1))}`),
      tile("Spent this month", format.dollars(stats.month_cost_usd), `of ${format.dollars(stats.month_cap_usd)}`),
      tile("Open conflicts", format.number(health.open_conflicts), h("a", { href: href("/results") }, "See results")),
    ),
    h("div.with-rail", card("Runs", runList(runs), pager(route, runs.total, RUNS)), h("div.rail", lastRun(health), standing(health))),
    h("div.filters", choice(route, "weeks", "Period", [["", "12 weeks"], ["26", "26 weeks"], ["52", "52 weeks"]])),
    h(
      "div.halves",
      card("Sources by week", bars(stats.weeks, "sources", format.number, "Nothing was added in these weeks.")),
      card("Spend by week", bars(stats.weeks, "cost_usd", format.dollars, "Nothing was spent in these weeks.")),
    ),
    card("Topics by week", stats.topics.length ? heatMap(stats) : h("p.muted", "A topic appears when two sources share it.")),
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
      h("a", { href: itemHref("concept", id), title: name }, name),
      h("ol", { "aria-label": name }, sources.map(cell)),
    ]),
    axis(weeks),
  );
}

function runList({ items }) {
  if (!items.length) return h("p.muted", "No run has added a source or failed yet.");
  const line = ({ id, started, command, outcome, added, updated, problems, cost_usd: cost }) => {
    const done = [added.length && `${format.number(added.length)} added`, updated.length && `${format.number(updated.length)} updated`];
    const when = format.moment(started);
    return h(
      "li",
      h(
        "p.run",
        added.length ? h("a", { href: href("/", { date: id.slice(0, 10) }) }, when) : h("span", when),
        h("code", command),
        h(outcome === "done" ? "span.badge.good" : "span.badge.warning", OUTCOMES[outcome]),
        h("span.muted", [...done, cost > 0 && format.dollars(cost)].filter(Boolean).join(" · ")),
      ),
      problems.slice(0, PROBLEMS).map(problem),
      problems.length > PROBLEMS && h("details", h("summary", `${problems.length - PROBLEMS} more`), problems.slice(PROBLEMS).map(problem)),
    );
  };
  return h("ol.lines.runs", items.map(line));
}

function standing({ last_run_problems: { length } }) {
  const hint = "Each stands until its work is done. `researchwiki status` lists them.";
  return length > 0 && card(format.count(length, "standing problem"), h("p.muted", withCode(hint)));
}
