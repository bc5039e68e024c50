// One chat's messages, as an agent sees them.

import { act } from "./desk-api.js";
import { capitalised } from "./desk-words.js";
import { byId, clockTime, make, percent, showList, stickToBottom } from "./dom.js";

const root = byId("transcript");
const SENTIMENTS = ["negative", "neutral", "positive"];
const DELIVERIES = {
  delivered: "The customer's app confirmed it.",
  unconfirmed: "Nothing confirms yet that the customer has it.",
  failed: "It did not reach the customer.",
};

stickToBottom(root);

export function showTranscript({ sender, messages }) {
  // Without `weight`, which every new turn changes: that would rebuild them all.
  const shown = messages.map(({ weight, ...message }) => ({ ...message, sender }));
  showList(root, shown, drawMessage);
}

/** Outline these messages, and scroll to the first. */
export function pointOut(...keys) {
  for (const node of root.children) node.classList.toggle("marked", keys.includes(node.dataset.key));
  [...root.children].find((node) => node.dataset.key === keys[0])?.scrollIntoView({ block: "center" });
}

function drawMessage(message) {
  const { role, key, text, author, delivery } = message;
  if (role === "notice" || role === "event") {
    return make(`li.message.notice.${message.escalation ? "escalation" : ""}`, {}, text);
  }
  const isCustomer = role === "customer";
  const speaker = { customer: "Customer", bot: "Bot", agent: author ?? "Agent", note: `${author} · private note` };
  const look = isCustomer ? (message.label ?? message.sentiment ?? "") : "outgoing";
  return make(`li.message.${role}.${look}`, { "data-key": key },
    make("div.bubble", { dir: "auto" }, text || (message.image ? "[image]" : "[empty]")),
    make("span.meta", {},
      make("strong", {}, speaker[role]),
      clockTime(message.at),
      isCustomer && labelMenu(message),
      role === "agent" && delivery && make(`span.${delivery}`, { title: DELIVERIES[delivery] }, capitalised(delivery)),
    ),
  );
}

function labelMenu({ sender, key, label, sentiment, score }) {
  const guess = score ? `${capitalised(sentiment)} ${percent(score.sentiment[sentiment])}` : "Not scored";
  const onchange = async ({ target }) => {
    if (!(await act("label", { sender, key, label: target.value || null }))) target.value = label ?? "";
  };
  return make("select", { "aria-label": "Correct the sentiment", title: "Correct the sentiment", "data-focus": key, onchange },
    make("option", { value: "" }, guess),
    SENTIMENTS.map((value) => make("option", { value, selected: value === label }, `${capitalised(value)} (corrected)`)),
  );
}
