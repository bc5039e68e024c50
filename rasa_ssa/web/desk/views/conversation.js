// The open chat: who it is with, the steps that its state allows, its transcript and the message box.

import { t } from "./agent-words.js";
import { Composer } from "./composer.js";
import { openDialog } from "./dialogs.js";
import { closeChat } from "./following.js";
import { allowedSteps, attentionCount, customerName, isEarlierCase, shownCase, update } from "./inbox.js";
import { Avatar, ChatLink, stateOf, Turn } from "./queue.js";
import { Transcript } from "./transcript.js";
import { classes, html, Icon, Memo } from "./ui.js";
import { takeStep } from "./writing.js";

export function Conversation(state) {
  const { target: { sender, caseId }, chat, outbox, pointed, isMissing } = state;
  const shown = shownCase();
  return html`
    <section id="conversation" aria-label=${t("conversation")}>
      <${Header} ...${state} shown=${shown} />
      ${chat && isEarlierCase(shown, chat) && html`<${ChatLink} class="earlier-case" to=${chat.cases[0]}>${t("newerCase")}<//>`}
      ${chat
        ? html`<${Memo} draw=${Transcript} key=${`${sender}:${caseId}`} ...${{ chat, outbox, pointed }} />`
        : html`<p class="placeholder muted">${t(isMissing ? "missing" : "loading")}</p>`}
      ${sender && html`<${Composer} key="composer" sender=${sender} />`}
    </section>`;
}

function Header({ target: { sender }, chat, queue, steps, showsInsights, shown }) {
  const [tone, label] = stateOf(shown);
  const row = shown?.state === "claimed" && queue && [...queue.mine, ...queue.claimed].find(({ id }) => id === shown.id);
  const allowed = allowedSteps();
  const main = ["claim", "resolve"].find((step) => allowed.includes(step));
  const button = (step) => html`
    <button key=${step} class=${classes("button", step === main && "primary")} disabled=${steps.has(sender)}
      onClick=${() => (step === "pass" ? openDialog("pass") : takeStep(step))}>${t(`step.${step}`)}</button>`;
  return html`
    <header id="case-header">
      <button class="button quiet back" aria-label=${t("backToQueue")} onClick=${closeChat}>
        <${Icon} name="back" />${attentionCount() > 0 && html`<span class="badge">${attentionCount()}</span>`}
      </button>
      ${sender && html`<${Avatar} sender=${sender} />`}
      <div class="who">
        <h1 class="clipped">${sender && customerName(sender)}</h1>
        <small>
          ${shown && html`<span>${t("case", { id: shown.id })}</span>`}
          ${chat && html`<span class=${`pill ${tone}`}>${label}</span>`}
          ${shown?.state === "follow_up" && shown.customer_left && html`<span class="pill">${t("customerLeft")}</span>`}
          ${row && html`<${Turn} row=${row} />`}
        </small>
      </div>
      <button class="button quiet toggle" aria-label=${t("insights")} aria-pressed=${String(showsInsights)} onClick=${() => update({ showsInsights: !showsInsights })}>
        <${Icon} name="info" />
      </button>
      <div class="steps">${allowed.map(button)}</div>
    </header>`;
}
