// The editor's page: the list follows each edit, and "More" adds to it.

import { call } from "./api.js";
import { card, showChoices } from "./card.js";
import { watchChoices } from "./choices.js";
import { offerSections, readRequest, setUpCopy, showCounts } from "./copy.js";
import { byId, emptyState, make } from "./elements.js";
import { setUpMasthead } from "./masthead.js";
import { sendLeftovers } from "./outbox.js";
import { previewsAreOf } from "./previews.js";
import { drawToOneScale } from "./scale.js";
import { clearTrouble, showTrouble } from "./trouble.js";
import { counted } from "./words.js";

const PAUSE_MS = 120;
const [results, fitting, nearMisses] = ["results", "fitting", "near-misses"].map(byId);
const OBSTACLES = {
  section: "No template suits this section.",
  slot: "No template is small enough for the free space.",
  require: "No template for this space carries a photo.",
  article: "No template takes this story as it stands.",
};

let shown = null; // the request, and every template listed for it
let turn = 0; // a reply is dropped if the story has changed since it was asked for
let pause;

function follow() {
  const mine = ++turn;
  results.ariaBusy = "true";
  clearTimeout(pause);
  pause = setTimeout(() => attempt(mine, listAnew, follow), PAUSE_MS);
}

function more() {
  if (results.ariaBusy === "true" || !shown) return;
  results.ariaBusy = "true";
  attempt(turn, listMore, more);
}

async function attempt(mine, ask, again) {
  try {
    const draw = await ask();
    if (mine !== turn) return;
    clearTrouble();
    draw();
  } catch (error) {
    if (mine !== turn) return;
    if (ask === listAnew) withdraw();
    showTrouble(error, again);
  }
  results.ariaBusy = "false";
}

async function listAnew() {
  const request = await readRequest();
  const reply = await call("recommend", { body: request });
  return () => {
    const focused = document.activeElement.closest(".card")?.dataset.id;
    showCounts(request.article);
    clear();
    shown = { request, listed: [] };
    append(reply);
    announce(request, reply);
    [...results.querySelectorAll(".card")]
      .find(({ dataset }) => dataset.id === focused)
      ?.querySelector("button")
      .focus();
  };
}

async function listMore() {
  const reply = await call("recommend", {
    body: { ...shown.request, exclude: shown.listed.map(({ id }) => id) },
  });
  return () => {
    const [first] = append(reply);
    if (!first) Object.assign(byId("more"), { textContent: "There are no more", ariaDisabled: "true" });
    // The editor may have gone back to the story while the server was slow.
    else if (!document.activeElement.matches("input, select, textarea")) first.querySelector("button").focus();
  };
}

function clear() {
  shown = null;
  fitting.replaceChildren();
  nearMisses.replaceChildren();
  byId("near").hidden = byId("foot").hidden = true;
  Object.assign(byId("more"), { textContent: "More layouts", ariaDisabled: "false" });
}

/** A list for the story as it was must not pass for a list for the story as it is. */
function withdraw() {
  clear();
  showCounts();
  byId("headline").textContent = "No layouts to show";
  byId("standfirst").textContent = "";
}

function append(reply) {
  previewsAreOf(reply.version);
  const [fits, misses] = [reply.templates.map(card), reply.near_misses.map(card)];
  fitting.append(...fits);
  nearMisses.append(...misses);
  shown.listed.push(...reply.templates, ...reply.near_misses);
  byId("near").hidden = !nearMisses.children.length;
  byId("foot").hidden = !shown.listed.length;
  drawToOneScale(results);
  return [...fits, ...misses];
}

function announce({ article }, { admissible, emptied_by: obstacle, message, near_misses: misses }) {
  const some = counted(admissible, "layout");
  let [headline, standfirst] = article
    ? [`${some} ${admissible === 1 ? "fits" : "fit"} this story`, "Drawn to one scale, with dummy copy."]
    : [`${some} to choose from`, "Paste a story to see only those that it fits."];
  if (article && !article.photos.length) standfirst = "The story has no photos, so these layouts need none.";
  if (obstacle === "catalogue") {
    [headline, standfirst] = ["The catalogue is empty", ""];
    const link = make("a", { href: `catalogue${location.search}` }, "Add your templates");
    const advice = make("p", {}, link, " from InDesign or JSON, and they appear here.");
    byId("trouble").append(emptyState("No templates yet", advice));
  } else if (obstacle) {
    [headline, standfirst] = ["Nothing fits yet", OBSTACLES[obstacle.split(".")[0]] ?? message];
    const advice = make("p", {}, "Give the story more space, or choose another section.");
    if (!misses.length) byId("trouble").append(emptyState("Nothing comes near, either", advice));
  }
  byId("headline").textContent = headline;
  byId("standfirst").textContent = standfirst;
}

watchChoices(showChoices);
setUpCopy(follow);
sendLeftovers();
new ResizeObserver(() => requestAnimationFrame(() => drawToOneScale(results))).observe(results);
byId("more").onclick = more;
setUpMasthead().then((summary) => offerSections(summary?.sections ?? []));
attempt(turn, listAnew, follow);
