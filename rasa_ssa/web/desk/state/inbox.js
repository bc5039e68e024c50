// The inbox's one state, and what follows from it.

import { refusalText, t } from "./agent-words.js";
import { me, post } from "./desk-api.js";
import { recall } from "./storage.js";
import { createStore } from "./ui.js";

const TOAST_MS = 6000;
export const SOUND_KEY = "ssa-desk:sound";
export const NO_SEARCH = { q: "", reason: "", from: "", to: "", cursors: [], result: null };

export const store = createStore({
  queue: null,
  pages: {}, // of each list, from 0
  search: NO_SEARCH,
  showsFilters: false,
  reasons: [],
  /** The open chat's `sender` and `caseId`. Only the agent's own click or shortcut changes it. */
  target: null,
  chat: null,
  collected: null,
  isMissing: false,
  pointed: [], // the keys of outlined messages
  showsInsights: false,
  /** "reply" or "note" for each sender. Only the agent changes it. */
  modes: new Map(),
  drafts: {},
  outbox: [],
  steps: new Map(), // the step that is on its way, for each sender
  savedReplies: [],
  dialog: null,
  toast: null,
  connection: "online", // or "offline", "ended" (the sign-in) or "switched" (to another account)
  viewer: me.name,
  clockOffset: 0,
  hasSound: recall(SOUND_KEY) ?? true,
});
export const { state, update } = store;

/** By the server's clock, which is the one that stamped the cases. */
export const now = () => Date.now() / 1000 + state.clockOffset;

/** Show one line for a while. News, which the lists also show, never replaces the answer to what the agent did. */
export function toast(text, { isNews = false } = {}) {
  if (isNews && state.toast?.isNews === false) return;
  const shown = { text, isNews };
  update({ toast: shown });
  setTimeout(() => state.toast === shown && update({ toast: null }), TOAST_MS);
}

/** The server's answer, or null once the agent has been told why there is none. */
export async function act(action, body) {
  try {
    return await post(action, body);
  } catch (error) {
    toast(refusalText(error));
    return null;
  }
}

export function customerName(sender) {
  const code = sender.match(/^ssa-page-(\w{4})/)?.[1];
  return code ? t("visitor", { code: code.toUpperCase() }) : sender.replace(/^ssa-/, "");
}

export const lastMessageId = (chat) => Math.max(0, ...chat.messages.map((message) => message.id));

/** The case that the address names. For a whole chat it is the latest, unless the chat has gone on without it. */
export function shownCase({ chat, target } = state) {
  if (!chat) return undefined;
  if (target.caseId) return chat.cases.find((one) => one.id === target.caseId);
  const [latest] = chat.cases;
  const hasGoneOn = latest?.state === "closed" && chat.messages.some(({ role, at }) => role === "customer" && at > latest.since);
  return hasGoneOn ? undefined : latest;
}

export const isMine = (one) => one?.state === "claimed" && one.agent === me.name;
export const isEarlierCase = (one, chat) => Boolean(one) && one !== chat.cases[0];

/** The steps that the open chat allows, in the order of their buttons. */
export function allowedSteps() {
  const [{ chat }, shown] = [state, shownCase()];
  if (!chat || isEarlierCase(shown, chat)) return [];
  const [stage, mine] = [shown?.state ?? "closed", isMine(shown)];
  const allowed = {
    reopen: shown?.outcome === "resolved" && chat.channel !== "chatwoot",
    take_over: chat.reachable && me.supervisor && !mine && (stage === "closed" || stage === "claimed"),
    pass: mine,
    release: mine,
    hand_back: mine,
    resolve: mine || stage === "follow_up",
    claim: chat.reachable && (stage === "waiting" || stage === "follow_up"),
  };
  return Object.keys(allowed).filter((step) => allowed[step]);
}

/** Why a reply cannot be sent in the open chat, or null if it can. */
export function replyObstacle() {
  const [{ chat, target, steps, queue, isMissing }, shown] = [state, shownCase()];
  if (isMissing) return t("missing");
  if (["claim", "take_over", "reopen"].includes(steps.get(target.sender)) || isMine(shown)) return null;
  if (!chat) return queue?.mine.some(({ sender }) => sender === target.sender) ? null : t("loading");
  if (!chat.reachable) return t("blocked.unreachable");
  if (!shown) return t("blocked.bot");
  if (shown.state === "claimed") return t("blocked.other", { agent: shown.agent });
  if (shown.state !== "closed") return t("blocked.claim");
  return t(shown.outcome === "left" ? "blocked.left" : "blocked.closed");
}

export const isWatching = (sender) =>
  state.chat?.sender === sender && !state.showsInsights && !document.hidden && document.hasFocus();

export const unreadIn = (row) => (isWatching(row.sender) ? 0 : (row.unread ?? 0));

/** How many chats need this agent: those that wait, and their own with something unread. */
export const attentionCount = ({ queue } = state) => (queue ? (queue.counts.waiting ?? 0) + queue.mine.filter(unreadIn).length : 0);
