// One day's papers, with why each was picked.

import { get } from "../api.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { card, control, empty, filters, heading, href, lastRun, pager, sourceRow } from "../parts.js";

const PAGE = 50;
const DAY = 24 * 60 * 60 * 1000;

export async function today(route, health) {
  const { date, ...asked } = route.query;
  const day = date ?? health.newest_day ?? health.today;
  const [found, stats, conflicts] = await Promise.all([
    get("/sources", { ...asked, added_from: day, added_to: day, limit: PAGE }),
    get("/stats", { weeks: 4 }),
    get("/conflicts", { status: "open", limit: 3 }),
  ]);
  const lateness = !date && day !== health.today && "Nothing has been added today, so this is the latest day. ";
  return h(
    "div.with-rail",
    h(
      "div",
      heading(
        health.topic,
        format.day(day, { weekday: "long", day: "numeric", month: "long", year: "numeric" }),
        h("p.muted", lateness, `${format.count(found.total, "source")} from this day.`),
      ),
      h(
        "div.filters",
        step(route, day, -1, "‹", "The day before"),
        control("input", route, "date", { type: "date", value: day, "aria-label": "Day" }),
        day < health.today && step(route, day, 1, "›", "The day after"),
        filters(route, stats),
      ),
      h("h2.unseen", "Sources"),
      found.total ? h("ol.sources", found.items.map((each) => sourceRow(each, health.vault))) : nothing(health),
      pager(route, found.total, PAGE),
    ),
    h("aside.rail", lastRun(health), disagreements(conflicts), topics(stats)),
  );
}

function step(route, day, days, sign, label) {
  const date = new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10);
  const target = href("/", { ...route.query, date, offset: null });
  return h("a.button.step", { id: `step${days}`, href: target, "aria-label": label, title: label }, sign);
}

function nothing(health) {
  if (health.total_sources) return empty("Nothing here", "Try another day, or fewer filters.");
  return empty("Your wiki is empty", "Run `researchwiki ingest` to add today's papers.");
}

function disagreements({ total, items }) {
  const link = ({ id, title }) => h("li", h("a", { href: href("/results", { conflict: id }) }, title));
  return total > 0 && card(format.count(total, "open conflict"), h("ul.links", items.map(link)));
}

function topics(stats) {
  const chip = ({ id, name, sources }) =>
    h("a.chip", { href: href("/library", { concept: id }) }, name, h("span", format.number(sources.reduce((a, b) => a + b))));
  return stats.topics.length > 0 && card("Topics of the last four weeks", h("div.chips", stats.topics.map(chip)));
}
