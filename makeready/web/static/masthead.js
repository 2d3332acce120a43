// The masthead's links keep to the catalogue in hand, and it offers the others if there are any.

import { call, catalogue } from "./api.js";
import { make } from "./elements.js";

const query = (name) => (name === "default" ? "" : `?${new URLSearchParams({ catalogue: name })}`);

export const catalogueLink = (text) => make("a", { href: `catalogue${query(catalogue)}` }, text);

/** Resolves to this catalogue's summary, if it has one. The page's own request reports any trouble. */
export async function setUpMasthead() {
  for (const link of document.querySelectorAll(".masthead nav a")) link.search = query(catalogue);
  const { catalogues } = await call("catalogues").catch(() => ({ catalogues: [] }));
  const names = new Set([catalogue, ...catalogues.map(({ name }) => name)].sort());
  if (names.size > 1) {
    const choice = make(
      "select",
      {},
      [...names].map((name) => new Option(name, name, false, name === catalogue)),
    );
    choice.onchange = () => location.assign(location.pathname + query(choice.value));
    document.querySelector(".masthead nav").after(make("label.aside", {}, "Catalogue", choice));
  }
  return catalogues.find(({ name }) => name === catalogue);
}
