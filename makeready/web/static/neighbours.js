// The templates that are already on the page.

import { call } from "./api.js";
import { draft, keep } from "./draft.js";
import { button, byId, make } from "./elements.js";

const [field, problem] = [byId("beside"), byId("beside-problem")];
let changed;

export function setUpNeighbours(onChange) {
  changed = onChange;
  field.onchange = () => {
    const id = field.value.trim();
    field.value = problem.textContent = "";
    if (id && !draft.neighbours.includes(id)) add(id);
  };
  draw();
}

/** A request passes over an unknown neighbour, so a mistyped id is looked up here. */
function add(id) {
  set([...draft.neighbours, id]);
  call("similar", { query: { id, n: 1 } }).catch((error) => {
    if (error.mayPass) return;
    problem.textContent = `No template in use has the id “${id}”.`;
    remove(id);
  });
}

const remove = (id) => set(draft.neighbours.filter((other) => other !== id));

function set(neighbours) {
  keep({ neighbours });
  draw();
  changed();
}

function draw() {
  const chips = draft.neighbours.map((id) => {
    const chip = button(`${id} ×`, () => {
      field.focus();
      remove(id);
    });
    return make("li", {}, Object.assign(chip, { ariaLabel: `Remove ${id} from the page` }));
  });
  byId("neighbours").replaceChildren(...chips);
}
