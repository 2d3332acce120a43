// One template, close up: its frames, its nearest layouts, and retiring it.

import { call } from "./api.js";
import { button, errorState, make, measured } from "./elements.js";
import { labelledProof } from "./previews.js";
import { openSheet } from "./sheet.js";
import { scaleFor, tile } from "./tiles.js";
import { dimensions, uses } from "./words.js";

const NEAREST = 6;
const CHANGE_PATIENCE_MS = 60_000;

/** `changed` is called with a sentence on what was done. */
export function inspect(template, changed) {
  const { id, width, height, cluster } = template;
  const { sheet, body, show } = openSheet(`Template ${id}`, ".inspect");
  const [nearest, retiring] = [make("div.tiles", { ariaBusy: "true" }), make("div.retiring")];
  const facts = `${dimensions(template)}. Cluster ${cluster}; ${uses(template)}.`;
  body.append(
    measured(make("div.stage", {}, labelledProof(template)), { across: Math.max(width, height / 1.15) }),
    make("div", {}, make("p.standfirst", {}, facts), retiring, make("h3", {}, "Nearest layouts"), nearest),
  );

  function offer() {
    retiring.replaceChildren(button("Retire…", confirm));
  }

  function confirm() {
    const keep = button("Keep it", () => (offer(), retiring.firstChild.focus()));
    const warning = make(
      "p",
      {},
      "It will no longer be recommended. Its history is kept, and adding it again brings it back.",
    );
    retiring.replaceChildren(warning, button("Retire this template", retire, ".danger"), keep);
    keep.focus();
  }

  async function retire() {
    retiring.replaceChildren(make("p.working", { role: "status" }, "Retiring"));
    try {
      const { served } = await call("retirements", { body: { ids: [id] }, patience: CHANGE_PATIENCE_MS });
      sheet.close();
      changed(
        `Template ${id} is retired${served ? "." : ", and leaves the lists once the change is published."}`,
      );
    } catch (error) {
      retiring.replaceChildren(errorState(error, retire));
      show();
    }
  }

  async function findNearest() {
    const open = (other) => inspect(other, changed);
    try {
      const { templates } = await call("similar", { query: { id, n: NEAREST } });
      const tiles = templates.map((near) => tile(near, { note: `${near.distance.toFixed(2)} away`, open }));
      scaleFor(nearest, templates).replaceChildren(...(tiles.length ? tiles : ["It is the only one."]));
    } catch (error) {
      nearest.replaceChildren(errorState(error, findNearest));
    }
    nearest.ariaBusy = "false";
  }

  offer();
  findNearest();
}
