// Beside the transcript: why the chat is here, what the bot already knows, and how the chat has gone.

import { explanationOf, nameOf, t } from "./agent-words.js";
import { me } from "./desk-api.js";
import { capitalised } from "./desk-words.js";
import { openDialog } from "./dialogs.js";
import { percent } from "./dom.js";
import { act, shownCase, update } from "./inbox.js";
import { dateAndTime } from "./messages.js";
import { ChatLink, stateOf } from "./queue.js";
import { Bar, Satisfaction, scoredTurns } from "./scores.js";
import { html, Memo } from "./ui.js";
import { focusBox } from "./writing.js";

const WEIGHTY_TURNS = 3;

export const Insights = ({ chat, collected }) =>
  html`<aside id="insights" aria-label=${t("insights")}>${chat && html`<${Memo} draw=${Sections} ...${{ chat, collected }} shown=${shownCase()} />`}</aside>`;

const Section = ({ title, children }) => html`<section><h2>${t(title)}</h2>${children}</section>`;
const Facts = ({ facts }) => html`<dl>${facts.map(([name, value]) => html`<dt>${name}</dt><dd dir="auto">${value}</dd>`)}</dl>`;

function Sections({ chat, collected, shown }) {
  const turns = scoredTurns(chat.messages);
  const weighty = turns.filter((turn) => turn.weight >= 0.005).sort((a, b) => b.weight - a.weight).slice(0, WEIGHTY_TURNS);
  const causes = chat.escalations.filter((one) => one.case_id === shown?.id);
  const [slots, structures] = [collected?.slots, collected?.structures].map((some) => Object.entries(some ?? {}));
  const facts = [
    [t("channel"), nameOf("channel", chat.channel)],
    [t("rating"), chat.rating ? t("stars", { count: chat.rating }) : t("notRated")],
    [t("senderId"), chat.sender],
  ];
  const caseLink = (one) => html`
    <${ChatLink} to=${one} class="past-case" aria-current=${String(one === shown)}>
      <span>#${one.id} · ${nameOf("reason", one.reason)}</span><small class="muted">${dateAndTime(one.opened_at)} · ${stateOf(one)[1]}</small>
    <//>`;
  return html`
    ${shown && html`<${Section} title="whyHere">${(causes.length ? causes : [shown]).map((cause) => html`<${Cause} key=${cause.id} ...${cause} />`)}<//>`}
    ${(slots.length + structures.length > 0 || collected?.form) && html`
      <${Section} title="collected">
        ${slots.length > 0 && html`<${Facts} facts=${slots.map(([name, value]) => [capitalised(name), value])} />`}
        ${structures.map(([name, value]) => html`<details class="muted small"><summary>${capitalised(name)}</summary>${value}</details>`)}
        ${collected.form && html`<p class="muted small">${t("inForm", { form: capitalised(collected.form), slot: capitalised(collected.asking ?? "…") })}</p>`}
      <//>`}
    ${turns.length > 0 && html`<${Section} title="satisfaction"><${Satisfaction} turns=${turns} /><//>`}
    ${weighty.length > 0 && html`
      <${Section} title="weighty">
        ${weighty.map((turn) => html`<${WeightyTurn} key=${turn.key} turn=${turn} cause=${chat.messages.find(({ key }) => key === turn.clue)} />`)}
      <//>`}
    ${chat.cases.length > (shown ? 1 : 0) && html`<${Section} title="cases">${chat.cases.map(caseLink)}<//>`}
    <${Section} title="details">
      <${Facts} facts=${facts} />
      ${me.supervisor && html`<button class="button danger" onClick=${() => openDialog("erase")}>${t("erase")}</button>`}
    <//>`;
}

function Cause({ sender, case_id: id, reason, explanation, trigger, false_alarm: checked }) {
  async function onChange({ target }) {
    if (matchMedia("(pointer: fine)").matches) focusBox(); // or the next typed space would undo it
    if (!(await act("false_alarm", { sender, case: id, trigger, value: target.checked }))) target.checked = checked;
  }
  return html`
    <div class="cause">
      <strong>${nameOf("reason", reason)}</strong>
      ${id && html`<label><input type="checkbox" ...${{ checked, onChange }} />${t("falseAlarm")}</label>`}
      <p title=${explanation}>${explanationOf({ reason, explanation })}</p>
    </div>`;
}

function WeightyTurn({ turn: { key, text, weight, sentiment }, cause }) {
  return html`
    <button class="weighty" onClick=${() => update({ pointed: [key, cause?.key], showsInsights: false })}>
      <span class="clipped" dir="auto">${text}</span>
      <strong>${percent(weight)}</strong>
      <${Bar} share=${weight} tone=${sentiment} />
      ${cause && html`<small class="clipped" title=${cause.text}>${t("setOffBy", { who: cause.author ?? t("theBot"), text: cause.text })}</small>`}
    </button>`;
}
