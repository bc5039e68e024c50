// One chat's messages, as an agent sees them.

import { eventText, t } from "./agent-words.js";
import { percent } from "./dom.js";
import { showEarlier } from "./following.js";
import { act } from "./inbox.js";
import { clockTime, Content, dateAndTime, underDates } from "./messages.js";
import { classes, html, stickToBottom } from "./ui.js";
import { discard, takeBack } from "./writing.js";

const SENTIMENTS = ["negative", "neutral", "positive"];

export function Transcript({ chat: { sender, messages, has_earlier: hasEarlier }, outbox, pointed }) {
  const stored = new Set(messages.map(({ key }) => key));
  const unsent = outbox.filter((one) => one.sender === sender && !stored.has(`${one.mode}:${one.id}`));
  const draw = (message) => html`<${Message} key=${message.key} ...${{ message, sender, pointed }} />`;
  return html`
    <ol id="transcript" aria-label=${t("transcript")} aria-live="polite" tabindex="0" ref=${stickToBottom}>
      ${hasEarlier && html`<li class="day"><button class="button" onClick=${showEarlier}>${t("earlier")}</button></li>`}
      ${underDates(messages, draw)}
      ${unsent.map((message) => html`<${Unsent} key=${message.id} message=${message} />`)}
    </ol>`;
}

function scrollHere(node) {
  queueMicrotask(() => {
    node?.parentNode.dispatchEvent(new Event("unstick"));
    node?.scrollIntoView({ block: "center" });
  });
}

function Message({ message, sender, pointed }) {
  const { role, key, text, at, author, delivery } = message;
  const ref = key === pointed[0] ? scrollHere : null;
  if (role === "notice" || role === "event") {
    return html`<li ref=${ref} class=${classes("message notice", message.escalation && "escalation")} dir="auto" title=${dateAndTime(at)}>${eventText(message)}</li>`;
  }
  const isCustomer = role === "customer";
  const look = isCustomer ? (message.label ?? message.sentiment) : "outgoing";
  return html`
    <li ref=${ref} class=${classes("message", role, look, pointed.includes(key) && "marked")}>
      <div class="bubble" dir="auto">${isCustomer ? text || t("empty") : html`<${Content} message=${message} attachmentName=${t("attachment")} />`}</div>
      <span class="meta">
        <strong>${role === "note" ? t("privateNote", { author }) : (author ?? t(`role.${role}`))}</strong>
        <time title=${dateAndTime(at)}>${clockTime(at)}</time>
        ${isCustomer && html`<${LabelMenu} message=${message} sender=${sender} />`}
        ${role === "agent" && delivery && html`<span class=${delivery} title=${t(`deliveryNote.${delivery}`)}>${t(`delivery.${delivery}`)}</span>`}
      </span>
    </li>`;
}

function Unsent({ message }) {
  const { mode, text, refusal } = message;
  return html`
    <li class=${classes("message outgoing", mode === "note" ? "note" : "agent", refusal ? "refused" : "unsent")}>
      <div class="bubble" dir="auto">${text}</div>
      <span class="meta">
        ${refusal ? html`
          <span class="failed">${t("notSent", { why: refusal })}</span>
          <button class="link" onClick=${() => takeBack(message)}>${t("edit")}</button>
          <button class="link" onClick=${() => discard(message)}>${t("discard")}</button>` : t("sending")}
      </span>
    </li>`;
}

function LabelMenu({ sender, message: { key, label, sentiment, score } }) {
  const guess = score && score.read !== false ? `${t(`sentiment.${sentiment}`)} ${percent(score.sentiment[sentiment])}` : t("notScored");
  async function onChange({ target }) {
    if (!(await act("label", { sender, key, label: target.value || null }))) target.value = label ?? "";
  }
  return html`
    <select aria-label=${t("correct")} title=${t("correct")} value=${label ?? ""} onChange=${onChange}>
      <option value="">${guess}</option>
      ${SENTIMENTS.map((value) => html`<option value=${value}>${t("corrected", { label: t(`sentiment.${value}`) })}</option>`)}
    </select>`;
}
