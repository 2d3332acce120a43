// The catalogue page: templates by cluster, those never used, and near-duplicates.

import { call } from "./api.js";
import {
  byId,
  counted,
  emptyState,
  errorState,
  make,
  measured,
  number,
  percent,
  takeFiles,
} from "./elements.js";
import { inspect } from "./inspect.js";
import { setUpMasthead } from "./masthead.js";
import { previewsAreOf } from "./previews.js";
import { isWorking, stateOf } from "./state.js";
import { inOneRow, inSteps, scaleFor, tile } from "./tiles.js";
import { upload } from "./upload.js";

const [BUSY_POLL_MS, IDLE_POLL_MS] = [1000, 30_000];
const HEADING_PX = 194; // beside each group, on a wide screen
const NOTHING = {
  templates: ["No templates yet", "Drop IDML, IDMS or JSON files here. You see them before they are stored."],
  found: ["No such template", "No id in use contains that."],
  unused: ["Every template has been used", "Nothing here is gathering dust."],
  duplicates: ["No near-duplicates", "No two templates are all but the same."],
};
const [shelves, find] = [byId("shelves"), byId("find")];
const viewButtons = [...byId("views").children];
const total = (templates) => templates.reduce((sum, { usage }) => sum + usage, 0);

let held = null; // a version's templates, as each view lists them
let view = "clusters";
let owed = true; // whether to load the next version: uses alone should not redraw the page under a reader
let lastState = "";
let poll;

async function refresh() {
  clearTimeout(poll);
  let wait = IDLE_POLL_MS;
  try {
    // The templates are served from memory, so they can be shown even when the status cannot.
    if (!held) await load();
    const status = await call("status");
    showState(status);
    const differs = status.templates !== held.templates.length || status.clusters !== held.clusters.length;
    if ((owed || differs) && status.version !== held.version) await load();
    const behind = status.version !== held.version;
    owed &&= isWorking(status) || behind;
    if (isWorking(status) || (behind && (owed || differs))) wait = BUSY_POLL_MS;
    byId("trouble").replaceChildren();
  } catch (error) {
    if (!held) {
      byId("headline").textContent = "The catalogue cannot be shown";
      shelves.replaceChildren();
    }
    complain(error, refresh);
  }
  shelves.ariaBusy = "false";
  clearTimeout(poll);
  poll = setTimeout(refresh, wait);
}

const complain = (error, again) => byId("trouble").replaceChildren(errorState(error, again));

function changed(sentence = "") {
  byId("said").textContent = sentence;
  owed = true;
  refresh();
}

function showState(status) {
  if (lastState === JSON.stringify(status)) return;
  lastState = JSON.stringify(status);
  const focused = byId("state").contains(document.activeElement) && document.activeElement.id;
  byId("state").replaceChildren(...stateOf(status, () => changed(), complain));
  if (focused) byId(focused)?.focus();
}

async function load() {
  const [{ version, templates }, { groups }] = await Promise.all([call("templates"), call("duplicates")]);
  const clusters = new Map();
  for (const template of templates) {
    if (!clusters.has(template.cluster)) clusters.set(template.cluster, []);
    clusters.get(template.cluster).push(template);
  }
  held = {
    version,
    templates,
    uses: total(templates),
    clusters: [...clusters.values()].sort((a, b) => total(b) - total(a) || b.length - a.length),
    unused: templates.filter(({ usage }) => !usage).sort((a, b) => a.cluster - b.cluster),
    duplicates: groups,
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
}

/** As far down as it was drawn before, so that retiring a template does not lose the reader's place. */
function redrawInPlace() {
  const [top, groups, tiles] = [
    scrollY,
    ...[".group", ".tile"].map((kind) => shelves.querySelectorAll(kind).length),
  ];
  const focused = shelves.contains(document.activeElement);
  draw(groups, tiles);
  if (focused) shelves.focus({ preventScroll: true });
  scrollTo(0, top);
}

function draw(leastGroups = 0, leastTiles = 0) {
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
    const group = (members) =>
      make(
        "section.group",
        {},
        heading(members),
        tiles(members, { first: inOneRow(members, room), step: 120 }),
      );
    shelves.replaceChildren(
      inSteps(make("div"), items, group, { first: Math.max(leastGroups, 6), step: 6, auto: true }),
    );
  } else {
    shelves.replaceChildren(tiles(items, { first: Math.max(leastTiles, 60), step: 60, auto: true }));
  }
}

function tiles(templates, steps) {
  const open = (template) => inspect(template, changed);
  return inSteps(make("div.tiles"), templates, (template) => tile(template, { open }), steps);
}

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

for (const control of viewButtons) {
  control.onclick = () => {
    [view, find.value] = [control.value, ""];
    draw();
  };
}
find.oninput = () => draw();
takeFiles(byId("template-files"), (files) => upload(files, changed));
setUpMasthead();
refresh();
