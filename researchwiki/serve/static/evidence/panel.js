// The evidence for one statement: the PDF's page with the quote boxed, or the quote in its text.

import { sourceHref } from "../address.js";
import { get, item } from "../api.js";
import { fill, h, joined } from "../dom.js";
import { obsidianLink, table, webLink, withCode } from "../parts.js";
import { rich, typeset } from "../text.js";
import { cautions, provenance, scores } from "./standing.js";
import { PageViewer, boxesOn, loadPage } from "./viewer.js";

const LONGEST_QUOTE = 1000; // UTF-16 units that are sent to find one

export class EvidencePanel {
  #papers = new Map();
  #viewer = new PageViewer();
  #position = h("span.muted.position");
  #body = h("div.body");
  #turn = 0;

  /** `paper` is the one that the view is about, if it is about one. */
  constructor(vault, paper, { step, close }) {
    this.vault = vault;
    this.own = paper;
    if (paper) this.#papers.set(paper.id, paper);
    const button = (selector, label, key, sign, onclick) =>
      h(selector, { type: "button", "aria-label": label, title: `${label} (${key})`, onclick }, sign);
    const header = h(
      "header",
      h("h2", "Evidence"),
      this.#position,
      button("button.icon", "Previous statement", "k", "↑", () => step(-1)),
      button("button.icon", "Next statement", "j", "↓", () => step(1)),
      button("button.icon.close", "Close the evidence", "Esc", "✕", close),
    );
    this.element = h("aside.evidence", { "aria-label": "Evidence", tabindex: 0 }, header, this.#body);
  }

  zoom(by) {
    this.#viewer.zoom(by);
  }

  async show(target, position, page) {
    const turn = ++this.#turn;
    fill(this.#position, position);
    this.element.ariaBusy = "true";
    const draw = await this.#prepare(target, position, page).catch((error) => () => fill(this.#body, notice(error)));
    await typeset();
    if (turn !== this.#turn) return;
    const wasInside = this.#body.contains(document.activeElement);
    draw();
    this.element.ariaBusy = null;
    if (wasInside) (this.#body.querySelector("[aria-pressed=true]") ?? this.element).focus({ preventScroll: true });
  }

  /** All is fetched before anything is drawn, so one statement's page never stands above another's words. */
  async #prepare(target, position, askedPage) {
    const paper = await this.#paper(target.source);
    const stated = paper.claims.find(({ id }) => id === target.claim) ?? paper.results[target.result];
    const all = stated?.evidence ?? (await Promise.all(target.evidence.map((each) => placed(paper, each))));
    const pages = [...new Set(all.flatMap((each) => [each, ...(each.pieces ?? [])]).map(({ page }) => page).filter(Boolean))];
    const page = askedPage ?? pages[0];
    const evidence = all.filter((each) => !each.page || each.page === page || boxesOn(page, each).length);
    const picture = paper.has_pages && page && (await loadPage(paper.id, page, evidence[0].link).catch((error) => error));
    const quote = (group) => {
      if (isRow(group[0])) return quotedRows(group, group[0] === all[0] ? stated?.column : null);
      return picture?.image ? quotation(group[0]) : inItsText(paper, group[0]);
    };
    const byTable = Map.groupBy(evidence, (each) => (isRow(each) ? `${each.link} ${each.header}` : each));
    const quotes = await Promise.all([...byTable.values()].map(quote));

    const tab = (to) => h("button.chip", { type: "button", "aria-pressed": String(to === page), onclick: () => this.show(target, position, to) }, `Page ${to}`);
    const where = h(
      "div.where",
      paper !== this.own && h("a.cited", { href: sourceHref(paper.id, { at: stated && keyOf(paper, stated) }) }, rich(paper.title)),
      pages.length > 1 ? pages.map(tab) : page && h("span.muted", `Page ${page}`),
      h(
        "span.away",
        obsidianLink("a.outward", this.vault, evidence[0]?.link, "In Obsidian"),
        webLink("a.outward", evidence[0]?.pdf_url, "On arXiv"),
        webLink("a.outward", evidence[0]?.video_url, "On YouTube"),
      ),
    );
    const about = stated && [cautions(stated), scores(stated, paper), provenance(paper)];
    const details = h("div.details", picture instanceof Error && notice(picture), quotes, about);
    const said = stated && h("p.said", statementText(stated));
    return () => {
      fill(this.#body, said, where, picture?.image && this.#viewer.element, details);
      this.element.scrollTo(0, 0);
      if (picture?.image) this.#viewer.show(picture, page, evidence);
      const cell = details.querySelector("td.used");
      cell?.closest(".scrolls").scrollTo(cell.offsetLeft + cell.offsetWidth + 24 - cell.closest(".scrolls").clientWidth, 0);
    };
  }

  async #paper(id) {
    if (!this.#papers.has(id)) this.#papers.set(id, await get(item("sources", id)));
    return this.#papers.get(id);
  }
}

/** A claim by its id, and a result by its place. */
export const keyOf = (paper, statement) => statement.id ?? `r${paper.results.indexOf(statement)}`;

export function statementText({ label, text, value, method, dataset, metric, setting }) {
  if (text) return [label && h("b", rich(label), ": "), rich(text)];
  return [h("b", rich(value)), " ", rich(method), " ", h("span.muted", rich(joined([dataset, metric, setting], " · ").join("")))];
}

const notice = (error) => h("p.notice", withCode(`${error.message} ${error.cause ?? ""}`));
const isRow = ({ quote, header }) => header?.length === quote.split(" | ").length;

/** Null where the full text is absent, as in a clone. */
function context(paper, { link, quote }) {
  const asked = { link, quote: quote.slice(0, LONGEST_QUOTE).toWellFormed() };
  return get(`${item("sources", paper.id)}/context`, asked).catch(() => null);
}

/** A search's passage comes with no boxes. */
async function placed(paper, evidence) {
  return "box" in evidence || !paper.has_pages ? evidence : { ...evidence, pieces: (await context(paper, evidence))?.pieces };
}

const quotation = ({ quote }) => h("blockquote", rich(quote));

/** Rows of one table, under its column names. The first has the number in `column`. */
function quotedRows(rows, column) {
  const columns = rows[0].header.map((name, number) => [name && rich(name), number === column && "used"]);
  return table("table.quoted", "The quoted rows", columns, rows.map(({ quote }) => quote.split(" | ").map((cell) => rich(cell))));
}

async function inItsText(paper, evidence) {
  const found = evidence.quote.length <= LONGEST_QUOTE && (await context(paper, evidence));
  if (!found) return quotation(evidence);
  const text = h("blockquote", rich(found.before), h("mark", rich(found.quote)), rich(found.after));
  return h("figure.context", found.section.length > 0 && h("figcaption", rich(found.section.join(" › "))), text);
}
