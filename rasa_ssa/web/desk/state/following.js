// Keeps the queue and the open chat up to date, and opens another chat.

import { get, me } from "./desk-api.js";
import { keepPolling } from "./http.js";
import { state, update } from "./inbox.js";
import { withButtonTitles } from "./messages.js";

const MESSAGES_AT_A_TIME = 200;
const polls = new Map();

/** Call `show` with a view now and whenever it changes, in place of any earlier poll of this path. */
function follow(path, query, show) {
  polls.get(path)?.abort();
  const poll = new AbortController();
  polls.set(path, poll);
  let seen = "";
  const step = async () => {
    const view = await get(path, { ...query, seen }, poll.signal);
    if (poll.signal.aborted) return;
    update({ clockOffset: view.now - Date.now() / 1000, viewer: view.viewer });
    if (view.viewer !== me.name) for (const one of polls.values()) one.abort(); // or they would count as present
    else if (view.digest !== seen) show(view);
    seen = view.digest;
  };
  keepPolling(poll.signal, step, (error) => {
    if (error) seen = ""; // so that the next answer comes at once
    if (error?.status === 404 && path === "chat") {
      poll.abort();
      update({ isMissing: true, chat: null, collected: null });
    } else if (path === "queue" || state.viewer !== me.name) {
      update({ connection: connectionAfter(error) });
    }
  });
}

function connectionAfter(error) {
  if (state.viewer !== me.name) return "switched";
  if (!error) return "online";
  return error.status === 401 ? "ended" : "offline";
}

export function followQueue(pages = state.pages) {
  update({ pages });
  follow("queue", pages, (queue) => update({ queue }));
}

export const linkTo = ({ id, sender }) => (id ? `#case/${id}` : `#chat/${encodeURIComponent(sender)}`);

/** At once, and not on `hashchange`, which comes later: the next key must already go to this chat. */
export function open({ id, sender, key }) {
  if (location.hash !== linkTo({ id, sender })) history.pushState(null, "", linkTo({ id, sender }));
  show({ caseId: id, sender }, key ? [key] : []);
}

export function closeChat() {
  history.pushState(null, "", location.pathname + location.search);
  show(null);
}

/** Open the chat that the address names: #case/12 or #chat/<sender id>. */
export function openFromAddress() {
  const [, caseId, sender] = location.hash.match(/^#(?:case\/(\d{1,15})|chat\/(.+))$/) ?? [];
  if (caseId) show({ caseId: Number(caseId) });
  else show(sender ? { sender: new URLSearchParams(`id=${sender.replaceAll("+", "%2B")}`).get("id") } : null);
}

function show(target, pointed = []) {
  polls.get("chat")?.abort();
  update({ target, pointed, chat: null, collected: null, isMissing: false, showsInsights: false });
  if (target) followChat(MESSAGES_AT_A_TIME);
}

export function showEarlier() {
  update({ pointed: [state.chat.messages[0].key] });
  followChat(state.chat.messages.length + MESSAGES_AT_A_TIME);
}

export function followChat(last = Math.max(MESSAGES_AT_A_TIME, state.chat?.messages.length ?? 0)) {
  const { caseId, sender } = state.target;
  follow("chat", { ...(caseId ? { case: caseId } : { sender }), last }, (view) => {
    const lastOfBot = (chat) => chat?.messages.findLast(({ role }) => role === "bot")?.key;
    if (!state.chat || lastOfBot(view) !== lastOfBot(state.chat) || view.cases[0]?.state !== state.chat.cases[0]?.state) fetchCollected(view.sender);
    const earlier = !state.chat && view.cases.slice(1).find(({ id }) => id === caseId);
    if (earlier && !state.pointed.length) update({ pointed: [earlier.trigger ?? view.messages.find(({ at }) => at >= earlier.opened_at)?.key] });
    update({ chat: { ...view, messages: withButtonTitles(view.messages) }, target: { caseId, sender: view.sender } });
  });
}

async function fetchCollected(sender) {
  const collected = await get("collected", { sender }).catch(() => null);
  if (state.target?.sender === sender) update({ collected });
}
