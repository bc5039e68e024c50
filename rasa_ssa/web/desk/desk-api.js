// The desk's API, for the agent who is signed in.

import { byId, make } from "./dom.js";
import { keepPolling, request } from "./http.js";

const TOAST_MS = 6000;

async function call(path, options) {
  try {
    return await request(`api/${path}`, options);
  } catch (error) {
    if (error.status === 401) location.replace(`login${location.hash}`);
    throw error;
  }
}

export const me = await call("me");

let clockOffset = 0;
/** By the server's clock, which is the one that stamped the cases. */
export const now = () => Date.now() / 1000 + clockOffset;

export function toast(text, href) {
  const node = make(href ? "a" : "div", { href }, text);
  byId("toasts").append(node);
  setTimeout(() => node.remove(), TOAST_MS);
}

/** Returns whether it worked. If not, the agent has been told why. */
export async function act(action, body = {}) {
  try {
    await call(action, { body, headers: { "X-CSRF-Token": me.csrf } });
    return true;
  } catch (error) {
    toast(error.message);
    return false;
  }
}

/** Call `show` with a view now and whenever it changes, until `signal` aborts. */
export function follow(path, query, { signal, show, onMissing }) {
  let seen = "";
  const step = async () => {
    const view = await call(`${path}?${new URLSearchParams({ ...query, seen })}`, { signal });
    clockOffset = view.now - Date.now() / 1000;
    if (view.digest !== seen) show(view);
    seen = view.digest;
  };
  keepPolling(signal, step, (error) => {
    if (error?.status === 404 && onMissing) return onMissing(error);
    if (error) seen = ""; // so that the next answer comes at once
    byId("connection").hidden = !error;
  });
}
