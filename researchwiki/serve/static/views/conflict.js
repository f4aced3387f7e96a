// One conflict: what each paper says, in its words, and how their set-ups differ.

import { href } from "../address.js";
import { get, item } from "../api.js";
import { h } from "../dom.js";
import { Inspector } from "../evidence/inspector.js";
import * as format from "../format.js";
import { card, heading, scrolling, sourceLink } from "../parts.js";
import { rich } from "../text.js";

export const statusBadge = ({ status }) => h(status === "open" ? "span.badge.warning" : "span.badge", format.sentence(status));

/** The places of the sides, in the groups that disagree. */
export function disputes({ sides, pairs }) {
  const isPairedOff = pairs.flat().length === sides.length && new Set(pairs.flat()).size === sides.length;
  return isPairedOff ? pairs : [[...sides.keys()]];
}

export async function conflict(route, health) {
  const found = await get(item("conflicts", route.id));
  const inspector = new Inspector(health, { docked: true });
  const side = ({ source, claim, result, text, quotes, date, evidence }, number) =>
    h(
      "li",
      h("h3", sourceLink("a.clamped", source, found.titles)),
      h("small", format.day(date)),
      result ? [h("p.amount", rich(result.value)), h("p", rich(`${result.method}, ${result.metric}`))] : h("p", rich(text)),
      (quotes.length ? quotes : evidence.map(({ quote }) => quote)).map((quote) => h("blockquote", rich(quote))),
      inspector.opener("button.cite", `side${number}`, { source, evidence, ...(result ? { result: result.result } : { claim }) }, `Evidence, ${format.place(evidence[0]?.page)}`),
    );
  const judged = found.judge && ` ${found.judge} judged it a real disagreement, from the quotes alone.`;
  return inspector.around([
    heading(h("a", { href: href("/results") }, "Conflicts"), found.title, h("p.muted", statusBadge(found), ` Since ${format.day(found.since)}.`, judged)),
    card("What each says", disputes(found).map((places) => h("ul.sides", places.map((place) => side(found.sides[place], place))))),
    card("Their set-ups", setups(found)),
  ]);
}

function setups({ sides: all, differences, titles }) {
  const sides = [...new Map(all.map((side) => [JSON.stringify([side.source, side.setup]), side])).values()];
  const differing = new Set(differences.map(({ aspect }) => aspect));
  const aspects = [...new Set([...differing, ...sides.flatMap(({ setup }) => Object.keys(setup))])];
  const row = (aspect) =>
    h(
      differing.has(aspect) ? "tr.differs" : "tr",
      h("th", { scope: "row" }, aspect),
      sides.map(({ setup }) => h("td", setup[aspect] ? rich(setup[aspect]) : h("i.muted", "not stated"))),
    );
  const head = h("tr", h("td"), sides.map(({ source }) => h("th", { scope: "col" }, sourceLink("a.clamped", source, titles))));
  const verdict = differing.size
    ? [h("b", "What differs: "), [...differing].join(", ").toLowerCase(), "."]
    : "Nothing differs that the quoted passages state. Each paper's section on its set-up may tell more.";
  return [h("p", verdict), aspects.length > 0 && scrolling("Set-ups", h("table.setups", h("thead", head), h("tbody", aspects.map(row))))];
}
