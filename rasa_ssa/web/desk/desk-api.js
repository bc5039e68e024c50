// The desk's API, for every page of a signed-in agent.

import { language } from "./agent-words.js";
import { request } from "./http.js";

/** The address of the desk's own page. */
export const DESK = new URL("../", import.meta.url);

export const signInUrl = (why) => `${new URL(`login?why=${why}`, DESK)}${location.hash}`;

export function get(path, { sender = "", q = "", ...query } = {}, signal = null) {
  // These may be a phone number or an address, and proxies log URLs.
  const headers = { "X-Desk-Sender": encodeURIComponent(sender), "X-Desk-Q": encodeURIComponent(q) };
  return request(new URL(`api/${path}?${new URLSearchParams(query)}`, DESK), { headers, signal });
}

/** The signed-in agent: `name`, `display_name`, `supervisor` and `max_message_characters`. */
export const me = await get("me").catch((error) => {
  if (error.status === 401) location.replace(signInUrl("ended"));
  throw error;
});

document.documentElement.lang = language;

export async function post(path, body = {}) {
  const send = () => request(new URL(`api/${path}`, DESK), { body, headers: { "X-CSRF-Token": me.csrf } });
  try {
    return await send();
  } catch (error) {
    if (error.code !== "csrf") throw error;
    // Someone has signed in anew in another tab. Nothing may be done in a colleague's name.
    const now = await get("me");
    if (now.name !== me.name) throw error;
    me.csrf = now.csrf;
    return send();
  }
}
