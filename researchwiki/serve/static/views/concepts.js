// The concepts, and what a model has explained of one of them or of the whole wiki.

import { href, itemHref } from "../address.js";
import { get, item } from "../api.js";
import { finder, pager } from "../controls.js";
import { h, joined } from "../dom.js";
import { Inspector } from "../evidence/inspector.js";
import * as format from "../format.js";
import { empty, heading, sourceLink, sourceRow, withCode } from "../parts.js";
import { rich } from "../text.js";

const PAGE = 60;
const SOURCES = 10;
const PARTS = { summary: "In brief", themes: "Themes", approaches: "Approaches", findings: "Where it stands", differences: "Where results differ", limits: "Limits and open questions" };

const toConcepts = () => h("a", { href: href("/concepts") }, "Concepts");

export async function concepts(route, health) {
  const { find, offset } = route.query;
  const [found, whole] = await Promise.all([get("/concepts", { q: find, offset, limit: PAGE }), get("/explanations", { whole_wiki: true })]);
  const tile = ({ id, name, kind, papers, explanation: explained }) =>
    h(
      "li",
      h(
        "a.tile",
        { href: itemHref("concept", id) },
        h("b", rich(name)),
        h("small", `${format.sentence(kind)} · ${format.count(papers, "paper")} `, explained && h("span.badge.good", "Explained")),
      ),
    );
  return h(
    "div",
    heading(health.topic, "Concepts", h("p.muted", `${format.count(found.total, "concept")}, those in the most papers first.`)),
    h("div.filters", finder(route, "Name"), whole.items.map(({ id, name }) => h("a.button.primary", { href: itemHref("explanation", id) }, name))),
    found.total ? h("ul.grid", found.items.map(tile)) : empty("No concept", find ? "None has that name." : "One appears when two sources share it."),
    pager(route, found.total, PAGE),
  );
}

export async function concept(route, health) {
  const [found, sources] = await Promise.all([get(item("concepts", route.id)), get("/sources", { concept: route.id, limit: SOURCES })]);
  const explained = found.explanation && (await get(item("explanations", found.explanation)));
  const inspector = new Inspector(health, { docked: Boolean(explained) });
  const aliases = found.aliases.length > 0 && ` Also called ${found.aliases.join(", ")}.`;
  const view = h(
    "article.narrow.prose",
    heading(toConcepts(), found.name, h("p.muted", `${format.sentence(found.kind)}, in ${format.count(found.papers, "paper")}.`, aliases)),
    explained ? sentences(explained, inspector) : h("p.muted", withCode("Not explained yet. With a model, `researchwiki upkeep` does that.")),
    h("section", h("h2", "Newest papers"), h("ol.sources", sources.items.map((each) => sourceRow(each, health.vault)))),
    sources.total > SOURCES && h("p.pager", h("a.button", { href: href("/library", { concept: route.id }) }, `All ${format.number(sources.total)} papers`)),
  );
  return inspector.around(view);
}

export async function explanation(route, health) {
  const found = await get(item("explanations", route.id));
  const inspector = new Inspector(health, { docked: true });
  return inspector.around(h("article.prose", heading(toConcepts(), found.name), sentences(found, inspector)));
}

function sentences({ sentences: all, titles, behind, model, critic }, inspector) {
  const line = (said) =>
    h(
      "li",
      said.label && h("b", rich(said.label), ". "),
      rich(said.text),
      inspector.citations(`s${all.indexOf(said)}`, said.evidence, titles),
      said.read_in_order.length > 0 && h("p.order", "Read in this order: ", joined(said.read_in_order.map((id) => sourceLink("a", id, titles)), " → ")),
    );
  const byPart = Map.groupBy(all, ({ part }) => part);
  return [
    behind > 0 && h("p.notice", `This explanation is ${format.count(behind, "paper")} behind.`),
    Object.entries(PARTS).map(([part, name]) => byPart.has(part) && h("section", h("h2", name), h("ul.sentences", byPart.get(part).map(line)))),
    h("p.footnote", `Written by ${model}. Code checked each number and name`, critic && `, and ${critic} read each sentence against its quotes`, "."),
  ];
}
