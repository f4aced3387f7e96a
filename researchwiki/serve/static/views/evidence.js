// The evidence for one statement: the PDF's page with the quote boxed, then scores and provenance.

import { item, request } from "../api.js";
import { fill, h, joined } from "../dom.js";
import * as format from "../format.js";
import { facts, href, obsidianLink, quotation, sourceHref, webLink, withCode } from "../parts.js";

const SCORES = { evidence_quality: "Evidence quality", support: "Support", definiteness: "Definiteness" };
const [LEAST_ZOOM, MOST_ZOOM] = [0.8, 1.25]; // pixels a point, within which the quote is fitted to the viewer
const MARGIN = 1.5; // points between a quote and its box

export class EvidencePanel {
  element = h("aside.evidence", { "aria-label": "Evidence", tabindex: 0 });
  #pages = new Map();

  constructor(paper, vault) {
    this.paper = paper;
    this.vault = vault;
  }

  show(statement, page = statement.evidence[0]?.page) {
    const evidence = statement.evidence.filter((each) => each.page === page || boxesOn(page, each).length);
    const reached = statement.evidence.flatMap((each) => [each, ...(each.pieces ?? [])]);
    const pages = [...new Set(reached.map((each) => each.page).filter(Boolean))];
    const turn = (to) => () => {
      this.show(statement, to);
      this.element.querySelector("[aria-pressed=true]").focus();
    };
    const tab = (to) => h("button.chip", { type: "button", "aria-pressed": String(to === page), onclick: turn(to) }, `Page ${to}`);
    fill(
      this.element,
      h(
        "header",
        h("h2", "Evidence"),
        pages.length > 1 ? pages.map(tab) : page && h("span.muted", `Page ${page}`),
        obsidianLink("a.outward", this.vault, evidence[0]?.link, "In Obsidian"),
        webLink("a.outward", evidence[0]?.pdf_url, "On arXiv"),
        webLink("a.outward", evidence[0]?.video_url, "On YouTube"),
      ),
      this.paper.has_pages && page && this.#viewer(page, evidence),
      h("div.details", evidence.map(quotation), cautions(statement), scores(statement, this.paper), provenance(this.paper)),
    );
  }

  #viewer(number, evidence) {
    const viewer = h("div.viewer", { tabindex: 0, role: "group", "aria-label": `Page ${number} of the PDF` });
    this.#page(number).then(
      ({ image, width, height }) => {
        const places = evidence.flatMap((each) => boxesOn(number, each));
        const boxes = places.map((box) => marker(box, width, height));
        const quoted = evidence.find(({ page, box }) => box && page === number)?.box ?? places[0] ?? [0, 0, width, 0];
        const zoom = Math.min(Math.max((0.88 * viewer.clientWidth) / (quoted[2] - quoted[0]), LEAST_ZOOM), MOST_ZOOM);
        fill(viewer, h("div.sheet", { "--shape": width / height, "--zoomed": `${zoom * width}px` }, image.cloneNode(), boxes));
        if (!boxes.length) return;
        // A quote that is wider than the viewer is shown from its start.
        const [left, top, right, bottom] = quoted.map((edge) => (edge * viewer.firstChild.offsetWidth) / width);
        const centred = (start, end, room) => start - Math.max(8, (room - end + start) / 2);
        viewer.scrollTo(centred(left, right, viewer.clientWidth), centred(top, bottom, viewer.clientHeight));
      },
      (error) => {
        this.#pages.delete(number);
        viewer.replaceWith(h("p.notice", withCode(`${error.message} ${error.cause ?? ""}`)));
      },
    );
    return viewer;
  }

  #page(number) {
    if (!this.#pages.has(number)) this.#pages.set(number, loadPage(this.paper.id, number));
    return this.#pages.get(number);
  }
}

let shownPictures = { id: null, urls: [] };

async function loadPage(id, number) {
  const reply = await request(`${item("sources", id)}/pages/${number}`);
  const url = URL.createObjectURL(await reply.blob());
  if (shownPictures.id !== id) {
    shownPictures.urls.forEach(URL.revokeObjectURL);
    shownPictures = { id, urls: [] };
  }
  shownPictures.urls.push(url);
  const [width, height] = ["Width", "Height"].map((side) => Number(reply.headers.get(`X-Page-${side}`)));
  return { image: h("img", { src: url, alt: `Page ${number}, with the quote boxed` }), width, height };
}

// A record from an earlier release has one box, and no pieces.
function boxesOn(number, evidence) {
  const pieces = evidence.pieces?.length ? evidence.pieces : [evidence];
  return pieces.filter(({ page, box }) => box && page === number).map(({ box }) => box);
}

function marker([left, top, right, bottom], width, height) {
  return h("span.box", {
    "--left": (left - MARGIN) / width,
    "--top": (top - MARGIN / 2) / height,
    "--width": (right - left + 2 * MARGIN) / width,
    "--height": (bottom - top + MARGIN) / height,
  });
}

function cautions(claim) {
  const notes = [
    claim.valid === false && "Its source has been withdrawn or retracted.",
    claim.accepted && "It failed its check, and you accepted it.",
    claim.null_result && "This is a null result.",
    claim.depends_on_retracted?.length > 0 && "It depends on a source that has been retracted.",
    claim.overstates && `The paper's body says less: ${claim.overstates.reason}.`,
    ...(claim.supersedes ?? []).map(({ text }) => `An earlier version said: “${text}”`),
    ...(claim.conflicts ?? []).map((id) => ["Another source disagrees. ", h("a", { href: href("/results", { conflict: id }) }, "See both")]),
  ];
  return notes.map((note) => note && h("p.notice", note));
}

function scores({ scores: given, agreeing_sources: agreeing }, paper) {
  if (!given) return null;
  const share = (thousandths) => (thousandths / 1000).toFixed(2);
  const step = ({ reason, operation, amount }) => {
    const sign = { times: "×", plus: amount < 0 ? "−" : "+", "at most": "≤" }[operation];
    return h("small", format.sentence(reason), h("span", `${sign} ${Math.abs(amount).toFixed(2)}`));
  };
  const row = ([key, name]) =>
    h(
      "li",
      h("span", name),
      h("b", share(given[key].value)),
      h("span.meter", { "--share": given[key].value / 1000 }),
      given[key].steps.map(step),
    );
  const others = agreeing.map((id) => h("a", { href: sourceHref(id) }, format.shortTitle(paper.titles[id] ?? id)));
  return h(
    "section",
    h("h3", `Score ${share(given.composite)}`, h("small", "computed by rule, and not a probability")),
    h("ul.scores", Object.entries(SCORES).map(row)),
    others.length > 0 && h("p.footnote", "Also said by ", joined(others, ", ")),
  );
}

function provenance({ provenance: made, arxiv_version: version }) {
  const writer = made.writer === "extractive" ? "The source's own words, with no model" : (made.model ?? made.writer);
  return h(
    "section",
    h("h3", "Provenance"),
    facts([
      ["Writer", writer],
      ["Critic", made.critic ?? "None"],
      ["Written", `${format.moment(made.written)}${version ? `, from version ${version}` : ""}`],
      ["Checks", `${made.parser}, ${made.verifier}, researchwiki ${made.product}`],
      ["Text", h("code", { title: made.text_sha256 }, `sha256:${made.text_sha256.slice(0, 16)}`)],
    ]),
  );
}
