// The catalogue's templates: by cluster, those never used, near-duplicates, or those found by id.

import { byId, emptyState, make, measured } from "./elements.js";
import { previewsAreOf } from "./previews.js";
import { inOneRow, inSteps, scaleFor, tile } from "./tiles.js";
import { counted, number, percent } from "./words.js";

const HEADING_PX = 194; // beside each group, on a wide screen
const NOTHING = {
  templates: ["No templates yet", "Drop IDML, IDMS or JSON files here. You see them before they are stored."],
  found: ["No such template", "No id in use contains that."],
  unused: ["Every template has been used", "Nothing here is gathering dust."],
  duplicates: ["No near-duplicates", "No two templates are all but the same."],
};
const [shelves, find] = [byId("shelves"), byId("find")];
const viewButtons = [...byId("views").children];
const all = (selector, within = shelves) => [...within.querySelectorAll(selector)];
const total = (templates) => templates.reduce((sum, { usage }) => sum + usage, 0);

let held; // a version's templates, as each view lists them
let view = "clusters";
let open;

/** `onOpen` is called with a template that is pressed, and `onTurn` when another list is asked for. */
export function setUpShelves(onOpen, onTurn) {
  open = onOpen;
  function turn() {
    onTurn();
    // Another list is read from its start, wherever the last one was scrolled to.
    const passed = byId("bar").getBoundingClientRect().bottom - shelves.getBoundingClientRect().top;
    if (passed > 0) scrollBy(0, -passed);
    draw();
  }
  for (const control of viewButtons) {
    control.onclick = () => {
      [view, find.value] = [control.value, ""];
      turn();
    };
  }
  find.oninput = turn;
}

/** Draws a version, and returns its number and its counts, as a status has them. */
export function shelve({ version, templates }, duplicates) {
  const clusters = new Map(templates.map(({ cluster }) => [cluster, []]));
  for (const template of templates) clusters.get(template.cluster).push(template);
  held = {
    templates,
    uses: total(templates),
    clusters: [...clusters.values()].sort((a, b) => total(b) - total(a) || b.length - a.length),
    unused: templates.filter(({ usage }) => !usage).sort((a, b) => a.cluster - b.cluster),
    duplicates,
  };
  previewsAreOf(version);
  scaleFor(document.body, templates);
  byId("toolbar").hidden = !templates.length;
  byId("headline").textContent = templates.length
    ? `${counted(templates.length, "template")} in ${counted(clusters.size, "cluster")}`
    : "The catalogue is empty";
  byId("standfirst").textContent = templates.length
    ? `Used ${counted(held.uses, "time")} in all. Drawn to one scale; open any for a closer look.`
    : "";
  for (const control of viewButtons)
    control.lastElementChild.textContent = number(held[control.value].length);
  redrawInPlace();
  return { version, templates: templates.length, clusters: clusters.size };
}

/** As far as it was drawn before, so that retiring a template does not lose the reader's place. */
function redrawInPlace() {
  const [top, before] = [scrollY, all(".tile")];
  const place = before.indexOf(document.activeElement);
  const groups = new Map(all(".group").map((group) => [titleOf(group), all(".tile", group).length]));
  draw(groups, before.length);
  const after = all(".tile");
  if (place >= 0) (after[place] ?? after.at(-1) ?? shelves).focus({ preventScroll: true });
  scrollTo(0, top);
}

const titleOf = (element) => element.querySelector("h2").textContent;

/** At least `leastTiles` of a plain list; or `leastGroups`, each with its number of tiles by its title. */
function draw(leastGroups = new Map(), leastTiles = 0) {
  const sought = find.value.trim().normalize().toLowerCase();
  const name = !held.templates.length ? "templates" : sought ? "found" : view;
  const items =
    name === "found" ? held.templates.filter(({ id }) => id.toLowerCase().includes(sought)) : held[name];
  const heading = { clusters: clusterHeading, duplicates: duplicatesHeading }[name];
  for (const control of viewButtons) control.ariaPressed = String(control.value === name);
  if (!items.length) {
    shelves.replaceChildren(emptyState(NOTHING[name][0], make("p", {}, NOTHING[name][1])));
  } else if (heading) {
    const room = shelves.clientWidth - (innerWidth < 900 ? 0 : HEADING_PX);
    const group = (members) => {
      const header = heading(members);
      const first = Math.max(inOneRow(members, room), leastGroups.get(titleOf(header)) ?? 0);
      return make("section.group", {}, header, tiles(members, { first, step: 120 }));
    };
    shelves.replaceChildren(
      inSteps(make("div"), items, group, { first: Math.max(leastGroups.size, 6), step: 6, auto: true }),
    );
  } else {
    shelves.replaceChildren(tiles(items, { first: Math.max(leastTiles, 60), step: 60, auto: true }));
  }
}

const tiles = (templates, steps) =>
  inSteps(make("div.tiles"), templates, (template) => tile(template, { open }), steps);

function clusterHeading(members) {
  const share = held.uses ? total(members) / held.uses : 0;
  return make(
    "header",
    {},
    make("h2", {}, `Cluster ${members[0].cluster}`),
    make("p", {}, counted(members.length, "template")),
    make("p", {}, `${counted(total(members), "use")}${share >= 0.005 ? `, ${percent(share)} of all` : ""}`),
    measured(make("div.bar"), { share: total(members) / (total(held.clusters[0]) || 1) }),
  );
}

function duplicatesHeading([keeper, ...rest]) {
  const advice = `${counted(rest.length, "template")} all but the same as this one, which is used most.`;
  return make("header", {}, make("h2", {}, `Like ${keeper.id}`), make("p", {}, advice));
}
