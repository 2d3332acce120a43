// Calling the server, and asking for its token if it has one.

import { make } from "./elements.js";

export const catalogue = new URLSearchParams(location.search).get("catalogue") || "default";

const TOKEN = "makeready.token";
const PATIENCE_MS = 15_000;
let token = storage()?.getItem(TOKEN) ?? "";
let asking = null;

/** The reply to a GET, or with `body` to a POST. Throws an Error whose message is fit to show. */
export async function call(path, { body, query, patience = PATIENCE_MS } = {}) {
  const address = `v1/${path}?${new URLSearchParams({ catalogue, ...query })}`;
  for (;;) {
    const sent = token;
    const { status, reply } = await exchange(address, body, sent, patience);
    if (status === 401) {
      if (token === sent) await (asking ??= askForToken(sent !== ""));
    } else if (reply.error) {
      throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
    } else {
      return reply;
    }
  }
}

async function exchange(address, body, token, patience) {
  // A header holds bytes, and the server compares UTF-8.
  const headers = token
    ? { authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` }
    : {};
  try {
    const response = await fetch(address, {
      method: body ? "POST" : "GET",
      body: body instanceof FormData ? body : JSON.stringify(body),
      headers,
      signal: AbortSignal.timeout(patience),
    });
    return { status: response.status, reply: await response.json() };
  } catch {
    throw new Error("Makeready’s server is not answering. Nothing on this page is lost.");
  }
}

function askForToken(refused) {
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
      storage()?.setItem(TOKEN, token);
      lock.remove();
      asking = null;
      unlocked();
    };
  });
}

function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}
