// One recommended template: its preview, how the story fits it, why it is offered, and "Use this".

import { choiceOf, choose } from "./choices.js";
import { editor } from "./copy.js";
import { button, make, measured } from "./elements.js";
import { proof } from "./previews.js";
import { dimensions, percent } from "./words.js";

export function card(template) {
  const { id, fit, why, changes } = template;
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
    make("div.slug", {}, make("h3", {}, id), make("p", {}, dimensions(template))),
    make("dl.gauges", {}, gauges(fit)),
    reason,
  );
  element.dataset.id = id;
  offerUse(id, element, changes ? "Use anyway" : "Use this");
  return element;
}

export function showChoices() {
  for (const element of document.querySelectorAll(".card")) element.showChoice();
}

/** The reason, and in smaller type the fit, which the gauges mostly show. */
function clauses(why) {
  const end = why.lastIndexOf("; ") + 2;
  return end < 2 ? [why] : [why.slice(0, end), make("small", {}, why.slice(end))];
}

function gauges({ body, photos = [] }) {
  const crops = photos.filter(({ crop_loss }) => crop_loss !== null);
  return [
    // Not from `fill`: that is rounded already, and rounded again it can differ from the sentence below.
    body?.capacity > 0 && gauge("Fill", body.fits, body.chars, body.capacity),
    ...crops.map(({ photo, crop_loss, fits }) => gauge(`Crop ${photo + 1}`, fits, crop_loss)),
  ];
}

function gauge(name, fits, part, whole = 1) {
  const bar = measured(make("dd.bar", { ariaHidden: "true" }), { share: Math.min(part / whole, 1) });
  const figure = make("dd", {}, percent(part, whole));
  return make(fits ? "div" : "div.misfit", {}, make("dt", {}, name), bar, figure);
}

/** "Undo" is a button apart, so that a double click does not take back its own choice. */
function offerUse(id, element, label) {
  const use = button("", () => choose(id, editor()));
  const takeBack = button("Undo", () => choiceOf(id).undo(), ".quiet");
  const trouble = make("p.problem", { role: "alert" });
  element.append(make("div.choice", {}, use, takeBack, trouble));
  element.showChoice = () => {
    const { used = false, undo, problem = "" } = choiceOf(id);
    use.textContent = used ? "Used ✓" : label;
    use.ariaLabel = `${use.textContent}: template ${id}`;
    use.ariaDisabled = String(used); // `disabled` would drop the keyboard's focus
    if (!undo && document.activeElement === takeBack) use.focus();
    takeBack.hidden = !undo;
    element.classList.toggle("used", used);
    if (trouble.textContent !== problem) trouble.textContent = problem; // or it is read out at each try
  };
  element.showChoice();
}
