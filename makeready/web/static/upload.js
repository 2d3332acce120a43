// Template files are read and drawn first, and stored only when the designer says so.

import { call } from "./api.js";
import { button, counted, errorState, make, number, openSheet, size } from "./elements.js";
import { inSteps, scaleFor, tile } from "./tiles.js";

const PATIENCE_MS = 300_000;
const PROBLEMS_SHOWN = 20;

/** `changed` is called with a sentence on what was stored. */
export async function upload(files, changed) {
  const { sheet, body } = openSheet("Add templates", ".upload");
  const form = new FormData();
  for (const file of files) form.append("files", file);
  body.append(make("p.working", { role: "status" }, `Reading ${counted(files.length, "file")}`));
  let found;
  try {
    found = await call("template-files", { body: form, patience: PATIENCE_MS });
  } catch (error) {
    return body.replaceChildren(errorState(error));
  }

  const { templates, problems, notes } = found;
  const [replaces, foot] = [new Set(found.replaces), make("div.sheet-foot")];
  const draw = (template) =>
    tile(template, { note: replaces.has(template.id) ? "replaces one" : size(template) });
  const replacing = replaces.size
    ? `, of which ${number(replaces.size)} would replace one with the same id`
    : "";
  body.replaceChildren(
    make(
      "p.standfirst",
      { role: "status" },
      `Found ${counted(templates.length, "template")}${replacing}. Nothing is stored yet.`,
    ),
    ...remarks("notice", problems),
    ...remarks("hint", notes),
    inSteps(scaleFor(make("div.tiles"), templates), templates, draw, { first: 60, auto: true }),
  );
  if (!templates.length) return;

  function offer(...trouble) {
    const label = `Store ${counted(templates.length, "template")}${problems.length ? " and skip the rest" : ""}`;
    foot.replaceChildren(
      ...trouble,
      button("Cancel", () => sheet.close()),
      button(label, store, ".primary"),
    );
  }

  async function store() {
    foot.replaceChildren(make("p.working", { role: "status" }, "Storing"));
    try {
      const reply = await call("templates", { body: { templates }, patience: PATIENCE_MS });
      const outcomes = ["added", "replaced", "unchanged"].filter((outcome) => reply[outcome]);
      const counts = outcomes.map((outcome) => `${number(reply[outcome])} ${outcome}`).join(", ");
      sheet.close();
      changed(
        `Stored: ${counts}.${reply.served ? "" : " They appear here once they are compared with the rest."}`,
      );
    } catch (error) {
      offer(errorState(error));
    }
  }

  offer();
  sheet.append(foot);
}

function remarks(kind, lines) {
  const hidden = lines.length - PROBLEMS_SHOWN;
  const items = [...lines.slice(0, PROBLEMS_SHOWN), ...(hidden > 0 ? [`and ${number(hidden)} more`] : [])];
  return lines.length
    ? [
        make(
          `ul.${kind}`,
          {},
          items.map((line) => make("li", {}, line)),
        ),
      ]
    : [];
}
