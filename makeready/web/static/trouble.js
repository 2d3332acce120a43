// The page's notice of trouble. Trouble that may pass is tried again unasked.

import { RETRY_MS } from "./api.js";
import { byId, errorState } from "./elements.js";

let told = "";
let again;
let timer;

export function showTrouble(error, retry) {
  again = retry;
  clearTimeout(timer);
  if (error.mayPass) timer = setTimeout(retry, RETRY_MS);
  // The same notice stays as it is, or each try would take the keyboard's focus and be read out anew.
  if (error.message !== told) byId("trouble").replaceChildren(errorState(error, () => again()));
  told = error.message;
}

export function clearTrouble() {
  told = "";
  clearTimeout(timer);
  byId("trouble").replaceChildren();
}
