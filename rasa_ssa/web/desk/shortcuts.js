// Keyboard shortcuts. Each needs Alt, so no word that an agent types can act as one, wherever the cursor is.

import { state } from "./inbox.js";
import { openSavedReplies } from "./dialogs.js";
import { takeStep, write } from "./writing.js";

function moveBy(step) {
  const rows = [...document.querySelectorAll("#queue .row")];
  const next = rows[rows.findIndex((row) => row.getAttribute("aria-current") === "true") + step];
  next?.scrollIntoView({ block: "nearest" });
  next?.click();
}

/** Each one's keys after Alt, the key of its name in the agents' words, and what it does. */
export const SHORTCUTS = [
  ["J", "key.next", () => moveBy(1)],
  ["K", "key.previous", () => moveBy(-1)],
  ["C", "step.claim", () => takeStep("claim")],
  ["R", "key.reply", () => write("reply")],
  ["N", "key.note", () => write("note")],
  ["Q", "key.saved", () => openSavedReplies()],
  ["S", "key.search", () => document.querySelector("[type=search]").focus()],
  ["Shift T", "step.take_over", () => takeStep("take_over")],
  ["Shift U", "step.release", () => takeStep("release")],
  ["Shift H", "step.hand_back", () => takeStep("hand_back")],
  ["Shift E", "step.resolve", () => takeStep("resolve")],
];

function isText({ key, altKey, ctrlKey, metaKey, target }) {
  const pressesControl = key === " " && target.matches("button, select, input");
  return ([...key].length === 1 || key === "Process" || key === "Dead") && !(altKey || ctrlKey || metaKey || pressesControl);
}

export function onKey(event) {
  if (state.dialog || event.isComposing || !event.key) return;
  const isInField = event.target.matches("textarea, input:not([type=checkbox])");
  // Words typed while the cursor is elsewhere go into the open chat's draft, so no key is lost.
  if (!isInField && isText(event)) return document.querySelector("#composer textarea")?.focus();
  if (isInField && event.key === "Escape") return document.getElementById("transcript")?.focus();
  if (!event.altKey || event.ctrlKey || event.metaKey || event.repeat || event.getModifierState("AltGraph")) return;
  const isLetter = /^[a-z]$/i.test(event.key);
  if (isInField && !isLetter) return; // a Mac's Option key types characters such as ç
  const keys = `${event.shiftKey ? "Shift " : ""}${isLetter ? event.key.toUpperCase() : event.code.replace("Key", "")}`;
  const [, , run] = SHORTCUTS.find(([wanted]) => wanted === keys) ?? [];
  if (!run) return;
  event.preventDefault();
  run();
}
