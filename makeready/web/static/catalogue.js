// The catalogue page: it follows what is served, and says what came of each change.

import { call } from "./api.js";
import { byId } from "./elements.js";
import { whenChosen, whenDropped } from "./files.js";
import { inspect } from "./inspect.js";
import { setUpMasthead } from "./masthead.js";
import { setUpShelves, shelve } from "./shelves.js";
import { isWorking, showState } from "./state.js";
import { clearTrouble, showTrouble } from "./trouble.js";
import { upload } from "./upload.js";

const [BUSY_POLL_MS, IDLE_POLL_MS] = [1000, 30_000];

let shown = null; // the version on the shelves, with its numbers of templates and clusters
let owed = true; // whether to load the next version: uses alone should not redraw the page under a reader
let refreshing = Promise.resolve();
let poll;

/** One after another, so that a late reply cannot replace a newer one. */
function refresh(afterChange = false) {
  refreshing = refreshing.then(() => follow(afterChange));
}

async function follow(afterChange) {
  owed ||= afterChange;
  clearTimeout(poll);
  let wait = IDLE_POLL_MS;
  try {
    // The templates are served from memory, so they can be shown even when the status cannot.
    if (!shown) await load();
    const status = await call("status");
    showState(status, () => changed(""), (error) => say(error.message, "notice"));
    const differs = status.templates !== shown.templates || status.clusters !== shown.clusters;
    if ((owed || differs) && status.version !== shown.version) await load();
    const behind = status.version !== shown.version;
    owed &&= isWorking(status) || behind;
    if (isWorking(status) || (behind && (owed || differs))) wait = BUSY_POLL_MS;
    clearTrouble();
  } catch (error) {
    if (!shown) {
      byId("headline").textContent = "The catalogue cannot be shown";
      byId("shelves").replaceChildren();
    }
    showTrouble(error, refresh);
  }
  byId("shelves").ariaBusy = "false";
  poll = setTimeout(refresh, wait);
}

async function load() {
  const [listing, { groups }] = await Promise.all([call("templates"), call("duplicates")]);
  shown = shelve(listing, groups);
}

function say(sentence, kind = "said") {
  Object.assign(byId("said"), { textContent: sentence, className: sentence && kind });
}

function changed(sentence) {
  say(sentence);
  refresh(true);
}

const add = (files) => upload(files, changed);

setUpShelves(
  (template) => inspect(template, changed),
  () => say(""),
);
whenChosen(byId("template-files"), add);
whenDropped(add);
setUpMasthead();
refresh();
