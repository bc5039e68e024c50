// The live report's part on the team's own work.

import { duration, nameOf, t } from "./agent-words.js";
import { dateAndTime } from "./messages.js";
import { shareOf, whole } from "./parts.js";
import { html } from "./ui.js";

const CASES_AT_FIRST = 6;

const Tile = ({ name, figure, note }) =>
  html`<div class="card tile"><dt>${t(name)}</dt><dd><strong>${figure}</strong><span class="muted">${note}</span></dd></div>`;

const TimeTile = ({ name, spread }) => html`
  <${Tile} name=${name} figure=${spread ? duration(spread.median) : "–"}
    note=${spread ? t("report.slowest", { time: duration(spread.nine_in_ten), count: whole(spread.count) }) : t("report.none")} />`;

const Table = ({ headings, children }) =>
  html`<div class="scrolls"><table><thead><tr>${headings.map((name) => html`<th scope="col">${t(name)}</th>`)}</tr></thead><tbody>${children}</tbody></table></div>`;

function CaseRow({ id, reason, state, outcome, agent, opened_at: at, first_reply: firstReply, rating }) {
  return html`
    <tr>
      <td><a href=${`../#case/${id}`} target="_blank">#${id} ${nameOf("reason", reason)}</a></td>
      <td>${dateAndTime(at)}</td>
      <td>${outcome ? nameOf("outcome", outcome) : t(`state.${state}`, { agent })}</td>
      <td>${firstReply === null ? "–" : duration(firstReply)}</td>
      <td>${rating ? `★ ${rating}` : "–"}</td>
    </tr>`;
}

export function Team({ cases, open, first_reply, resolution, abandoned, timed_out, ratings, rules, latest, showsAll, showAll }) {
  const listed = showsAll ? latest : latest.slice(0, CASES_AT_FIRST);
  const nothing = html`<p class="nothing">${t("report.noCases")}</p>`;
  const ruleRow = ({ reason, escalations, false_alarms: wrong }) =>
    html`<tr><td>${nameOf("reason", reason)}</td><td>${whole(escalations)}</td><td>${whole(wrong)} <small>(${shareOf(wrong, escalations)})</small></td></tr>`;
  return html`
    <header class="full"><h2>${t("report.team")}</h2><p class="muted">${t("report.teamNote")}</p></header>
    <dl class="tiles full">
      <${Tile} name="report.cases" figure=${whole(cases)} note=${t("report.open", { count: whole(open) })} />
      <${TimeTile} name="report.firstReply" spread=${first_reply} />
      <${TimeTile} name="report.resolution" spread=${resolution} />
      <${Tile} name="report.abandoned" figure=${whole(abandoned)} note=${t("report.timedOut", { count: whole(timed_out) })} />
      <${Tile} name="report.ratings" figure=${ratings.mean?.toFixed(1) ?? "–"} note=${t("report.rated", { count: whole(ratings.count) })} />
    </dl>
    <section class="card panel">
      <header><h2>${t("report.latest")}</h2></header>
      ${latest.length ? html`
        <${Table} headings=${["cases", "report.opened", "report.state", "report.reply", "rating"]}>
          ${listed.map((one) => html`<${CaseRow} key=${one.id} ...${one} />`)}
        <//>` : nothing}
      ${listed.length < latest.length && html`<button class="button quiet more" onClick=${showAll}>${t("report.more", { count: latest.length - listed.length })}</button>`}
    </section>
    <section class="card panel">
      <header><h2>${t("report.rules")}</h2><p class="muted">${t("report.rulesNote")}</p></header>
      ${rules.length ? html`<${Table} headings=${["report.rule", "report.escalations", "report.falseAlarms"]}>${rules.map(ruleRow)}<//>` : nothing}
    </section>`;
}
