// Drafts, and the messages and steps on their way to the server.
//
// A draft belongs to one chat and one mode. Sending moves it to the outbox with its addressee fixed, and it
// leaves the outbox only when the server has it or the agent takes it back. Both outlast a reload.

import { refusalText, t } from "./agent-words.js";
import { DESK, me, post } from "./desk-api.js";
import { followChat, linkTo } from "./following.js";
import { isPassing, newId, pause } from "./http.js";
import { act, allowedSteps, customerName, lastMessageId, replyObstacle, state, toast, update } from "./inbox.js";
import { keep, recallAll } from "./storage.js";
import { lengthOf } from "./ui.js";

const MINE = `ssa-desk:${DESK.pathname}:${me.name}:`;
const [DRAFTS, OUTBOX] = [`${MINE}draft:`, `${MINE}outbox:`];
const RETRY_MS = 1500;
// The buttons rest this long after a step, so that a second press cannot land on the next one.
const REST_MS = 600;

export const modeOf = (sender) => state.modes.get(sender) ?? "reply";
export const draftOf = (sender, mode = modeOf(sender)) => state.drafts[`${mode}:${sender}`] ?? "";
export const isTooLong = (text) => lengthOf(text) > me.max_message_characters;

export const hasUnsent = (sender) =>
  Boolean(draftOf(sender, "reply") || draftOf(sender, "note")) || state.outbox.some((one) => one.sender === sender && one.refusal);

export function setDraft(sender, mode, text) {
  update({ drafts: { ...state.drafts, [`${mode}:${sender}`]: text } });
  keep(`${DRAFTS}${mode}:${sender}`, text || null);
}

export function addToDraft(sender, mode, text) {
  setDraft(sender, mode, [draftOf(sender, mode), text].filter(Boolean).join("\n"));
  write(mode);
}

/** Put the cursor in the message box, once the page has been drawn from the latest state. */
export function focusBox() {
  update();
  queueMicrotask(() => document.querySelector("#composer textarea")?.focus());
}

export function write(mode) {
  if (!state.target?.sender) return;
  update({ modes: new Map(state.modes).set(state.target.sender, mode), showsInsights: false });
  focusBox();
}

export function restore() {
  const drafts = recallAll(DRAFTS);
  const notes = Object.keys(drafts).filter((key) => key.startsWith("note:")).map((key) => key.slice("note:".length));
  const outbox = Object.values(recallAll(OUTBOX)).sort((a, b) => a.at - b.at);
  update({ drafts, outbox, modes: new Map(notes.map((sender) => [sender, "note"])) });
  for (const message of outbox) if (!message.refusal) deliver(message);
  addEventListener("storage", ({ key }) => key?.startsWith(DRAFTS) && update({ drafts: recallAll(DRAFTS) }));
}

/** Forget what was written to one customer, or without a `sender` to anyone. */
export function forget(sender) {
  for (const key of Object.keys(state.drafts)) {
    const [, mode, owner] = key.match(/^(\w+):(.*)$/s);
    if (!sender || owner === sender) setDraft(owner, mode, "");
  }
  for (const message of state.outbox) if (!sender || message.sender === sender) discard(message);
}

export function send(sender, mode) {
  const text = draftOf(sender, mode).trim();
  if (!text || isTooLong(text) || (mode === "reply" && replyObstacle())) return;
  const message = { id: newId(), sender, mode, text, at: Date.now() / 1000 };
  keep(OUTBOX + message.id, message);
  update({ outbox: [...state.outbox, message], pointed: [] });
  setDraft(sender, mode, "");
  deliver(message);
}

export function discard({ id }) {
  keep(OUTBOX + id, null);
  update({ outbox: state.outbox.filter((one) => one.id !== id) });
}

export function takeBack(message) {
  addToDraft(message.sender, message.mode, message.text);
  discard(message);
}

const turns = new Map();

/** One chat's requests go one at a time, so a reply never overtakes its claim, nor Resolve the last reply. */
function inTurn(sender, job) {
  turns.set(sender, (turns.get(sender) ?? Promise.resolve()).then(job));
  return turns.get(sender);
}

function deliver(message) {
  const { id, sender, mode, text } = message;
  const mark = (changes) => update({ outbox: state.outbox.map((one) => (one.id === id ? { ...one, ...changes } : one)) });
  inTurn(sender, async () => {
    for (;;) {
      try {
        await post(mode, { sender, id, text }); // the id makes a repeat harmless
        keep(OUTBOX + id, null);
        return mark({ isStored: true });
      } catch (error) {
        if (!isPassing(error) && error.status !== 401) {
          keep(OUTBOX + id, { ...message, refusal: refusalText(error) });
          toast(t("notSentTo", { name: customerName(sender) }));
          return mark({ refusal: refusalText(error) });
        }
        await pause(RETRY_MS);
      }
    }
  });
}

/** A stored message stays on the screen until the transcript has it. */
export function dropStored({ outbox, chat, target }) {
  const isShown = ({ mode, id }) => chat?.messages.some(({ key }) => key === `${mode}:${id}`);
  const left = outbox.filter((one) => !one.isStored || (one.sender === target?.sender && !isShown(one)));
  if (left.length < outbox.length) update({ outbox: left });
}

/** Take a step in the open chat, if its state allows it. */
export async function takeStep(step, details = {}) {
  const sender = state.chat?.sender;
  if (!allowedSteps().includes(step) || state.steps.has(sender)) return;
  const seen = lastMessageId(state.chat);
  update({ steps: new Map(state.steps).set(sender, step) });
  // Now, and not when the answer comes: by then the agent may be typing something else.
  if (matchMedia("(pointer: fine)").matches) focusBox();
  const rest = pause(REST_MS);
  const done = await inTurn(sender, () => act(step, { sender, seen, ...details }));
  if (done && step === "take_over" && state.target?.sender === sender && state.target.caseId) {
    update({ target: { sender } }); // taking over from the bot opens a new case
    history.replaceState(null, "", linkTo({ sender }));
    followChat();
  }
  await rest;
  update({ steps: new Map([...state.steps].filter(([one]) => one !== sender)) });
}
