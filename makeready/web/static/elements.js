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

export const number = (value) => Math.round(value).toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const size = ({ width, height }) => `${number(width)} × ${number(height)} mm`;

export const emptyState = (heading, ...rest) => make("div.empty", {}, make("h2", {}, heading), ...rest);

export const errorState = (error, retry) =>
  make("div.notice", { role: "alert" }, make("p", {}, error.message), retry && button("Try again", retry));

/** A modal sheet, which leaves the page when it closes. */
export function openSheet(heading, kind = "") {
  const body = make("div.sheet-body");
  const sheet = make(`dialog.sheet${kind}`, { ariaLabel: heading, onclose: () => sheet.remove() });
  const close = button("Close", () => sheet.close(), ".quiet");
  sheet.append(make("div.section-head", {}, make("h2", {}, heading), close), body);
  document.body.append(sheet);
  sheet.showModal();
  return { sheet, body };
}

/** Takes files from a file input, and those dropped anywhere on the page. */
export function takeFiles(input, take) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = ""; // so that the same file can be chosen again
    if (files.length) take(files);
  });
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}

/** Local storage, which a browser may withhold. */
export const remembered = {
  get(name) {
    try {
      return localStorage.getItem(`makeready.${name}`) ?? "";
    } catch {
      return "";
    }
  },
  set(name, value) {
    try {
      localStorage.setItem(`makeready.${name}`, value);
    } catch {
      // It is then kept only while the page is open.
    }
  },
};
