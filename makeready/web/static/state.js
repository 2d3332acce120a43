// The model, the nightly run and the jobs that can be started from the page.

import { call } from "./api.js";
import { button, byId, make } from "./elements.js";
import { counted, number, percent } from "./words.js";

const moment = (seconds) =>
  new Date(1000 * seconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const isOpen = (job) => job?.state === "queued" || job?.state === "running";

let shown = "";

export const isWorking = (status) => !status.up_to_date || Object.values(status.jobs).some(isOpen);

/** `started` is called once a job is asked for, and `refused` with the error if it could not be. */
export function showState(status, started, refused) {
  if (shown === JSON.stringify(status)) return;
  shown = JSON.stringify(status);
  const focused = byId("state").contains(document.activeElement) && document.activeElement.id;
  byId("state").replaceChildren(...panels(status, started, refused));
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

function panels(status, started, refused) {
  if (!status.model) return [];
  const { model, jobs, last_night: night } = status;
  const start = (label, kind) => {
    // A double click is one request: a second rollback would go back a second model.
    const ask = ({ detail: clicks }) =>
      clicks > 1 || isOpen(jobs[kind]) || call("jobs", { body: { kind } }).then(started, refused);
    return Object.assign(button(label, ask, ".quiet"), {
      id: `job-${kind}`,
      ariaDisabled: String(isOpen(jobs[kind])),
    });
  };
  const canRollBack = status.earlier_models.some((earlier) => earlier.number < model.number);
  const lastOfModel = [jobs.train, jobs.rollback]
    .filter(Boolean)
    .sort((a, b) => b.created_at - a.created_at)[0];
  return [
    panel(
      "Served",
      [start("Recluster", "recluster")],
      served(status),
      progress(jobs.recluster),
      progress(jobs.repair),
    ),
    panel(
      "Model",
      [canRollBack && start("Roll back", "rollback"), start("Train", "train")],
      `No. ${model.number}, ${model.source === "shipped" ? "as shipped" : `trained ${moment(model.created_at)}`}.`,
      model.quality?.close != null && `It orders ${percent(model.quality.close)} of close pairs rightly.`,
      progress(lastOfModel),
    ),
    panel(
      "Nightly job",
      [],
      night ? `Last finished ${moment(night.finished_at)}.` : "It has not finished a run yet.",
      night && (night.reclustered ? "It reclustered the catalogue." : "The clusters needed no change."),
      jobs.night?.state !== "done" && progress(jobs.night),
    ),
  ];
}

function served({ version, published_at: at, waiting, up_to_date: current }) {
  const behind = waiting
    ? `${counted(waiting, "template")} still being compared.`
    : "Newer changes are on their way.";
  return `${version ? `Version ${version}, of ${moment(at)}.` : "Nothing yet."} ${current ? "" : behind}`;
}

function panel(heading, actions, ...lines) {
  const head = make("div.section-head", {}, make("h2", {}, heading), make("span.actions", {}, actions));
  return make(
    "section",
    {},
    head,
    lines.filter(Boolean).map((line) => make("p", {}, line)),
  );
}

function progress(job) {
  if (!job) return null;
  const name =
    { train: "Training", recluster: "Reclustering", night: "The run" }[job.kind] ?? `The ${job.kind}`;
  if (job.state === "failed") return make("span.problem", {}, `${name} failed: ${job.reply.error.message}`);
  if (job.state === "done") return job.reply.reason ?? `${name} finished ${moment(job.finished_at)}.`;
  if (!job.progress) return make("span.working", {}, `${name} is ${job.state}`);
  const { stage, done, total } = job.progress;
  return make("span.working", {}, `${stage}: ${number(done)} of ${number(total)}`);
}
