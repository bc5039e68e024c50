// Tells the agent what needs them: a message, a sound, a notification, and a count in the title.

import { nameOf, t } from "./agent-words.js";
import { post } from "./desk-api.js";
import { open } from "./following.js";
import { attentionCount, customerName, isWatching, lastMessageId, state, toast, unreadIn } from "./inbox.js";

let known, markedRead, audio;

export function callAttention({ queue, chat }) {
  const count = attentionCount();
  document.title = `${count ? `(${count}) ` : ""}${t("desk")}`;
  if (known && queue !== known) announceChanges(known, queue);
  known = queue;
  const row = chat && queue?.mine.find(({ sender }) => sender === chat.sender);
  if (row?.unread && isWatching(row.sender)) markRead(row, lastMessageId(chat));
}

function markRead({ sender, since }, seen) {
  const mark = `${sender}:${since}:${seen}`;
  if (mark === markedRead) return;
  markedRead = mark;
  post("read", { sender, seen }).catch(() => (markedRead = null));
}

function announceChanges(before, after) {
  const arrived = after.arrivals.filter(({ since }) => since > (before.arrivals[0]?.since ?? 0));
  if (arrived.length) {
    const [first] = arrived;
    const facts = { name: customerName(first.sender), reason: nameOf("reason", first.reason) };
    const text = t(first.state === "waiting" ? "newWaiting" : "newFollowUp", facts);
    announce(arrived.length > 1 ? t("andMore", { text, count: arrived.length - 1 }) : text, first);
  }
  for (const { id, sender } of before.mine) {
    const isInView = state.target?.sender === sender || state.steps.has(sender);
    if (!isInView && !after.mine.some((row) => row.id === id)) toast(t("noLongerYours", { name: customerName(sender) }), { isNews: true });
  }
  for (const row of after.mine) {
    const [earlier, name] = [before.mine.find(({ id }) => id === row.id), customerName(row.sender)];
    if (!earlier && !isWatching(row.sender)) announce(t("nowYours", { name }), row);
    else if (earlier && unreadIn(row) > earlier.unread) announce(t("newMessage", { name }), row);
  }
}

function announce(text, row) {
  toast(text, { isNews: true });
  if (state.hasSound) chime();
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(150);
  if (document.hasFocus() || window.Notification?.permission !== "granted") return;
  try {
    new Notification(text, { tag: String(row.id) }).onclick = () => {
      window.focus();
      open(row);
    };
  } catch {} // phones allow only a service worker to notify
}

function chime() {
  if (navigator.userActivation?.hasBeenActive === false) return; // browsers allow sound only after a click or a key
  audio ??= new AudioContext();
  audio.resume();
  const tone = new OscillatorNode(audio, { frequency: 880 });
  const volume = new GainNode(audio);
  volume.gain.setValueAtTime(0.12, audio.currentTime).exponentialRampToValueAtTime(0.001, audio.currentTime + 0.5);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.5);
}
