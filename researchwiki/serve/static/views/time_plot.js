// A metric's values by the date of the paper that reports them. A line joins only what was measured alike.

import { h, svg } from "../dom.js";
import * as format from "../format.js";

const COLOURS = 6;
const TICKS = 4;
const LABEL = { width: 0.3, height: 0.09 }; // as shares of the plot
const DAY = 24 * 60 * 60 * 1000;

export const seriesColour = (ranked, number) => (ranked ? `var(--series-${number % COLOURS})` : "var(--muted)");

/** Null unless the rows have two dates. `pointing` gives the attributes by which a point opens its row's evidence. */
export function timePlot({ tables, metric, lower_is_better: isLowerBetter }, keyOf, pointing) {
  const series = tables.map(({ rows, ranked }, number) => ({
    ranked,
    colour: seriesColour(ranked, number),
    points: rows.map((row) => ({ row, time: Date.parse(row.date) })).filter(({ time }) => !Number.isNaN(time)),
  }));
  const points = series.flatMap((each) => each.points);
  if (!hasTwoDates(points)) return null;

  const amounts = roundTicks(points.map(({ row }) => row.amount));
  const [first, last] = [Math.min, Math.max].map((end) => end(...points.map(({ time }) => time)));
  const across = (time) => 0.06 + (0.88 * (time - first)) / (last - first);
  const up = (amount) => (amount - amounts[0]) / (amounts.at(-1) - amounts[0]);
  for (const point of points) Object.assign(point, { x: across(point.time), y: up(point.row.amount) });
  const merit = ({ row }) => (isLowerBetter ? -row.amount : row.amount);
  const records = series.map(({ ranked, points: own }) => (ranked && hasTwoDates(own) ? bestSoFar(own, merit) : []));

  const dot = (colour) => ({ row, x, y }) => {
    const title = `${row.method}: ${row.value}${row.setting ? ` (${row.setting})` : ""}, ${format.day(row.date)}`;
    return h(row.own ? "span.point.own" : "span.point", { title, "--x": x, "--y": y, "--series": colour, ...pointing(keyOf(row)) });
  };
  const line = (steps, number) => {
    const corners = steps.map(({ x, y }, order) => (order ? `H${x}V${1 - y}` : `M${x},${1 - y}`));
    const end = Math.max(...series[number].points.map(({ x }) => x));
    return steps.length > 0 && svg("path", { d: `${corners.join("")}H${end}`, "--series": series[number].colour });
  };
  const named = apart(points.toSorted((a, b) => b.row.own - a.row.own || merit(b) - merit(a)).filter(({ row }) => row.own));
  return h(
    "figure.plot",
    h(
      "div.field",
      { role: "img", "aria-label": `${metric} over time. The tables below have every value.` },
      amounts.map((amount) => h("span.level", { "--y": up(amount) }, h("span", format.number(amount)))),
      dateTicks(first, last).map(([time, text]) => h("span.date", { "--x": across(time) }, text)),
      svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, records.map(line)),
      named.map(({ row, x, y }) => h(x > 0.5 ? "span.name.left" : "span.name", { "--x": x, "--y": y }, row.method)),
      series.map(({ points: own, colour }) => own.map(dot(colour))),
    ),
    h("figcaption", "By the date of the reporting paper, in each table's colour. A hollow point is a baseline.", records.flat().length > 0 && " A line is a table's best so far."),
  );
}

const hasTwoDates = (points) => points.some(({ time }) => time !== points[0].time);

function bestSoFar(points, merit) {
  const steps = [];
  for (const point of points.toSorted((a, b) => a.time - b.time || merit(b) - merit(a))) {
    if (!steps.length || merit(point) > merit(steps.at(-1))) steps.push(point);
  }
  return steps;
}

/** Those whose labels do not cover an earlier one's. */
function apart(points) {
  const middle = ({ x }) => x + (x > 0.5 ? -LABEL.width : LABEL.width) / 2;
  const covers = (a, b) => Math.abs(a.y - b.y) < LABEL.height && Math.abs(middle(a) - middle(b)) < LABEL.width;
  return points.reduce((kept, point) => (kept.some((other) => covers(point, other)) ? kept : [...kept, point]), []);
}

function roundTicks(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least || Math.abs(most) || 1) / TICKS;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => times * unit >= rough);
  const [from, to] = [Math.ceil(least / step) - 1, Math.floor(most / step) + 1];
  return Array.from({ length: to - from + 1 }, (_, number) => Number(((from + number) * step).toPrecision(12)));
}

function dateTicks(first, last) {
  const parts = last - first > 90 * DAY ? { month: "short", year: "numeric" } : { day: "numeric", month: "short" };
  const times = last - first > 2 * DAY ? [first, (first + last) / 2, last] : [first, last];
  return times.map((time) => [time, format.day(new Date(time).toJSON().slice(0, 10), parts)]);
}
