// Talks to the server. The token is in this origin's storage, and not in a cookie, which every port of the host would get.

class ApiError extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.message);
    this.failure = failure;
  }
}

/** @type {Failure} */
const OFFLINE = {
  code: "offline",
  message: "The server does not answer.",
  remedy: "Runs go on without it. This page catches up when you start it again: outpost serve",
};

/** @param {unknown} thrown @returns {Failure} */
export const failureOf = (thrown) => (thrown instanceof ApiError ? thrown.failure : OFFLINE);

/** @param {string} token */
export const logIn = (token) => localStorage.setItem("token", token);

/** The token's stand-in for one start of the server. @param {Response} refusal */
async function sessionFor(refusal) {
  const token = localStorage.getItem("token") || "none";
  // Without TLS a browser cannot sign, and whoever could take the port can read the token anyway.
  if (!isSecureContext) return encodeURIComponent(token);
  const bytes = (/** @type {string} */ text) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = await crypto.subtle.sign("HMAC", key, bytes(refusal.headers.get("WWW-Authenticate")?.split("nonce=")[1] ?? ""));
  return [...new Uint8Array(signature)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} path @param {RequestInit} [options] */
async function request(path, options) {
  const send = () => fetch(`api/${path}`, { ...options, headers: { Authorization: `Bearer ${localStorage.getItem("session")}` } });
  let response = await send();
  if (response.status === 401) {
    localStorage.setItem("session", await sessionFor(response));
    response = await send();
  }
  if (response.status === 401) dispatchEvent(new Event("logged-out"));
  if (!response.ok) throw new ApiError((await response.json()).error);
  return response;
}

/** A request that was dropped, as retry.js describes, is made again. @param {string} path @param {AbortSignal} signal */
export async function getText(path, signal) {
  const response = await request(path, { signal }).catch((thrown) =>
    thrown instanceof TypeError ? request(path, { signal }) : Promise.reject(thrown),
  );
  return response.text();
}

/** @template T @param {string} path @param {object} [body] @returns {Promise<T>} */
export const post = async (path, body = {}) => (await request(path, { method: "POST", body: JSON.stringify(body) })).json();

/** The query string of the values that are set. @param {Record<string, string | number | null | undefined>} values */
export function query(values) {
  const set = Object.entries(values).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return set.length ? `?${new URLSearchParams(set)}` : "";
}

/**
 * A run's events after the cursor, in batches as they arrive. EventSource cannot send the token.
 * @param {string} id @param {number} after @param {AbortSignal} signal @returns {AsyncGenerator<RunEvent[]>}
 */
export async function* events(id, after, signal) {
  const response = await request(`runs/${id}/events${query({ after })}`, { signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const messages = (rest + part.value).split("\n\n");
    rest = messages.pop() ?? "";
    yield messages.filter((text) => text.startsWith("id:")).map((text) => JSON.parse(text.slice(text.indexOf("{"))));
  }
}
