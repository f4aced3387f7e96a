// One day: what it changed for the reader's questions, and its papers with why each was picked.

import { changed, itemHref } from "../address.js";
import { get } from "../api.js";
import { dayField, filters, pager } from "../controls.js";
import { h } from "../dom.js";
import { Inspector } from "../evidence/inspector.js";
import * as format from "../format.js";
import { lastRun, warnings } from "../health.js";
import { card, conflictLink, empty, heading, sourceRow } from "../parts.js";
import { rich } from "../text.js";
import { changeLine } from "./questions.js";

const PAGE = 50;

export async function today(route, health) {
  const { date, category, origin, read, offset } = route.query;
  const isAsked = format.isDay(date);
  const day = isAsked ? date : (health.newest_day ?? health.today);
  const [found, days, changes, stats, conflicts] = await Promise.all([
    get("/sources", { category, origin, read, offset, added_from: day, added_to: day, limit: PAGE }),
    get("/days", { category, origin, read, date: day }),
    get("/changes", { since: day, until: isAsked && day }),
    get("/stats", { weeks: 4 }),
    get("/conflicts", { status: "open", limit: 3 }),
  ]);
  const inspector = new Inspector(health);
  const lateness = !isAsked && day !== health.today && "Nothing has been added today, so this is the latest day. ";
  const list = h(
    "div",
    date && !isAsked && h("p.notice", { role: "alert" }, `“${date}” is no day. Write it like ${health.today}. The latest papers are below.`),
    warnings(health),
    heading(
      health.topic,
      format.day(day, { weekday: "long", day: "numeric", month: "long", year: "numeric" }),
      h("p.muted", lateness, `${format.count(found.total, "source")} from this day.`),
    ),
    h(
      "div.filters",
      step(route, "before", days.before, "‹"),
      dayField(route, day),
      step(route, "after", days.after, "›"),
      filters(route, stats),
    ),
    !offset && news(changes, inspector),
    h("h2.unseen", "Sources"),
    found.total
      ? h("ol.sources", found.items.map((each) => sourceRow(each, health.vault)))
      : empty("Nothing on this day", days.before || days.after ? "The arrows lead to the nearest days that have papers." : "Try fewer filters."),
    pager(route, found.total, PAGE),
  );
  return inspector.around(h("div.with-rail", list, h("div.rail", lastRun(health), disagreements(conflicts), topics(stats))));
}

function step(route, side, date, sign) {
  const label = `The day ${side} that has papers`;
  const onclick = () => date && (location.hash = changed(route, { date }));
  const title = date ? format.day(date) : "There is none";
  return h("button.button.step", { id: `day-${side}`, type: "button", "aria-label": label, "aria-disabled": !date, title, onclick }, sign);
}

function news({ total, items, titles, conflicts }, inspector) {
  const about = ({ id, name, kind }) =>
    h("p", h("small", kind === "rows" ? "Your table " : "Your question "), h("a", { href: itemHref(kind === "rows" ? "table" : "question", id) }, rich(name)));
  const lines = [
    ...items.map((change, number) => h("li", about(change), changeLine(change, `c${number}`, titles, inspector))),
    ...conflicts.map((conflict) => h("li", h("p", h("small", "New disagreement "), conflictLink(conflict)))),
  ];
  const more = total > items.length && h("p.footnote", `${total - items.length} more are in the day's digest.`);
  return lines.length > 0 && h("section.card.news", h("h2", "Changed in your wiki"), h("ul.lines", lines), more);
}

function disagreements({ total, items }) {
  return total > 0 && card(format.count(total, "open conflict"), h("ul.links", items.map((each) => h("li", conflictLink(each)))));
}

function topics(stats) {
  const chip = ({ id, name, sources }) =>
    h("a.chip", { href: itemHref("concept", id) }, name, h("span", format.number(sources.reduce((a, b) => a + b))));
  return stats.topics.length > 0 && card("Topics of the last four weeks", h("div.chips", stats.topics.map(chip)));
}
