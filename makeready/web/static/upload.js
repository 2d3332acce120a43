// Template files are read and drawn first, and stored only when the designer says so.

import { call } from "./api.js";
import { button, errorState, make } from "./elements.js";
import { formOf, whenChosen } from "./files.js";
import { openSheet } from "./sheet.js";
import { inSteps, scaleFor, tile } from "./tiles.js";
import { counted, number, size } from "./words.js";

const PATIENCE_MS = 300_000;
const PROBLEMS_SHOWN = 20;
let roles = []; // a newsroom has one roles file, so it serves every upload from this page
let last = null; // the last sheet, and its files

/** TOML can only be a roles file; dropped alone on the open sheet, it is for the files there. */
export function upload(chosen, changed) {
  const isRoles = ({ name }) => /\.toml$/i.test(name);
  if (chosen.some(isRoles)) roles = chosen.filter(isRoles);
  const files = chosen.filter((file) => !isRoles(file));
  read(!files.length && last?.sheet.open ? last.files : files, changed);
}

/** Each reading has a sheet of its own, so a late one changes nothing. `changed` is told what was stored. */
async function read(files, changed) {
  const { sheet, body, show } = openSheet("Add templates", ".upload");
  const again = () => read(files, changed);
  last = { sheet, files };
  body.before(rolesChoice(again));
  if (!files.length) return body.append(make("p.standfirst", {}, "Now drop the InDesign files here."));
  body.append(make("p.working", { role: "status" }, `Reading ${counted(files.length, "file")}`));
  let found;
  try {
    found = await call("template-files", { body: await formOf({ files, roles }), patience: PATIENCE_MS });
  } catch (error) {
    return body.replaceChildren(errorState(error, error.mayPass && again));
  }
  const { templates, problems } = found;
  const foot = make("div.sheet-foot");
  body.replaceChildren(...findings(found));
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
      show();
    }
  }

  offer();
  body.after(foot);
}

function rolesChoice(again) {
  const input = make("input.unseen", { type: "file", accept: ".toml,.json" });
  const use = (files) => {
    roles = files;
    again();
  };
  whenChosen(input, use);
  return make(
    "div.roles",
    {},
    `InDesign style names: ${roles.map(({ name }) => name).join(", ") || "the usual ones"}`,
    make("label.quiet", {}, input, "Choose a roles file"),
    roles.length > 0 && button("Do without", () => use([]), ".quiet"),
  );
}

function findings({ templates, problems, notes, replaces }) {
  const known = new Set(replaces);
  const draw = (template) => tile(template, { note: known.has(template.id) ? "replaces one" : size(template) });
  const replacing = known.size ? `, of which ${number(known.size)} would replace one with the same id` : "";
  const summary = `Found ${counted(templates.length, "template")}${replacing}. Nothing is stored yet.`;
  return [
    make("p.standfirst", { role: "status" }, summary),
    ...remarks("notice", problems),
    ...remarks("hint", notes),
    inSteps(scaleFor(make("div.tiles"), templates), templates, draw, { first: 60, auto: true }),
  ];
}

function remarks(kind, lines) {
  const hidden = lines.length - PROBLEMS_SHOWN;
  const shown = [...lines.slice(0, PROBLEMS_SHOWN), ...(hidden > 0 ? [`and ${number(hidden)} more`] : [])];
  const items = shown.map((line) => make("li", {}, line));
  return items.length ? [make(`ul.${kind}`, {}, items)] : [];
}
