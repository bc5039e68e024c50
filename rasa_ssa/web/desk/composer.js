// Where an agent writes a reply or a private note.

import { act, me } from "./desk-api.js";
import { byId, submitOnEnter } from "./dom.js";
import { newId } from "./http.js";

const form = byId("composer");
const input = form.querySelector("textarea");
const modeButtons = form.querySelectorAll("[data-mode]");
// One for each chat and mode, so that a note can never go out as a reply, nor to another customer.
const drafts = new Map();
let [sender, mode, canReply] = [null, "reply", false];

function draft() {
  const key = `${mode}:${sender}`;
  if (!drafts.has(key)) drafts.set(key, { text: "", id: newId() });
  return drafts.get(key);
}

function draw() {
  const blocked = mode === "reply" && !canReply;
  const prompts = { reply: "Reply to the customer", note: "Only agents will see this" };
  form.dataset.mode = mode;
  for (const button of modeButtons) button.setAttribute("aria-pressed", button.dataset.mode === mode);
  input.placeholder = blocked ? "Claim the chat to reply" : prompts[mode];
  input.disabled = form.querySelector(".primary").disabled = blocked;
  input.readOnly = Boolean(draft().sending);
  if (input.value !== draft().text) input.value = draft().text;
}

export function showComposer(chatSender, isMine) {
  if (chatSender !== sender) mode = "reply";
  [sender, canReply] = [chatSender, isMine];
  draw();
}

export function write(newMode) {
  mode = newMode;
  draw();
  input.focus();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const sent = draft();
  if (sent.sending || !sent.text.trim()) return;
  sent.sending = true;
  draw();
  // After a failure the draft keeps its id, so sending it again cannot show it twice.
  if (await act(mode, { sender, id: sent.id, text: sent.text })) Object.assign(sent, { text: "", id: newId() });
  sent.sending = false;
  draw();
});
input.addEventListener("input", () => Object.assign(draft(), { text: input.value, id: newId() }));
input.maxLength = me.max_message_characters;
for (const button of modeButtons) button.addEventListener("click", () => write(button.dataset.mode));
submitOnEnter(input);
