// A page of a PDF, with a quote boxed.

import { item, request, withQuery } from "../api.js";
import { fill, h } from "../dom.js";

const [LEAST_FIT, MOST_FIT] = [0.8, 1.4]; // pixels a point, within which the quote is fitted to the viewer
const ZOOMS = [0.5, 0.7, 1, 1.4, 2, 2.8];
const PAGE_MARGIN = 0.09; // of its width, in which little is printed
const MARGIN = 1.5; // points between a quote and its box
const KEPT_PAGES = 12;
const pages = new Map();

export class PageViewer {
  #level = ZOOMS.indexOf(1);
  #centre = () => {};
  #window = h("div.viewer", { tabindex: 0, role: "group", "aria-label": "The PDF's page" });
  element = h("div.framed", this.#window, h("div.zoom", this.#button(-1, "Zoom out", "−"), this.#button(1, "Zoom in", "+")));

  /** The first of the evidence is what the statement rests on most, and is brought into view. */
  show({ image, width, height }, number, evidence) {
    const boxes = evidence.map((each) => boxesOn(number, each));
    const markers = boxes.map((own, order) => own.map((box) => marker(order ? "span.box" : "span.box.first", box, width, height)));
    const sheet = h("div.sheet", { "--shape": width / height }, image.cloneNode(), markers);
    const quoted = extent(boxes.find(({ length }) => length) ?? [[0, 0, width, 0]]);
    // A cell means nothing without the start of its row.
    const [from, to] = evidence[0].header?.length ? [PAGE_MARGIN * width, (1 - PAGE_MARGIN) * width] : [quoted[0], quoted[2]];
    fill(this.#window, sheet);
    this.#centre = () => {
      const { clientWidth, clientHeight } = this.#window;
      const fit = Math.min(Math.max((0.94 * clientWidth) / (to - from), LEAST_FIT), MOST_FIT);
      sheet.style.width = `${Math.max(fit * width, clientWidth) * ZOOMS[this.#level]}px`;
      const inPixels = (edge) => (edge * sheet.offsetWidth) / width;
      const [left, top, right, bottom] = quoted.map(inPixels);
      // What is wider than the viewer is shown from its start.
      const centred = (start, end, room) => start - Math.max(8, (room - end + start) / 2);
      const [start, end] = [from, to].map(inPixels);
      const across = Math.min(Math.max(centred(start, end, clientWidth), right + 24 - clientWidth), left - 8);
      this.#window.scrollTo(across, centred(top, bottom, clientHeight));
    };
    this.#centre();
  }

  zoom(by) {
    this.#level = Math.min(Math.max(this.#level + by, 0), ZOOMS.length - 1);
    this.#centre();
  }

  #button(by, label, sign) {
    return h("button.icon", { type: "button", "aria-label": label, title: `${label} (${sign})`, onclick: () => this.zoom(by) }, sign);
  }
}

/** Of the version that the link is into. */
export function loadPage(id, number, link) {
  const path = withQuery(`${item("sources", id)}/pages/${number}`, { link: link.split("#")[0] });
  const page = pages.get(path) ?? fetchPage(path, number);
  page.catch(() => pages.delete(path));
  pages.delete(path);
  pages.set(path, page);
  if (pages.size > KEPT_PAGES) {
    const [[oldest, dropped]] = pages;
    pages.delete(oldest);
    dropped.then(({ image }) => URL.revokeObjectURL(image.src), () => {});
  }
  return page;
}

async function fetchPage(path, number) {
  const reply = await request(path);
  const [width, height] = ["Width", "Height"].map((side) => Number(reply.headers.get(`X-Page-${side}`)));
  const src = URL.createObjectURL(await reply.blob());
  return { image: h("img", { src, alt: `Page ${number}, with the quote boxed` }), width, height };
}

// A record from an earlier release has one box, and no pieces.
export function boxesOn(number, evidence) {
  const pieces = evidence.pieces?.length ? evidence.pieces : [evidence];
  return pieces.filter(({ page, box }) => box && page === number).map(({ box }) => box);
}

/** Around the boxes before the first break of column. */
function extent(boxes) {
  const end = boxes.findIndex((box, number) => number && box[3] < boxes[number - 1][1]);
  const column = end < 0 ? boxes : boxes.slice(0, end);
  return [Math.min, Math.min, Math.max, Math.max].map((outermost, side) => outermost(...column.map((box) => box[side])));
}

function marker(selector, [left, top, right, bottom], width, height) {
  return h(selector, {
    "--left": (left - MARGIN) / width,
    "--top": (top - MARGIN / 2) / height,
    "--width": (right - left + 2 * MARGIN) / width,
    "--height": (bottom - top + MARGIN) / height,
  });
}
