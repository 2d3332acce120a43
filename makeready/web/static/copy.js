// The story, its photos and its space, read from the page as a request.

import { call } from "./api.js";
import { button, byId, make, number, remembered } from "./elements.js";
import { forgetUses } from "./card.js";
import { clearPhotos, photoSizes, setUpPhotos } from "./photos.js";

const PARTS = { title: "Headline", subtitle: "Subtitle", lead: "Lead", quote: "Quote", body: "Body" };
const SLOT = { columns: "columns", max_width: "width", max_height: "height" };
const story = byId("story");
const neighbours = new Set();
let counting = { text: "", lengths: {} };

export function setUpCopy(changed) {
  setUpPhotos(changed);
  for (const id of ["story", "with-photo", "section", "variety", "editor", ...Object.values(SLOT)]) {
    byId(id).addEventListener("input", changed);
  }
  byId("copy").onsubmit = (event) => event.preventDefault();
  byId("editor").value = remembered.get("editor");
  byId("editor").addEventListener("input", ({ target }) => remembered.set("editor", target.value));
  // Pasting over everything, or into an empty box, begins another story.
  story.addEventListener("beforeinput", () => {
    if (story.selectionEnd - story.selectionStart === story.textLength) forgetUses();
  });
  byId("new-story").onclick = () => {
    story.value = "";
    clearPhotos();
    forgetUses();
    story.focus();
    changed();
  };
  byId("beside").onchange = ({ target }) => {
    if (target.value.trim()) neighbours.add(target.value.trim());
    target.value = "";
    drawNeighbours(changed);
  };
}

export function offerSections(sections) {
  byId("section").append(...sections.map((section) => new Option(section, section)));
}

export async function readRequest() {
  const { value, max } = byId("variety");
  const request = {
    method: "spread",
    keep: (max - value) / max,
    slot: Object.fromEntries(Object.entries(SLOT).map(([field, id]) => [field, limit(byId(id))])),
    section: byId("section").value || undefined,
    beside: [...neighbours],
    editor: byId("editor").value.trim() || undefined,
  };
  const [text, photos] = [story.value.trim(), photoSizes()];
  if (text || photos.length) request.article = { ...(await lengthsOf(text)), photos };
  if (photos.length && byId("with-photo").checked) request.require = { photo: true };
  return request;
}

export function showCounts(article = {}) {
  const counts = Object.entries(PARTS)
    .filter(([part]) => article[`${part}_chars`])
    .map(([part, name]) =>
      make("div", {}, make("dt", {}, name), make("dd", {}, number(article[`${part}_chars`]))),
    );
  byId("counts").replaceChildren(...counts);
}

async function lengthsOf(text) {
  if (text === counting.text) return counting.lengths;
  const lengths = text ? await call("article", { body: { text } }) : {};
  counting = { text, lengths };
  return lengths;
}

function limit(input) {
  if (!input.validity.valid)
    throw new Error(`${input.labels[0].textContent.trim()}: ${input.validationMessage}`);
  return input.value ? input.valueAsNumber : undefined;
}

function drawNeighbours(changed) {
  const chips = [...neighbours].map((id) => {
    const chip = button(`${id} ×`, () => {
      neighbours.delete(id);
      byId("beside").focus();
      drawNeighbours(changed);
    });
    return make("li", {}, Object.assign(chip, { ariaLabel: `Remove ${id} from the page` }));
  });
  byId("neighbours").replaceChildren(...chips);
  changed();
}
