// Long lists that are built as they are scrolled to, so that a large catalogue opens as fast as a small one.

import { button, make, measured } from "./elements.js";
import { proof } from "./previews.js";
import { number, uses } from "./words.js";

const [LEAST_TILE_PX, MAT_PX, GAP_PX, MORE_PX] = [68, 8, 14, 90];

const nearScreen = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && target.click()),
  { rootMargin: "600px", scrollMargin: "600px" },
);

/** Draws `first` items, and `step` more at each press of a button; with `auto`, scrolling presses it. */
export function inSteps(container, items, draw, { first, step = first, auto = false }) {
  let done = 0;
  const more = button("", () => advance(step), ".more");
  function advance(count) {
    const focused = document.activeElement === more;
    const drawn = items.slice(done, (done += count)).map(draw);
    more.before(...drawn);
    if (focused) (drawn[0].querySelector("button") ?? drawn[0]).focus();
    more.textContent = `${number(items.length - done)} more`;
    nearScreen.unobserve(more); // observed anew, it reports again if it is still in sight
    if (done >= items.length) more.remove();
    else if (auto) nearScreen.observe(more);
  }
  container.append(more);
  advance(first);
  return container;
}

/** `open` makes it a button. */
export function tile(template, { note = uses(template), open } = {}) {
  const parts = [
    make("span.stage", {}, proof(template)),
    make("b", { title: template.id }, template.id),
    make("span.note", {}, note),
  ];
  return open ? button(parts, () => open(template), ".tile") : make("div.tile", {}, parts);
}

/** The common scale: all but the few largest templates fit a shelf of the usual height. */
export function scaleFor(element, templates) {
  const sides = templates.map(({ width, height }) => Math.max(width / 1.5, height)).sort((a, b) => a - b);
  return measured(element, { tall: sides[Math.floor(0.9 * sides.length)] ?? 200 });
}

/** About how many tiles fit in `room` pixels, with the button for the rest. */
export function inOneRow(templates, room) {
  const style = getComputedStyle(document.body);
  const pixelsPerMm = parseFloat(style.getPropertyValue("--shelf")) / style.getPropertyValue("--tall");
  let taken = MORE_PX;
  const over = templates.findIndex(({ width }) => {
    taken += Math.max(width * pixelsPerMm + MAT_PX, LEAST_TILE_PX) + GAP_PX;
    return taken > room;
  });
  return over < 0 ? templates.length : Math.max(over, 1);
}
