// Building the page. Text only ever goes in as text, so no id or story can become markup.

export const byId = (id) => document.getElementById(id);

/** `make("p.hint", {title: "…"}, "text", child)`. Children that are null, false or "" are left out. */
export function make(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length) element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (label, onclick, kind = "") =>
  make(`button${kind}`, { type: "button", onclick }, label);

/** Sets custom properties, from which the style sheets work out sizes. */
export function measured(element, measures) {
  for (const [name, value] of Object.entries(measures)) element.style.setProperty(`--${name}`, value);
  return element;
}

export const emptyState = (heading, ...rest) => make("div.empty", {}, make("h2", {}, heading), ...rest);

export const errorState = (error, retry) =>
  make("div.notice", { role: "alert" }, make("p", {}, error.message), retry && button("Try again", retry));
