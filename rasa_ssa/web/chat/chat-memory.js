// What the browser remembers of a chat: its token, the messages still on their way, and the draft.

import { keep, recall } from "./storage.js";

const { pathname } = new URL("../../chat/api/", import.meta.url);
const KEY = `ssa-chat:${pathname}`;
const COOKIE = `ssa_chat${pathname.replace(/\W/g, "_")}`;
const COOKIE_SECONDS = 90 * 86_400;

export function remembered() {
  return { token: cookie(), unsent: [], draft: "", ...recall(KEY) };
}

/** Only beginning a chat writes its token, so an idle tab can never bring an old one back. */
export function rememberNew(token) {
  if (keep(KEY, { token })) return;
  // A browser that denies storage to another site's frame still gives it cookies of its own, for that site.
  try {
    document.cookie = `${COOKIE}=${token}; Path=/; Max-Age=${COOKIE_SECONDS}; SameSite=None; Secure; Partitioned`;
  } catch {}
}

/** Change what is remembered of this chat, unless another tab has begun a new one. */
export function rememberFor(token, change) {
  const stored = remembered();
  if (stored.token === token) keep(KEY, { ...stored, ...change(stored) });
}

function cookie() {
  try {
    return document.cookie.match(new RegExp(`(?:^|; )${COOKIE}=(\\w+)`))?.[1];
  } catch {
    return undefined;
  }
}
