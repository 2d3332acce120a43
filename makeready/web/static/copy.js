// The story, its photos and its space, read from the page as a request.

import { call } from "./api.js";
import { endStory, recogniseStory } from "./choices.js";
import { draft, keep } from "./draft.js";
import { byId, make } from "./elements.js";
import { setUpNeighbours } from "./neighbours.js";
import { clearPhotos, photoSizes, setUpPhotos } from "./photos.js";
import { inBrowser } from "./storage.js";
import { number } from "./words.js";

const PARTS = { title: "Headline", subtitle: "Subtitle", lead: "Lead", quote: "Quote", body: "Body" };
const SLOT = { columns: "columns", max_width: "width", max_height: "height" };
const FIELDS = ["story", "with-photo", "section", "variety", ...Object.values(SLOT)];
const story = byId("story");
let counting = { text: "", lengths: {} };

export const editor = () => byId("editor").value.trim() || undefined;

export function setUpCopy(changed) {
  setUpPhotos(changed);
  setUpNeighbours(changed);
  offerSections([]);
  for (const field of FIELDS.map(byId)) {
    const property = field.type === "checkbox" ? "checked" : "value";
    field[property] = draft.fields[field.id] ?? field[property];
    field.oninput = () => {
      keep({ fields: { ...draft.fields, [field.id]: field[property] } });
      changed();
    };
  }
  byId("copy").onsubmit = (event) => event.preventDefault();
  byId("editor").value = inBrowser.get("editor");
  byId("editor").oninput = ({ target }) => {
    inBrowser.set("editor", target.value);
    changed();
  };
  // Pasting over everything, or into an empty box, begins another story.
  story.addEventListener("beforeinput", () => {
    if (story.selectionEnd - story.selectionStart === story.textLength) endStory(story.value.trim());
  });
  story.addEventListener("input", () => recogniseStory(story.value.trim()));
  byId("new-story").onclick = () => {
    endStory(story.value.trim());
    clearPhotos();
    story.value = "";
    story.oninput();
    story.focus();
  };
}

/** The one that is chosen stays on offer, whatever the catalogue now has. */
export function offerSections(sections) {
  const chosen = draft.fields.section ?? "";
  const options = [...new Set(["", ...sections, chosen])].map(
    (section) => new Option(section || "any", section, false, section === chosen),
  );
  byId("section").replaceChildren(...options);
}

export async function readRequest() {
  const { value, max } = byId("variety");
  const request = {
    method: "spread",
    keep: (max - value) / max,
    slot: Object.fromEntries(Object.entries(SLOT).map(([field, id]) => [field, limit(byId(id))])),
    section: byId("section").value || undefined,
    beside: draft.neighbours,
    editor: editor(),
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
