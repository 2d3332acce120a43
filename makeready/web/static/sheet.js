// A modal sheet over the catalogue. There is one at a time, and it leaves the page when it closes.

import { button, make } from "./elements.js";

/** `show` brings it back, for a failure that is learnt after it was closed. */
export function openSheet(heading, kind) {
  const body = make("div.sheet-body");
  const sheet = make(`dialog.sheet${kind}`, { ariaLabel: heading });
  sheet.onclose = () => sheet.open || sheet.remove();
  const close = button("Close", () => sheet.close(), ".quiet");
  sheet.append(make("div.section-head", {}, make("h2", {}, heading), close), body);
  function show() {
    if (sheet.open) return;
    document.querySelector(".sheet[open]")?.close();
    document.body.append(sheet);
    sheet.showModal();
  }
  show();
  return { sheet, body, show };
}
