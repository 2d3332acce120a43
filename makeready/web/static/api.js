// Calling the server.

import { anotherToken, token } from "./token.js";

export const catalogue = new URLSearchParams(location.search).get("catalogue") || "default";
export const RETRY_MS = 3000;

const PATIENCE_MS = 15_000;
const AWAY = "Makeready’s server is not answering. Nothing on this page is lost.";

/**
 * The reply to a GET, or with `body` to a POST. With `keepalive`, the request outlives the page.
 * Throws an Error whose message is fit to show; its `mayPass` says that the request is not to blame.
 */
export async function call(path, { query, ...options } = {}) {
  const address = `v1/${path}?${new URLSearchParams({ catalogue, ...query })}`;
  for (;;) {
    const sent = token;
    const { status, reply } = await exchange(address, options).catch(() => ({}));
    if (status < 300) return reply;
    if (status !== 401) {
      const message = reply?.error?.message; // a proxy's refusal has none
      throw Object.assign(new Error(message ?? AWAY), { mayPass: !message || status >= 500 });
    }
    await anotherToken(sent);
  }
}

/** The same, tried until the server answers. `waiting` is called after each failure that may pass. */
export async function callUntilAnswered(path, options, waiting) {
  for (;;) {
    try {
      return await call(path, options);
    } catch (error) {
      if (!error.mayPass) throw error;
      waiting?.();
      await new Promise((later) => setTimeout(later, RETRY_MS));
    }
  }
}

async function exchange(address, { body, keepalive, patience = PATIENCE_MS }) {
  // A header holds bytes, and the server compares UTF-8.
  const headers = token
    ? { authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` }
    : {};
  const response = await fetch(address, {
    method: body ? "POST" : "GET",
    body: body instanceof FormData ? body : JSON.stringify(body),
    headers,
    keepalive,
    signal: AbortSignal.timeout(patience),
  });
  return { status: response.status, reply: await response.json() };
}
