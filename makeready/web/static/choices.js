// Which templates this story has used. Each counts once, however often it is chosen or redrawn.

import { draft, keep } from "./draft.js";
import { hold } from "./outbox.js";

let choices = new Map(draft.used.map((id) => [id, { used: true }]));
let earlier = null; // the last story that had any: its text, and its choices
let redraw;

/** Whether it is `used`, with `undo` for as long as that can be done, and any `problem`. */
export const choiceOf = (id) => choices.get(id) ?? {};

export function watchChoices(watcher) {
  redraw = watcher;
}

export function choose(id, editor) {
  if (choiceOf(id).used) return;
  for (const { undo } of choices.values()) undo?.(); // a second choice so soon corrects the first
  const choice = {};
  const set = (changes) => {
    Object.assign(choice, changes);
    changed();
  };
  const takeBack = hold(id, editor, {
    leaving: () => set({ undo: null }),
    waiting: () => set({ problem: "Not recorded yet. It is sent as soon as the server answers." }),
    recorded: () => set({ problem: "" }),
    refused: (error) => set({ used: false, problem: `Not recorded. ${error.message}` }),
  });
  const undo = () => {
    takeBack();
    set({ used: false, undo: null });
  };
  choices.set(id, choice);
  set({ used: true, undo });
}

export function endStory(text) {
  if (text && choices.size) earlier = { text, choices };
  choices = new Map();
  changed();
}

/** A story that is pasted again, or brought back by the browser's undo, is not a new one. */
export function recogniseStory(text) {
  if (choices.size || text !== earlier?.text) return;
  choices = earlier.choices;
  changed();
}

function changed() {
  keep({ used: [...choices.keys()].filter((id) => choiceOf(id).used) });
  redraw();
}
