// One customer's chat: its token, its messages, and those still on their way.

import { language } from "./chat-words.js";
import { keepPolling, newId, pause, request } from "./http.js";

const API = new URL("../../chat/api/", import.meta.url);
const STORAGE_KEY = `ssa-chat:${API.pathname}`;

// A browser may deny an embedded page its storage. The chat then lasts until a reload.
function load() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY));
  } catch {
    return null;
  }
}

function save(state) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(state));
  } catch {}
}

export class ChatSession {
  #onChange;
  #polling;
  #sending = false;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Carry on the stored chat, or with `fresh` begin another. */
  async open({ fresh = false } = {}) {
    this.#polling?.abort();
    const { signal } = (this.#polling = new AbortController());
    let start;
    while (!(start = await request(new URL("start", API)).catch(() => null))) await pause(2000);
    const stored = (!fresh && load()) || {};
    Object.assign(this, start, { token: stored.token ?? start.token, unsent: stored.unsent ?? [] });
    Object.assign(this, { messages: [], unstored: [], status: { owner: "bot" }, online: true });
    this.#changed();
    this.#sendUnsent();
    this.#poll(signal);
  }

  /** Everything to show, in order. A message appears once, however many ways it is known. */
  get transcript() {
    const all = [...this.messages, ...this.unstored, ...this.unsent];
    const first = new Map(all.toReversed().map((message) => [message.key, message]));
    return all.filter((message) => first.get(message.key) === message);
  }

  send(text) {
    const id = newId();
    this.unsent.push({ id, key: `page:${id}`, role: "customer", text, progress: "sending" });
    this.#changed();
    this.#sendUnsent();
  }

  call(path, body, signal) {
    return request(new URL(path, API), { body, signal, headers: { Authorization: `Bearer ${this.token}` } });
  }

  #poll(signal) {
    let seen = "";
    const step = async () => {
      const after = this.messages.at(-1)?.id ?? 0;
      const feed = await this.call(`messages?after=${after}&seen=${seen}&wait=25`, null, signal);
      this.messages.push(...feed.messages);
      [this.status, seen] = [feed.status, feed.digest];
    };
    keepPolling(signal, step, (error) => {
      this.online = !error;
      if (error) seen = ""; // so that the next answer comes at once
      this.#changed();
    });
  }

  /** One at a time and in order, again and again until the server has each or refuses it. */
  async #sendUnsent() {
    if (this.#sending) return;
    this.#sending = true;
    for (let message; (message = this.unsent.find((one) => one.progress === "sending")); ) {
      try {
        const { unstored } = await this.call("messages", { id: message.id, text: message.text, language });
        this.unstored.push(...unstored.map((line) => ({ ...line, progress: "unsaved" })));
        message.progress = "sent";
      } catch (error) {
        if ([0, 429, 502, 503, 504].includes(error.status)) await pause(1500);
        else message.progress = "refused";
      }
      this.#changed();
    }
    this.#sending = false;
  }

  #changed() {
    const stored = new Set(this.messages.map((message) => message.key));
    this.unsent = this.unsent.filter((message) => !stored.has(message.key));
    save({ token: this.token, unsent: this.unsent.filter((message) => message.progress === "sending") });
    this.#onChange(this);
  }
}
