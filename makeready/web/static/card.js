// One recommended template: its preview, how the story fits it, why it is offered, and "Use this".

import { call } from "./api.js";
import { button, byId, counted, make, measured, percent, size } from "./elements.js";
import { proof } from "./previews.js";

let uses = new Map(); // this story's, by template

export function forgetUses() {
  uses = new Map();
}

export function card(template) {
  const { id, columns, fit, why, changes } = template;
  const reason = changes
    ? make(
        "ul.changes",
        {},
        changes.map((change) => make("li", {}, change)),
      )
    : make("p.why", {}, ...clauses(why));
  const element = make(
    "li.card",
    { template },
    make("div.stage", {}, proof(template)),
    make(
      "div.slug",
      {},
      make("h3", {}, id),
      make("p", {}, `${counted(columns, "column")}, ${size(template)}`),
    ),
    make("dl.gauges", {}, gauges(fit)),
    reason,
  );
  element.dataset.id = id;
  element.append(useButton(id, element, changes ? "Use anyway" : "Use this"));
  return element;
}

/** The reason, and in smaller type the fit, which the gauges mostly show. */
function clauses(why) {
  const end = why.lastIndexOf("; ") + 2;
  return end < 2 ? [why] : [why.slice(0, end), make("small", {}, why.slice(end))];
}

function gauges({ body, photos = [] }) {
  const crops = photos.filter(({ crop_loss }) => crop_loss !== null);
  return [
    body?.fill != null && gauge("Fill", body.fill, body.fits),
    ...crops.map(({ photo, crop_loss, fits }) => gauge(`Crop ${photo + 1}`, crop_loss, fits)),
  ];
}

function gauge(name, share, fits) {
  const bar = measured(make("dd.bar", { ariaHidden: "true" }), { share: Math.min(share, 1) });
  return make(fits ? "div" : "div.misfit", {}, make("dt", {}, name), bar, make("dd", {}, percent(share)));
}

/** However often it is pressed or redrawn, a story's use of a template has one event id, and counts once. */
function useButton(id, element, label) {
  if (!uses.has(id)) uses.set(id, { event: eventId(), state: "unused", problem: "" });
  const use = uses.get(id);
  const problem = make("p.problem", { role: "alert" });
  const control = button("", async () => {
    if (use.state !== "unused") return;
    set({ state: "sending", problem: "" });
    const editor = byId("editor").value.trim() || undefined;
    try {
      await call("uses", { body: { event_id: use.event, template: id, editor } });
      set({ state: "used" });
    } catch (error) {
      set({ state: "unused", problem: `Not recorded. ${error.message}` });
    }
  });
  const set = (changes) => Object.assign(use, changes).draw();
  use.draw = () => {
    control.textContent = { unused: label, sending: "Recording…", used: "Used ✓" }[use.state];
    control.ariaLabel = `${control.textContent}: template ${id}`;
    control.ariaDisabled = String(use.state !== "unused"); // `disabled` would drop the keyboard's focus
    element.classList.toggle("used", use.state === "used");
    problem.textContent = use.problem;
  };
  use.draw();
  return make("div.choice", {}, control, problem);
}

// `crypto.randomUUID` is missing from pages served over plain HTTP to another machine.
function eventId() {
  const words = crypto.getRandomValues(new Uint32Array(4));
  return `page-${[...words].map((word) => word.toString(16).padStart(8, "0")).join("")}`;
}
