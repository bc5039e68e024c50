// Lays out a report. A saved page and the desk's live view both call `showReport`.

import { capitalised } from "./desk-words.js";
import { make } from "./dom.js";
import { drawCharts, escalationChart, shiftChart, trendChart } from "./charts.js";
import { worstPanel } from "./chats.js";
import { counted, nothing, panel, say, shareOf, styled, total, VERDICTS, whole, worded } from "./parts.js";
import { periodsPanel } from "./periods.js";
import { rankingPanel } from "./ranking.js";
import { themesPanel } from "./themes.js";

// A canvas does not follow the style sheet.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawCharts(document));

export function showReport(root, data, controls = null, { extra = [], linkTo = null } = {}) {
  const days = data.trend.days && [...new Set(data.trend.days)].join(" to ");
  root.replaceChildren(
    make("header.masthead.full", {},
      make("div", {}, make("h1", {}, worded("Conversation report")), make("p.muted", {}, [days, worded(data.origin)].filter(Boolean).join(" · "))),
      controls,
    ),
    headlines(data),
    ...extra,
    rankingPanel(data.ranking, data.ranking_csv, linkTo),
    ...(data.themes ? [themesPanel(data.themes, data.totals.chats, linkTo)] : []),
    ...(data.periods ? [periodsPanel(data.periods)] : []),
    trendPanel(data.trend),
    shiftPanel(data.shift),
    escalationPanel(data.escalations),
    ratingsPanel(data.ratings),
    worstPanel(data.worst, linkTo),
    make("footer.footnote.full", {}, caveats(data)),
  );
  drawCharts(root);
}

/** How many chats ended in a worse mood than they began (`direction` -1), or in a better one (1). */
const moved = (shift, direction) =>
  total(shift.flatMap((row, began) => row.filter((_, ended) => Math.sign(ended - began) === direction)));

function headlines({ totals, satisfaction, shift, escalations: { chats } }) {
  const [unsatisfied, , satisfied] = satisfaction;
  const [escalated, title] = chats.escalated ? [chats.escalated, worded("Escalated")] : [chats.replayed ?? 0, worded("Would escalate")];
  const tile = (name, figure, note, tone = "") =>
    make(`div.card.tile.${tone}`, {}, make("dt", {}, name), make("dd", {}, make("strong", {}, figure), make("span.muted", {}, note)));
  const share = (name, part, all, tone) => tile(name, shareOf(part, all), say`${whole(part)} of ${counted(all, "chat")}`, tone);
  return make("dl.tiles.full", {},
    tile(worded("Chats"), whole(totals.chats), counted(totals.messages, "customer message")),
    share(worded("Predicted satisfied"), satisfied, total(satisfaction), "positive"),
    share(worded("Predicted unsatisfied"), unsatisfied, total(satisfaction), "negative"),
    share(worded("Mood worsened"), moved(shift, -1), total(shift.flat())),
    share(title, escalated, totals.chats),
  );
}

function trendPanel(trend) {
  if (!trend.labels.length) return panel("half", worded("Satisfaction over time"), null, nothing(worded("No chat has been scored.")));
  const undated = trend.undated ? ` Left out for having no time: ${counted(trend.undated, "chat")}.` : "";
  const note = trend.period
    ? say`Predicted satisfaction, by the ${worded(trend.period)} (UTC) in which a chat began.${undated}`
    : "These chats carry no times, so they are shown in the order of their source.";
  return panel("half", trend.period ? worded("Satisfaction over time") : "Satisfaction, first chat to last", note, trendChart(trend));
}

function shiftPanel(shift) {
  const chats = total(shift.flat());
  const note = say`First message against last: ${shareOf(moved(shift, 1), chats)} of chats ended in a better mood,
    ${shareOf(moved(shift, -1), chats)} in a worse one.`;
  return panel("half", worded("From start to end"), chats > 0 && note, chats ? shiftChart(shift) : nothing(worded("No chat has two scored messages.")));
}

function escalationPanel(escalations) {
  const { escalated, shadow } = escalations.chats;
  const note = say`Chats for each reason.${escalated || shadow ? "" : worded(" None were recorded, so the rules were replayed.")}`;
  const chart = escalations.reasons.length ? escalationChart(escalations) : nothing(worded("No chat would escalate."));
  return panel("half", worded("Escalations by reason"), note, chart);
}

function ratingsPanel({ count, accuracy, macro_f1: f1, confusion }) {
  const title = worded("Predicted against actual ratings");
  if (!count) return panel("half", title, null, nothing(worded("No chat has a rating. With ratings, this shows how far to trust the predictions.")));
  const row = (actual) => {
    const rated = total(Object.values(confusion[actual]));
    const cell = (predicted) => {
      const chats = confusion[actual][predicted];
      const node = make(`td.${predicted === actual ? "right" : "wrong"}`, {}, make("strong", {}, whole(chats)), make("small", {}, shareOf(chats, rated)));
      return styled(node, { share: chats / (rated || 1) });
    };
    return make("tr", {}, make("th", { scope: "row" }, make("small", {}, worded("Rated")), worded(capitalised(actual))), VERDICTS.map(cell));
  };
  const headings = VERDICTS.map((verdict) => make("th", { scope: "col" }, make("small", {}, worded("Predicted")), worded(capitalised(verdict))));
  const note = say`They agree in ${shareOf(accuracy, 1)} of ${counted(count, "rated chat")}. Macro-F1 is ${f1.toFixed(2)}.`;
  return panel("half", title, note, make("table.matrix", {}, make("tr", {}, make("th"), headings), VERDICTS.map(row)));
}

function caveats({ totals: { labelled, unread, unscored }, made }) {
  return [
    worded("Sentiment and satisfaction are a model's estimates."),
    labelled && say`A label in the source overrides the sentiment of ${counted(labelled, "message")}.`,
    unread && say`Not read (buttons, empty, or another language): ${counted(unread, "message")}.`,
    unscored && say`With nothing read, and so no prediction: ${counted(unscored, "chat")}.`,
    say`Made by rasa-ssa on ${made} UTC.`,
  ].filter(Boolean).join(" ");
}
