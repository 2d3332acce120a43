// Previews are fetched as they near the screen, in batches: an <img> could not carry the token.
// They are then shown as images, in which no script can run.

import { call, callUntilAnswered, RETRY_MS } from "./api.js";
import { make, measured } from "./elements.js";

const BATCH = 40;
const drawn = new Map(); // by id
const templates = new WeakMap(); // by the element that waits for its preview
const wanted = new Set();
let version = null;
let fetching = false;

const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries)
      isIntersecting ? wanted.add(target) : wanted.delete(target);
    fetchWanted();
  },
  { rootMargin: "400px", scrollMargin: "400px" },
);

/** A later version may have replaced any template. */
export function previewsAreOf(served) {
  if (served !== version) drawn.clear();
  version = served;
}

/** Paper of a template's proportions, on which its preview appears. One with `elements` is not stored yet. */
export function proof(template) {
  const paper = blankProof(template);
  if (!template.elements && drawn.has(template.id)) {
    show(paper, template, drawn.get(template.id));
  } else {
    templates.set(paper, template);
    nearScreen.observe(paper);
  }
  return paper;
}

/** The same, with each element outlined and named. */
export function labelledProof(template) {
  const paper = blankProof(template);
  callUntilAnswered("previews", { body: { ids: [template.id], labels: true } }).then(
    ({ previews }) => show(paper, template, previews[0]),
    () => show(paper, template, null),
  );
  return paper;
}

const blankProof = ({ width, height }) => measured(make("span.proof"), { width, height });

function show(paper, { id }, svg) {
  const src = svg && `data:image/svg+xml,${encodeURIComponent(svg)}`;
  paper.replaceChildren(src ? make("img", { src, alt: `Template ${id}` }) : make("span", {}, "No preview"));
}

async function fetchWanted() {
  if (fetching) return;
  fetching = true;
  while (wanted.size) {
    const isStored = (paper) => !templates.get(paper).elements;
    const stored = isStored([...wanted][0]);
    await fetchBatch([...wanted].filter((paper) => isStored(paper) === stored).slice(0, BATCH), stored);
  }
  fetching = false;
}

async function fetchBatch(papers, stored) {
  const asked = papers.map((paper) => templates.get(paper));
  // An upload is labelled, to show how its frames were read.
  const body = stored ? { ids: asked.map(({ id }) => id) } : { templates: asked, labels: true };
  const asOf = version;
  const reply = await call("previews", { body }).catch(() => null);
  papers.forEach((paper, place) => {
    const template = asked[place];
    const svg = reply?.previews[place];
    wanted.delete(paper);
    nearScreen.unobserve(paper);
    show(paper, template, svg);
    if (svg && stored && asOf === version) drawn.set(template.id, svg);
    if (!reply) setTimeout(() => paper.isConnected && nearScreen.observe(paper), RETRY_MS);
  });
}
