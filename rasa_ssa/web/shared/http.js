// Talking to the server.

export class HttpError extends Error {
  constructor(status, message, code) {
    super(message);
    Object.assign(this, { status, code });
  }
}

const GIVE_UP_MS = 70_000;

/** GET, or POST when there is a `body`. A failure to connect has status 0. */
export async function request(url, { body, headers, signal } = {}) {
  const timeout = AbortSignal.timeout(GIVE_UP_MS);
  const options = { headers: { ...headers }, signal: signal ? AbortSignal.any([signal, timeout]) : timeout };
  if (body) {
    options.headers["Content-Type"] = "application/json";
    Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  }
  let response, data;
  try {
    response = await fetch(url, options);
    data = await response.json();
  } catch {
    throw new HttpError(response?.ok === false ? response.status : 0, "The server cannot be reached.", "offline");
  }
  if (!response.ok) throw new HttpError(response.status, data.error, data.code);
  return data;
}

/** Whether the same request may well succeed in a moment. */
export const isPassing = (error) => [0, 429, 502, 503, 504].includes(error.status);

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Call `step` again and again until `signal` aborts. `onHealth` gets each step's error, or null. */
export async function keepPolling(signal, step, onHealth) {
  let failures = 0;
  while (!signal?.aborted) {
    try {
      await step();
      failures = 0;
      onHealth(null);
    } catch (error) {
      if (signal?.aborted) return;
      onHealth(error);
      await pause(Math.min(500 * 2 ** failures++, 4000));
    }
  }
}

/** An id for a message, which makes sending it again harmless. `randomUUID` needs https. */
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** The token of a one-time sign-in link, which is then taken out of the address bar. */
export function takeLinkToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("link");
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return token;
}
