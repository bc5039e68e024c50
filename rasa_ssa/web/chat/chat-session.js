// One customer's chat: its state, and all that changes it.

import { remembered, rememberFor, rememberNew } from "./chat-memory.js";
import { isPassing, keepPolling, newId, pause, request } from "./http.js";
import { createStore, lengthOf } from "./ui.js";

const API = new URL("../../chat/api/", import.meta.url);
const RETRY_MS = 1500;

const blankChat = () => ({
  messages: [],
  unstored: [], // answered, but not yet in the server's transcript
  unsent: [],
  status: { owner: "bot" },
  online: true,
  isBusy: false,
  justRated: false,
  isConfirming: false,
});

export const store = createStore({ page: null, token: null, draft: "", ...blankChat() });
const { state, update } = store;

let polling;
let sending = Promise.resolve();

const call = (token, path, body, signal) =>
  request(new URL(path, API), { body, signal, headers: { Authorization: `Bearer ${token}` } });

async function fetchStart() {
  const lang = [new URLSearchParams(location.search).get("lang") ?? "", ...navigator.languages].join();
  for (;;) {
    try {
      return await request(new URL(`start?${new URLSearchParams({ lang })}`, API));
    } catch {
      await pause(RETRY_MS);
    }
  }
}

/** Carry on the remembered chat, or begin one. */
export async function start() {
  const page = await fetchStart();
  if (!remembered().token) rememberNew(page.token);
  const { token = page.token, unsent, draft } = remembered();
  update({ page, draft });
  follow(token);
  for (const message of unsent) post(message);
  for (const event of ["storage", "focus"]) addEventListener(event, followOtherTab);
}

export async function startAnew() {
  update({ isBusy: true });
  const { token } = await fetchStart();
  rememberNew(token);
  follow(token);
}

function followOtherTab() {
  const { token } = remembered();
  if (token && token !== state.token) follow(token);
}

function follow(token) {
  polling?.abort();
  const { signal } = (polling = new AbortController());
  update({ token, ...blankChat() });
  let seen = "";
  const step = async () => {
    const after = state.messages.at(-1)?.id ?? 0;
    const feed = await call(token, `messages?after=${after}&seen=${seen}&wait=25`, null, signal);
    if (signal.aborted) return;
    seen = feed.digest;
    update({ messages: [...state.messages, ...feed.messages], status: feed.status });
  };
  keepPolling(signal, step, (error) => {
    if (error) seen = ""; // so that the next answer comes at once
    update({ online: !error });
  });
}

/** Everything to show, in order. A message appears once, however many ways it is known. */
export function transcriptOf({ messages, unstored, unsent }) {
  const first = new Map();
  for (const message of [...messages, ...unstored, ...unsent]) if (!first.has(message.key)) first.set(message.key, message);
  return [...first.values()];
}

export const isTooLong = ({ draft, page }) => lengthOf(draft) > page.max_message_characters;

export function setDraft(draft) {
  update({ draft });
  rememberFor(state.token, () => ({ draft }));
}

export function sendDraft() {
  if (!state.draft.trim() || isTooLong(state)) return;
  say(state.draft.trim());
  setDraft("");
}

export function say(text) {
  followOtherTab();
  const id = newId();
  post({ id, key: `page:${id}`, role: "customer", text, at: Date.now() / 1000 });
}

/** Messages go one at a time and in order, again and again until the server has each or refuses it. */
export function post(message) {
  const { token } = state;
  const others = (messages) => messages.filter(({ id }) => id !== message.id);
  const mark = (progress) => update({ unsent: state.unsent.map((one) => (one.id === message.id ? { ...one, progress } : one)) });
  update({ unsent: [...others(state.unsent), { at: Date.now() / 1000, ...message, progress: "sending" }], justRated: false });
  rememberFor(token, ({ unsent }) => ({ unsent: [...others(unsent), message] }));
  sending = sending.then(async () => {
    try {
      const { unstored } = await insist(token, "messages", { id: message.id, text: message.text, language: state.page.language });
      if (token === state.token) update({ unstored: [...state.unstored, ...unstored.map((line) => ({ ...line, progress: "unsaved" }))] });
      mark("sent");
    } catch {
      mark("refused");
    }
    rememberFor(token, ({ unsent }) => ({ unsent: others(unsent) }));
  });
}

async function insist(token, path, body) {
  for (;;) {
    try {
      return await call(token, path, body);
    } catch (error) {
      if (!isPassing(error)) throw error;
      await pause(RETRY_MS);
    }
  }
}

/** A button's request waits for the messages before it. The poll shows its result. */
function press(path, body, changes = {}) {
  const { token } = state;
  update({ isBusy: true });
  sending = sending
    .then(() => insist(token, path, body))
    .then(() => update({ ...changes, isBusy: false }), () => update({ isBusy: false }));
}

export const endChat = () => press("leave", { end: true });
export const leaveQueue = () => press("leave", {});
export const rate = (rating) => press("rating", { rating }, { justRated: true });
