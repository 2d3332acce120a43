// A use cannot be taken out of the ledger, so it waits a moment here, where it can be. It is kept in the
// browser until the server has it; sent twice, it counts once, by its event id.

import { callUntilAnswered, catalogue } from "./api.js";
import { inBrowser } from "./storage.js";

const GRACE_MS = 5_000;
const UNSENT = "unsent.";

/** Sends the use after the grace, or when the page closes. Until then, the function returned takes it back. */
export function hold(template, editor, { leaving, waiting, recorded, refused }) {
  const use = { catalogue, template, editor, event_id: eventId() };
  const timer = setTimeout(release, GRACE_MS);
  addEventListener("pagehide", release);
  inBrowser.set(UNSENT + use.event_id, JSON.stringify(use));

  function stop() {
    clearTimeout(timer);
    removeEventListener("pagehide", release);
  }

  function release() {
    stop();
    leaving();
    send(use, waiting).then(recorded, refused);
  }

  return () => {
    stop();
    inBrowser.remove(UNSENT + use.event_id);
  };
}

/** What earlier pages could not send. One may be another tab's, so it is given its grace first. */
export function sendLeftovers() {
  for (const name of inBrowser.names(UNSENT)) {
    setTimeout(() => {
      const kept = inBrowser.get(name);
      if (kept) send(JSON.parse(kept)).catch(console.warn);
    }, GRACE_MS);
  }
}

function send(use, waiting) {
  const request = { body: use, query: { catalogue: use.catalogue }, keepalive: true };
  return callUntilAnswered("uses", request, waiting).finally(() => inBrowser.remove(UNSENT + use.event_id));
}

// `crypto.randomUUID` is missing from pages served over plain HTTP to another machine.
function eventId() {
  const words = crypto.getRandomValues(new Uint32Array(4));
  return `page-${[...words].map((word) => word.toString(16).padStart(8, "0")).join("")}`;
}
