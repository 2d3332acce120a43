// The access token: asked for when the server wants it, and kept until the tab closes.

import { make } from "./elements.js";
import { inTab } from "./storage.js";

export let token = inTab.get("token");
let asking = null;

/** Resolves once there is a token to try after `refused`. Calls that are refused together share one dialog. */
export const anotherToken = (refused) => token === refused && (asking ??= ask(refused !== ""));

function ask(refused) {
  const field = make("input", { type: "password", required: true, autocomplete: "current-password" });
  const form = make(
    "form",
    {},
    make("h2", {}, "This desk is locked"),
    make("p", {}, "Whoever runs Makeready in your newsroom has its access token."),
    make("label", {}, "Access token", field),
    refused && make("p.problem", { role: "alert" }, "That token was not accepted."),
    make("button.primary", {}, "Unlock"),
  );
  // Escape closes a dialog, but nothing behind this one works.
  const lock = make("dialog.lock", { ariaLabel: "This desk is locked" }, form);
  lock.onclose = () => lock.isConnected && lock.showModal();
  document.body.append(lock);
  lock.showModal();
  return new Promise((unlocked) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      token = field.value.trim();
      inTab.set("token", token);
      lock.remove();
      asking = null;
      unlocked();
    };
  });
}
