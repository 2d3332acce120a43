// The masthead offers the other catalogues, if there are any.

import { callUntilAnswered, catalogue } from "./api.js";
import { make } from "./elements.js";

/** Resolves to this catalogue's summary, if it has one. The page's own request reports any trouble. */
export async function setUpMasthead() {
  const { catalogues } = await callUntilAnswered("catalogues").catch(() => ({ catalogues: [] }));
  const names = new Set([catalogue, ...catalogues.map(({ name }) => name)].sort());
  if (names.size > 1) {
    const choice = make(
      "select",
      {},
      [...names].map((name) => new Option(name, name, false, name === catalogue)),
    );
    choice.onchange = () => location.assign(`?${new URLSearchParams({ catalogue: choice.value })}`);
    document.querySelector(".masthead nav").after(make("label.aside", {}, "Catalogue", choice));
  }
  return catalogues.find(({ name }) => name === catalogue);
}
