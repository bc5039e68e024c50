// Starts the desk's report, and keeps it fresh.

import { language, nameOf, refusalText, t } from "./agent-words.js";
import { get, signInUrl } from "./desk-api.js";
import { REASONS } from "./desk-words.js";
import { translations } from "./parts.js";
import { showReport } from "./report.js";
import chinese from "./report-zh.js";
import { Team } from "./team.js";
import { TopBar } from "./topbar.js";
import { createStore, html, mount } from "./ui.js";

const PERIODS_IN_DAYS = [1, 7, 30, 90];
const REFRESH_MS = 60_000;

for (const [text, translation] of Object.entries(language === "zh" ? chinese : {})) translations.set(text, translation);
for (const [reason, name] of Object.entries(REASONS)) translations.set(name, nameOf("reason", reason));
document.title = translations.get(document.title) ?? document.title;

const store = createStore({ days: 7, data: null, isLoading: true, problem: null, showsAllCases: false });
const { state, update } = store;

// The rest of the report is shared with the saved page, and takes these two as ready-made parts.
const [periods, team] = [document.createElement("div"), document.createElement("div")];
team.className = "team full";

const linkTo = (chatId) => `../#chat/${encodeURIComponent(chatId.replace(/#\d+$/, ""))}`;

async function load(days) {
  update({ days, isLoading: true, problem: null });
  try {
    const data = await get("report", { days });
    if (days !== state.days) return;
    update({ data, isLoading: false });
    showReport(document.getElementById("report"), data, periods, { extra: [team], linkTo });
  } catch (error) {
    if (error.status === 401) location.replace(signInUrl("ended"));
    update({ problem: refusalText(error), isLoading: false });
  }
}

mount(document.getElementById("top"), store, ({ isLoading, problem }) => html`
  <${TopBar} page="report"><span role="status" class=${problem ? "problem" : "muted"}>${problem ?? (isLoading && t("report.updating"))}</span><//>`);
mount(periods, store, ({ days: chosen }) => html`
  <div class="tabs" role="group" aria-label=${t("report.period")}>
    ${PERIODS_IN_DAYS.map((days) => html`
      <button aria-pressed=${String(days === chosen)} onClick=${() => load(days)}>${days === 1 ? t("report.day") : t("report.days", { count: days })}</button>`)}
  </div>`);
mount(team, store, ({ data, showsAllCases }) =>
  data && html`<${Team} ...${data.desk} showsAll=${showsAllCases} showAll=${() => update({ showsAllCases: true })} />`);

// Not while nobody looks, nor while somebody reads an open row.
setInterval(() => document.hidden || document.querySelector("details[open]") || load(state.days), REFRESH_MS);
load(state.days);
